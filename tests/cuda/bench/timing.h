/* Times work on the card with CUDA events. */
#pragma once

#include "frames.h"

enum {
  SAMPLES = 9,
  MAX_CALLS = 20, /* in a sample */
  MAX_RIVALS = 2,
};

/* Queues one call on the frames' stream. */
typedef void Work(const Frames *frames, int set, int number);

/* Microseconds a call. */
typedef struct {
  double device;
  double host; /* to queue it */
  bool waits;  /* the call waits for the card, so each time includes the other */
} Times;

/* The median times of `count` kinds of work, which take turns, on the first `n_sets` sets. */
void time_in_turns(Times *times, Work *const *works, int count, const Frames *frames, int n_sets);

/* The times of a single call, on the first set. */
Times time_once(Work *work, const Frames *frames);
