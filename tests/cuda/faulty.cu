/* Kernels with and without a fault, to show that the stand-in tells them apart. */
#include "faulty.h"

/* Reverses the words of a block through shared memory. */
extern "C" __global__ void faulty_reverse(const FaultyArguments arguments)
{
  __shared__ unsigned words[FAULTY_THREADS];
  unsigned *own = arguments.words + threadIdx.x;
  words[threadIdx.x + (arguments.fault == FAULT_SHARED_INDEX)] = *own;
  if (arguments.fault == FAULT_DIVERGED_WARP && threadIdx.x % 2)
    __syncwarp();
  if (arguments.fault != FAULT_NO_BARRIER)
    __syncthreads();

  if (arguments.fault == FAULT_MISALIGNED)
    own = reinterpret_cast<unsigned *>(reinterpret_cast<char *>(arguments.words) + 1);
  own[arguments.fault == FAULT_PAST_THE_END] = words[FAULTY_THREADS - 1 - threadIdx.x];
}
