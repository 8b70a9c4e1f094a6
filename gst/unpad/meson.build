plugin_sources += files('entries.c', 'frame.c', 'gstunpad.c', 'merge.c', 'outlet.c', 'result.c')
