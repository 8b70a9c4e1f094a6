subdir('common')
subdir('cannyedge')
subdir('nonlinearfilter')
subdir('padborder')
subdir('padstack')
subdir('cropstack')
subdir('totensor')
subdir('unpad')
subdir('cuda')

foreach name : ['conversions', 'edges', 'turns'] + (analytics_dep.found() ? ['detections'] : [])
  test(name,
    executable('test-' + name, name + '.c', dependencies: stack_dep),
    env: element_test_env,
    depends: plugin,
    suite: 'elements',
    timeout: 300,
  )
endforeach
