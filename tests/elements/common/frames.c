#include "frames.h"

#include <gst/check/gstcheck.h>

typedef struct {
  const char *name;
  const char *planes; /* the samples of one unit of each plane, in memory order */
  int chroma_shift_x, chroma_shift_y;
  int depth, shift;
} Layout;

/* clang-format off */
static const Layout layouts[N_FORMATS] = {
    {"GRAY8", "Y", 0, 0, 8, 0},           {"I420", "Y/U/V", 1, 1, 8, 0},
    {"YV12", "Y/V/U", 1, 1, 8, 0},        {"Y42B", "Y/U/V", 1, 0, 8, 0},
    {"Y444", "Y/U/V", 0, 0, 8, 0},        {"Y41B", "Y/U/V", 2, 0, 8, 0},
    {"A420", "Y/U/V/A", 1, 1, 8, 0},      {"NV12", "Y/UV", 1, 1, 8, 0},
    {"NV21", "Y/VU", 1, 1, 8, 0},         {"NV16", "Y/UV", 1, 0, 8, 0},
    {"NV61", "Y/VU", 1, 0, 8, 0},         {"NV24", "Y/UV", 0, 0, 8, 0},
    {"YUY2", "YUYV", 1, 0, 8, 0},         {"UYVY", "UYVY", 1, 0, 8, 0},
    {"YVYU", "YVYU", 1, 0, 8, 0},         {"VYUY", "VYUY", 1, 0, 8, 0},
    {"AYUV", "AYUV", 0, 0, 8, 0},         {"VUYA", "VUYA", 0, 0, 8, 0},
    {"v308", "YUV", 0, 0, 8, 0},          {"RGB", "RGB", 0, 0, 8, 0},
    {"BGR", "BGR", 0, 0, 8, 0},           {"RGBx", "RGBA", 0, 0, 8, 0},
    {"BGRx", "BGRA", 0, 0, 8, 0},         {"xRGB", "ARGB", 0, 0, 8, 0},
    {"xBGR", "ABGR", 0, 0, 8, 0},         {"RGBA", "RGBA", 0, 0, 8, 0},
    {"BGRA", "BGRA", 0, 0, 8, 0},         {"ARGB", "ARGB", 0, 0, 8, 0},
    {"ABGR", "ABGR", 0, 0, 8, 0},         {"GBR", "G/B/R", 0, 0, 8, 0},
    {"GBRA", "G/B/R/A", 0, 0, 8, 0},      {"RGBP", "R/G/B", 0, 0, 8, 0},
    {"BGRP", "B/G/R", 0, 0, 8, 0},        {"GRAY16_LE", "Y", 0, 0, 16, 0},
    {"GRAY16_BE", "Y", 0, 0, 16, 0},      {"P010_10LE", "Y/UV", 1, 1, 10, 6},
    {"P012_LE", "Y/UV", 1, 1, 12, 4},     {"P016_LE", "Y/UV", 1, 1, 16, 0},
    {"I420_10LE", "Y/U/V", 1, 1, 10, 0},  {"I420_12LE", "Y/U/V", 1, 1, 12, 0},
    {"I422_10LE", "Y/U/V", 1, 0, 10, 0},  {"I422_12LE", "Y/U/V", 1, 0, 12, 0},
    {"Y444_10LE", "Y/U/V", 0, 0, 10, 0},  {"Y444_12LE", "Y/U/V", 0, 0, 12, 0},
    {"Y444_16LE", "Y/U/V", 0, 0, 16, 0},  {"GBR_10LE", "G/B/R", 0, 0, 10, 0},
    {"GBR_12LE", "G/B/R", 0, 0, 12, 0},   {"RGBA64_LE", "RGBA", 0, 0, 16, 0},
    {"ARGB64", "ARGB", 0, 0, 16, 0},      {"AYUV64", "AYUV", 0, 0, 16, 0},
};
/* clang-format on */

const char *format_name(int index)
{
  return layouts[index].name;
}

static EkSampleType sample_type(const Layout *layout)
{
  const char *foreign = G_BYTE_ORDER == G_LITTLE_ENDIAN ? "BE" : "LE";
  if (layout->depth == 8)
    return EK_SAMPLE_U8;
  return g_str_has_suffix(layout->name, foreign) ? EK_SAMPLE_U16_SWAPPED : EK_SAMPLE_U16;
}

