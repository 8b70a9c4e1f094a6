/* The properties that decide padborder's geometry. */
#pragma once

#include "placement/geometry.h"

typedef struct {
  int left, top, right, bottom;
} GstEkBorders;

typedef struct {
  GstEkBorders borders;
  GstEkRatio aspect; /* 0/1 is off */
  GstEkPlacement placement;
} GstEkPadRequest;

#define GST_EK_PAD_REQUEST_DEFAULTS ((GstEkPadRequest){{0}, {0, 1}, GST_EK_PLACEMENT_DEFAULTS})

static inline GstEkSize gst_ek_borders_size(GstEkBorders borders)
{
  return (GstEkSize){borders.left + borders.right, borders.top + borders.bottom};
}

/* Takes the property ids from GST_EK_PROP_FIRST_FREE on. */
void gst_ek_pad_request_install_properties(GObjectClass *object_class);

/* For those ids, with the object lock held. FALSE if `borders` was not given four values. */
gboolean gst_ek_pad_request_set(GstEkPadRequest *request, guint id, const GValue *value);
void gst_ek_pad_request_get(const GstEkPadRequest *request, guint id, GValue *value);
