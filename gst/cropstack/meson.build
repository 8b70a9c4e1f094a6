plugin_sources += files('batches.c', 'gstcropstack.c', 'negotiation.c', 'properties.c', 'regions.c')
