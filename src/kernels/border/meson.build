kernel_sources += files('border.c', 'cpu.c', 'plan.c', 'rows.c')
