/* Grey pictures as cameras take them, and what cannyedge reports of them. */
#pragma once

#include "rig.h"

/* A photo from data/photos, in GRAY8. */
GstBuffer *load_photo(const char *name, GstVideoInfo *info);

typedef double (*Light)(int x, int y, gconstpointer data);

/* Component 0 is the light with Gaussian noise, rounded and clipped. Negative light is a bar of
 * that much, with no noise. */
GstBuffer *expose(const GstVideoInfo *info, Light light, gconstpointer data, double sigma,
                  guint32 seed);

typedef struct {
  guint64 edge_pixels;
  double low, high, sharpness;
  int range_low, range_high;
} Report;

/* Gives the input away to a rig that posts messages. */
Report report_on(GstHarness *rig, GstBuffer *input);

/* The same through a new cannyedge with more settings, which must be silent. */
Report report_once(const char *settings, const GstVideoInfo *info, GstBuffer *input);
