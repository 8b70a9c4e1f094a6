#pragma once

#include "placement/placement.h"

typedef enum {
  PAD_STACK_MISSING_FILL,
  PAD_STACK_MISSING_REPEAT,
} PadStackMissing;

typedef struct {
  GstEkSettings shared;
  GstEkPlacement placement;
  PadStackMissing missing;
  GstClockTime timeout;
} PadStackSettings;

extern const GstEkSchema pad_stack_schema;
