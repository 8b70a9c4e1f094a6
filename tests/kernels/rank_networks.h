/* A network of min and max that is right for all inputs of zeros and ones is right for all inputs.
 * Here a lane is one bit, so a word tries 64 inputs at once. */
#pragma once

#include <string.h>

#include "harness.h"
#include "rank/job.h"

enum {
  MAX_SIDE = 16,
  MAX_SLOTS = 512,
  MAX_EXHAUSTIVE_CELLS = 25,
};

typedef uint64_t Lanes;

typedef struct {
  Lanes image[3 * MAX_SIDE][MAX_SIDE];
  Lanes kept[MAX_SIDE][MAX_SLOTS];
  Lanes outputs[MAX_SIDE];
  int lowest_row, number;
} Step;

#define WITH_LARGE
#define STEP_FUNCTION static
#define lanes_min(a, b) ((a) & (b))
#define lanes_max(a, b) ((a) | (b))
#define lanes_other(a, b, least) ((a) ^ (b) ^ (least))
#define lanes_clamp(v, low, high) (((v) & (high)) | (low))
#define step_input(step, age, column) (step)->image[(step)->lowest_row - (age)][column]
#define step_output(step, row, value) ((step)->outputs[row] = (value))
#define step_recall(step, age, slot) (step)->kept[(step)->number - (age)][slot]
#define step_keep(step, slot, value) (step_recall(step, 0, slot) = (value))
#define step_has_kept(step)
#include "rank_network_steps.h"

#define NETWORK(name, ...) {#name, step_##name},
static const struct {
  const char *name;
  void (*run)(Step *step);
} steps[] = {EK_SMALL_NETWORKS(NETWORK) EK_LARGE_NETWORKS(NETWORK)};

/* One of a step's results, and the cells of the image that it should depend on. */
typedef struct {
  EkNetworkId id;
  int row, n_cells, rank;
  Lanes *cells[MAX_SIDE * MAX_SIDE];
  Step step;
} Trial;

static void expect_result(Trial *trial, Lanes expected)
{
  const EkNetworkShape *network = &ek_network_shapes[trial->id];
  for (int age = network->memory; age >= 0; age--) {
    trial->step.number = 2 * network->memory - age;
    trial->step.lowest_row = MAX_SIDE + 2 * network->radius + (1 - age) * network->rows - 1;
    steps[trial->id].run(&trial->step);
  }
  CHECK(trial->step.outputs[trial->row] == expected);
}

/* The lane's number gives the first six cells, and `rest` the others. */
static void try_all_inputs(Trial *trial)
{
  const int in_lane = ek_min(6, trial->n_cells);
  Lanes with_ones_over[MAX_SIDE * MAX_SIDE] = {0};
  for (int cell = 0; cell < in_lane; cell++)
    *trial->cells[cell] = 0;
  for (int lane = 0; lane < 64; lane++) {
    for (int cell = 0; cell < in_lane; cell++)
      *trial->cells[cell] |= (Lanes)(lane >> cell & 1) << lane;
    for (int ones = __builtin_popcount(lane % (1 << in_lane)); ones > 0; ones--)
      with_ones_over[ones - 1] |= (Lanes)1 << lane;
  }

  for (unsigned rest = 0; rest < 1U << (trial->n_cells - in_lane); rest++) {
    for (int cell = in_lane; cell < trial->n_cells; cell++)
      *trial->cells[cell] = -(Lanes)(rest >> (cell - in_lane) & 1);
    const int lacking = trial->n_cells - trial->rank - __builtin_popcount(rest);
    expect_result(trial, lacking > 0 ? with_ones_over[lacking - 1] : ~(Lanes)0);
  }
}

/* A faulty network fails on some input that has just enough ones, or one too few. Those in even
 * lanes have enough. Rows are favoured at random, since even spreads are the easy case. */
static void try_close_calls(Trial *trial, int rounds)
{
  const int side = 2 * ek_network_shapes[trial->id].radius + 1;
  for (; rounds > 0; rounds--) {
    for (int cell = 0; cell < trial->n_cells; cell++)
      *trial->cells[cell] = 0;
    for (int lane = 0; lane < 64; lane++)
      for (int left = trial->n_cells - trial->rank - lane % 2; left > 0;) {
        const int first = random_in(0, trial->n_cells - 1), length = random_in(1, side);
        for (int i = 0; i < length && left > 0; i++) {
          Lanes *cell = trial->cells[(first + i) % trial->n_cells];
          left -= !(*cell >> lane & 1);
          *cell |= (Lanes)1 << lane;
        }
      }
    expect_result(trial, UINT64_MAX / 3);
  }
}

/* Min and max never fall when an input rises. So a result that is right with all other samples at 0
 * and with all at 1 does not depend on them. */
static void prove_result(const Path *path, EkNetworkId id, int row, int surroundings)
{
  const EkNetworkShape *network = &ek_network_shapes[id];
  const EkWindow window =
      ek_window_of_pattern(network->pattern, network->radius, network->percentile);
  Trial trial = {.id = id, .row = row, .rank = window.rank};
  memset(&trial.step, -surroundings, sizeof trial.step);
  for (int y = 0; y < ek_window_height(&window); y++)
    for (int x = 0; x < ek_window_width(&window); x++)
      if (window.rows[y] >> x & 1)
        trial.cells[trial.n_cells++] = &trial.step.image[MAX_SIDE + row + y][x];

  describe("%s, row %d, among %d", steps[id].name, row, surroundings);
  if (window.cells <= by_effort(path, 13, MAX_EXHAUSTIVE_CELLS, MAX_EXHAUSTIVE_CELLS))
    try_all_inputs(&trial);
  else
    try_close_calls(&trial, by_effort(path, 20, 500, 20000));
}

static void prove_networks(const Path *path)
{
  for (EkNetworkId id = 0; (int)id < EK_COUNT(steps); id++) {
    const EkNetworkShape *network = &ek_network_shapes[id];
    CHECK(network->slots <= MAX_SLOTS && 2 * network->radius < MAX_SIDE);
    for (int row = 0; row < network->rows; row++)
      for (int surroundings = 0; surroundings <= 1; surroundings++)
        prove_result(path, id, row, surroundings);
  }
}
