strict = ['warning_level=3', 'werror=true']
test('header-as-c',
  executable('header-as-c', 'header.c',
    dependencies: edgekit_dep,
    override_options: strict + ['c_std=c99'],
  ),
  suite: 'library',
)
if add_languages('cpp', native: false, required: false)
  test('header-as-c++',
    executable('header-as-cpp', import('fs').copyfile('header.c', 'header.cpp'),
      dependencies: edgekit_dep,
      override_options: strict + ['cpp_std=c++11'],
    ),
    suite: 'library',
  )
endif

if get_option('default_library') != 'static'
  test('exports', find_program('exports'),
    args: [find_program('nm').full_path(), libedgekit, files('../../src/kernels/edgekit.h')],
    suite: 'library',
  )
endif

test('layers', find_program('python3'), args: files('layers.py'), suite: 'library')

test_internals = executable('test-internals', 'internals.c',
  c_args: '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [check_dep, kernel_internals_dep],
)
test('internals', test_internals, protocol: 'tap', suite: ['library', 'kernels'])

operations_dep = declare_dependency(sources: 'operations.c', dependencies: check_dep)

test('arguments',
  executable('test-arguments', 'arguments.c', dependencies: [operations_dep, edgekit_dep]),
  protocol: 'tap',
  suite: 'library',
)

test('geometry',
  executable('test-geometry', 'geometry.c', dependencies: [check_dep, edgekit_dep]),
  protocol: 'tap',
  suite: 'library',
)

test_allocations = executable('test-allocations', 'allocations.c',
  dependencies: [operations_dep, kernels_dep],
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc',
)
test('allocations', test_allocations, protocol: 'tap', suite: 'library')

test('no-driver',
  executable('test-no-driver', 'no-driver.c', dependencies: [operations_dep, edgekit_dep]),
  args: no_driver_cause,
  env: no_driver_env,
  depends: no_driver,
  protocol: 'tap',
  suite: 'library',
)

if not have_cuda
  subdir_done()
endif

test('allocations-on-cuda', test_allocations,
  args: '--cuda',
  env: cuda_test_env,
  depends: cuda_test_depends,
  protocol: 'tap',
  suite: 'cuda',
)
test('cuda-streams',
  executable('test-cuda-streams', 'cuda-streams.c',
    dependencies: [operations_dep, gpu_dep, kernel_internals_dep],
  ),
  env: cuda_test_env,
  depends: cuda_test_depends,
  protocol: 'tap',
  suite: 'cuda',
)
test('cuda-driver',
  executable('test-cuda-driver', 'cuda-driver.c',
    c_args: '-DFIRST_ARCH=' + gpu_archs[0],
    dependencies: [operations_dep, gpu_dep, kernel_internals_dep],
  ),
  env: stand_in_env,
  depends: stand_in_libraries,
  protocol: 'tap',
  suite: 'cuda',
)
test('cuda-launches',
  executable('test-cuda-launches', 'cuda-launches.c', dependencies: [gpu_dep, edgekit_dep]),
  env: stand_in_env,
  depends: stand_in_libraries,
  protocol: 'tap',
  suite: 'cuda',
)
