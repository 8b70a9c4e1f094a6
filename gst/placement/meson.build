plugin_sources += files(
  analytics_dep.found() ? 'analytics.c' : 'analytics-disabled.c',
  'conversion.c',
  'draw.c',
  'geometry.c',
  'mapping.c',
  'metas.c',
  'negotiation.c',
  'orientation.c',
  'picturemeta.c',
  'placement.c',
)
