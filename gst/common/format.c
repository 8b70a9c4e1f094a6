#include "format.h"

#include "bayer.h"
#include "log.h"

#define CUDA_FEATURE "memory:CUDAMemory"
#define OVERLAY_FEATURE GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION

#define SYSTEM_FORMATS                                                                             \
  "{ I420, YV12, Y42B, Y444, Y41B, A420, NV12, NV21, NV16, NV61, NV24, YUY2, UYVY, YVYU, VYUY, "   \
  "AYUV, VUYA, v308, RGB, BGR, RGBx, BGRx, xRGB, xBGR, RGBA, BGRA, ARGB, ABGR, GBR, GBRA, RGBP, "  \
  "BGRP, GRAY8, GRAY16_LE, GRAY16_BE, P010_10LE, P012_LE, P016_LE, I420_10LE, I420_12LE, "         \
  "I422_10LE, I422_12LE, Y444_10LE, Y444_12LE, Y444_16LE, GBR_10LE, GBR_12LE, RGBA64_LE, ARGB64, " \
  "AYUV64 }"

/* Asked for a format that it lacks, GStreamer's CUDA pool aborts the process. */
#define CUDA_FORMATS_1_22                                                                          \
  "I420, YV12, Y42B, Y444, NV12, NV21, YUY2, UYVY, RGB, BGR, RGBx, BGRx, RGBA, BGRA, ARGB, ABGR, " \
  "GBR, GBRA, RGBP, BGRP, P010_10LE, P016_LE, I420_10LE, I422_10LE, I422_12LE, Y444_16LE"
#define CUDA_FORMATS_1_24                                                                          \
  CUDA_FORMATS_1_22 ", P012_LE, I420_12LE, Y444_10LE, Y444_12LE, GBR_10LE, GBR_12LE"
#define CUDA_FORMATS_1_26 CUDA_FORMATS_1_24 ", VUYA"

#define CUDA_CAPS(formats) GST_VIDEO_CAPS_MAKE_WITH_FEATURES(CUDA_FEATURE, "{ " formats " }")

static void append_with_features(GstCaps *caps, guint index, const char *features)
{
  gst_caps_append_structure_full(caps, gst_structure_copy(gst_caps_get_structure(caps, index)),
                                 gst_caps_features_from_string(features));
}

GstCaps *gst_ek_template_caps(gboolean with_overlays)
{
  guint major, minor, micro, nano;
  gst_version(&major, &minor, &micro, &nano);

  GstCaps *caps = gst_caps_from_string(GST_VIDEO_CAPS_MAKE(SYSTEM_FORMATS));
  gst_caps_append(caps, gst_caps_from_string(minor < 24   ? CUDA_CAPS(CUDA_FORMATS_1_22)
                                             : minor < 26 ? CUDA_CAPS(CUDA_FORMATS_1_24)
                                                          : CUDA_CAPS(CUDA_FORMATS_1_26)));
  /* System memory with overlays has two spellings, which caps take for different things. */
  if (with_overlays) {
    append_with_features(caps, 0, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY "," OVERLAY_FEATURE);
    append_with_features(caps, 0, OVERLAY_FEATURE);
    append_with_features(caps, 1, CUDA_FEATURE "," OVERLAY_FEATURE);
  }
  return caps;
}

GstCaps *gst_ek_template_caps_with_bayer(gboolean with_overlays)
{
  return gst_caps_merge(gst_ek_template_caps(with_overlays), gst_ek_bayer_template_caps());
}

gboolean gst_ek_features_are_cuda(const GstCapsFeatures *features)
{
  return features && gst_caps_features_contains(features, CUDA_FEATURE);
}

gboolean gst_ek_caps_are_cuda(const GstCaps *caps)
{
  return caps && gst_caps_get_size(caps) > 0 &&
         gst_ek_features_are_cuda(gst_caps_get_features(caps, 0));
}

gboolean gst_ek_caps_name_cuda(const GstCaps *caps)
{
  for (guint i = 0; i < gst_caps_get_size(caps); i++)
    if (gst_ek_features_are_cuda(gst_caps_get_features(caps, i)))
      return TRUE;
  return FALSE;
}

static gboolean is_in_memory(GstCapsFeatures *features, GstStructure *structure, gpointer cuda)
{
  return gst_ek_features_are_cuda(features) == GPOINTER_TO_INT(cuda);
}

GstCaps *gst_ek_caps_in_memory(const GstCaps *caps, gboolean cuda)
{
  GstCaps *part = gst_caps_copy(caps);

  gst_caps_filter_and_map_in_place(part, is_in_memory, GINT_TO_POINTER(cuda));
  return part;
}

