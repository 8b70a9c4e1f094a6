/* A plan writes a row in a few spans. It is worked out once and serves all rows of a slot. */
#pragma once

#include "rows.h"
#include "source.h"

/* The rows that a span can read. */
typedef enum EkSpanInput {
  EK_SPAN_SOURCE,
  EK_SPAN_COLOR,
  EK_SPAN_OUTPUT, /* what earlier spans wrote */
  EK_SPAN_INPUTS,
} EkSpanInput;

typedef struct EkSpan {
  EkSpanKernel kernel;
  EkSpanInput input;
  uint32_t to, from, size; /* bytes */
} EkSpan;

enum {
  /* A range takes at most 3 spans for its first period and 15 doublings to reach EK_MAX_SIDE, or
   * else 3 in all. A plan has two ranges at most. */
  EK_MAX_SPANS = 2 * (3 + 15),
};

typedef struct EkRowPlan {
  const EkBorderRows *kernels;
  EkBorderMode mode;
  EkAxis axis;
  int unit;

  int n_spans;
  EkSpan spans[EK_MAX_SPANS];
} EkRowPlan;

void ek_plan_init(EkRowPlan *plan, const EkBorderRows *kernels, EkBorderMode mode, EkAxis axis,
                  int unit);

/* Adds the units from `start` up to `end`. Their spans read no output outside that range. */
void ek_plan_range(EkRowPlan *plan, int start, int end);

/* The same rows, from `bytes` further along. */
static inline EkPlane ek_plane_from(EkPlane plane, size_t bytes)
{
  return (EkPlane){(uint8_t *)plane.data + bytes, plane.stride};
}

/* `color` is a row of the constant, as long as dst, with a stride of 0. */
static inline void ek_plan_run(const EkRowPlan *plan, EkPlane dst, EkPlane src, EkPlane color,
                               int rows)
{
  const EkPlane inputs[EK_SPAN_INPUTS] = {src, color, dst};
  for (const EkSpan *span = plan->spans; span < plan->spans + plan->n_spans; span++) {
    const EkPlane to = ek_plane_from(dst, span->to);
    const EkPlane from = ek_plane_from(inputs[span->input], span->from);
    if (from.data != to.data) /* in place, the picture is there already */
      span->kernel(to, from, span->size, rows);
  }
}
