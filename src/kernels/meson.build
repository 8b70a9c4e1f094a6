kernel_include = include_directories('.')
kernel_sources = []
kernel_deps = [cc.find_library('m', required: false)]
vec_sources = []        # compiled once per instruction set
cuda_sources = []       # .cu files, a module each
generated_headers = []  # which any of the three may include

kernel_args = [
  '-DEK_VERSION="@0@"'.format(meson.project_version()),
  # A fused product rounds differently from the peers', and from one back end to the next.
  '-ffp-contract=off',
  # So that a loop of square roots becomes one instruction.
  '-fno-math-errno',
  # Where a hot loop happens to start otherwise moves its speed by a tenth.
  cc.get_supported_arguments('-falign-loops=64'),
  # Tracking the variables of unrolled kernels for a debugger takes GCC 40% of its time.
  cc.get_supported_arguments('-fno-var-tracking'),
]

subdir('public')
subdir('core')
subdir('pixels')
subdir('border')
subdir('canny')
subdir('rank')
subdir('scale')
subdir('tensor')
subdir('cuda')

# The one list of instruction sets, from the least to the best. Each needs a header
# simd/vec_<name>.h, and a test of the CPU in core/isa.c. `size` is the bytes in a vector.
known_isas = []
if host_machine.endian() == 'little'
  is_linux_arm32 = host_machine.cpu_family() == 'arm' and host_machine.system() == 'linux'
  known_isas += {
    'name': 'portable', 'size': 16,
    'flags': is_linux_arm32 ? ['-march=armv7-a', '-mfpu=neon'] : [],
  }
  if host_machine.cpu_family() == 'x86_64'
    avx2_flags = ['-mavx2', '-mbmi', '-mbmi2', '-mf16c', '-mpopcnt']
    # Otherwise GCC loads a value again for each use, and most such loads cross a cache line.
    ice_lake = '-mtune=icelake-server'
    avx512_flags = avx2_flags + [
      '-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mavx512vbmi', '-mavx512vbmi2',
      '-mavx512vnni', '-mprefer-vector-width=512', ice_lake,
    ]
    simde_flags = avx2_flags + ['-Wno-psabi', ice_lake]
    if cc.get_id() == 'gcc'
      # The networks become thousands of calls, which otherwise take twice as long to compile.
      simde_flags += ['-maccumulate-outgoing-args', '--param=max-cselib-memory-locations=16']
    endif
    known_isas += [
      {'name': 'sse4', 'size': 16, 'flags': ['-msse4.1']},
      {'name': 'avx2', 'size': 32, 'flags': avx2_flags},
      {'name': 'avx512', 'size': 64, 'flags': avx512_flags},
      {'name': 'avx512_simde', 'size': 64, 'flags': simde_flags},
    ]
  elif host_machine.cpu_family() == 'aarch64'
    known_isas += {'name': 'neon', 'size': 16, 'flags': []}
  endif
endif

isas = []
foreach isa : known_isas
  if isa['name'] in get_option('isas')
    isas += isa
  endif
endforeach

isa_list = configuration_data()
isa_entries = []
foreach isa : isas
  name = isa['name']
  isa_list.set('EK_HAS_' + name.to_upper(), true)
  isa_entries += 'X(@0@, @1@, @2@, __VA_ARGS__)'.format(name.to_upper(), name, isa['size'])
endforeach
isa_list.set('EK_EACH_ISA(X, ...)', ' '.join(isa_entries))
configure_file(output: 'isa_list.h', configuration: isa_list)

isa_libraries = []
foreach isa : isas
  isa_libraries += static_library('edgekit-' + isa['name'],
    vec_sources, generated_headers,
    c_args: kernel_args + isa['flags'] + [
      '-DVEC_SIZE=@0@'.format(isa['size']), '-DVEC_HEADER="vec_@0@.h"'.format(isa['name']),
    ],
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
  include_directories: public_include,
  dependencies: kernel_deps,
)

# For the few tests that look inside.
kernel_internals_dep = declare_dependency(dependencies: kernels_dep, include_directories: kernel_include)

libedgekit = library('edgekit',
  link_whole: kernels,
  dependencies: kernel_deps,
  soversion: 1,  # goes up whenever a struct in edgekit.h changes
  install: true,
)
install_headers('edgekit.h')
pkgconfig.generate(libedgekit,
  description: 'Borders, scaling, tensors, edges and rank filters with OpenCV\'s or Pillow\'s results',
)

# For programs that use it as an installed library would be used.
edgekit_dep = declare_dependency(link_with: libedgekit, include_directories: public_include)
meson.override_dependency('edgekit', edgekit_dep)