EkFormat format_layout(const char *name)
{
  const Layout *layout = layouts;
  while (strcmp(layout->name, name) != 0)
    fail_unless(++layout < layouts + N_FORMATS, "%s is not one of the formats", name);

  EkFormat format = {.type = sample_type(layout),
                     .depth = layout->depth,
                     .shift = layout->shift,
                     .rgb = strchr(layout->planes, 'R') != NULL};
  g_auto(GStrv) planes = g_strsplit(layout->planes, "/", -1);

  for (int c = 0; c < 4; c++) {
    const char letter = (format.rgb ? "RGBA" : "YUVA")[c];
    const bool chroma = letter == 'U' || letter == 'V';
    for (int p = 0; planes[p]; p++) {
      const char *first = strchr(planes[p], letter), *last = strrchr(planes[p], letter);
      if (first)
        format.components[format.n_components++] = (EkComponent){
            p, first - planes[p], last > first ? (size_t)(last - first) : strlen(planes[p]),
            chroma * layout->chroma_shift_x, chroma * layout->chroma_shift_y};
    }
  }
  return format;
}

GstVideoInfo video_info(const char *format, int width, int height, const char *fields)
{
  g_autofree char *text =
      g_strdup_printf("video/x-raw,format=%s,width=%d,height=%d,framerate=30/1%s%s", format, width,
                      height, fields ? "," : "", fields ? fields : "");
  g_autoptr(GstCaps) caps = gst_caps_from_string(text);
  GstVideoInfo info;

  fail_unless(gst_video_info_from_caps(&info, caps), "%s", text);
  return info;
}

GstBuffer *frame_new(const GstVideoInfo *info, guint8 fill)
{
  GstBuffer *buffer = gst_buffer_new_allocate(NULL, info->size, NULL);
  gst_buffer_memset(buffer, 0, fill, info->size);
  return buffer;
}

GstBuffer *frame_new_random(const GstVideoInfo *info, guint32 seed)
{
  const EkFormat format = format_layout(GST_VIDEO_INFO_NAME(info));
  const guint16 used = format.depth == 8 ? 0xffff : ((1 << format.depth) - 1) << format.shift;
  const gsize count = (info->size + 1) / 2;
  guint16 *words = g_new(guint16, count);
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);

  for (gsize i = 0; i < count; i++)
    words[i] = g_rand_int(random) & GUINT16_TO_LE(used);
  return gst_buffer_new_wrapped(words, info->size);
}

GstBuffer *frame_new_drawn(const GstVideoInfo *info, guint (*sample)(int x, int y))
{
  GstBuffer *buffer = frame_new(info, 0);
  const EkImage view = frame_view(info, buffer);

  for (int y = 0; y < info->height; y++)
    for (int x = 0; x < info->width; x++)
      ref_set(&view, 0, x, y, sample(x, y));
  return buffer;
}

/* The size of a plane's samples. */
static void measure_plane(const GstVideoInfo *info, const EkImage *view, int plane, int *row_size,
                          int *rows)
{
  *row_size = *rows = 0;
  for (int c = 0; c < view->format.n_components; c++) {
    const EkComponent *component = &view->format.components[c];
    if (component->plane != plane)
      continue;
    const int size = ref_width(view, c) * component->step * ref_sample_size(view->format.type);
    *row_size = MAX(*row_size, size);
    *rows = ref_height(view, c);
    if (GST_VIDEO_INFO_IS_INTERLACED(info) && component->shift_y && view->height % 4 == 2)
      ++*rows; /* the bottom field's last chroma row */
  }
}

GstBuffer *frame_restride(const GstVideoInfo *info, GstBuffer *buffer)
{
  const EkImage view = frame_view(info, buffer);
  const int n_planes = (int)GST_VIDEO_INFO_N_PLANES(info);
  GstBuffer *result = gst_buffer_new();
  gsize offsets[GST_VIDEO_MAX_PLANES] = {0};
  int strides[GST_VIDEO_MAX_PLANES] = {0};

  for (int p = 0; p < n_planes; p++) {
    int row_size, rows;
    measure_plane(info, &view, p, &row_size, &rows);
    strides[p] = (row_size + 4 + 6 * p) | 1;

    const gsize lead = 1 + 2 * p, size = lead + (gsize)(rows - 1) * strides[p] + row_size;
    guint8 *data = memset(g_malloc(size), 250, size);
    for (ptrdiff_t y = 0; y < rows; y++)
      memcpy(data + lead + y * strides[p],
             (guint8 *)view.planes[p].data + y * view.planes[p].stride, row_size);
    offsets[p] = gst_buffer_get_size(result) + lead;
    gst_buffer_append_memory(result, gst_memory_new_wrapped(0, data, size, 0, size, data, g_free));
  }
  gst_buffer_copy_into(result, buffer, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  gst_buffer_add_video_meta_full(result, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT(info),
                                 info->width, info->height, n_planes, offsets, strides);
  return result;
}

EkImage frame_view(const GstVideoInfo *info, GstBuffer *buffer)
{
  EkImage view = {.format = format_layout(GST_VIDEO_INFO_NAME(info)),
                  .width = info->width,
                  .height = info->height};
  GstVideoFrame frame;

  fail_unless(buffer && gst_video_frame_map(&frame, info, buffer, GST_MAP_READ));
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES(info); p++)
    view.planes[p] = (EkPlane){frame.data[p], frame.info.stride[p]};
  gst_video_frame_unmap(&frame);
  return view;
}

