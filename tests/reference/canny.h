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
