reference = static_library('reference',
  'samples.c',
  'border.c',
  'canny.c', 'canny-automatic.c', 'canny-precise.c',
  'convert.c',
  'rank.c',
  'scale.c',
  'tensor.c',
  # It is not what is tested, and would take most of the time under a sanitizer.
  c_args: ['-ffp-contract=off', '-fno-sanitize=address,thread'],
  override_options: ['optimization=3'],
  include_directories: public_include,
  gnu_symbol_visibility: 'hidden',  # so that its small functions are inlined
)

reference_dep = declare_dependency(
  link_with: reference,
  include_directories: [public_include, include_directories('.')],
  dependencies: cc.find_library('m', required: false),
)
