/* nonlinearfilter's properties. */
#pragma once

#include "common/settings.h"
#include "mask.h"

typedef enum {
  FUNCTION_MEDIAN,
  FUNCTION_MIN,
  FUNCTION_MAX,
  FUNCTION_PERCENTILE,
  FUNCTION_OPEN, /* from here on, in the order of EkMorphology */
  FUNCTION_CLOSE,
  FUNCTION_GRADIENT,
  FUNCTION_TOPHAT,
  FUNCTION_BLACKHAT,
} NonlinearFunction;

typedef enum {
  COMPONENTS_ALL,
  COMPONENTS_COLOR,
  COMPONENTS_LUMA,
  COMPONENTS_ALPHA,
  COMPONENTS_AUTO,
} NonlinearComponents;

typedef struct {
  GstEkSettings shared;
  NonlinearFunction function;
  double percentile;
  guint radius;
  EkPattern pattern;
  NonlinearComponents components;
  char *mask_text;
  GstEkMask mask;
  guint threshold;
  int invalid_value;
} NonlinearSettings;

extern const GstEkSchema nonlinear_filter_schema;
