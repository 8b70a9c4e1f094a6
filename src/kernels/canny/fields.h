/* From a frame's region to each field's, and from the fields' results to the frame's. */
#pragma once

#include "core/parts.h"
#include "job.h"

typedef struct EkCannyField {
  EkRect region;
  EkCannyResult result;

  /* Points that are woven or linked wait in a scratch area, unless the caller's memory serves. */
  EkContext *context;
  EkScratchArea area;
  EkEdgePoint *(*reserve_points)(void *user, size_t count);
  void *user;
  EkEdgePoint *points;
} EkCannyField;

/* A field's rows of a region that lies within the frame. They may be none. */
EkRect ek_field_region(EkRect region, EkPart field);

/* Changes `params` so that the field learns where its points are. */
void ek_field_keep_points(EkCannyField *field, EkContext *context, EkPart part,
                          EkCannyParams *params);

/* Gives the caller the points of both fields, in the frame's rows. */
EkStatus ek_fields_weave_points(EkContext *context, const EkCannyField fields[2],
                                const EkCannyParams *params);

/* Gives the caller the contours of each field, in the frame's rows. */
EkStatus ek_fields_link_points(EkContext *context, const EkCannyField fields[2], int n_fields,
                               const EkCannyParams *params);

/* For a progressive image, the second field is zeroed. */
double ek_fields_sharpness(const EkCannyField fields[2]);
