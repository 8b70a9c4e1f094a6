# As for the other element tests, only these plugins are scanned.
neighbour_plugins = meson.current_build_dir() / 'plugins'
run_command(link_plugins, neighbour_plugins, '''
  alpha app audiotestsrc audiovisualizers coloreffects compositor coreelements deinterlace effectv
  gaudieffects geometrictransform isomp4 jpeg matroska openh264 pango playback png proxy subparse
  theora typefindfunctions unixfd video4linux2 videobox videoconvertscale videocrop videofilter
  videoparsersbad videorate videotestsrc vpx webp x264
'''.split(), check: true)

neighbour_env = element_test_vars + {
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'GST_PLUGIN_SYSTEM_PATH_1_0': neighbour_plugins,
  'GST_PLUGIN_LOADING_WHITELIST': '',
  'GST_REGISTRY_FORK': 'no',
  'LD_LIBRARY_PATH': plugin_deps[0].get_variable('libdir'),
  'CK_FORK': 'yes',  # or a failure would wait for the pipeline that it left playing
  'ASAN_OPTIONS': 'detect_leaks=0',  # codecs and fontconfig keep what they allocate
}
tap_dep = declare_dependency(sources: 'tap.c', dependencies: element_test_dep)

foreach name, sources : {
  'camera': ['camera.c', 'mock-camera.c'],
  'consumers': ['consumers.c', 'file-allocator.c'],
  'producers': 'producers.c',
}
  test(name,
    executable('test-' + name, sources,
      dependencies: [tap_dep, dependency('dl'), dependency('gstreamer-allocators-1.0')],
      export_dynamic: true,
    ),
    env: neighbour_env,
    depends: plugin,
    suite: 'neighbours',
    timeout: 300,
  )
endforeach
