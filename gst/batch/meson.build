plugin_sources += files(
  'batch.c',
  'layout.c',
  'metas.c',
  'offers.c',
  'output.c',
  'render.c',
)
