plugin_sources += files('caps.c', 'gsttotensor.c', 'pool.c', 'properties.c')
