if have_plugin
  install_data('presets/GstCannyEdge.prs', 'presets/GstToTensor.prs',
    install_dir: get_option('datadir') / 'gstreamer-1.0' / 'presets',
  )
endif
