/* What the kernels need of a toolkit, and of its host compiler. The build tries it first. */
#include <cstdint>

extern "C" __global__ void probe(const __grid_constant__ uintptr_t address)
{
  *reinterpret_cast<uint32_t *>(address) = __vminu2(threadIdx.x, blockIdx.x);
}
