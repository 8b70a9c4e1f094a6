#include "plan.h"

void ek_plan_init(EkRowPlan *plan, const EkBorderRows *kernels, EkBorderMode mode, EkAxis axis,
                  int unit)
{
  plan->kernels = kernels;
  plan->mode = mode;
  plan->axis = axis;
  plan->unit = unit;
  plan->n_spans = 0;
}

/* Takes units, and returns how many the span covers. */
static int add_span(EkRowPlan *plan, EkSpanKernel kernel, EkSpanInput input, int to, int from,
                    int count)
{
  const uint32_t unit = plan->unit;
  plan->spans[plan->n_spans++] = (EkSpan){kernel, input, to * unit, from * unit, count * unit};
  return count;
}

/* The longest span from x on that reads the source or the colour. */
static int add_direct_span(EkRowPlan *plan, int x, int end)
{
  const EkBorderRows *kernels = plan->kernels;
  const EkAxis axis = plan->axis;
  const int index = ek_axis_index(axis, x, plan->mode);
  const bool inside = x >= axis.offset && x - axis.offset < axis.length;

  if (!inside && ek_border_period(axis.length, plan->mode) == 1) {
    const int count = (x < axis.offset ? ek_min(end, axis.offset) : end) - x;
    return index < 0 ? add_span(plan, kernels->copy, EK_SPAN_COLOR, x, 0, count)
                     : add_span(plan, kernels->spread[plan->unit], EK_SPAN_SOURCE, x, index, count);
  }
  const int step = ek_axis_index(axis, x + 1, plan->mode) - index;
  if (step == -1) {
    const int count = ek_min(index + 1, end - x);
    return add_span(plan, kernels->mirror[plan->unit], EK_SPAN_SOURCE, x, index + 1 - count, count);
  }
  const int count = step == 1 ? ek_min(axis.length - index, end - x) : 1;
  return add_span(plan, kernels->copy, EK_SPAN_SOURCE, x, index, count);
}

void ek_plan_range(EkRowPlan *plan, int start, int end)
{
  const int period = ek_border_period(plan->axis.length, plan->mode);

  for (int x = start; x < end;) {
    const int done = x - start, phase = done % period;
    if (period == 1 || done < period)
      x += add_direct_span(plan, x, end);
    else
      x += add_span(plan, plan->kernels->copy, EK_SPAN_OUTPUT, x, start + phase,
                    ek_min(done - phase, end - x));
  }
}
