kernel_sources += files('cpu.c', 'cuda.c', 'tensor.c')
cuda_sources += files('tensor.cu')
