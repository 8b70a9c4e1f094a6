# tests/install/check adds subprojects/gst-edgekit.wrap.
project('application', 'c')

executable('static-plugin', 'static-plugin.c',
  dependencies: dependency('gstedgekit', static: true),
)
executable('library', 'library.c', dependencies: dependency('edgekit', static: true))
