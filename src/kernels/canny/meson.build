kernel_sources += files(
  'canny.c',
  'cpu.c',
  'input.c',
  'output.c',
  'paint.c',
  'rows_scalar.c',
  'stages.c',
  'trace.c',
  '../cuda/canny.c',
)
simd_sources += files('../simd/canny_bits.c', '../simd/canny_gradient.c', '../simd/canny_input.c')
cuda_sources += files('../cuda/canny.cu')