/* GstVideoFormatInfo.poffset, in bytes, with its mistakes put right. */
static int component_offset(const GstVideoFormatInfo *finfo, int component)
{
  static const int vyuy[GST_VIDEO_MAX_COMPONENTS] = {1, 2, 0};

  if (finfo->format == GST_VIDEO_FORMAT_VYUY)
    return vyuy[component];
  /* P010 and its kin place V one byte after U instead of one sample. */
  return finfo->bits > 8 ? GST_ROUND_UP_2(finfo->poffset[component]) : finfo->poffset[component];
}

static EkSampleType sample_type(const GstVideoFormatInfo *finfo)
{
  if (finfo->bits == 8)
    return EK_SAMPLE_U8;
  /* The formats in the host's order, such as ARGB64, have the flag on little-endian hosts. */
  const bool little_endian = GST_VIDEO_FORMAT_INFO_IS_LE(finfo);
  return little_endian == (G_BYTE_ORDER == G_LITTLE_ENDIAN) ? EK_SAMPLE_U16 : EK_SAMPLE_U16_SWAPPED;
}

EkFormat gst_ek_format(const GstVideoFormatInfo *finfo)
{
  const int sample_size = finfo->bits > 8 ? 2 : 1;
  EkFormat format = {.type = sample_type(finfo),
                     .depth = finfo->depth[0],
                     .shift = finfo->shift[0],
                     .rgb = GST_VIDEO_FORMAT_INFO_IS_RGB(finfo) && finfo->n_components >= 3,
                     .n_components = finfo->n_components};
  EkComponent *components = format.components;

  for (int c = 0; c < format.n_components; c++)
    components[c] = (EkComponent){.plane = finfo->plane[c],
                                  .offset = component_offset(finfo, c) / sample_size,
                                  .step = finfo->pixel_stride[c] / sample_size,
                                  .shift_x = finfo->w_sub[c],
                                  .shift_y = finfo->h_sub[c]};

  /* The x of RGBx takes the one of offsets 0 to 3 that is left. */
  if (format.n_components == 3 && components[0].step == 4) {
    const int taken = components[0].offset + components[1].offset + components[2].offset;
    components[format.n_components++] = (EkComponent){.offset = 0 + 1 + 2 + 3 - taken, .step = 4};
  }
  return format;
}

static EkMatrix matrix_of(const GstVideoInfo *info)
{
  switch (GST_VIDEO_INFO_IS_YUV(info) ? info->colorimetry.matrix : GST_VIDEO_COLOR_MATRIX_RGB) {
  case GST_VIDEO_COLOR_MATRIX_BT709:
    return EK_MATRIX_BT709;
  case GST_VIDEO_COLOR_MATRIX_BT2020:
    return EK_MATRIX_BT2020;
  case GST_VIDEO_COLOR_MATRIX_SMPTE240M:
    return EK_MATRIX_SMPTE240M;
  case GST_VIDEO_COLOR_MATRIX_FCC:
    return EK_MATRIX_FCC;
  default:
    return EK_MATRIX_BT601;
  }
}

static EkYuvRange range_of(const GstVideoInfo *info)
{
  if (!gst_ek_has_limited_range(info))
    return EK_YUV_FULL;
  return GST_VIDEO_INFO_IS_RGB(info) ? EK_RGB_LIMITED : EK_YUV_LIMITED;
}

static EkChromaSite chroma_site_of(const GstVideoInfo *info)
{
  const gboolean left = info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED;

  if (info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED)
    return left ? EK_CHROMA_TOP_LEFT : EK_CHROMA_TOP;
  return left ? EK_CHROMA_LEFT : EK_CHROMA_CENTER;
}

static EkAlpha alpha_of(const GstVideoInfo *info)
{
  if (!GST_VIDEO_INFO_HAS_ALPHA(info))
    return EK_ALPHA_NONE;
  return info->flags & GST_VIDEO_FLAG_PREMULTIPLIED_ALPHA ? EK_ALPHA_PREMULTIPLIED
                                                          : EK_ALPHA_STRAIGHT;
}

static gboolean is_interlaced(const GstVideoInfo *info, const GstBuffer *buffer)
{
  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED)
    return !buffer || GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  return info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED;
}

EkImage gst_ek_describe_frame(const GstVideoInfo *info, const GstBuffer *buffer)
{
  const EkMeaning meaning = {
      .matrix = matrix_of(info),
      .range = range_of(info),
      .transfer = gst_ek_transfer(info),
      .chroma_site = chroma_site_of(info),
      .alpha = alpha_of(info),
      .fields = is_interlaced(info, buffer) ? EK_FIELDS_INTERLEAVED : EK_FIELDS_NONE,
      .bayer = gst_ek_bayer_pattern(info),
  };
  return (EkImage){gst_ek_format(info->finfo), info->width, info->height, .meaning = meaning};
}

