plugin_sources += files('gstcannyedge.c')
