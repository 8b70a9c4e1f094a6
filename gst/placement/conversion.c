#include "conversion.h"

#include "common/format.h"

static gboolean converts(const GstEkPlacement *placement, const GstVideoInfo *input)
{
  return placement->format && placement->format != GST_VIDEO_INFO_FORMAT(input);
}

GstVideoInfo gst_ek_converted_info(const GstEkPlacement *placement, const GstVideoInfo *input)
{
  GstVideoInfo info = *input;

  if (!converts(placement, input))
    return info;
  info.finfo = gst_video_format_get_info(placement->format);
  info.chroma_site = GST_VIDEO_CHROMA_SITE_UNKNOWN;
  info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  info.colorimetry.matrix =
      GST_VIDEO_INFO_IS_RGB(&info) ? GST_VIDEO_COLOR_MATRIX_RGB : GST_VIDEO_COLOR_MATRIX_BT601;
  return info;
}

GstCaps *gst_ek_converted_caps(const GstEkPlacement *placement, const GstCaps *caps,
                               const GstVideoInfo *input)
{
  const GstVideoInfo info = gst_ek_converted_info(placement, input);
  GstCaps *converted = gst_caps_copy(caps);
  GstStructure *structure = gst_caps_get_structure(converted, 0);

  if (converts(placement, input)) {
    gst_ek_forget_format(structure);
    gst_structure_set(structure, "format", G_TYPE_STRING, GST_VIDEO_INFO_NAME(&info), NULL);
    gst_ek_keep_colorimetry(structure, &info);
  }
  return converted;
}

void gst_ek_forget_format(GstStructure *structure)
{
  gst_structure_remove_fields(structure, "format", "colorimetry", "chroma-site", NULL);
}

gboolean gst_ek_can_convert_in(const GstEkPlacement *placement, const GstCapsFeatures *features,
                               GError **error)
{
  if (placement->format != GST_VIDEO_FORMAT_GRAY8 || !gst_ek_features_are_cuda(features))
    return TRUE;
  g_set_error(
      error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "GStreamer has no GRAY8 in CUDA memory; take another format, or put cudadownload first");
  return FALSE;
}

static gboolean is_fit(GstCapsFeatures *features, GstStructure *structure, gpointer placement)
{
  return gst_ek_can_convert_in(placement, features, NULL);
}

void gst_ek_avoid_unfit_memory(const GstEkPlacement *placement, GstCaps **caps)
{
  g_autoptr(GstCaps) fit = gst_caps_copy(*caps);

  gst_caps_filter_and_map_in_place(fit, is_fit, (gpointer)placement);
  if (!gst_caps_is_empty(fit))
    gst_caps_replace(caps, fit);
}
