plugin_sources += files(
  'batches.c',
  'contents.c',
  'gstcropstack.c',
  'negotiation.c',
  'properties.c',
  'regions.c',
)
