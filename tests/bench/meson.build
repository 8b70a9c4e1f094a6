# scripts/bench loads this into Python.
if have_plugin and cc.has_function('mallinfo2')
  bench_rig = shared_module('rig', 'rig.c', 'scratch.c', dependencies: [plugin_deps, kernels_dep])
  alias_target('bench-parts', bench_rig, plugin)
endif
