subdir('reference')
subdir('cuda')
subdir('kernels')
subdir('library')
if have_plugin
  subdir('elements')
  subdir('neighbours')
  subdir('stress')
  subdir('docs')
endif
subdir('interface')
subdir('bench')
