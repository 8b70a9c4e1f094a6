project('gst-edgekit', 'c',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'optimization=3', 'debug=true', 'warning_level=2'],
)

pkgconfig = import('pkgconfig')
cc = meson.get_compiler('c')
add_project_arguments(
  '-D_DEFAULT_SOURCE',
  cc.get_supported_arguments(
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wvla',
    '-Wno-unused-parameter',  # callbacks take what their caller gives
  ),
  language: 'c',
)

if host_machine.cpu_family() == 's390x'
  # GCC would otherwise compute floats as doubles there, which rounds unlike every other back end.
  add_project_arguments(cc.get_supported_arguments('-fexcess-precision=fast'), language: 'c')
endif

if meson.is_subproject()
  # A parent's debug build would otherwise leave the kernels many times slower.
  add_project_arguments('-O3', language: 'c')
endif

subdir('src/kernels')
subdir('src/rules')
subdir('gst')
subdir('data')
subdir('python')
if get_option('tests') and not meson.is_subproject()
  subdir('examples')
  subdir('tests')
endif
