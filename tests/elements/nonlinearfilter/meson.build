nonlinearfilter_tests = {
  'results': files('results.c'),
  'bayer': files('bayer.c'),
  'mask': files('mask.c', '../../../gst/nonlinearfilter/mask.c'),
}
foreach name, sources : nonlinearfilter_tests
  test('nonlinearfilter-' + name,
    executable('test-nonlinearfilter-' + name, sources,
      include_directories: plugin_include,
      dependencies: element_test_dep,
    ),
    env: element_test_env,
    depends: plugin,
    suite: 'elements',
    timeout: 300,
  )
endforeach
