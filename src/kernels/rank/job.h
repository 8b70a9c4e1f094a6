/* A rank filter whose arguments have been checked, as the CPU and CUDA drivers take it. */
#pragma once

#include "core/image.h"
#include "networks.h"
#include "ranks.h"

typedef struct EkWindow {
  int radius_x, radius_y;
  uint64_t rows[EK_MAX_MASK_SIDE]; /* from the top; bit 0 is the left column */
  int cells;
  int runs;   /* stretches of cells that lie side by side */
  int rank;   /* which of the sorted cells is the result */
  bool holes; /* the greatest value marks cells that do not count, so the rank varies */
  EkNetworkId network;
} EkWindow;

typedef struct EkRankJob {
  const EkImage *dst, *src;
  const EkRankParams *params;
  EkWindow window;                   /* its cells alone count */
  const struct EkRankMethod *method; /* NULL takes the cheapest */
} EkRankJob;

/* What becomes of the last step's result, before the threshold. */
typedef enum EkDifference {
  EK_DIFFERENCE_NONE,
  EK_DIFFERENCE_LESS_FIRST, /* both steps read src, and the first one's result is subtracted */
  EK_DIFFERENCE_LESS_SOURCE,
  EK_DIFFERENCE_FROM_SOURCE,
} EkDifference;

/* A job as one or two filters, of which the second usually reads the first. */
typedef struct EkRankSteps {
  int count;
  double percentiles[2];
  EkDifference difference;
  int threshold, invalid; /* as samples are stored; `invalid` may be -1 */
  EkLevels levels;        /* a difference has its threshold here */
} EkRankSteps;

EkRankSteps ek_rank_steps(const EkRankJob *job);

/* The cells of step 0 or 1. */
EkWindow ek_rank_step_window(const EkRankJob *job, const EkRankSteps *steps, int step);

/* The middle of the range, in each component. */
EkColor ek_rank_neutral(const EkFormat *format);

/* By half a circle. */
EkWindow ek_window_turned(const EkWindow *window);

/* The same cells, for another rank. */
EkWindow ek_window_for(EkWindow window, double percentile, bool holes);

EkWindow ek_window_of_pattern(EkPattern pattern, int radius, double percentile);
EkWindow ek_window_of_mask(const uint8_t *mask, int width, int height, double percentile);

static inline int ek_window_width(const EkWindow *window)
{
  return 2 * window->radius_x + 1;
}

static inline int ek_window_height(const EkWindow *window)
{
  return 2 * window->radius_y + 1;
}

static inline bool ek_window_is_box(const EkWindow *window)
{
  return window->cells == ek_window_width(window) * ek_window_height(window);
}

static inline bool ek_window_wants_extreme(const EkWindow *window)
{
  return !window->holes && (window->rank == 0 || window->rank == window->cells - 1);
}

typedef struct EkRun {
  int x, length;
} EkRun;

/* Removes the leftmost run from a row that is not empty. */
static inline EkRun ek_take_run(uint64_t *row)
{
  const int x = __builtin_ctzll(*row), length = __builtin_ctzll(~(*row >> x));
  *row &= UINT64_MAX << (x + length);
  return (EkRun){x, length};
}

EkStatus ek_rank_filter_cpu(EkContext *context, const EkRankJob *filter);
EkStatus ek_rank_filter_cuda(EkContext *context, const EkRankJob *filter);
