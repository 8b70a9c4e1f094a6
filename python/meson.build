# The Python package. With -Dpython=enabled it is installed, as pip does it. With auto it is only
# built for the tests and the examples, and only where they can load it.
have_python = false
installs_python = get_option('python').enabled()
is_ordinary_build = (get_option('tests') and not meson.is_subproject() and not meson.is_cross_build()
  and get_option('b_sanitize') == 'none' and get_option('default_library') == 'shared'
  and have_plugin and gstreamer_deps[0].get_variable('prefix') == '/usr')
if not (installs_python or get_option('python').auto() and is_ordinary_build)
  subdir_done()
endif

package_python = import('python').find_installation(required: get_option('python'))
if not package_python.found()
  subdir_done()
endif
python_dep = package_python.dependency(version: '>= 3.11', required: get_option('python'))
have_python = python_dep.found() and cc.has_header('Python.h',
  dependencies: python_dep, required: get_option('python'))
if not have_python
  subdir_done()
endif

kernel_module_sources = files(
  'kernels/arrays.c',
  'kernels/call.c',
  'kernels/canny.c',
  'kernels/crops.c',
  'kernels/keywords.c',
  'kernels/module.c',
  'kernels/pad.c',
  'kernels/placing.c',
  'kernels/rank.c',
  'kernels/settings.c',
  'kernels/tensor.c',
  'kernels/workers.c',
)
stream_module_sources = files(
  have_plugin and have_cuda_memory ? 'streams/gpu.c' : 'streams/gpu-disabled.c',
  'streams/decoder.c',
  'streams/module.c',
  'streams/pipeline.c',
  'streams/source.c',
  'streams/stack.c',
  'streams/tensor.c',
)
subdir('gst_edgekit')

python_build_dir = meson.current_build_dir()
alias_target('python', python_package)
meson.add_devenv({'PYTHONPATH': python_build_dir}, method: 'prepend')
