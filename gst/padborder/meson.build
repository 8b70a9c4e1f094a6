plugin_sources += files('gstpadborder.c')
