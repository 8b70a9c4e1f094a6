foreach name : ['results', 'streams', 'automatic']
  test('cannyedge-' + name,
    executable('test-cannyedge-' + name, name + '.c', 'expected.c', dependencies: element_test_dep),
    env: element_test_env,
    depends: plugin,
    suite: 'elements',
    timeout: 300,
  )
endforeach
