/* From the numbers that describe a network's input to the parameters of its tensor. */
#pragma once

#include "common.h"

/* One number, or one for each channel. */
typedef struct {
  double values[3]; /* NaN for what is no number */
  unsigned count;   /* as given, which may be more than were kept */
} GstEkNumbers;

typedef struct {
  double divisor;              /* 0 is the largest sample */
  GstEkNumbers mean, std, pad; /* `pad` has none while it is unset */
  double quant_scale;          /* 0 is unset */
  int zero_point;

  /* The samples that are normalised. */
  const char *format_name;
  int n_channels, depth;
  bool were_deeper;       /* in the source */
  const char *way_to_rgb; /* what gives grey three channels, for a message */
} GstEkValues;

/* Fills in the numbers of `params`, which has its type. */
bool gst_ek_values_to_params(EkTensorParams *params, const GstEkValues *values,
                             GstEkReason *reason);
