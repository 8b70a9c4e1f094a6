emulated_sources = []
foreach module : cuda_modules + test_cuda_modules
  emulated_sources += custom_target(
    input: [module['source'], module['report']],
    output: '@0@.cu.cpp'.format(module['name']),
    command: [cuda_modules_script, 'emulate', '@OUTPUT@', '@INPUT@'],
  )
endforeach

# ThreadSanitizer cannot follow the fibers, and the driver's one lock leaves it nothing to find.
stand_in_options = get_option('b_sanitize') == 'thread' ? ['-fno-sanitize=thread'] : []
stand_in_options += ['-Wno-unused-parameter']

emulated_kernels = static_library('emulated-kernels',
  emulated_sources, generated_headers,
  cpp_args: stand_in_options + [
    '-fdata-sections',  # for shared-memory.ld
    '-ffp-contract=off',
    '-fno-strict-aliasing',
    '-fsanitize=alignment,bounds',  # see the end of grid.cpp
    '-fno-sanitize-recover=all',
    '-Wno-unknown-pragmas',
    '-g1',
  ],
  override_options: ['optimization=1'],
  include_directories: kernel_include,
  gnu_symbol_visibility: 'hidden',
)

shared_memory_script = meson.current_source_dir() / 'shared-memory.ld'
stand_in = shared_library('cuda',
  'context.cpp', 'fiber.cpp', 'grid.cpp', 'memory.cpp', 'stream.cpp', 'unsupported.c',
  cpp_args: stand_in_options,
  override_options: ['optimization=2'],
  link_whole: emulated_kernels,
  link_args: ['-Wl,-T,' + shared_memory_script],
  link_depends: shared_memory_script,
  dependencies: [cuda_headers, dependency('threads')],
  gnu_symbol_visibility: 'hidden',
  soversion: '1',
)

# The real NVRTC would be handed to a driver that cannot run its code, so a library with none of its
# functions hides it.
stand_in_libraries = [
  stand_in,
  shared_library('nvcuvid', 'nvcuvid.c', soversion: '1'),
  shared_library('nvrtc', 'nvcuvid.c'),
]
stand_in_env = {'LD_LIBRARY_PATH': meson.current_build_dir()}
