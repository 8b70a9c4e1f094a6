foreach name, source : {'cropstack': 'crops.c', 'cropstack-sources': 'sources.c'}
  test(name,
    executable('test-' + name, source, dependencies: [stack_dep, cc.find_library('m', required: false)]),
    env: element_test_env,
    depends: plugin,
    suite: 'elements',
    timeout: 120,
  )
endforeach
