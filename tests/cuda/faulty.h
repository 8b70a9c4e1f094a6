#pragma once

enum {
  FAULTY_THREADS = 128,
};

typedef enum {
  FAULT_NONE,
  FAULT_NO_BARRIER,
  FAULT_DIVERGED_WARP,
  FAULT_MISALIGNED,
  FAULT_SHARED_INDEX,
  FAULT_PAST_THE_END,
} Fault;

typedef struct {
  unsigned *words;
  Fault fault;
} FaultyArguments;
