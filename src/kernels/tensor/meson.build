kernel_sources += files('cpu.c', 'cuda.c', 'rows.c', 'tensor.c')
vec_sources += files('rows_vec.c')
cuda_sources += files('tensor.cu')
