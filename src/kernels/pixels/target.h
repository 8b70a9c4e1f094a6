/* The components of an image that an operation writes together, for the CPU and for CUDA. They have
 * one size. */
#pragma once

#include "core/common.h"

enum {
  EK_CHANNEL_OPAQUE = 4 /* in place of a channel: 255 */
};

typedef struct EkTargetComponent {
  EkPlane plane;
  int32_t offset, step; /* in bytes */
  int32_t channel;      /* that it takes */
} EkTargetComponent;

typedef struct EkTarget {
  int32_t count;
  EkTargetComponent components[4];
  int32_t sample_size; /* of what is given to be written */
  int32_t width, height;
  bool has_spare_luma; /* see ek_fill_spare_luma() */

  /* The components are a tensor's channels, in its order, and samples become its values. */
  bool takes_values;
  EkSampleType samples;
  EkTensorParams values;
} EkTarget;

EK_SHARED uint8_t *ek_target_at(const EkTarget *target, int index, int x, int y)
{
  const EkTargetComponent *component = &target->components[index];
  return (uint8_t *)component->plane.data + y * component->plane.stride +
         (x * component->step + component->offset);
}

#ifndef __CUDACC__
/* A target starts zeroed. */
void ek_target_add(EkTarget *target, const EkImage *image, int component, int channel);

/* Whether the components are all the samples of one plane. */
bool ek_target_is_one_plane(const EkTarget *target);
#endif
