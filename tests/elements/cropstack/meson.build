test('cropstack',
  executable('test-cropstack', 'crops.c', dependencies: stack_dep),
  env: element_test_env,
  depends: plugin,
  suite: 'elements',
  timeout: 120,
)
