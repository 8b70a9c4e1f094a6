/* One valid call of each operation of the library, in a form that tests can loop over. */
#pragma once

#include "check.h"
#include "edgekit.h"

enum {
  MAX_IMAGES = 4,
  IMAGE_SIZE = 8192, /* bytes, enough for the largest */
};

typedef union {
  EkBorderParams border;
  EkCannyParams canny;
  EkRankParams rank;
  EkScaleParams scale;
  EkTensorParams tensor;
} Params;

typedef struct {
  int width, height;
  EkSampleType type;
} Shape;

typedef struct {
  const char *name;
  EkStatus (*call)(EkContext *context, const EkImage *const *images, const Params *params);
  Params params; /* Canny's stages take none */
  int n_images;
  Shape shapes[MAX_IMAGES];
} Operation;

extern const Operation operations[]; /* the last has no name */

/* The memory of all of a call's images. */
typedef struct {
  _Alignas(8) uint8_t bytes[MAX_IMAGES][IMAGE_SIZE];
} Pixels;

const Operation *operation_named(const char *name);

/* Whether a result is on the host, so that the call waits for a GPU. */
bool operation_waits(const Operation *operation);

/* Before any call, and after this one on the CPU. The second lasts until it is asked for again. */
const Pixels *pixels_before(void);
const Pixels *pixels_after(const Operation *operation);
bool pixels_equal(const Pixels *a, const Pixels *b);

/* `pixels` is the address of a Pixels in `memory`. */
EkImage operation_image(const Operation *operation, int index, uintptr_t pixels, EkMemory memory);
EkStatus operation_run(const Operation *operation, EkContext *context, uintptr_t pixels,
                       EkMemory memory);

/* Runs it on host memory, and checks the result if it succeeds. */
EkStatus operation_try(const Operation *operation, EkContext *context);
