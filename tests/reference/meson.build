reference = static_library('reference',
  'samples.c',
  'border.c',
  'canny.c', 'convert.c', 'canny-automatic.c',
  'rank.c',
  'scale.c',
  'tensor.c',
  c_args: '-ffp-contract=off',
  include_directories: public_include,
  gnu_symbol_visibility: 'hidden',  # so that its small functions are inlined
)

reference_dep = declare_dependency(
  link_with: reference,
  include_directories: [public_include, include_directories('.')],
  dependencies: cc.find_library('m', required: false),
)
