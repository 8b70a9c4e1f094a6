/* The three border operations as one job: a stack of slots, each showing a source at an offset. */
#pragma once

#include "core/image.h"
#include "source.h"

/* Checked arguments. */
typedef struct EkBorderJob {
  const EkImage *dst;
  int count;
  const EkSlot *slots; /* NULL in place, where each slot's source is its own `valid` rectangle */
  EkRect valid;
  const EkBorderParams *params;
} EkBorderJob;

EkBorderSource ek_border_source(const EkBorderJob *job, int slot, int plane);

EkStatus ek_border_on_cpu(EkContext *context, const EkBorderJob *job);
EkStatus ek_border_on_cuda(EkContext *context, const EkBorderJob *job);

/* For an operation that ends in a border, inside its own ek_cuda_run(). `data` is the job. */
void ek_border_queue(EkContext *context, const void *data);
