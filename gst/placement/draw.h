/* The one call through which every element turns, converts, scales and places pictures. */
#pragma once

#include "input.h"

typedef struct {
  const GstEkFrame *frame; /* NULL for an empty slot */
  GstEkMapping mapping;
  EkRect window; /* this and the next as in EkPicture */
  EkRange range;
  gboolean has_automatic_range;
  EkCannyHistory history; /* a copy, since a batch may hold several frames of one input */
} GstEkPicture;

typedef struct {
  GstEkEngine *engine;
  const GstEkFrame *frame; /* a stack of `count` slots */
  const GstVideoInfo *info;
  int count;
  const GstEkPlacement *placement;
  gboolean backdrop;
} GstEkCanvas;

/* Sets the range of a picture that has its frame, which is number `frame_number` of `input`. A
 * failure, here and in the next, has been posted. */
gboolean gst_ek_find_range(const GstEkCanvas *canvas, GstEkPicture *picture,
                           const GstEkInput *input, guint64 frame_number, GstEkRangeMemory *memory);

/* A picture for each slot. */
gboolean gst_ek_draw(const GstEkCanvas *canvas, const GstEkPicture *pictures);

/* The same into a tensor, unless that is NULL. The canvas's frame then describes one slot, and has
 * no planes. */
gboolean gst_ek_draw_tensor(const GstEkCanvas *canvas, const GstEkPicture *pictures,
                            const EkTensor *tensor, const EkTensorParams *values);

/* A turned copy of a small image in system memory that has a GstVideoMeta, such as an overlay. NULL
 * if that cannot be made. */
GstBuffer *gst_ek_turn_image(GstBuffer *image, EkOrientation orientation);
