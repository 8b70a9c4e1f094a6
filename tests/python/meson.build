if not have_python
  subdir_done()
endif

# scripts/test makes this environment, which has pytest, OpenCV, Pillow and the system's PyGObject.
test_python = meson.project_source_root() / 'build-tools/python/bin/python'
python_test_vars = {
  'PYTHONPATH': python_build_dir,
  'PYTHONDEVMODE': '1',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'GST_PLUGIN_PATH': '',
  'GST_PLUGIN_LOADING_WHITELIST': element_test_vars['GST_PLUGIN_LOADING_WHITELIST'] + ':gst-plugins-ugly:videoparsersbad:codecalpha:libav',
  'G_DEBUG': 'fatal-criticals',
}
mock_camera = shared_module('mock-camera', '../neighbours/mock-camera.c',
  dependencies: [dependency('dl'), dependency('threads')])
python_test_vars += {'EDGEKIT_MOCK_CAMERA': mock_camera.full_path()}

python_tests = {}
foreach name : ['functions', 'arrays', 'elements', 'reader', 'picture_files', 'live', 'manual']
  python_tests += {name: {}}
endforeach
if have_cuda_memory
  python_tests += {'cuda': cuda_test_env + {
    'GST_REGISTRY': meson.current_build_dir() / 'cuda-registry.bin',
    'GST_PLUGIN_LOADING_WHITELIST': python_test_vars['GST_PLUGIN_LOADING_WHITELIST'] + ':nvcodec',
  }}
endif

foreach name, more_vars : python_tests
  test('python-' + name, find_program('run'),
    args: [test_python, files('test_@0@.py'.format(name))],
    env: python_test_vars + more_vars,
    depends: [python_package, mock_camera, cuda_test_depends],
    suite: 'python',
    timeout: 300,
  )
endforeach
