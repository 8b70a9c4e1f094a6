test('totensor',
  executable('test-totensor', 'tensors.c', dependencies: element_test_dep),
  env: element_test_env,
  depends: plugin,
  suite: 'elements',
  timeout: 120,
)
