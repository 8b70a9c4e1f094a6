# The build directory gets the whole package, so that it can be imported from there.
python_package = []
installing = {
  'install': installs_python,
  'install_dir': package_python.get_install_dir(pure: false, subdir: 'gst_edgekit'),
  'install_tag': 'python-runtime',
}

foreach name : [
  '__init__.py', '_feeds.py', '_functions.py', '_gpu.py', '_gstreamer.py', '_kernels.pyi',
  '_pictures.py', '_reader.py', '_results.py', '_sources.py', '_streams.pyi', '_values.py',
  'py.typed',
]
  python_package += custom_target(
    input: name, output: name, command: ['cp', '@INPUT@', '@OUTPUT@'], build_by_default: true,
    kwargs: installing,
  )
endforeach

# On the stable ABI, so that one wheel serves every Python from 3.11 on.
module_options = installing + {
  'name_prefix': '',
  'name_suffix': 'abi3.so',
  'c_args': ['-DPy_LIMITED_API=0x030b0000', '-D_GNU_SOURCE=1'],
  'gnu_symbol_visibility': 'hidden',
  'link_args': cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
}
python_package += shared_module('_kernels', kernel_module_sources,
  dependencies: [python_dep, rules_dep, dependency('threads')],
  kwargs: module_options,
)

if have_plugin
  python_package += shared_module('_streams', stream_module_sources,
    dependencies: [python_dep, gstreamer_deps, dependency('gstreamer-app-1.0'), dependency('dl')],
    kwargs: module_options,
  )
  subdir('plugin')
endif
