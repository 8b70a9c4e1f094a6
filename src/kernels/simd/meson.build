# The one list of instruction sets, from the least to the best. Each needs all those before it, a
# header vec_<name>.h, and a test of the CPU in core/isa.c. `size` is the bytes in a vector.
isas = []
if host_machine.endian() == 'little'
  is_linux_arm32 = host_machine.cpu_family() == 'arm' and host_machine.system() == 'linux'
  isas += {
    'name': 'portable', 'size': 16,
    'flags': is_linux_arm32 ? ['-march=armv7-a', '-mfpu=neon'] : [],
  }
  if host_machine.cpu_family() == 'x86_64'
    isas += {'name': 'sse4', 'size': 16, 'flags': ['-msse4.1']}
    isas += {'name': 'avx2', 'size': 32, 'flags': ['-mavx2', '-mbmi', '-mbmi2', '-mf16c', '-mpopcnt']}
  elif host_machine.cpu_family() == 'aarch64'
    isas += {'name': 'neon', 'size': 16, 'flags': []}
  endif
  if get_option('wide_vectors')
    isas += {'name': 'wide', 'size': 64, 'flags': ['-Wno-psabi']}
  endif
endif

isa_list = configuration_data()
isa_entries = []
foreach isa : isas
  name = isa['name']
  isa_list.set('EK_HAS_' + name.to_upper(), true)
  isa_entries += 'X(@0@, @1@, @2@, __VA_ARGS__)'.format(name.to_upper(), name, isa['size'])
endforeach
isa_list.set('EK_EACH_ISA(X, ...)', ' '.join(isa_entries))
configure_file(output: 'isa_list.h', configuration: isa_list)
