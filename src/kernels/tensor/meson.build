kernel_sources += files('check.c', 'cpu.c', 'cuda.c', 'placed.c', 'tensor.c')
cuda_sources += files('tensor.cu')
