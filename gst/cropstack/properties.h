#pragma once

#include "regions.h"

typedef struct {
  GstEkSettings shared;
  GstEkPlacement placement;
  CropStackChoice choice;
  char *label; /* the text of choice.labels */
  int n_slots; /* 0 is automatic */
} CropStackSettings;

extern const GstEkSchema crop_stack_schema;
