# Adds to kernel_sources, simd_sources, cuda_sources and their generated headers.
