#include "scaler.h"

/* GStreamer swaps the last U and V of an odd row of VYUY. Scaling treats the two alike. */
static GstVideoFormat format_to_scale_in(GstVideoFormat format)
{
  return format == GST_VIDEO_FORMAT_VYUY ? GST_VIDEO_FORMAT_UYVY : format;
}

/* The converter gets the rectangle as a frame of its own: given a destination rectangle, it writes
 * outside it in some formats. */
static GstVideoFrame frame_of(const GstVideoInfo *info, const EkImage *image, EkRect rect)
{
  GstVideoFrame frame = {0};

  gst_video_info_set_format(&frame.info, format_to_scale_in(GST_VIDEO_INFO_FORMAT(info)),
                            rect.width, rect.height);
  frame.info.colorimetry = info->colorimetry;
  frame.info.chroma_site = info->chroma_site;
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES(info); p++) {
    const EkPlane plane = image->planes[p];

    frame.info.stride[p] = (int)plane.stride;
    frame.data[p] =
        (guint8 *)plane.data + gst_ek_plane_offset(info->finfo, p, plane.stride, rect.x, rect.y);
  }
  return frame;
}

/* Strides do not count: a converter takes them from each frame. */
static gboolean same_picture(const GstVideoInfo *a, const GstVideoInfo *b)
{
  return a->finfo == b->finfo && a->width == b->width && a->height == b->height &&
         a->chroma_site == b->chroma_site &&
         gst_video_colorimetry_is_equal(&a->colorimetry, &b->colorimetry);
}

/* The converter's fast path for packed 4:2:2 takes the last V of an odd width from stale memory,
 * and crashes if a filter, of up to 128 taps, is wider than a row of chroma. */
static gboolean fast_path_is_broken(const GstVideoInfo *from)
{
  return GST_VIDEO_INFO_N_PLANES(from) == 1 && from->finfo->w_sub[1] &&
         (from->width % 2 || from->width < 2 * 128);
}

static GstVideoConverter *new_converter(const GstEkConversion *conversion)
{
  GstStructure *options = gst_structure_new_empty("options");

  gst_structure_set(options, GST_VIDEO_CONVERTER_OPT_RESAMPLER_METHOD,
                    GST_TYPE_VIDEO_RESAMPLER_METHOD, conversion->method, NULL);
  gst_structure_set(options, GST_VIDEO_CONVERTER_OPT_DITHER_METHOD, GST_TYPE_VIDEO_DITHER_METHOD,
                    GST_VIDEO_DITHER_NONE, NULL);
  /* Any quantization turns the fast paths off, and does nothing else without dithering. */
  if (fast_path_is_broken(&conversion->from))
    gst_structure_set(options, GST_VIDEO_CONVERTER_OPT_DITHER_QUANTIZATION, G_TYPE_UINT, 2, NULL);
  return gst_video_converter_new(&conversion->from, &conversion->to, options);
}

/* A converter drops the rows that it has cached only when it is asked for an earlier one. If a
 * picture is no taller than the filter, the next frame would show this one's rows. */
static gboolean is_reusable(const GstEkConversion *conversion)
{
  return conversion->converter && MIN(conversion->from.height, conversion->to.height) >= 32;
}

static GstVideoConverter *converter_for(GstEkScaler *scaler, const GstVideoInfo *from,
                                        const GstVideoInfo *to, GstVideoResamplerMethod method)
{
  for (guint i = 0; i < G_N_ELEMENTS(scaler->conversions); i++) {
    const GstEkConversion *kept = &scaler->conversions[i];

    if (is_reusable(kept) && kept->method == method && same_picture(&kept->from, from) &&
        same_picture(&kept->to, to))
      return kept->converter;
  }

  GstEkConversion *slot = &scaler->conversions[scaler->oldest];
  scaler->oldest = (scaler->oldest + 1) % G_N_ELEMENTS(scaler->conversions);
  g_clear_pointer(&slot->converter, gst_video_converter_free);
  *slot = (GstEkConversion){*from, *to, method, NULL};
  slot->converter = new_converter(slot);
  return slot->converter;
}

void gst_ek_scaler_run(GstEkScaler *scaler, const GstVideoInfo *info,
                       GstVideoResamplerMethod method, const EkImage *dst, EkRect to,
                       const EkImage *src)
{
  const GstVideoFrame input = frame_of(info, src, (EkRect){0, 0, src->width, src->height});
  GstVideoFrame output = frame_of(info, dst, to);

  gst_video_converter_frame(converter_for(scaler, &input.info, &output.info, method), &input,
                            &output);
}

void gst_ek_scaler_clear(GstEkScaler *scaler)
{
  for (guint i = 0; i < G_N_ELEMENTS(scaler->conversions); i++)
    g_clear_pointer(&scaler->conversions[i].converter, gst_video_converter_free);
}
