have_cuda = false
kernel_sources += files('disabled.c')
