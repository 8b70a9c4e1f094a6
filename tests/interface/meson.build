# saved/ stands in for a user's data folder, with presets that releases have written.
if have_plugin
  test('interface', executable('test-interface', 'interface.c', dependencies: element_test_dep),
    args: [files('interface.txt'), meson.current_build_dir() / 'interface.txt'],
    env: element_test_vars + isolated_plugin_vars + {'XDG_DATA_HOME': meson.current_source_dir() / 'saved'},
    depends: plugin,
    suite: 'elements',
  )
endif
