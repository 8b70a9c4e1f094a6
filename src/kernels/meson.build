kernel_include = include_directories('.')
kernel_sources = files('context.c', 'cpu.c', 'image.c')
kernel_deps = [cc.find_library('m', required: false)]
simd_sources = []       # compiled once per instruction set
cuda_sources = []       # .cu files, a module each
generated_headers = []  # which any of the three may include

subdir('border')
subdir('canny')
subdir('rank')
subdir('cuda')

# Tracking the variables of unrolled kernels for a debugger takes GCC 40% of its time.
kernel_args = cc.get_supported_arguments('-fno-var-tracking')

isa_flags = {}
if host_machine.cpu_family() == 'x86_64'
  isa_flags = {'sse4': ['-msse4.1'], 'avx2': ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']}
elif host_machine.cpu_family() == 'aarch64' and host_machine.endian() == 'little'
  isa_flags = {'neon': []}
endif

isa_libraries = []
foreach isa, flags : isa_flags
  isa_libraries += static_library('edgekit-' + isa,
    simd_sources, generated_headers,
    c_args: kernel_args + flags + ['-DVEC_' + isa.to_upper()],
    include_directories: kernel_include,
    gnu_symbol_visibility: 'hidden',
  )
endforeach

kernels = static_library('edgekit-kernels',
  kernel_sources, generated_headers,
  c_args: kernel_args,
  include_directories: kernel_include,
  dependencies: kernel_deps,
  link_whole: isa_libraries,
  gnu_symbol_visibility: 'hidden',
)

# For the plugin and the tests, which link the kernels in.
kernels_dep = declare_dependency(
  link_with: kernels,
  include_directories: kernel_include,
  dependencies: kernel_deps,
)

libedgekit = library('edgekit',
  link_whole: kernels,
  dependencies: kernel_deps,
  version: meson.project_version(),
  soversion: 0,
  install: true,
)
install_headers('edgekit.h')
pkgconfig.generate(libedgekit,
  description: 'Borders, Canny edges and rank filters with OpenCV\'s results',
)

# For programs that use it as an installed library would be used.
edgekit_dep = declare_dependency(link_with: libedgekit, include_directories: kernel_include)
meson.override_dependency('edgekit', edgekit_dep)
