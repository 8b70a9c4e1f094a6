plugin_sources += files('gstcropstack.c', 'regions.c', 'stream.c')
