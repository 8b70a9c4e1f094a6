/* The properties that say how a picture is placed on a canvas: a frame, a tensor, or a slot of a
 * batch. */
#pragma once

#include "common/range.h"

typedef enum {
  GST_EK_SCALE_NONE,
  GST_EK_SCALE_DOWN,
  GST_EK_SCALE_FIT,
  GST_EK_SCALE_STRETCH,
  GST_EK_SCALE_COVER,
} GstEkScale;

typedef enum {
  GST_EK_LIKE_PILLOW,
  GST_EK_LIKE_OPENCV,
} GstEkScaleLike;

/* Pipelines may give these numbers, which are GstVideoResamplerMethod's. */
typedef enum {
  GST_EK_METHOD_NEAREST,
  GST_EK_METHOD_LINEAR,
  GST_EK_METHOD_CUBIC,
  GST_EK_METHOD_LANCZOS = 4,
} GstEkScaleMethod;

typedef struct {
  int width, height; /* 0 leaves the axis free */
  int multiple;
  double halign, valign;
  GstEkScale scale;
  GstEkScaleMethod scale_method;
  GstEkScaleLike scale_like;
  double zoom;
  GstVideoOrientationMethod direction;
  char *format_name;     /* as it was set; a copy of the struct only tells whether it is NULL */
  GstVideoFormat format; /* unknown with no name, which keeps the input's, and with `auto` */
  GstEkRangeSettings range;
  gboolean attach_frames;
} GstEkPlacement;

static inline gboolean gst_ek_has_auto_format(const GstEkPlacement *placement)
{
  return placement->format_name && !placement->format;
}

/* What `format` may name. It ends in GST_VIDEO_FORMAT_UNKNOWN. */
extern const GstVideoFormat gst_ek_converted_formats[];

/* Both are tables of a GstEkPlacement. The second has `format` alone. */
extern const GstEkProperty gst_ek_placement_properties[];
extern const GstEkProperty gst_ek_format_properties[];

/* clang-format off */
/* Parts of a schema: all shared tables, and those of the struct's `placement` but for `format`. */
#define GST_EK_PLACEMENT_PARTS(Struct)                                                             \
  {gst_ek_backend_properties, 0}, {gst_ek_border_properties, 0}, {gst_ek_color_properties, 0},     \
  {gst_ek_placement_properties, offsetof(Struct, placement)},                                      \
  {gst_ek_range_properties, offsetof(Struct, placement.range)}

/* All parts of a batch's schema: those, `format`, and the element's own. */
#define GST_EK_PLACING_PARTS(Struct, table)                                                        \
  {GST_EK_PLACEMENT_PARTS(Struct), {gst_ek_format_properties, offsetof(Struct, placement)},        \
   {table, 0}}
/* clang-format on */

/* Whether the properties can be used together. That is left to negotiation, so that they can be set
 * in any order. */
gboolean gst_ek_placement_check(const GstEkPlacement *placement, GError **error);

/* Warns of those that are set and have no effect. `has_size` says that the canvas has both `width`
 * and `height`. */
void gst_ek_placement_warn(GstEkProperties *properties, const GstEkPlacement *placement,
                           gboolean has_size);
