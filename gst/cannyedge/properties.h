/* cannyedge's properties. */
#pragma once

#include "common/range.h"

typedef struct {
  GstEkSettings shared;
  double low_threshold, high_threshold;
  gboolean automatic;
  int aperture, blur;
  EkNorm norm;
  gboolean color;
  EkCannyOutput output;
  guint32 edge_color;
  gboolean post_messages;
  GstEkRangeSettings range; /* its smoothing is that of thresholds too */
  GstEkInts region;
  double sensitivity;
  guint edge_width;
  double edge_opacity;
  gboolean edge_points;
  EkPrecision precision;
  double sigma;
  int min_length;
  gboolean contours;
  double contour_tolerance;
} GstCannyEdgeSettings;

extern const GstEkSchema gst_canny_edge_schema;

const char *gst_canny_edge_output_nick(EkCannyOutput output);
