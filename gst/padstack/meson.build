plugin_sources += files(
  'arrivals.c',
  'gstpadstack.c',
  'negotiation.c',
  'pad.c',
  'properties.c',
  'push.c',
  'segment.c',
  'timing.c',
)

# The rule that forms batches knows no pads, so tests can run it on a clock of their own.
timeline_sources = files('input.c', 'jumps.c', 'timeline.c')
plugin_sources += timeline_sources
