foreach name : ['results', 'streams', 'automatic', 'measuring']
  test('cannyedge-' + name,
    executable('test-cannyedge-' + name, name + '.c', 'expected.c', 'scenes.c',
      dependencies: element_test_dep,
    ),
    env: element_test_env,
    depends: plugin,
    suite: 'elements',
    timeout: 300,
  )
endforeach
