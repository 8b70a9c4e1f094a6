plugin_sources += files(
  'bayer.c',
  'caps.c',
  'color.c',
  'engine.c',
  'filter.c',
  'format.c',
  'frame.c',
  'log.c',
  'meta.c',
  'pools.c',
  'properties.c',
  'range.c',
  'settings.c',
  'tensormeta.c',
  'threads.c',
  'values.c',
)

analytics_dep = dependency('gstreamer-analytics-1.0', version: '>= 1.24',
  method: 'pkg-config', required: false)
if analytics_dep.found()
  analytics_args = ['-DHAVE_ANALYTICS']
  if analytics_dep.version().version_compare('>= 1.26')
    analytics_args += '-DHAVE_TENSOR_META'
  endif
  plugin_deps += declare_dependency(dependencies: analytics_dep, compile_args: analytics_args)
endif

# Without GStreamer's CUDA library the elements take no CUDA memory, and backend=cuda still works.
have_cuda_memory = false
if have_cuda
  gst_cuda = dependency('gstreamer-cuda-1.0', version: '>= 1.22', required: false)
  gst_cuda_dep = declare_dependency(
    compile_args: '-DGST_USE_UNSTABLE_API',
    dependencies: [gst_cuda, cuda_headers],
  )
  # Its headers need OpenGL's.
  have_cuda_memory = gst_cuda.found() and cc.check_header('gst/cuda/gstcudautils.h',
    args: ['-DGST_USE_UNSTABLE_API', cuda_header_args],
    dependencies: gst_cuda,
  )
endif

if have_cuda_memory
  plugin_sources += files('cudamemory.c')
  plugin_deps += gst_cuda_dep
else
  plugin_sources += files('cudamemory-disabled.c')
endif
