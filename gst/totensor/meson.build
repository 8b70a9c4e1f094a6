plugin_sources += files(
  'caps.c',
  'frames.c',
  'gsttotensor.c',
  'memory.c',
  'numbers.c',
  'plan.c',
  'pool.c',
  'properties.c',
)
