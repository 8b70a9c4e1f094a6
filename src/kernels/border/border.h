/* The three border operations as one job: a stack of slots, each showing a source at an offset. */
#pragma once

#include "../image.h"
#include "axis.h"

/* Checked arguments. */
typedef struct EkBorderJob {
  const EkImage *dst;
  int count;
  const EkSlot *slots; /* NULL in place, where each slot's source is its own `valid` rectangle */
  EkRect valid;
  const EkBorderParams *params;
} EkBorderJob;

/* One plane of one slot's source. */
typedef struct EkBorderSource {
  EkPlane plane;
  EkAxis x, y; /* in the plane's units and rows */

  /* Packed 4:2:2 places its luma on its own, pixel by pixel. */
  EkAxis luma_x;
  int luma_start; /* bytes from the start of a row to the first pixel */
} EkBorderSource;

EkBorderSource ek_border_source(const EkBorderJob *job, int slot, int plane);

EkStatus ek_border_on_cpu(EkContext *context, const EkBorderJob *job);
