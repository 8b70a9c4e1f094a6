kernel_sources += files(
  'columns.c', 'demosaicer.c', 'picks.c', 'reader.c', 'rows.c', 'source.c', 'target.c',
  'tone_mapper.c', 'transposer.c', 'value_table.c', 'value_writer.c', 'weights.c', 'writer.c',
)
vec_sources += files('convert_vec.c', 'mix_vec.c', 'read_vec.c', 'write_vec.c')
generated_headers += custom_target(
  output: 'tone_tables.h',
  command: [find_program('tone_tables.py'), '@OUTPUT@'],
)
