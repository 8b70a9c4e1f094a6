plugin_sources += files(
  'analytics.c',
  'conversion.c',
  'draw.c',
  'geometry.c',
  'mapping.c',
  'metas.c',
  'orientation.c',
  'picturemeta.c',
  'placement.c',
)
