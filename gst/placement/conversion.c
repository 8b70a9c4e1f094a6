#include "conversion.h"

#include "common/bayer.h"
#include "common/format.h"

static gboolean converts(GstVideoFormat format, const GstVideoInfo *input)
{
  return format && (gst_video_format_get_info(format) != input->finfo ||
                    gst_ek_has_limited_range(input) || gst_ek_transfer(input) != EK_TRANSFER_SDR);
}

GstVideoInfo gst_ek_converted_info(GstVideoFormat format, const GstVideoInfo *input)
{
  GstVideoInfo info = *input;

  if (!converts(format, input))
    return info;
  info.finfo = gst_video_format_get_info(format);
  info.chroma_site = GST_VIDEO_CHROMA_SITE_UNKNOWN;
  if (gst_ek_transfer(input) != EK_TRANSFER_SDR)
    gst_video_colorimetry_from_string(&info.colorimetry, GST_VIDEO_COLORIMETRY_SRGB);
  info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  info.colorimetry.matrix =
      GST_VIDEO_INFO_IS_RGB(&info) ? GST_VIDEO_COLOR_MATRIX_RGB : GST_VIDEO_COLOR_MATRIX_BT601;
  return info;
}

GstCaps *gst_ek_converted_caps(GstVideoFormat format, const GstCaps *caps,
                               const GstVideoInfo *input)
{
  const GstVideoInfo info = gst_ek_converted_info(format, input);
  GstCaps *converted = gst_caps_copy(caps);
  GstStructure *structure = gst_caps_get_structure(converted, 0);

  if (converts(format, input)) {
    gst_structure_set_name(structure, "video/x-raw");
    gst_ek_forget_format(structure);
    gst_structure_set(structure, "format", G_TYPE_STRING, GST_VIDEO_INFO_NAME(&info), NULL);
    gst_ek_keep_colorimetry(structure, &info);
  }
  return converted;
}

gboolean gst_ek_colors_differ(const GstVideoInfo *from, const GstVideoInfo *to)
{
  if (from->finfo != to->finfo)
    return TRUE;

  const EkMeaning a = gst_ek_describe_frame(from, NULL).meaning;
  const EkMeaning b = gst_ek_describe_frame(to, NULL).meaning;
  return a.matrix != b.matrix || a.range != b.range || a.transfer != b.transfer;
}

void gst_ek_forget_format(GstStructure *structure)
{
  gst_structure_remove_fields(structure, "format", "colorimetry", "chroma-site",
                              "mastering-display-info", "content-light-level", NULL);
}

gboolean gst_ek_can_convert_in(GstVideoFormat format, const GstCapsFeatures *features,
                               GError **error)
{
  if (format != GST_VIDEO_FORMAT_GRAY8 || !gst_ek_features_are_cuda(features))
    return TRUE;
  g_set_error(
      error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "GStreamer has no GRAY8 in CUDA memory; take another format, or put cudadownload first");
  return FALSE;
}

static gboolean is_fit(GstCapsFeatures *features, GstStructure *structure, gpointer placement)
{
  return gst_ek_can_convert_in(((const GstEkPlacement *)placement)->format, features, NULL);
}

void gst_ek_avoid_unfit_memory(const GstEkPlacement *placement, GstCaps **caps)
{
  g_autoptr(GstCaps) fit = gst_caps_copy(*caps);

  gst_caps_filter_and_map_in_place(fit, is_fit, (gpointer)placement);
  if (!gst_caps_is_empty(fit))
    gst_caps_replace(caps, fit);
}

static gboolean is_raw(GstCapsFeatures *features, GstStructure *structure, gpointer unused)
{
  return !gst_ek_structure_is_bayer(structure);
}

void gst_ek_avoid_mosaics(GstPad *sinkpad, GstCaps **offered)
{
  g_autoptr(GstCaps) raw = gst_caps_copy(*offered);

  gst_caps_filter_and_map_in_place(raw, is_raw, NULL);
  if (gst_caps_get_size(raw) == gst_caps_get_size(*offered))
    return;

  g_autoptr(GstCaps) upstream = gst_pad_peer_query_caps(sinkpad, NULL);
  if (!gst_caps_is_any(upstream) && gst_caps_can_intersect(upstream, raw))
    gst_caps_replace(offered, raw);
}
