kernel_sources += files(
  'columns.c', 'picks.c', 'reader.c', 'rows.c', 'source.c', 'target.c', 'value_writer.c', 'writer.c',
)
vec_sources += files('convert_vec.c', 'read_vec.c', 'write_vec.c')
