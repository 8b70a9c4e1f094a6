test_kernels = executable('test-kernels',
  'device.c', 'formats.c', 'main.c', 'picture.c',
  'border.c', 'canny.c', 'peers.c', 'rank.c', 'scale.c', 'tensor.c',
  generated_headers,
  c_args: [
    '-DFIXTURE_DIR="@0@"'.format(meson.current_source_dir() / 'fixtures'),
    '-DHAVE_CUDA=@0@'.format(have_cuda.to_int()),
  ],
  dependencies: [kernel_internals_dep, reference_dep, dependency('threads'), dependency('dl')],
)

# Emulators and sanitizers are slow.
effort = meson.is_cross_build() or get_option('b_sanitize') != 'none' ? 'quick' : 'normal'

foreach suite : ['peers', 'border', 'canny', 'rank', 'scale', 'tensor']
  test('kernels-' + suite, test_kernels,
    args: ['--suite', suite, '--effort', effort],
    protocol: 'tap', suite: suite == 'peers' ? ['kernels', 'peers'] : 'kernels', timeout: 300,
  )
  if suite != 'peers'
    foreach path : ['cuda', 'cuda-staged']
      test('@0@-@1@'.format(path, suite), test_kernels,
        args: ['--suite', suite, '--path', path, '--effort', cuda_is_emulated ? 'quick' : effort],
        env: cuda_test_env, depends: cuda_test_depends,
        protocol: 'tap', suite: 'cuda', timeout: 300,
      )
    endforeach
  endif
endforeach
