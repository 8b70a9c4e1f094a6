# What the elements' properties mean, in plain C, for the plugin and the Python package alike.
rules_dep = declare_dependency(
  link_with: static_library('edgekit-rules',
    'affine.c', 'argb.c', 'box.c', 'canvas.c', 'common.c', 'crop.c', 'mask.c', 'ranks.c', 'sizes.c',
    'slot.c', 'table.c', 'values.c',
    dependencies: kernels_dep,
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: include_directories('..'),
  dependencies: kernels_dep,
)
