test('totensor',
  executable('test-totensor', 'tensors.c',
    c_args: '-DDATA_HOME="@0@"'.format(meson.current_build_dir()),
    dependencies: element_test_dep,
  ),
  env: element_test_vars + isolated_plugin_vars + {'XDG_DATA_HOME': meson.current_build_dir()},
  depends: plugin,
  suite: 'elements',
  timeout: 120,
)

foreach name : ['placing', 'reuse']
  test('totensor-' + name,
    executable('test-totensor-' + name, name + '.c', dependencies: element_test_dep),
    env: element_test_env,
    depends: plugin,
    suite: 'elements',
    timeout: 120,
  )
endforeach
