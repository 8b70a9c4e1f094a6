/* The properties that say how a picture is placed on a canvas: padborder's frame, or a slot of
 * padstack. */
#pragma once

#include <gst/video/video.h>

typedef enum {
  GST_EK_SCALE_NONE,
  GST_EK_SCALE_DOWN,
  GST_EK_SCALE_FIT,
} GstEkScale;

typedef struct {
  int width, height; /* 0 leaves the axis free */
  int multiple;
  double halign, valign;
  GstEkScale scale;
  GstVideoResamplerMethod scale_method;
} GstEkPlacement;

#define GST_EK_PLACEMENT_DEFAULTS                                                                  \
  ((GstEkPlacement){0, 0, 1, 0.5, 0.5, GST_EK_SCALE_NONE, GST_VIDEO_RESAMPLER_METHOD_LINEAR})

/* Takes the seven property ids from first_id on. */
void gst_ek_placement_install_properties(GObjectClass *object_class, guint first_id);

/* `index` is the property's id less first_id. The caller holds the lock that guards `placement`.
 * FALSE for an unknown property. */
gboolean gst_ek_placement_set_property(GstEkPlacement *placement, guint index, const GValue *value);
gboolean gst_ek_placement_get_property(const GstEkPlacement *placement, guint index, GValue *value);
