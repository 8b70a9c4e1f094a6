plugin_sources += files(
  'geometry.c',
  'mapping.c',
  'metas.c',
  'picturemeta.c',
  'placement.c',
  'scaler.c',
)
