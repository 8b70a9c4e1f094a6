/* Pictures of known shapes, for the tests of what Canny finds in them. */
#pragma once

#include <math.h>

#include "harness.h"

#define FOR_PIXELS(image)                                                                          \
  for (int y = 0; y < (image)->height; y++)                                                        \
    for (int x = 0; x < (image)->width; x++)

static inline const EkImage *scene_of(const char *format, int width, int height)
{
  return picture_host(picture_new(video_format(format), width, height));
}

/* Normally distributed, with a standard deviation of 1. */
static inline double random_noise(void)
{
  const double radius = sqrt(-2 * log((random_bits() + 1.0) / 0x1p32));
  return radius * cos(random_bits() * (2 * M_PI / 0x1p32));
}

/* From 0 to 1, so far inside an edge that a lens has blurred by `sigma`. */
static inline double soft_step(double inside, double sigma)
{
  return (1 + erf(inside / (sigma * M_SQRT2))) / 2;
}

static inline void set_level(const EkImage *image, int x, int y, double level)
{
  const double most = (1 << ref_depth(&image->format)) - 1;
  ref_set(image, 0, x, y, lround(fmin(fmax(level, 0), most)) << image->format.shift);
}

/* From a pixel's centre. */
static inline double distance_to(int x, int y, double to_x, double to_y)
{
  return hypot(x + 0.5 - to_x, y + 0.5 - to_y);
}

/* A square spiral from the rim inward, of `value` on 0, with arms `thickness` wide. */
static inline void draw_spiral(const EkImage *image, int thickness, int value)
{
  const int width = image->width / thickness, height = image->height / thickness;
  FOR_PIXELS (image) {
    const int i = x / thickness, j = y / thickness;
    const int ring = (int)fmin(fmin(i, width - 1 - i), fmin(j, height - 1 - j));
    const bool turn =
        i == ring && j == ring + 1 && 2 * ring + 4 < (width < height ? width : height);
    ref_set(image, 0, x, y, (ring % 2 == 0) != turn ? value : 0);
  }
}

/* A `reserve_points` for an EdgePoints. They lie between guard pages, until pictures_free(). */
typedef struct {
  EkEdgePoint *points;
  size_t count;
} EdgePoints;

static inline EkEdgePoint *keep_points(void *user, size_t count)
{
  const EkFormat floats = packed_format(4, EK_SAMPLE_F32);
  const bool were_aligned = pictures_keep_samples_aligned;
  EdgePoints *found = user;

  CHECK(!found->points && count > 0);
  pictures_keep_samples_aligned = true;
  *found = (EdgePoints){picture_host(picture_new(&floats, (int)count, 1))->planes[0].data, count};
  pictures_keep_samples_aligned = were_aligned;
  return found->points;
}
