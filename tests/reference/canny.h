/* What the files of Canny's reference share. */
#pragma once

#include <stdlib.h>

#include "reference.h"

#define FOR_PIXELS(image)                                                                          \
  for (int y = 0; y < (image)->height; y++)                                                        \
    for (int x = 0; x < (image)->width; x++)

static inline void *allocate(size_t count, size_t size)
{
  void *memory = calloc(count + 1, size ? size : 1);
  if (!memory)
    abort();
  return memory;
}

static inline EkImage plane_like(const EkImage *image, EkSampleType type)
{
  const ptrdiff_t stride = (ptrdiff_t)image->width * ref_sample_size(type);
  return (EkImage){.format = {.type = type, .n_components = 1, .components = {{.step = 1}}},
                   .width = image->width,
                   .height = image->height,
                   .planes = {{allocate(image->height, stride), stride}}};
}

static inline void plane_free(const EkImage *image)
{
  free(image->planes[0].data);
}

static inline int ref_clamp(int64_t value, int low, int high)
{
  return value < low ? low : value > high ? high : (int)value;
}

/* Both read `before`, and write their own part of `after`. */
EkRange ref_choose_range(const EkImage *src, const EkCannyParams *params,
                         const EkCannyHistory *before, EkCannyHistory *after);
EkCannyStats ref_choose_thresholds(const EkImage *src, const EkCannyParams *params,
                                   const EkCannyHistory *before, EkCannyHistory *after);

/* The same at full precision, from each pixel's L1 magnitude in levels. A level is `per_level`
 * sample values, and the blur leaves `kept` of a step's gradient. */
EkCannyStats ref_choose_precise_thresholds(const EkImage *src, const float *levels, float per_level,
                                           float kept, const EkCannyParams *params,
                                           const EkCannyHistory *before, EkCannyHistory *after);

/* What is found in the region, pixel by pixel. The images are U8, but for the U32 magnitude, which
 * is as the output shows it. */
typedef struct {
  EkImage magnitude, direction, candidates, edges;
  float *gx, *gy;  /* as points have them */
  float *strength; /* what peaks are located by */
  double energy;   /* the sum of gx^2 + gy^2 */
} Stages;

/* Fills all but the edges, at full precision. It settles automatic thresholds on the way. */
void ref_precise_stages(Stages *s, EkCannyStats *stats, const EkImage *src,
                        const EkCannyParams *params, const EkCannyHistory *before,
                        EkCannyHistory *after);
