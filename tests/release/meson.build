# 0.1/ has that release's header, the list of its plugin's interface, and a preset that it saved.
test('released-program',
  executable('released-program', 'program.c', link_with: libedgekit, dependencies: check_dep),
  protocol: 'tap',
  suite: ['release', 'kernels'],
)

if have_plugin
  test('released-interface', executable('test-interface', 'interface.c', dependencies: element_test_dep),
    args: files('0.1/interface.txt'),
    env: element_test_vars + isolated_plugin_vars + {'XDG_DATA_HOME': meson.current_source_dir() / '0.1'},
    depends: plugin,
    suite: 'release',
  )
endif
