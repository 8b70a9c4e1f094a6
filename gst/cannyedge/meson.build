plugin_sources += files('caps.c', 'frames.c', 'gstcannyedge.c', 'points.c', 'properties.c')
