/* The device's side of ek_cuda_launch_early(). */
#pragma once

/* Every thread calls this before it touches device memory. It waits until the kernel before has
 * ended, and lets the next one take its place on the card meanwhile. Do not use __ldg() on what
 * that kernel writes, since the compiler may move such a load ahead of the wait. */
static __device__ __forceinline__ void ek_follow_last_kernel()
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}
