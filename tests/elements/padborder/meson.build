padding_checks_dep = declare_dependency(
  link_with: static_library('padding-checks', 'checks.c', dependencies: element_test_dep),
  include_directories: include_directories('.'),
  dependencies: element_test_dep,
)

foreach name : ['pixels', 'geometry', 'scaling', 'metas', 'live', 'nocopy']
  test('padborder-' + name,
    executable('test-padborder-' + name, name + '.c', dependencies: padding_checks_dep),
    env: element_test_env,
    depends: plugin,
    suite: 'elements',
    timeout: 120,
  )
endforeach
