/* The library's contexts, which calls borrow so that each thread has its own scratch memory. */
#pragma once

#include "edgekit.h"

enum {
  NO_GPU = -1
};

typedef struct Worker {
  EkContext *context;
  int gpu; /* the number of its device, or NO_GPU */
  int n_threads;
  bool is_open;
  struct Worker *next_idle;
} Worker;

/* These two need the GIL, which guards the list of idle workers. NULL if memory has run out. */
Worker *worker_borrow(int gpu);
void worker_return(Worker *worker);

/* Makes it ready for an operation, with one thread per core if `n_threads` is 0. Opening a GPU
 * takes long, so this is for a thread that has released the GIL. */
EkStatus worker_prepare(Worker *worker, int n_threads);
