nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', native: true, required: get_option('cuda'))
have_cuda = nvcc.found()

gpu_archs = []
if have_cuda
  known = run_command(nvcc, '--list-gpu-code', check: false).stdout().split()
  foreach arch : get_option('gpu_archs')
    # Before 7.0 there is no __grid_constant__.
    if 'sm_' + arch in known and arch.version_compare('>= 70')
      gpu_archs += arch
    else
      message('CUDA: leaving out sm_@0@, which this nvcc or these kernels do not support'.format(arch))
    endif
  endforeach

  obstacle = 'this nvcc knows none of gpu_archs'
  if gpu_archs.length() > 0
    probe = run_command(nvcc, '-ptx', '-std=c++17', '-arch=sm_' + gpu_archs[0],
      '-o', meson.current_build_dir() / 'probe.ptx', files('probe.cu'),
      check: false,
    )
    obstacle = probe.returncode() == 0 ? '' : 'nvcc says:\n' + probe.stderr().strip()
  endif
  if obstacle != ''
    obstacle = 'it needs the toolkit 11.7 or later and a compiler that suits it, but ' + obstacle
    get_option('cuda').require(false, error_message: obstacle)
    message('Leaving out CUDA: ' + obstacle)
    have_cuda = false
  endif
endif
if not have_cuda
  kernel_sources += files('disabled.c')
  subdir_done()
endif

# Each way of installing the toolkit has its own place for cuda.h, and nvcc knows which.
cuda_header_args = []
nvcc_plan = run_command(nvcc, '--dryrun', '-E', '-x', 'cu', '/dev/null', check: true).stderr()
foreach line : nvcc_plan.split('\n')
  if line.startswith('#$ INCLUDES="-I')
    cuda_header_args += '-isystem' + line.split('"')[1].substring(2)
  endif
endforeach
cuda_headers = declare_dependency(compile_args: cuda_header_args)

gpu_code_args = ['-gencode=arch=compute_@0@,code=compute_@0@'.format(gpu_archs[0])]
foreach arch : gpu_archs
  gpu_code_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(arch)
endforeach

cuda_modules_script = find_program('modules.py')
cuda_compile = [
  cuda_modules_script, 'compile', '@OUTPUT1@',
  nvcc, '-fatbin', '-std=c++17', '-fmad=false',  # with -lineinfo, the ptxas of 12.0 crashes
  '-Xfatbin=-compress-all', gpu_code_args,
  get_option('werror') ? ['--Werror=all-warnings'] : [],
  '-I' + meson.current_source_dir() / '..',
  '-I' + meson.current_build_dir() / '..',
  '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT0@', '@INPUT@',
]
foreach header : generated_headers
  cuda_compile += '-I' + import('fs').parent(header.full_path())
endforeach

cuda_modules = []
cuda_outputs = []
foreach source : cuda_sources
  output = custom_target(
    input: source,
    output: ['@BASENAME@.fatbin', '@BASENAME@.report'],
    depfile: '@BASENAME@.d',
    depends: generated_headers,
    command: cuda_compile,
  )
  cuda_outputs += output
  name = import('fs').stem(output[0].full_path())
  cuda_modules += {'name': name, 'source': source, 'report': output[1]}
endforeach

kernel_sources += files('device.c', 'driver.c', 'kept.c', 'memory.c', 'state.c', 'support.c')
kernel_args += '-DEK_GPU_ARCHS=' + ','.join(gpu_archs)
kernel_sources += custom_target(
  output: 'modules.c',
  command: [cuda_modules_script, 'embed', '@OUTPUT@', cuda_outputs],
)
kernel_deps += [cuda_headers, dependency('dl')]
