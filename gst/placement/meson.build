plugin_sources += files(
  'geometry.c',
  'mapping.c',
  'metas.c',
  'orientation.c',
  'picturemeta.c',
  'placement.c',
  'scaler.c',
)
