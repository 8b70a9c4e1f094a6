plugin_sources += files('gstcropstack.c', 'negotiation.c', 'regions.c', 'stream.c')
