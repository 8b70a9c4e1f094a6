plugin_sources += files('caps.c', 'gsttotensor.c', 'properties.c')
