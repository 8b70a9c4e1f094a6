plugin_sources += files('gstnonlinearfilter.c')
