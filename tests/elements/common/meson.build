element_test_deps = [plugin_deps, reference_dep]
foreach name : ['gstreamer-check-1.0', 'gstreamer-controller-1.0']
  element_test_deps += dependency(name)
endforeach

tsan_hooks = []
if get_option('b_sanitize') == 'thread'
  tsan_hooks = declare_dependency(
    link_whole: static_library('tsan-hooks', 'tsan.c', dependencies: plugin_deps),
    link_args: '-rdynamic',
    dependencies: dependency('dl'),
  )
endif

element_test_dep = declare_dependency(
  link_with: static_library('element-rig', 'frames.c', 'rig.c', dependencies: element_test_deps),
  include_directories: include_directories('.'),
  dependencies: [element_test_deps, tsan_hooks],
)

# A registry of its own, which holds only the plugins that the tests use. A test adds `depends: plugin`.
element_test_vars = {
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'GST_PLUGIN_PATH': plugin_build_dir,
  'GST_PLUGIN_LOADING_WHITELIST': 'gstreamer:gst-plugins-base:gst-plugins-good:' + meson.project_name(),
  'GST_PRESET_PATH': meson.project_source_root() / 'data' / 'presets',
  'EDGEKIT_PHOTOS': meson.project_source_root() / 'data' / 'photos',
  'CK_FORK': 'no',  # a fork for each test is slow under the sanitizers
  'G_SLICE': 'always-malloc',
}

# GStreamer's scanner cannot load a plugin that is built with a sanitizer, so the tests scan for
# themselves, in a folder of links to the few plugins that they use.
link_plugins = [find_program('link-plugins'), plugin_deps[0].get_variable('pluginsdir')]
system_plugins = meson.current_build_dir() / 'plugins'
run_command(link_plugins, system_plugins,
  'app coreelements coretracers effectv jpeg png videoconvertscale videocrop videofilter videotestsrc'.split(),
  check: true,
)
isolated_plugin_vars = {
  'GST_PLUGIN_SYSTEM_PATH_1_0': system_plugins,
  'GST_REGISTRY_FORK': 'no',
  'LD_LIBRARY_PATH': plugin_deps[0].get_variable('libdir'),  # a link moves a plugin's $ORIGIN
}
element_test_env = environment(element_test_vars + isolated_plugin_vars)

common_tests = {
  'formats': files(
    'formats.c', '../../../gst/common/bayer.c', '../../../gst/common/color.c',
    '../../../gst/common/format.c', '../../../gst/common/log.c',
  ),
  'changes': files('changes.c'),
  'colors': files('colors.c', '../../../gst/common/color.c', '../../../gst/common/log.c'),
  'defaults': files('defaults.c'),
  'downstream': files('downstream.c'),
  'pairs': files('pairs.c'),
  'regions': files('regions.c'),
  'filters': files('filters.c'),
  'labels': files('labels.c'),
  'threads': files('threads.c'),
  'typing': files('typing.c'),
}
if get_option('b_sanitize') == 'none'  # or the sanitizer has pthread_create()
  common_tests += {'no-threads': files('no-threads.c')}
endif
foreach name, sources : common_tests
  test(name,
    executable('test-' + name, sources,
      c_args: '-DMANUAL_PAGE="@0@"'.format(meson.project_source_root() / 'docs/elements.md'),
      include_directories: plugin_include,
      dependencies: [element_test_dep, dependency('dl')],
      export_dynamic: true,
    ),
    env: element_test_env,
    depends: plugin,
    suite: 'elements',
    timeout: 300,
  )
endforeach
