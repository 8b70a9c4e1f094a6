plugin_sources += files('frames.c', 'gstnonlinearfilter.c', 'mask.c', 'properties.c')
