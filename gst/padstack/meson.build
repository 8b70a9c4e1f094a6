plugin_sources += files(
  'batch.c',
  'gstpadstack.c',
  'layout.c',
  'metas.c',
  'negotiation.c',
  'pad.c',
  'push.c',
  'render.c',
  'timeline.c',
)

analytics_dep = dependency('gstreamer-analytics-1.0', version: '>= 1.26',
  method: 'pkg-config', required: false)
if analytics_dep.found()
  plugin_deps += declare_dependency(dependencies: analytics_dep, compile_args: '-DHAVE_TENSOR_META')
endif
