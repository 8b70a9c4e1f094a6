test('padstack',
  executable('test-padstack',
    'caps.c', 'live.c', 'main.c', 'metas.c', 'pictures.c', 'stack.c', 'timing.c',
    dependencies: element_test_dep,
  ),
  env: element_test_env,
  depends: plugin,
  suite: 'elements',
  timeout: 180,
)

# A distribution's PyGObject is for its own Python, which has no sanitizer's run time, and for its
# own GStreamer.
system_python = find_program('/usr/bin/python3', required: false)
if (system_python.found() and get_option('b_sanitize') == 'none'
    and plugin_deps[0].get_variable('prefix') == '/usr')
  test('padstack-example', system_python,
    args: files('example.py', '../../../examples/batch.py'),
    env: {
      'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
      'GST_PLUGIN_PATH': plugin_build_dir,
      'GST_PLUGIN_LOADING_WHITELIST': 'gstreamer:gst-plugins-base:gst-plugins-good:' + meson.project_name(),
      'G_DEBUG': 'fatal-criticals',
    },
    depends: plugin,
    suite: 'docs',
    timeout: 120,
  )
endif
