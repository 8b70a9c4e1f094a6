/* cannyedge's own properties. */
#pragma once

#include "common/settings.h"

/* An array of whole numbers as it was given, of which the first few are kept. */
typedef struct {
  guint count;
  int values[4];
} GstCannyEdgeNumbers;

typedef struct {
  double low_threshold, high_threshold;
  gboolean automatic;
  int aperture, blur;
  EkNorm norm;
  gboolean color;
  EkCannyOutput output;
  guint32 edge_color;
  gboolean post_messages;
  GstCannyEdgeNumbers input_range, region;
  gboolean auto_range;
  double sensitivity, smoothing;
  guint edge_width;
  double edge_opacity;
  gboolean edge_points;
} GstCannyEdgeSettings;

/* Construction sets the defaults. */
void gst_canny_edge_settings_install(GObjectClass *klass);

/* FALSE for a property that is not one of these. */
gboolean gst_canny_edge_settings_set(GstCannyEdgeSettings *settings, guint id, const GValue *value);
gboolean gst_canny_edge_settings_get(const GstCannyEdgeSettings *settings, guint id, GValue *value);

/* Why the settings cannot be used, or NULL if they can. */
char *gst_canny_edge_settings_fault(const GstCannyEdgeSettings *settings);

/* Warns of those that are set and have no effect. */
void gst_canny_edge_settings_check_effect(const GstCannyEdgeSettings *settings,
                                          GstElement *element);

const char *gst_canny_edge_output_nick(EkCannyOutput output);
