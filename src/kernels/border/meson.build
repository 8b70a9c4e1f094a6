kernel_sources += files('border.c', 'cpu.c', 'cuda.c', 'job.c', 'plan.c', 'rows.c')
vec_sources += files('rows_vec.c')
cuda_sources += files('border.cu')
