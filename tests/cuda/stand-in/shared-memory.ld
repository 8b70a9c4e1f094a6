/* A kernel's only local statics are its __shared__ variables, and their names start with _ZZ. */
SECTIONS {
  .bss.shared_memory : ALIGN(8) {
    shared_memory_start = .;
    *.cu.cpp.o(.bss._ZZ*)
    . = ALIGN(8);
    shared_memory_end = .;
  }
}
INSERT BEFORE .bss;
