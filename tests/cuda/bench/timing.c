#include "timing.h"

#include <stdlib.h>

enum {
  SAMPLE_MICROSECONDS = 2000, /* slow work gets fewer calls, so that a sample is about this long */
  GATE_MICROSECONDS = 20000,
};

/* Behind a gate, all calls are queued before the first starts, so the card never waits for the
 * host between them. */
static Times sample(Work *work, const Frames *frames, int n_sets, int n_calls, bool is_gated)
{
  static CUevent start, stop;
  static int number;
  if (!start) {
    CU(cuEventCreate, &start, CU_EVENT_DEFAULT);
    CU(cuEventCreate, &stop, CU_EVENT_DEFAULT);
  }

  Gate gate = {0};
  if (is_gated)
    gate_close_for(&gate, frames->stream, GATE_MICROSECONDS);
  CU(cuEventRecord, start, frames->stream);
  const double began = microseconds_now();
  for (int i = 0; i < n_calls; i++) {
    number++;
    work(frames, number % n_sets, number);
  }
  const double host = microseconds_now() - began;
  CU(cuEventRecord, stop, frames->stream);
  gate.open = true;

  float milliseconds;
  CU(cuEventSynchronize, stop);
  CU(cuEventElapsedTime, &milliseconds, start, stop);
  return (Times){1e3 * milliseconds / n_calls, host / n_calls, gate.forced};
}

Times time_once(Work *work, const Frames *frames)
{
  const Times gated = sample(work, frames, 1, 1, true);
  if (!gated.waits)
    return gated;
  Times times = sample(work, frames, 1, 1, false);
  times.waits = true;
  return times;
}

/* The calls of a sample, or 0 if even one waits for the card. More may wait where one does not,
 * once they fill the memory for uploads. */
static int count_gated_calls(Work *work, const Frames *frames, int n_sets)
{
  /* The first calls let scratch memory grow. */
  const Times first = sample(work, frames, n_sets, MAX_CALLS / 2, false);
  int n_calls = (int)(SAMPLE_MICROSECONDS / (first.device + 1)) + 1;
  n_calls = n_calls < MAX_CALLS ? n_calls : MAX_CALLS;
  while (n_calls && sample(work, frames, n_sets, n_calls, true).waits)
    n_calls /= 2;
  return n_calls;
}

static int compare_doubles(const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values)
{
  qsort(values, SAMPLES, sizeof *values, compare_doubles);
  return values[SAMPLES / 2];
}

void time_in_turns(Times *times, Work *const *works, int count, const Frames *frames, int n_sets)
{
  int n_gated[MAX_RIVALS];
  for (int w = 0; w < count; w++)
    n_gated[w] = count_gated_calls(works[w], frames, n_sets);

  double device[MAX_RIVALS][SAMPLES], host[MAX_RIVALS][SAMPLES];
  for (int i = 0; i < SAMPLES; i++)
    for (int w = 0; w < count; w++) {
      const Times one =
          sample(works[w], frames, n_sets, n_gated[w] ? n_gated[w] : MAX_CALLS, n_gated[w]);
      device[w][i] = one.device;
      host[w][i] = one.host;
    }
  for (int w = 0; w < count; w++)
    times[w] = (Times){median(device[w]), median(host[w]), !n_gated[w]};
}
