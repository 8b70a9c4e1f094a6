plugin_sources += files(
  'color.c',
  'engine.c',
  'filter.c',
  'format.c',
  'frame.c',
  'settings.c',
  'threads.c',
)
plugin_sources += files('cudamemory-disabled.c')
