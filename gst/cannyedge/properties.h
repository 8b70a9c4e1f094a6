/* cannyedge's own properties. */
#pragma once

#include "common/settings.h"

typedef struct {
  double low_threshold, high_threshold;
  gboolean automatic;
  int aperture, blur;
  EkNorm norm;
  gboolean color;
  EkCannyOutput output;
  guint32 edge_color;
  gboolean post_messages;
} GstCannyEdgeSettings;

/* Construction sets the defaults. */
void gst_canny_edge_settings_install(GObjectClass *klass);

/* FALSE for a property that is not one of these. */
gboolean gst_canny_edge_settings_set(GstCannyEdgeSettings *settings, guint id, const GValue *value);
gboolean gst_canny_edge_settings_get(const GstCannyEdgeSettings *settings, guint id, GValue *value);

const char *gst_canny_edge_output_nick(EkCannyOutput output);