gboolean gst_ek_check_size(GstVideoFormat format, int width, int height, int count, GError **error)
{
  GstVideoInfo info;

  if (MIN(width, height / count) < 1 || MAX(width, height / count) > EK_MAX_SIDE) {
    g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                "width and height are %dx%d; each must be 1 to %d", width, height / count,
                EK_MAX_SIDE);
    return FALSE;
  }
  if (!gst_video_info_set_format(&info, format, width, height) ||
      info.size > GST_EK_MAX_FRAME_SIZE) {
    g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                "A frame of %dx%d in %s is past the limit of 2 GiB; lower width or height", width,
                height, gst_video_format_to_string(format));
    return FALSE;
  }
  return TRUE;
}

gboolean gst_ek_parse_caps(GstVideoInfo *info, const GstCaps *caps)
{
  if (!gst_video_info_from_caps(info, caps))
    return FALSE;

  const GstStructure *fields = gst_caps_get_structure(caps, 0);
  if (gst_ek_structure_is_bayer(fields))
    return gst_ek_bayer_parse(info, fields);

  /* GStreamer takes all defaults if the matrix is unknown, as in a decoder's 1:0:0:0 for JPEG's
   * range. */
  const char *label = gst_structure_get_string(fields, "colorimetry");
  GstVideoColorimetry given;
  if (label && gst_video_colorimetry_from_string(&given, label) && given.range)
    info->colorimetry.range = given.range;

  const char *site = gst_structure_get_string(fields, "chroma-site");
  if (site && GST_VIDEO_INFO_IS_YUV(info) && gst_video_chroma_site_from_string(site))
    info->chroma_site = gst_video_chroma_site_from_string(site);
  if (g_strcmp0(gst_structure_get_string(fields, "alpha-mode"), "premultiplied") == 0)
    info->flags |= GST_VIDEO_FLAG_PREMULTIPLIED_ALPHA;
  return TRUE;
}

gboolean gst_ek_info_from_caps(GstElement *element, GstVideoInfo *info, const GstCaps *caps,
                               int count)
{
  const GstStructure *structure = gst_caps_get_structure(caps, 0);
  const char *name = gst_structure_get_string(structure, "format");
  const GstVideoFormat format = gst_video_format_from_string(name ? name : "");
  g_autoptr(GError) error = NULL;
  int width = 0, height = 0;

  /* The size comes first, since GStreamer refuses to parse the largest, and gives no reason. */
  gst_structure_get_int(structure, "width", &width);
  gst_structure_get_int(structure, "height", &height);
  if (format != GST_VIDEO_FORMAT_UNKNOWN &&
      !gst_ek_check_size(format, width, height, count, &error)) {
    GST_EK_REFUSE(element, STREAM, FORMAT, "%s", error->message);
    return FALSE;
  }
  if (!gst_ek_parse_caps(info, caps)) {
    g_autofree char *text = gst_caps_to_string(caps);
    GST_EK_REFUSE(element, STREAM, FORMAT, "These caps do not describe a video frame: %s", text);
    return FALSE;
  }
  if (gst_ek_is_bayer(info) &&
      !(gst_ek_check_size(GST_VIDEO_INFO_FORMAT(info), width, height, 1, &error) &&
        gst_ek_bayer_check_size(width, height, &error))) {
    GST_EK_REFUSE(element, STREAM, FORMAT, "%s", error->message);
    return FALSE;
  }
  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_FIELDS ||
      info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE) {
    GST_EK_REFUSE(element, STREAM, FORMAT,
                  "interlace-mode is %s; it must be progressive, interleaved or mixed",
                  gst_video_interlace_mode_to_string(info->interlace_mode));
    return FALSE;
  }
  return TRUE;
}

static void prefer_string(GstStructure *structure, const char *field, const char *value)
{
  if (!value)
    return;
  if (gst_structure_has_field(structure, field))
    gst_structure_fixate_field_string(structure, field, value);
  else
    gst_structure_set(structure, field, G_TYPE_STRING, value, NULL);
}

void gst_ek_keep_colorimetry(GstStructure *structure, const GstVideoInfo *source)
{
  if (gst_ek_is_bayer(source))
    return;

  g_autofree char *colorimetry = gst_video_colorimetry_to_string(&source->colorimetry);
  g_autofree char *chroma_site = gst_video_chroma_site_to_string(source->chroma_site);

  prefer_string(structure, "colorimetry", colorimetry);
  prefer_string(structure, "chroma-site", chroma_site);
}

gssize gst_ek_plane_offset(const GstVideoFormatInfo *format, guint plane, gssize stride, int x,
                           int y)
{
  int components[GST_VIDEO_MAX_COMPONENTS];

  gst_video_format_info_component(format, plane, components);
  const int first = components[0];
  return (y >> format->h_sub[first]) * stride +
         (gssize)(x >> format->w_sub[first]) * format->pixel_stride[first];
}
