kernel_sources += files('border.c', 'cpu.c', 'plan.c', 'rows.c', '../cuda/border.c')
cuda_sources += files('../cuda/border.cu')
simd_sources += files('../simd/border.c')
