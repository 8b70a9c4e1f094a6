plugin_sources += files('gstnonlinearfilter.c', 'mask.c', 'table.c')
