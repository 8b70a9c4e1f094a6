plugin_deps = []
foreach name : ['gstreamer-1.0', 'gstreamer-base-1.0', 'gstreamer-video-1.0']
  plugin_deps += dependency(name, version: '>= 1.22', required: get_option('plugin'))
endforeach
have_plugin = plugin_deps[-1].found()
if not have_plugin
  subdir_done()
endif

plugin_include = include_directories('.')
plugin_sources = files('plugin.c')
plugin_args = [
  '-DPACKAGE="@0@"'.format(meson.project_name()),
  '-DVERSION="@0@"'.format(meson.project_version()),
  '-DORIGIN="@0@"'.format(get_option('package_origin')),
]

subdir('common')
subdir('placement')
subdir('batch')
subdir('cannyedge')
subdir('cropstack')
subdir('nonlinearfilter')
subdir('padborder')
subdir('padstack')
subdir('totensor')
subdir('unpad')

# The tests that compile parts of the plugin need the rules too; its users do not.
gstreamer_deps = plugin_deps
plugin_deps += rules_dep

plugin_install_dir = get_option('libdir') / 'gstreamer-1.0'
plugin = library('gstedgekit',
  plugin_sources,
  c_args: plugin_args,
  include_directories: plugin_include,
  dependencies: [plugin_deps, kernels_dep],
  gnu_symbol_visibility: 'hidden',
  # Its copy of the kernels stays private, so an application may load any libedgekit beside it.
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  install: true,
  install_dir: plugin_install_dir,
)
plugin_build_dir = meson.current_build_dir()
alias_target('plugin', plugin)

meson.add_devenv({
  'GST_PLUGIN_PATH': plugin_build_dir,
  'GST_PRESET_PATH': meson.project_source_root() / 'data' / 'presets',
}, method: 'prepend')

# For applications that link the plugin in, and call GST_PLUGIN_STATIC_REGISTER(edgekit).
meson.override_dependency('gstedgekit',
  declare_dependency(link_with: plugin, dependencies: gstreamer_deps),
)
if get_option('default_library') != 'shared'
  # What it needs is public, since `pkg-config --static` would also ask for all that GStreamer's
  # shared libraries use, which few machines have.
  pkgconfig.generate(plugin,
    libraries: [gstreamer_deps, kernel_deps],
    description: 'The edgekit GStreamer plugin, for static linking',
    install_dir: plugin_install_dir / 'pkgconfig',
  )
endif
