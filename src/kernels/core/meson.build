kernel_sources += files('bands.c', 'context.c', 'image.c', 'isa.c', 'parts.c', 'scratch.c', 'tables.c')
