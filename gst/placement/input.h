/* An input stream, and the picture that its frames hold. */
#pragma once

#include "mapping.h"

typedef struct {
  GstCaps *caps; /* NULL until there are any */
  GstVideoInfo info;
  EkOrientation tagged;
  EkRect crop; /* the part of the frame that is the picture; if this is empty, all */
} GstEkInput;

/* The `crop` of a frame: what a GstVideoCropMeta that is smaller than the caps leaves of it. */
EkRect gst_ek_input_crop(const GstVideoInfo *info, GstBuffer *frame);

gboolean gst_ek_input_equal(const GstEkInput *a, const GstEkInput *b);

/* The turn that the properties ask for. */
EkOrientation gst_ek_input_orientation(const GstEkInput *input, const GstEkPlacement *placement);

/* A picture on its way to an output: cut out, turned and converted, but not yet scaled. */
typedef struct {
  EkRect from; /* in the stored frame, and on the grid */
  EkOrientation orientation;
  GstVideoInfo info; /* the output's, with the picture's own size, pixel shape and fields */
} GstEkView;

/* Of `output`, the format, the colours and whether it is interlaced count. The picture is `part`,
 * which is on the grid, or if that is empty the input's own. */
GstEkView gst_ek_view(const GstEkInput *input, EkRect part, const GstEkPlacement *placement,
                      const GstVideoInfo *output);

/* Makes the flags of `output`, which are those of the frame that it shows, true of its fields. */
void gst_ek_follow_field_flags(GstBuffer *output, const GstEkMove *move);
