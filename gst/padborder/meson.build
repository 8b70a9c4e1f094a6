plugin_sources += files(
  'gstpadborder.c',
  'layout.c',
  'offers.c',
  'plan.c',
  'request.c',
  'rimpool.c',
  'sizes.c',
)
