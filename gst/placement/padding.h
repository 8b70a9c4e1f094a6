/* The properties that size a canvas around a single picture, beyond those of its placement. */
#pragma once

#include <rules/canvas.h>

#include "geometry.h"

typedef struct {
  union {
    GstEkBorders borders;
    GstEkInts border_list; /* the same four, as the property `borders` */
  };
  GstEkRatio aspect; /* 0/1 is off */
  gboolean trim, backdrop;
} GstEkPadding;

extern const GstEkProperty gst_ek_padding_properties[];

/* For a schema's `check`. */
gboolean gst_ek_padding_check(const GstEkPadding *padding, GError **error);

/* Why there is no constant border, as a reason for gst_ek_properties_check_effect(); or NULL. */
const char *gst_ek_padding_why_no_color(const GstEkPadding *padding, const GstEkSettings *settings);

/* For a schema's `warn`. It covers the placement too, but not the colours. */
void gst_ek_padding_warn(GstEkProperties *properties, const GstEkPlacement *placement,
                         const GstEkPadding *padding);
