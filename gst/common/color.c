#include "color.h"

#include <math.h>

#include "reason.h"

gboolean gst_ek_color_parse(guint32 *argb, const char *text, GError **error)
{
  GstEkReason reason;

  return gst_ek_argb_parse(argb, text, &reason) || gst_ek_set_reason(error, &reason);
}

static guint32 largest_sample(const GstVideoInfo *info)
{
  return (1U << GST_VIDEO_INFO_COMP_DEPTH(info, 0)) - 1;
}

/* Levels run from 0 to 1, and chroma from -0.5 to 0.5. */
static EkColor quantize(const GstVideoInfo *info, const double values[3], guint32 alpha)
{
  GstVideoFormatInfo format = *info->finfo;
  int offsets[GST_VIDEO_MAX_COMPONENTS], scales[GST_VIDEO_MAX_COMPONENTS];
  EkColor color = {.u[GST_VIDEO_COMP_A] = alpha};

  /* Grey and mosaics have one component, but take their colours as YUV and as RGB. */
  format.depth[1] = format.depth[2] = format.depth[0];
  if (!GST_VIDEO_INFO_IS_RGB(info))
    format.flags |= GST_VIDEO_FORMAT_FLAG_YUV;
  gst_video_color_range_offsets(gst_ek_has_limited_range(info) ? GST_VIDEO_COLOR_RANGE_16_235
                                                               : GST_VIDEO_COLOR_RANGE_0_255,
                                &format, offsets, scales);
  for (int c = 0; c < 3; c++)
    color.u[c] = (guint32)fmin(round(offsets[c] + scales[c] * values[c]), largest_sample(info));
  return color;
}

/* In cd/m², by ITU-R BT.2408. PQ counts up to 10,000, and HLG is shown with a peak of 1,000. */
#define REFERENCE_WHITE 203.0

static void bt709_to_bt2020(double light[3])
{
  const double red = light[0], green = light[1], blue = light[2];

  light[0] = 0.6274 * red + 0.3293 * green + 0.0433 * blue;
  light[1] = 0.0691 * red + 0.9195 * green + 0.0114 * blue;
  light[2] = 0.0164 * red + 0.0880 * green + 0.8956 * blue;
}

/* From sRGB, in place. HLG holds the scene's light, to which a display applies a gamma of 1.2. */
static void encode_as_hdr(double rgb[3], const GstVideoColorimetry *colorimetry)
{
  for (int c = 0; c < 3; c++)
    rgb[c] = REFERENCE_WHITE * gst_video_transfer_function_decode(GST_VIDEO_TRANSFER_SRGB, rgb[c]);
  if (colorimetry->primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020)
    bt709_to_bt2020(rgb);

  const double luminance = (0.2627 * rgb[0] + 0.6780 * rgb[1] + 0.0593 * rgb[2]) / 1000;
  const double scale = colorimetry->transfer == GST_VIDEO_TRANSFER_SMPTE2084 ? 1 / 10000.0
                       : luminance > 0 ? pow(luminance, 1 / 1.2 - 1) / 1000
                                       : 0;
  for (int c = 0; c < 3; c++)
    rgb[c] = gst_video_transfer_function_encode(colorimetry->transfer, rgb[c] * scale);
}

EkColor gst_ek_color_from_argb(const GstVideoInfo *info, guint32 argb)
{
  const GstEkLevels levels = gst_ek_argb_levels(argb);
  const guint32 alpha =
      (guint32)round((GST_VIDEO_INFO_HAS_ALPHA(info) ? levels.alpha : 1) * largest_sample(info));
  double rgb[] = {levels.rgb[0], levels.rgb[1], levels.rgb[2]};
  double kr, kb;

  if (gst_ek_transfer(info) != EK_TRANSFER_SDR)
    encode_as_hdr(rgb, &info->colorimetry);

  const double red = rgb[0], blue = rgb[2];
  if (GST_VIDEO_INFO_IS_RGB(info))
    return quantize(info, rgb, alpha);

  if (!gst_video_color_matrix_get_Kr_Kb(info->colorimetry.matrix, &kr, &kb))
    gst_video_color_matrix_get_Kr_Kb(GST_VIDEO_COLOR_MATRIX_BT601, &kr, &kb);
  const double luma = gst_ek_luma(rgb, kr, kb);
  return quantize(info, (double[]){luma, (blue - luma) / (2 - 2 * kb), (red - luma) / (2 - 2 * kr)},
                  alpha);
}

EkColor gst_ek_color_from_samples(const GstVideoInfo *info, const int *samples, int count)
{
  const guint32 largest = largest_sample(info);
  EkColor color = {{largest, largest, largest, largest}};

  for (int c = 0; c < MIN(count, MAX((int)GST_VIDEO_INFO_N_COMPONENTS(info),
                                     gst_ek_color_component_count(info)));
       c++)
    color.u[c] = MIN((guint32)samples[c], largest);
  return color;
}

int gst_ek_color_component_count(const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_IS_GRAY(info) ? 1 : 3;
}
