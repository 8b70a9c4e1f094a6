plugin_sources += files('caps.c', 'gsttotensor.c', 'numbers.c', 'pool.c', 'properties.c')
