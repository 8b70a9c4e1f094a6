/* Runs a kernel's threads as fibers, one at a time.
 *
 * Blocks, warps and lanes take their turns in a shuffled order, and a warp runs as far as it can
 * before the next one starts. Code that lacks a barrier therefore reads what is not yet written. */
#pragma once

#include <cstddef>
#include <cstdint>

struct dim3 {
  unsigned x, y, z;
};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace stand_in
{

constexpr int warp_size = 32;
constexpr uint8_t poison = 0xa5; /* what fresh memory holds */

struct Kernel {
  const char *name;
  void (*run)(const void *arguments);
  size_t arguments_size;
};

bool add_kernel(Kernel kernel);
const Kernel *find_kernel(const char *name);
void run_grid(const Kernel &kernel, dim3 grid, dim3 block, const void *arguments);

/* The rest is for the running thread. */

/* What the lanes of a warp brought to a meeting. A lane that has ended brings poison. */
struct WarpValues {
  uint64_t of_lane[warp_size];
  unsigned present, not_zero;
};

struct BlockVotes {
  int present, in_favor;
};

int lane();

/* All lanes must come for the same `intrinsic`. The result lasts until the next meeting. */
const WarpValues &meet_warp(const char *intrinsic, unsigned mask, uint64_t value);
BlockVotes meet_block(bool vote);

/* Sometimes lets the warp's other lanes go first, so that atomic operations interleave. */
void give_way();

/* Names the kernel and the thread, and aborts. */
[[noreturn]] void fault(const char *format, ...) __attribute__((format(printf, 1, 2)));

} // namespace stand_in
