subdir('reference')
subdir('cuda')
subdir('kernels')
subdir('library')
if have_plugin
  subdir('elements')
  subdir('neighbours')
  subdir('stress')
  if have_python
    element_test_vars += {'PYTHONPATH': python_build_dir}
  endif
  subdir('docs')
  subdir('python')
endif
subdir('interface')
subdir('bench')
