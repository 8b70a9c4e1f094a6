plugin_sources += files('gstpadstack.c')
