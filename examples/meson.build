examples = [executable('library', 'library.c', dependencies: edgekit_dep)]
if have_plugin
  examples += executable('live', 'live.c', dependencies: dependency('gstreamer-app-1.0'))
  examples += executable('viewer', 'viewer.c', dependencies: plugin_deps)
endif
examples_build_dir = meson.current_build_dir()
