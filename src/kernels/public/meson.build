# A folder with edgekit.h alone, so that its users cannot reach the library's other headers.
configure_file(input: '../edgekit.h', output: 'edgekit.h', copy: true)
public_include = include_directories('.')
