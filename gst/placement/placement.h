/* The properties that say how a picture is placed on a canvas: padborder's frame, or a slot of
 * padstack. */
#pragma once

#include <gst/video/video.h>

typedef enum {
  EDGEKIT_SCALE_NONE,
  EDGEKIT_SCALE_DOWN,
  EDGEKIT_SCALE_FIT,
} EdgekitScale;

typedef struct {
  gint width, height; /* 0 leaves the axis free */
  gint multiple;
  gdouble halign, valign;
  EdgekitScale scale;
  GstVideoResamplerMethod scale_method;
} EdgekitPlacement;

#define EDGEKIT_PLACEMENT_DEFAULTS                                                                 \
  ((EdgekitPlacement){0, 0, 1, 0.5, 0.5, EDGEKIT_SCALE_NONE, GST_VIDEO_RESAMPLER_METHOD_LINEAR})

/* Takes the seven property ids from first_id on. */
void edgekit_placement_install_properties(GObjectClass *object_class, guint first_id);

/* `index` is the property's id less first_id. Both return FALSE if it is not one of the seven. The
 * caller holds whatever lock guards `placement`. */
gboolean edgekit_placement_set_property(EdgekitPlacement *placement, guint index,
                                        const GValue *value);
gboolean edgekit_placement_get_property(const EdgekitPlacement *placement, guint index,
                                        GValue *value);
