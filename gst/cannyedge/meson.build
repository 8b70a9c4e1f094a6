plugin_sources += files('caps.c', 'gstcannyedge.c', 'properties.c')
