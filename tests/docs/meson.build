# These load the plugin into programs that were built without a sanitizer's run time.
if get_option('b_sanitize') != 'none'
  subdir_done()
endif

python = find_program('python3')
gst_tools = plugin_deps[0].get_variable('toolsdir')
docs_vars = element_test_vars + {
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'GST_PLUGIN_LOADING_WHITELIST': element_test_vars['GST_PLUGIN_LOADING_WHITELIST'] + ':gst-plugins-ugly:bayer',
  'G_DEBUG': 'fatal-criticals',
}
gst_launch = gst_tools / 'gst-launch-1.0'

# name: [script, its arguments, further environment]
docs_tests = {
  'pipelines': ['pipelines.py', [gst_launch, 'cpu'], {}],
  'links': ['links.py', [], {}],
  'masks': ['masks.py', [gst_launch], {}],
  'messages': ['messages.py', [gst_launch], {}],
  'properties': ['properties.py', [gst_tools / 'gst-inspect-1.0'], {}],
  'examples': ['examples.py', [examples_build_dir], {}],
}
if 'cuda-memory' in pipeline_tests
  with_nvcodec = {
    'GST_REGISTRY': meson.current_build_dir() / 'cuda-registry.bin',
    'GST_PLUGIN_LOADING_WHITELIST': docs_vars['GST_PLUGIN_LOADING_WHITELIST'] + ':nvcodec',
  }
  docs_tests += {'cuda-pipelines': ['pipelines.py', [gst_launch, 'cuda'], with_nvcodec + cuda_test_env]}
endif

# A distribution's PyGObject is for its own Python, and for its own GStreamer.
if plugin_deps[0].get_variable('prefix') == '/usr'
  python = find_program('/usr/bin/python3', 'python3')
  docs_tests += {
    'measuring': ['measuring.py', [], {}],
    'tutorial': ['tutorial.py', [], {}],
    'snippets': ['snippets.py', [], {}],
    'networks': ['networks.py', [gst_launch], {
      'GST_REGISTRY': meson.current_build_dir() / 'networks-registry.bin',
      'GST_PLUGIN_LOADING_WHITELIST': docs_vars['GST_PLUGIN_LOADING_WHITELIST'] + ':rsvg:libav',
    }],
  }
  test('rtsp', python,
    args: files('rtsp.py'),
    env: docs_vars + {
      'GST_REGISTRY': meson.current_build_dir() / 'rtsp-registry.bin',
      'GST_PLUGIN_LOADING_WHITELIST': docs_vars['GST_PLUGIN_LOADING_WHITELIST'] + ':videoparsersbad:libav',
    },
    depends: plugin,
    is_parallel: false,  # four encoders and decoders in real time
    suite: 'docs',
    timeout: 600,
  )
endif

foreach name, how : docs_tests
  test(name, python,
    args: [files(how[0]), how[1]],
    env: docs_vars + how[2],
    depends: [plugin, examples, cuda_test_depends],
    protocol: 'tap',
    suite: 'docs',
    timeout: 300,
  )
endforeach
