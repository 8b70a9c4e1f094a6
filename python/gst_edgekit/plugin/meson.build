# A folder of its own, since GStreamer tries to load every library in a plugin's.
python_package += custom_target(
  input: plugin, output: 'libgstedgekit.so', command: ['cp', '@INPUT@', '@OUTPUT@'],
  build_by_default: true,
  kwargs: installing + {
    'install_dir': package_python.get_install_dir(pure: false, subdir: 'gst_edgekit/plugin'),
  },
)
