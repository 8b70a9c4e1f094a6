stack_dep = declare_dependency(
  link_with: static_library('stack-rig', 'stack.c', dependencies: element_test_dep),
  include_directories: include_directories('.'),
  dependencies: element_test_dep,
)

test('padstack',
  executable('test-padstack',
    'caps.c', 'live.c', 'main.c', 'metas.c', 'pictures.c', 'seeks.c', 'timing.c',
    dependencies: stack_dep,
  ),
  env: element_test_env,
  depends: plugin,
  suite: 'elements',
  timeout: 180,
)

test('padstack-schedules',
  executable('test-schedules', 'schedules.c', timeline_sources,
    include_directories: plugin_include,
    dependencies: element_test_dep,
  ),
  env: element_test_env,
  suite: 'library',
  timeout: 120,
)
