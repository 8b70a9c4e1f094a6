/* The row kernels of rank/network.c: a loop around each generated step. */
#pragma once

#include <stdatomic.h>

#include "core/scratch.h"
#include "lanes_vec.h"
#include "pointwise_vec.h"
#include "rows.h"

enum {
  MAX_STEP_ROWS = 4,
  PREFETCH_DISTANCE = 128, /* to a later column of the same block */
};

typedef struct {
  const uint8_t *inputs[MAX_STEP_ROWS + 2 * EK_LARGE_NETWORK_RADIUS]; /* by age */
  uint8_t *outputs[MAX_STEP_ROWS];
  Lanes results[MAX_STEP_ROWS];
  Lanes *kept[EK_LARGE_NETWORK_RADIUS + 1]; /* by age */
  size_t x, pixel_size;
  bool priming; /* it lies above the block, and only keeps values */
} Step;

#if VEC_LARGE_KERNELS
#define WITH_LARGE
#define WITH_HOLED
#define OWN_NETWORKS EK_NETWORKS
#else
#define OWN_NETWORKS EK_SMALL_NETWORKS
#endif

#define STEP_FUNCTION EK_INLINE
#define step_input(step, age, column)                                                              \
  lanes_hold(lanes_load((step)->inputs[age] + (step)->x + (column) * (step)->pixel_size))
#define step_output(step, row, value) ((step)->results[row] = (value))
#define step_keep(step, slot, value) ((step)->kept[0][slot] = (value))
#define step_recall(step, age, slot) lanes_hold((step)->kept[age][slot])
/* The fence makes the compiler load what is recalled, and not hold it from where it was kept. */
#define step_has_kept(step)                                                                        \
  if ((step)->priming)                                                                             \
    return;                                                                                        \
  atomic_signal_fence(memory_order_seq_cst)
#include "rank_network_steps.h"

/* Points a step at the rows from `top` on. The first row stands in for those above the block. */
EK_INLINE void aim(Step *step, const EkNetworkRows *rows, int top, EkNetworkShape shape)
{
  const int lowest = top + shape.rows - 1 + 2 * shape.radius;
  const bool may_pass_top = shape.memory * shape.rows > 2 * shape.radius;

  for (int age = 0; age < shape.rows + (shape.memory ? 0 : 2 * shape.radius); age++)
    step->inputs[age] = rows->inputs[may_pass_top ? ek_max(lowest - age, 0) : lowest - age];
  for (int row = 0; row < shape.rows; row++)
    step->outputs[row] = rows->outputs[ek_max(top, 0) + row];
}

/* The hardware foresees neither a walk down columns nor one along several rows of a page. So the
 * next block is fetched in the order of its memory, by as many bytes in each step as the step
 * makes. */
typedef struct {
  uintptr_t input, output; /* rows */
  size_t x, size;
} Fetch;

EK_INLINE Fetch start_fetch(const EkNetworkRows *rows, size_t size, EkNetworkShape shape)
{
  const uint8_t *first_new = rows->inputs[2 * shape.radius];
  return (Fetch){(uintptr_t)first_new + rows->count * rows->input_stride,
                 (uintptr_t)rows->outputs[0] + rows->count * rows->output_stride, 0, size};
}

EK_INLINE void fetch_share(Fetch *fetch, const EkNetworkRows *rows, EkNetworkShape shape)
{
  if (!ek_network_is_quick(&shape) || sizeof(Lanes) == sizeof(Sample))
    return;

  const size_t share = shape.rows * sizeof(Lanes);
  for (size_t line = 0; line < share; line += EK_ALIGN) {
    ek_prefetch(fetch->input + fetch->x + line);
    ek_prefetch(fetch->output + fetch->x + line);
  }
  fetch->x += share;
  if (fetch->x >= fetch->size) {
    fetch->x -= fetch->size;
    fetch->input += rows->input_stride;
    fetch->output += rows->output_stride;
  }
}

EK_INLINE void store_results(const Step *step, EkNetworkShape shape)
{
  for (int row = 0; row < shape.rows; row++)
    lanes_store(step->outputs[row] + step->x, step->results[row]);
}

EK_INLINE void keep_close_results(Step *step, EkNetworkShape shape, Lanes threshold)
{
  for (int row = 0; row < shape.rows; row++) {
    const Lanes original = step_input(step, shape.radius + shape.rows - 1 - row, shape.radius);
    step->results[row] = unless_close(step->results[row], original, threshold, -1);
  }
}

/* Walking down is the one way that keeps what is kept in the first-level cache. The steps above the
 * block recall junk, but keep what the first real one needs. */
EK_INLINE void walk_down(Step *step, Fetch *fetch, const EkNetworkRows *rows, EkNetworkShape shape,
                         void (*run)(Step *))
{
  const size_t last_column = step->x + 2 * step->pixel_size * shape.radius;

  for (int top = -shape.memory * shape.rows; top < rows->count; top += shape.rows) {
    Lanes *const oldest = step->kept[shape.memory];
    for (int age = shape.memory; age > 0; age--)
      step->kept[age] = step->kept[age - 1];
    step->kept[0] = oldest;

    aim(step, rows, top, shape);
    for (int row = 0; row < shape.rows; row++) {
      __builtin_prefetch(step->inputs[row] + last_column + PREFETCH_DISTANCE);
      __builtin_prefetch(step->outputs[row] + step->x + PREFETCH_DISTANCE, 1);
    }
    step->priming = top < 0;
    run(step);
    if (step->priming)
      continue;
    store_results(step, shape);
    fetch_share(fetch, rows, shape);
  }
}

EK_INLINE void run_network(const EkNetworkRows *rows, size_t size, EkNetworkShape shape,
                           Lanes *kept, void (*run)(Step *))
{
  const int threshold = ek_min(rows->threshold, SAMPLE_MAX);
  Step step = {.pixel_size = rows->pixel_size};
  Fetch fetch = start_fetch(rows, size, shape);
  for (int age = 0; age <= shape.memory; age++)
    step.kept[age] = kept + age * shape.slots;
  aim(&step, rows, 0, shape);

  for (size_t x = 0; x < size; x += sizeof(Lanes)) {
    step.x = within(x, size);
    if (shape.memory) {
      walk_down(&step, &fetch, rows, shape, run);
      continue;
    }
    fetch_share(&fetch, rows, shape);
    run(&step);
    if (ek_network_has_threshold(&shape) && threshold)
      keep_close_results(&step, shape, lanes_splat(threshold));
    store_results(&step, shape);
  }
}

#define NETWORK_KERNEL(name, pattern, radius, percentile, step_rows, slots, memory, ...)           \
  static void name(const EkNetworkRows *rows, size_t size)                                         \
  {                                                                                                \
    _Static_assert((step_rows) <= MAX_STEP_ROWS, "Step is too small");                             \
    const EkNetworkShape shape = {pattern, radius, percentile, step_rows,                          \
                                  slots,   memory, __VA_ARGS__};                                   \
    Lanes kept[((memory) + 1) * (slots) + 1];                                                      \
    run_network(rows, size, shape, kept, step_##name);                                             \
  }
OWN_NETWORKS(NETWORK_KERNEL)
