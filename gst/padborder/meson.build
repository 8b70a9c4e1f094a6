plugin_sources += files(
  'caps.c',
  'gstpadborder.c',
  'properties.c',
  'rim.c',
  'rimpool.c',
)
