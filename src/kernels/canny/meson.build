kernel_sources += files(
  'canny.c', 'cpu.c', 'cuda.c', 'fields.c', 'groups.c', 'input.c', 'job.c', 'link.c',
  'opencv_passes.c', 'output.c', 'paint.c', 'precise_input.c', 'precise_passes.c', 'precise_rows.c',
  'range.c', 'rows.c', 'simplify.c', 'stages.c', 'survey.c', 'trace.c',
)
vec_sources += files(
  'bits_vec.c', 'gradient_vec.c', 'input_vec.c', 'points_vec.c', 'precise_vec.c',
)
kernel_sources += files('cuda_find.c', 'cuda_output.c', 'cuda_stages.c')
cuda_sources += files('canny.cu')
