# The loader gives up at this file, which is no library, even if the machine has a real driver.
no_driver = import('fs').copyfile('meson.build', 'libcuda.so.1')
no_driver_env = {'LD_LIBRARY_PATH': meson.current_build_dir()}
no_driver_cause = have_cuda ? 'no CUDA driver' : 'built without CUDA'
