network_generator = find_program('networks.py')
foreach kind : ['shapes', 'steps']
  generated_headers += custom_target(
    output: 'rank_network_@0@.h'.format(kind),
    command: [network_generator, kind, '@OUTPUT@'],
  )
endforeach

# Compiled for no instruction set, the row kernels are plain C.
rank_rows = files('../simd/rank8.c', '../simd/rank16.c')
simd_sources += rank_rows
kernel_sources += rank_rows
kernel_sources += files(
  'bands.c', 'bisect.c', 'columns.c', 'extreme.c', 'network.c', 'rank.c', 'separable.c', 'sliding.c', 'source.c',
  'strip.c', 'window.c', '../cuda/rank.c',
)
cuda_sources += files('../cuda/rank.cu')
