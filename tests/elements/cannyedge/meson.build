foreach name : ['results', 'streams', 'automatic', 'measuring', 'recipes']
  test('cannyedge-' + name,
    executable('test-cannyedge-' + name, name + '.c', 'expected.c', 'scenes.c',
      c_args: '-DMANUAL_PAGE="@0@"'.format(meson.project_source_root() / 'docs/cannyedge.md'),
      dependencies: element_test_dep,
    ),
    env: element_test_env,
    depends: plugin,
    suite: 'elements',
    timeout: 300,
  )
endforeach
