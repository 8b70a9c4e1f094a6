kernel_sources += files('bands.c', 'context.c', 'image.c', 'isa.c', 'scratch.c', 'tables.c')
