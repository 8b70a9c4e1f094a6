#include "color.h"

#include <math.h>

static guint32 largest_sample(const GstVideoInfo *info)
{
  return (1U << GST_VIDEO_INFO_COMP_DEPTH(info, 0)) - 1;
}

static gboolean has_limited_range(const GstVideoInfo *info)
{
  if (info->colorimetry.range == GST_VIDEO_COLOR_RANGE_UNKNOWN)
    return GST_VIDEO_INFO_IS_YUV(info);
  return info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
}

/* A level runs from 0 to 1, chroma from -0.5 to 0.5. */
static guint32 quantize(const GstVideoInfo *info, double value, gboolean chroma)
{
  const double largest = largest_sample(info), step = (largest + 1) / 256;
  const gboolean limited = has_limited_range(info);
  const double zero = step * (chroma ? 128 : limited ? 16 : 0);
  const double span = limited ? step * (chroma ? 224 : 219) : largest;

  return (guint32)fmin(round(zero + span * value), largest);
}

static double channel(guint32 argb, int shift)
{
  return (argb >> shift & 0xff) / 255.0;
}

EkColor gst_ek_color_from_argb(const GstVideoInfo *info, guint32 argb)
{
  const double red = channel(argb, 16), green = channel(argb, 8), blue = channel(argb, 0);
  const double opacity = GST_VIDEO_INFO_HAS_ALPHA(info) ? channel(argb, 24) : 1;
  const guint32 alpha = (guint32)round(opacity * largest_sample(info));
  double kr, kb;

  if (GST_VIDEO_INFO_IS_RGB(info))
    return (EkColor){{quantize(info, red, FALSE), quantize(info, green, FALSE),
                      quantize(info, blue, FALSE), alpha}};

  if (!gst_video_color_matrix_get_Kr_Kb(info->colorimetry.matrix, &kr, &kb))
    gst_video_color_matrix_get_Kr_Kb(GST_VIDEO_COLOR_MATRIX_BT601, &kr, &kb);
  const double luma = kr * red + (1 - kr - kb) * green + kb * blue;
  return (EkColor){{quantize(info, luma, FALSE), quantize(info, (blue - luma) / (2 - 2 * kb), TRUE),
                    quantize(info, (red - luma) / (2 - 2 * kr), TRUE), alpha}};
}

EkColor gst_ek_color_from_samples(const GstVideoInfo *info, const int *samples, int count)
{
  const guint32 largest = largest_sample(info);
  EkColor color = {{largest, largest, largest, largest}};

  for (int c = 0; c < MIN(count, (int)GST_VIDEO_INFO_N_COMPONENTS(info)); c++)
    color.u[c] = MIN((guint32)samples[c], largest);
  return color;
}

int gst_ek_color_component_count(const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_IS_GRAY(info) ? 1 : 3;
}
