stress_env = element_test_env
stress_env.set('G_DEBUG', 'fatal-criticals')
stress_env.set('GST_TRACERS', 'leaks')
stress_env.set('ASAN_OPTIONS', 'allocator_may_return_null=1')
stress_env.set('TSAN_OPTIONS', 'allocator_may_return_null=1')
stress_env.set('CK_FORK', 'yes')  # or a failure would wait for the pipeline that it left playing

stress_sources = {
  'soak': files('soak.c', 'chain.c', 'oracle.c', '../../gst/common/color.c', '../../gst/common/log.c'),
  'returns': files('returns.c'),
  'limits': files('limits.c'),
}

foreach name, sources : stress_sources
  test(name,
    executable('test-' + name, sources, 'process.c',
      include_directories: plugin_include,
      dependencies: padding_checks_dep,
    ),
    env: stress_env,
    depends: plugin,
    suite: 'stress',
    timeout: 120,
  )
endforeach
