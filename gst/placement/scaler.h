/* Resizes pictures with GstVideoConverter, straight into a rectangle of a larger image. It runs
 * on one thread, since it hangs if another cannot start. */
#pragma once

#include "common/format.h"
#include "geometry.h"

typedef struct {
  GstVideoInfo from, to;
  GstVideoResamplerMethod method;
  GstVideoConverter *converter;
} GstEkConversion;

/* Starts as all zeros. Setting a converter up is slow, so it keeps those of a frame and of its two
 * fields, which may differ in height. */
typedef struct {
  GstEkConversion conversions[3];
  guint oldest;
} GstEkScaler;

/* Scales all of src to the rectangle `to` of dst, and writes nothing else. Both are frames or
 * single fields in host memory, in the format and colours of `info`. `to` is inside dst, on the
 * chroma grid. */
void gst_ek_scaler_run(GstEkScaler *scaler, const GstVideoInfo *info,
                       GstVideoResamplerMethod method, const EkImage *dst, EkRect to,
                       const EkImage *src);

void gst_ek_scaler_clear(GstEkScaler *scaler);
