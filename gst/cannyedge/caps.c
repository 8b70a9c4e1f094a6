#include "caps.h"

gboolean gst_canny_edge_paints_input(EkCannyOutput output)
{
  return output == EK_CANNY_OVERLAY || output == EK_CANNY_MASK;
}

/* Stands in a list of formats for the input's own. */
static const char same_format[] = "";

/* The output formats, best first. CUDA memory has no grey format. */
static const char *const *output_formats(EkCannyOutput output, const GstCapsFeatures *features)
{
  static const char *const edges[] = {"GRAY8", same_format, "I420", "NV12", NULL};
  static const char *const magnitude[] = {"GRAY8", "GRAY16_LE", "I420", "NV12", NULL};
  static const char *const levels[] = {"GRAY8", "I420", "NV12", NULL};
  static const char *const cuda[] = {same_format, NULL};

  if (gst_ek_features_are_cuda(features))
    return cuda;
  return output == EK_CANNY_EDGES ? edges : output == EK_CANNY_MAGNITUDE ? magnitude : levels;
}

static gboolean allows_format(const GstStructure *structure, const char *format)
{
  g_autoptr(GstStructure) wanted =
      gst_structure_new(gst_structure_get_name(structure), "format", G_TYPE_STRING, format, NULL);
  return gst_structure_can_intersect(structure, wanted);
}

/* The result is drawn anew, so it can have any colorimetry, and was not mastered as the input was.
 */
static void forget_colors(GstStructure *structure)
{
  gst_structure_remove_fields(structure, "colorimetry", "chroma-site", "mastering-display-info",
                              "content-light-level", NULL);
}

/* The other pad's structure when the output is in `format`, or NULL if it cannot be. */
static GstStructure *other_structure(const GstStructure *structure, GstPadDirection direction,
                                     const char *format)
{
  if (direction == GST_PAD_SRC && format != same_format && !allows_format(structure, format))
    return NULL;

  GstStructure *other = gst_structure_copy(structure);
  forget_colors(other);
  if (format != same_format && direction == GST_PAD_SINK)
    gst_structure_set(other, "format", G_TYPE_STRING, format, NULL);
  else if (format != same_format)
    gst_structure_remove_field(other, "format");
  return other;
}

GstCaps *gst_canny_edge_other_caps(EkCannyOutput output, GstPadDirection direction,
                                   const GstCaps *caps)
{
  if (gst_canny_edge_paints_input(output) || gst_caps_is_any(caps))
    return gst_caps_copy(caps);

  GstCaps *result = gst_caps_new_empty();
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    const GstCapsFeatures *features = gst_caps_get_features(caps, i);
    for (const char *const *format = output_formats(output, features); *format; format++) {
      GstStructure *other = other_structure(gst_caps_get_structure(caps, i), direction, *format);
      if (other)
        result = gst_caps_merge_structure_full(result, other, gst_caps_features_copy(features));
    }
  }
  return result;
}

static gboolean shares_colorimetry(const GstVideoInfo *input, const GstStructure *output)
{
  const GstVideoFormatInfo *finfo = gst_video_format_get_info(
      gst_video_format_from_string(gst_structure_get_string(output, "format")));

  return GST_VIDEO_INFO_IS_YUV(input) ? GST_VIDEO_FORMAT_INFO_IS_YUV(finfo)
                                      : GST_VIDEO_INFO_IS_RGB(input) && finfo == input->finfo;
}

/* The first of `possible` in the order of a structure's list of formats, or NULL. */
static GstCaps *first_listed(const GstCaps *wish, GstCaps *possible)
{
  const GValue *formats = gst_structure_get_value(gst_caps_get_structure(wish, 0), "format");
  const gboolean is_list = formats && GST_VALUE_HOLDS_LIST(formats);

  for (guint i = 0; is_list && i < gst_value_list_get_size(formats); i++) {
    g_autoptr(GstCaps) one = gst_caps_copy(wish);

    gst_caps_set_value(one, "format", gst_value_list_get_value(formats, i));
    if (gst_caps_can_intersect(possible, one))
      return gst_caps_intersect_full(possible, one, GST_CAPS_INTERSECT_FIRST);
  }
  return NULL;
}

