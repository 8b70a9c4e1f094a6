kernel_sources += files(
  'compose.c',
  'cpu.c',
  'cuda.c',
  'cuda_layer.c',
  'deep.c',
  'filtered.c',
  'geometry.c',
  'layer.c',
  'lines.c',
  'quads.c',
  'rows.c',
  'sampled.c',
  'scale.c',
  'taps.c',
  'warp.c',
  'warped.c',
)
vec_sources += files('filters_vec.c', 'rows_vec.c', 'warp_vec.c')
cuda_sources += files('scale.cu')
