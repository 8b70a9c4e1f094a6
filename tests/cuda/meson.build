# For any test that needs a driver: the machine's own if it has a GPU, or else the stand-in.
cuda_test_env = {}
cuda_test_depends = []
cuda_is_emulated = false

check_dep = declare_dependency(sources: 'check.c', include_directories: '.')
subdir('no-driver')
if not have_cuda
  subdir_done()
endif

add_languages('cpp', native: false)

faulty = custom_target(
  input: 'faulty.cu',
  output: ['faulty.fatbin', 'faulty.report'],
  depfile: 'faulty.d',
  command: cuda_compile,
)
test_cuda_modules = [{'name': 'faulty', 'source': files('faulty.cu'), 'report': faulty[1]}]
subdir('stand-in')

nvidia_smi = find_program('nvidia-smi', required: false)
cuda_is_emulated = not nvidia_smi.found() or run_command(nvidia_smi, '-L', check: false).returncode() != 0
if cuda_is_emulated
  cuda_test_env = stand_in_env
  cuda_test_depends = stand_in_libraries
endif

cuda_reports = []
foreach module : cuda_modules
  cuda_reports += module['report']
endforeach
test('no-local-memory', cuda_modules_script, args: ['check', cuda_reports], suite: 'cuda')

gpu_dep = declare_dependency(sources: 'gpu.c', dependencies: [check_dep, cuda_headers, dependency('dl')])

test('stand-in', executable('test-stand-in', 'stand-in.c', dependencies: gpu_dep),
  env: stand_in_env, depends: stand_in_libraries, protocol: 'tap', suite: 'cuda')

bench_cuda = executable('bench-cuda',
  'bench/content.c', 'bench/frames.c', 'bench/main.c', 'bench/rows.c', 'bench/timing.c',
  dependencies: [gpu_dep, kernel_internals_dep])
test('bench-runs', bench_cuda,
  args: '--smoke',
  workdir: meson.project_source_root(),
  env: cuda_test_env,
  depends: cuda_test_depends,
  suite: 'cuda',
  timeout: 120,
)
if cuda_is_emulated
  test('gpu-check', find_program('gpu-check'),
    args: bench_cuda, env: cuda_test_env, depends: cuda_test_depends, suite: 'cuda', timeout: 120)
endif