/* A converter lists first what it need not convert, so the first structure that fits is what the
 * element behind it takes. An encoder, which takes no RGB, has its order followed: given grey, it
 * would make a stream that few players show. With any other, our own order stands. */
static GstCaps *narrow_to_wishes(GstCaps *possible, const GstCaps *wishes)
{
  for (guint i = 0; i < gst_caps_get_size(wishes); i++) {
    g_autoptr(GstCaps) wish = gst_caps_copy_nth(wishes, i);
    const char *only = gst_structure_get_string(gst_caps_get_structure(wish, 0), "format");

    /* It has another scale, so it is sent only where nothing else will do. */
    if (!gst_caps_can_intersect(possible, wish) || g_strcmp0(only, "GRAY16_LE") == 0)
      continue;

    g_autoptr(GstCaps) rgb = gst_canny_edge_rgb_caps(wish);
    GstCaps *listed = gst_caps_is_empty(rgb) ? first_listed(wish, possible) : NULL;
    return listed ? listed : gst_caps_intersect_full(possible, wish, GST_CAPS_INTERSECT_FIRST);
  }
  return gst_caps_ref(possible);
}

/* A query with our formats as its filter would come back in our order. */
static GstCaps *query_wishes(GstPad *srcpad, const GstCaps *input)
{
  g_autoptr(GstCaps) any_format = gst_caps_copy(input);

  forget_colors(gst_caps_get_structure(any_format, 0));
  gst_structure_remove_field(gst_caps_get_structure(any_format, 0), "format");
  return gst_pad_peer_query_caps(srcpad, any_format);
}

GstCaps *gst_canny_edge_choose_output(EkCannyOutput output, const GstCaps *input, GstPad *srcpad,
                                      GstCaps *offer)
{
  g_autoptr(GstCaps) all = gst_canny_edge_other_caps(output, GST_PAD_SINK, input);
  g_autoptr(GstCaps) wishes = query_wishes(srcpad, input);
  g_autoptr(GstCaps) possible = narrow_to_wishes(all, wishes);
  GstVideoInfo info;

  /* With no peer, GstBaseTransform offers the input caps, which may not be possible. */
  GstCaps *choice = gst_caps_can_intersect(possible, offer)
                        ? gst_caps_intersect_full(possible, offer, GST_CAPS_INTERSECT_FIRST)
                        : gst_caps_copy(possible);
  choice = gst_caps_make_writable(gst_caps_truncate(choice));

  GstStructure *structure = gst_caps_get_structure(choice, 0);
  if (!gst_caps_is_equal(choice, input) && gst_ek_parse_caps(&info, input) &&
      shares_colorimetry(&info, structure))
    gst_ek_keep_colorimetry(structure, &info);
  return gst_caps_fixate(choice);
}

GstCaps *gst_canny_edge_rgb_caps(GstCaps *caps)
{
  guint count = 0;
  const GstVideoFormat *formats = gst_video_formats_raw(&count);
  GstVideoFormat *rgb_formats = g_new(GstVideoFormat, count);
  guint n_rgb = 0;

  for (guint i = 0; i < count; i++)
    if (GST_VIDEO_FORMAT_INFO_IS_RGB(gst_video_format_get_info(formats[i])))
      rgb_formats[n_rgb++] = formats[i];

  g_autoptr(GstCaps) rgb =
      gst_video_make_raw_caps_with_features(rgb_formats, n_rgb, gst_caps_features_new_any());
  g_free(rgb_formats);
  return gst_caps_intersect_full(caps, rgb, GST_CAPS_INTERSECT_FIRST);
}
