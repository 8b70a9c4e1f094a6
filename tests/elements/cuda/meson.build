gst_plugins_dir = plugin_deps[0].get_variable('pluginsdir')
pipeline_vars = element_test_vars + {
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'GST_PLUGIN_SYSTEM_PATH_1_0': '',  # pipeline.c loads the few that it needs
  'GST_REGISTRY_FORK': 'no',
  'GST_PLUGIN_LOADING_WHITELIST': '',
  'EDGEKIT_GST_PLUGINS': gst_plugins_dir,
  'G_DEBUG': 'fatal-warnings',  # or one on a streaming thread would hang the test
}
pipeline_dep = declare_dependency(sources: 'pipeline.c', dependencies: element_test_dep)

# name: [program, environment, what that needs]
pipeline_tests = {
  'no-driver': ['unavailable', no_driver_env + {'EDGEKIT_NO_CUDA_CAUSE': no_driver_cause}, no_driver],
}
if have_cuda
  no_device_env = {'CUDA_VISIBLE_DEVICES': '', 'EDGEKIT_NO_CUDA_CAUSE': 'no CUDA device'}
  pipeline_tests += {
    'no-device': ['unavailable', cuda_test_env + no_device_env, cuda_test_depends],
    'system-memory': ['system-memory', cuda_test_env, cuda_test_depends],
  }
endif
if have_cuda_memory
  pipeline_tests += {
    'cuda-memory': ['cuda-memory', cuda_test_env, cuda_test_depends],
    'old-card': ['old-card', stand_in_env, stand_in_libraries],
    'two-devices': ['two-devices', stand_in_env + {'CUDA_VISIBLE_DEVICES': '0,1'}, stand_in_libraries],
    'driver': ['driver', stand_in_env, stand_in_libraries],
  }
elif have_cuda
  warning('CUDA memory is not tested: that needs GStreamer\'s CUDA library')
endif

pipeline_programs = {}
foreach name, how : pipeline_tests
  program = how[0]
  if program not in pipeline_programs
    pipeline_programs += {
      program: executable('test-' + program, program + '.c',
        dependencies: [pipeline_dep, have_cuda ? gpu_dep : []],
      ),
    }
  endif
  test('elements-' + name, pipeline_programs[program],
    env: pipeline_vars + how[1],
    depends: [plugin, how[2]],
    suite: name == 'no-driver' ? 'elements' : 'cuda',
    timeout: 240,
  )
endforeach
