#include "bayer.h"

/* In the order of EkBayer. */
static const char *const orders[] = {"bggr", "rggb", "grbg", "gbrg"};
static const char *const depths[] = {"",     "10le", "10be", "12le", "12be",
                                     "14le", "14be", "16le", "16be"};

#define N_FORMATS (G_N_ELEMENTS(orders) * G_N_ELEMENTS(depths))

static const char description[] = "Bayer mosaic";

static GstVideoFormatInfo describe(const char *order, const char *depth)
{
  const GstVideoFormat grey = !*depth                         ? GST_VIDEO_FORMAT_GRAY8
                              : g_str_has_suffix(depth, "le") ? GST_VIDEO_FORMAT_GRAY16_LE
                                                              : GST_VIDEO_FORMAT_GRAY16_BE;
  GstVideoFormatInfo format = *gst_video_format_get_info(grey);
  g_autofree char *name = g_strconcat(order, depth, NULL);

  format.name = g_intern_string(name);
  format.description = description;
  format.flags = (format.flags & ~GST_VIDEO_FORMAT_FLAG_GRAY) | GST_VIDEO_FORMAT_FLAG_RGB;
  format.depth[0] = *depth ? (guint)g_ascii_strtoull(depth, NULL, 10) : 8;
  return format;
}

static const GstVideoFormatInfo *all_formats(void)
{
  static GstVideoFormatInfo formats[N_FORMATS];
  static gsize made;

  if (g_once_init_enter(&made)) {
    for (gsize i = 0; i < N_FORMATS; i++)
      formats[i] = describe(orders[i % G_N_ELEMENTS(orders)], depths[i / G_N_ELEMENTS(orders)]);
    g_once_init_leave(&made, 1);
  }
  return formats;
}

GstCaps *gst_ek_bayer_template_caps(void)
{
  g_autoptr(GString) text = g_string_new("video/x-bayer, format={");

  for (gsize i = 0; i < N_FORMATS; i++)
    g_string_append_printf(text, "%s%s", i ? "," : "", all_formats()[i].name);
  g_string_append(text, "}, width=" GST_VIDEO_SIZE_RANGE ", height=" GST_VIDEO_SIZE_RANGE
                        ", framerate=" GST_VIDEO_FPS_RANGE);
  return gst_caps_from_string(text->str);
}

gboolean gst_ek_structure_is_bayer(const GstStructure *structure)
{
  return gst_structure_has_name(structure, "video/x-bayer");
}

gboolean gst_ek_is_bayer(const GstVideoInfo *info)
{
  return info->finfo->description == description;
}

EkBayer gst_ek_bayer_pattern(const GstVideoInfo *info)
{
  if (!gst_ek_is_bayer(info))
    return EK_BAYER_NONE;
  return EK_BAYER_BGGR + (info->finfo - all_formats()) % G_N_ELEMENTS(orders);
}

/* Rows are a multiple of four samples, as bayer2rgb has them. */
gboolean gst_ek_bayer_parse(GstVideoInfo *info, const GstStructure *fields)
{
  const char *name = gst_structure_get_string(fields, "format");

  for (const GstVideoFormatInfo *format = all_formats(); format < all_formats() + N_FORMATS;
       format++) {
    const guint64 stride = GST_ROUND_UP_4((guint64)info->width) * format->pixel_stride[0];
    if (g_strcmp0(name, format->name) != 0)
      continue;
    info->finfo = format;
    info->interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
    gst_video_colorimetry_from_string(&info->colorimetry, GST_VIDEO_COLORIMETRY_SRGB);
    info->stride[0] = (int)MIN(stride, G_MAXINT);
    info->size = MIN(stride * info->height, G_MAXSIZE);
    return TRUE;
  }
  return FALSE;
}

gboolean gst_ek_bayer_fit_rows(GstVideoInfo *info, gsize size)
{
  const gsize stride = size / info->height;

  if (size % info->height || stride > G_MAXINT ||
      stride < (gsize)info->width * GST_VIDEO_INFO_COMP_PSTRIDE(info, 0))
    return FALSE;
  info->stride[0] = (int)stride;
  info->size = size;
  return TRUE;
}

gboolean gst_ek_bayer_check_size(int width, int height, GError **error)
{
  if (width % 2 == 0 && height > 1)
    return TRUE;
  g_set_error(
      error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "A Bayer frame of %dx%d cuts its 2x2 pattern; it needs an even width and at least two rows",
      width, height);
  return FALSE;
}
