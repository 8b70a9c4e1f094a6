wanted_isas = ''
foreach name : get_option('isas')
  wanted_isas += '"@0@",'.format(name)
endforeach

test_kernels = executable('test-kernels',
  'device.c', 'formats.c', 'main.c', 'picture.c',
  'border.c', 'canny.c', 'contours.c', 'edges.c', 'parts.c', 'peers.c', 'rank.c', 'scale.c', 'tensor.c',
  'rows/buffers.c', 'rows/check.c',
  'rows/border.c', 'rows/canny.c', 'rows/pixels.c', 'rows/rank.c', 'rows/scale.c',
  generated_headers,
  c_args: [
    '-DFIXTURE_DIR="@0@"'.format(meson.current_source_dir() / 'fixtures'),
    '-DWANTED_ISAS=' + wanted_isas,
    '-DHAVE_CUDA=@0@'.format(have_cuda.to_int()),
  ],
  dependencies: [kernel_internals_dep, reference_dep, dependency('threads'), dependency('dl')],
)

# Emulators and sanitizers are slow.
effort = meson.is_cross_build() or get_option('b_sanitize') != 'none' ? 'quick' : 'normal'

foreach suite : ['peers', 'rows', 'border', 'canny', 'contours', 'edges', 'rank', 'scale', 'tensor', 'parts']
  test('kernels-' + suite, test_kernels,
    args: ['--suite', suite, '--effort', effort],
    protocol: 'tap', suite: suite == 'peers' ? ['kernels', 'peers'] : 'kernels', timeout: 300,
  )
  if suite not in ['peers', 'rows', 'edges']
    foreach path : ['cuda', 'cuda-staged']
      test('@0@-@1@'.format(path, suite), test_kernels,
        args: ['--suite', suite, '--path', path, '--effort', cuda_is_emulated ? 'quick' : effort],
        env: cuda_test_env, depends: cuda_test_depends,
        protocol: 'tap', suite: 'cuda', timeout: 300,
      )
    endforeach
  endif
endforeach

test('row-tables', find_program('python3'), args: files('rows/tables.py'), suite: 'library')
