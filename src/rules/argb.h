/* Colours as people write them. */
#pragma once

#include "common.h"

#define GST_EK_BLACK 0xff000000U
#define GST_EK_WHITE 0xffffffffU

#define GST_EK_COLOR_FORMS                                                                         \
  "a basic CSS name such as white, #rrggbb, a grey such as 114, or r, g, b, with numbers to 255"

/* Reads one of those forms as an opaque 0xAARRGGBB. The reason follows a property's name. */
bool gst_ek_argb_parse(uint32_t *argb, const char *text, GstEkReason *reason);

/* Each runs from 0 to 1. */
typedef struct {
  double rgb[3], alpha;
} GstEkLevels;

/* 0xRRGGBB is opaque unless it is 0. */
GstEkLevels gst_ek_argb_levels(uint32_t argb);

/* `kr` and `kb` are the weights of red and blue. */
static inline double gst_ek_luma(const double rgb[3], double kr, double kb)
{
  return kr * rgb[0] + (1 - kr - kb) * rgb[1] + kb * rgb[2];
}