gboolean has_room_for_fields(const GstVideoInfo *info)
{
  return info->height % 4 != 2 || !g_str_has_prefix(GST_VIDEO_INFO_NAME(info), "P01");
}

void assert_views_equal(const EkImage *actual, const EkImage *expected)
{
  fail_unless_equals_int(actual->width, expected->width);
  fail_unless_equals_int(actual->height, expected->height);
  fail_unless_equals_int(actual->format.n_components, expected->format.n_components);

  /* Each check that passes costs gst-check a write to a file, so the loop makes none. */
  for (int c = 0; c < expected->format.n_components; c++)
    for (int y = 0, height = ref_height(expected, c); y < height; y++)
      for (int x = 0, width = ref_width(expected, c); x < width; x++)
        if (ref_get(actual, c, x, y) != ref_get(expected, c, x, y))
          ck_abort_msg("component %d at (%d, %d) of %dx%d is %d, not %d", c, x, y, width, height,
                       (int)ref_get(actual, c, x, y), (int)ref_get(expected, c, x, y));
}

void assert_frames_equal(const GstVideoInfo *info, GstBuffer *actual, GstBuffer *expected)
{
  const EkImage actual_view = frame_view(info, actual), expected_view = frame_view(info, expected);
  assert_views_equal(&actual_view, &expected_view);
}

int count_samples(const EkImage *view, int component, guint value)
{
  int count = 0;
  for (int y = 0, height = ref_height(view, component); y < height; y++)
    for (int x = 0, width = ref_width(view, component); x < width; x++)
      count += ref_get(view, component, x, y) == value;
  return count;
}

gboolean frame_has_fields(const GstVideoInfo *info, GstBuffer *buffer)
{
  return info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
         (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
          GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED));
}

static EkMeaning meaning_of(const GstVideoInfo *info)
{
  static const EkMatrix matrices[] = {[GST_VIDEO_COLOR_MATRIX_FCC] = EK_MATRIX_FCC,
                                      [GST_VIDEO_COLOR_MATRIX_BT709] = EK_MATRIX_BT709,
                                      [GST_VIDEO_COLOR_MATRIX_SMPTE240M] = EK_MATRIX_SMPTE240M,
                                      [GST_VIDEO_COLOR_MATRIX_BT2020] = EK_MATRIX_BT2020};
  const gboolean left = info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED;
  const gboolean top = info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED;

  return (EkMeaning){
      .matrix = matrices[info->colorimetry.matrix],
      .range =
          info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255 ? EK_YUV_FULL : EK_YUV_LIMITED,
      .chroma_site = top ? (left ? EK_CHROMA_TOP_LEFT : EK_CHROMA_TOP)
                         : (left ? EK_CHROMA_LEFT : EK_CHROMA_CENTER),
      .alpha = !GST_VIDEO_INFO_HAS_ALPHA(info)                    ? EK_ALPHA_NONE
               : info->flags & GST_VIDEO_FLAG_PREMULTIPLIED_ALPHA ? EK_ALPHA_PREMULTIPLIED
                                                                  : EK_ALPHA_STRAIGHT};
}

void reference_placing(const EkImage *dst, const GstVideoInfo *to, const GstVideoInfo *from,
                       GstBuffer *input, EkPicture geometry, const EkScaleParams *params)
{
  EkImage src = frame_view(from, input), canvas = *dst;
  EkPicture picture = geometry;

  src.meaning = meaning_of(from);
  canvas.meaning = meaning_of(to);
  picture.source = &src;
  picture.from = geometry.from.width ? geometry.from : (EkRect){0, 0, src.width, src.height};
  if (!frame_has_fields(from, input)) {
    ref_scale(&canvas, &picture, params);
    return;
  }
  for (int field = 0; field < 2; field++) {
    const EkImage dst_field = ref_field(&canvas, field), src_field = ref_field(&src, field);
    const EkPicture rows = {&src_field, ref_field_rect(picture.from, field),
                            ref_field_rect(picture.to, field),
                            ref_field_rect(picture.window, field), .range = picture.range};
    ref_scale(&dst_field, &rows, params);
  }
}

GBytes *bytes_of(GstBuffer *buffer)
{
  gpointer bytes = NULL;
  gsize size = 0;

  gst_buffer_extract_dup(buffer, 0, gst_buffer_get_size(buffer), &bytes, &size);
  return g_bytes_new_take(bytes, size);
}

GBytes *edge_field(GstBuffer *buffer, const char *name)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta(buffer, "GstCannyEdgeMeta");
  const GValue *field =
      meta ? gst_structure_get_value(gst_custom_meta_get_structure(meta), name) : NULL;

  return field ? g_value_get_boxed(field) : NULL;
}
