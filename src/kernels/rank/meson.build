network_generator = find_program('networks.py')
foreach kind : ['shapes', 'steps']
  generated_headers += custom_target(
    output: 'rank_network_@0@.h'.format(kind),
    command: [network_generator, kind, '@OUTPUT@'],
  )
endforeach

# Compiled for no instruction set, the row kernels have a single lane, and are the plain C ones.
rank_rows = files('rows8_vec.c', 'rows16_vec.c')
vec_sources += rank_rows
kernel_sources += rank_rows
kernel_sources += files(
  'bisect.c', 'columns.c', 'cpu.c', 'cuda.c', 'extreme.c', 'job.c', 'network.c', 'ordinal.c',
  'rank.c', 'separable.c', 'sliding.c', 'source.c', 'strip.c', 'window.c',
)
cuda_sources += files('direct.cu', 'rank.cu')
