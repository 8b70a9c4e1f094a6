# 0.1/ has the list of that release's interface, and a preset that it saved.
if have_plugin
  test('released-interface', executable('test-interface', 'interface.c', dependencies: element_test_dep),
    args: files('0.1/interface.txt'),
    env: element_test_vars + isolated_plugin_vars + {'XDG_DATA_HOME': meson.current_source_dir() / '0.1'},
    depends: plugin,
    suite: 'release',
  )
endif
