kernel_sources += files(
  'canny.c', 'cpu.c', 'cuda.c', 'fields.c', 'input.c', 'job.c', 'output.c', 'paint.c', 'range.c',
  'rows.c', 'stages.c', 'survey.c', 'trace.c',
)
vec_sources += files('bits_vec.c', 'gradient_vec.c', 'input_vec.c', 'points_vec.c')
cuda_sources += files('canny.cu')
