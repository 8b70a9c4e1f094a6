# These load the plugin into programs that were built without a sanitizer's run time.
if get_option('b_sanitize') != 'none'
  subdir_done()
endif

python = find_program('python3')
gst_tools = plugin_deps[0].get_variable('toolsdir')
docs_vars = element_test_vars + {
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'GST_PLUGIN_LOADING_WHITELIST': element_test_vars['GST_PLUGIN_LOADING_WHITELIST'] + ':gst-plugins-ugly',
  'G_DEBUG': 'fatal-criticals',
}

foreach name, args : {
  'pipelines': [gst_tools / 'gst-launch-1.0', 'cpu'],
  'properties': [gst_tools / 'gst-inspect-1.0'],
  'examples': [examples_build_dir, gst_tools / 'gst-launch-1.0'],
}
  test(name, python,
    args: [files(name + '.py'), args],
    env: docs_vars,
    depends: [plugin, examples],
    protocol: 'tap',
    suite: 'docs',
    timeout: 300,
  )
endforeach
