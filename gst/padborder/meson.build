plugin_sources += files(
  'caps.c',
  'gstpadborder.c',
  'layout.c',
  'properties.c',
  'rim.c',
  'rimpool.c',
  'sizeset.c',
)
