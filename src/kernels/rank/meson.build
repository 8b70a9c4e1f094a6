kernel_sources += files('bands.c', 'rank.c', 'sliding.c', 'strip.c', 'window.c')
