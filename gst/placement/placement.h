/* The properties that say how a picture is placed on a canvas: padborder's frame, or a slot of a
 * batch. */
#pragma once

#include <gst/video/video.h>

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

/* Plain values, so that an assignment is a snapshot. */
typedef struct {
  int width, height; /* 0 leaves the axis free */
  int multiple;
  double halign, valign;
  GstEkScale scale;
  GstVideoResamplerMethod scale_method;
  GstEkScaleLike scale_like;
  double zoom;
  GstVideoFormat format; /* unknown if `format_name` is empty, or names none that we write */
  char format_name[32];  /* as it was set */
} GstEkPlacement;

#define GST_EK_PLACEMENT_DEFAULTS                                                                  \
  ((GstEkPlacement){.multiple = 1,                                                                 \
                    .halign = 0.5,                                                                 \
                    .valign = 0.5,                                                                 \
                    .scale_method = GST_VIDEO_RESAMPLER_METHOD_LINEAR,                             \
                    .zoom = 1})

/* Takes the property ids from first_id on. */
void gst_ek_placement_install_properties(GObjectClass *object_class, guint first_id,
                                         GstEkScale default_scale);

/* Whether the properties can be used together. */
gboolean gst_ek_placement_check(const GstEkPlacement *placement, GError **error);

/* Warns of those that are set and have no effect. */
void gst_ek_placement_check_effect(const GstEkPlacement *placement, GstElement *element);

/* For an element's start(): posts the error if `format` is mistyped. It takes the object lock. */
gboolean gst_ek_placement_start(const GstEkPlacement *placement, GstElement *element);

/* `index` is the property's id less first_id. The caller holds the lock that guards `placement`.
 * FALSE for an unknown property. */
gboolean gst_ek_placement_set_property(GstEkPlacement *placement, guint index, const GValue *value);
gboolean gst_ek_placement_get_property(const GstEkPlacement *placement, guint index, GValue *value);
