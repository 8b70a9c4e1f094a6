subdir('common')
subdir('cannyedge')
subdir('nonlinearfilter')
subdir('padborder')
subdir('padstack')
subdir('cropstack')
subdir('totensor')
subdir('cuda')

if analytics_dep.found()
  test('detections',
    executable('test-detections', 'detections.c', dependencies: stack_dep),
    env: element_test_env,
    depends: plugin,
    suite: 'elements',
    timeout: 300,
  )
endif
