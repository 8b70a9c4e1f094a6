#include "draw.h"

#include "common/bayer.h"
#include "common/log.h"

static EkFilter filter_of(const GstEkPlacement *placement)
{
  const gboolean opencv = placement->scale_like == GST_EK_LIKE_OPENCV;

  switch (placement->scale_method) {
  case GST_EK_METHOD_NEAREST:
    return opencv ? EK_FILTER_OPENCV_NEAREST : EK_FILTER_NEAREST;
  case GST_EK_METHOD_LINEAR:
    return opencv ? EK_FILTER_OPENCV_LINEAR : EK_FILTER_LINEAR;
  case GST_EK_METHOD_CUBIC:
    return EK_FILTER_CUBIC;
  default:
    return EK_FILTER_LANCZOS;
  }
}

/* The x of RGBx is a component like any other while the format stays. */
static unsigned alpha_flags(const GstVideoInfo *from, const GstVideoInfo *to)
{
  if (GST_VIDEO_INFO_HAS_ALPHA(from) && GST_VIDEO_INFO_HAS_ALPHA(to))
    return from->flags & GST_VIDEO_FLAG_PREMULTIPLIED_ALPHA ? EK_PICTURE_PREMULTIPLIED : 0;
  return from->finfo == to->finfo ? EK_PICTURE_PREMULTIPLIED : EK_PICTURE_OPAQUE;
}

static EkPicture describe_colors(const GstVideoInfo *from, const GstVideoInfo *to)
{
  EkPicture picture = {.flags = alpha_flags(from, to)};

  gst_ek_color_matrix(from, &picture.kr, &picture.kb);
  if (!gst_ek_has_limited_range(from))
    picture.flags |= EK_PICTURE_FULL_RANGE;
  if (from->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED)
    picture.flags |= EK_PICTURE_COSITED_X;
  if (from->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED)
    picture.flags |= EK_PICTURE_COSITED_Y;
  return picture;
}

static void check_range(const GstEkCanvas *canvas, const GstVideoInfo *from)
{
  GstElement *element = canvas->engine->element;

  if (canvas->placement->format && !GST_VIDEO_INFO_IS_YUV(from) && gst_ek_has_limited_range(from) &&
      !gst_ek_has_limited_range(canvas->info) && gst_ek_first_time(element, "limited"))
    GST_EK_WARNING(element, STREAM, FORMAT,
                   "A %s input is labelled as limited range, but `format` stretches only YUV, so "
                   "its white stays 235. Give it a full-range colorimetry, such as sRGB, upstream",
                   GST_VIDEO_INFO_NAME(from));
}

/* The top is a row of the first field. A rectangle of one row is in both. */
static EkRect in_field(EkRect rect, const GstVideoInfo *info, int field, int n_fields)
{
  if (gst_ek_is_bayer(info)) {
    rect.x /= 2;
    rect.width /= 2;
  }
  rect.y /= n_fields;
  rect.height = MAX((rect.height - field + n_fields - 1) / n_fields, MIN(rect.height, 1));
  return rect;
}

static EkPicture describe_field(const GstEkCanvas *canvas, const GstEkPicture *given,
                                EkImage *source, int field, int n_fields)
{
  EkPicture picture = describe_colors(given->info, canvas->info);

  *source = gst_ek_image_field(&given->frame->image, field, n_fields);
  picture.source = source;
  picture.from = in_field(given->from, given->info, field, n_fields);
  picture.from.y = MIN(picture.from.y, source->height - 1);
  picture.to = in_field(given->to, given->info, field, n_fields);
  picture.window = in_field(given->window, given->info, field, n_fields);
  if (n_fields > 1)
    picture.flags |= field ? EK_PICTURE_BOTTOM_FIELD : EK_PICTURE_TOP_FIELD;
  return picture;
}

static EkImage slots_view(const GstEkCanvas *canvas, int first, int count)
{
  const GstVideoFormatInfo *format = canvas->info->finfo;
  EkImage view = canvas->frame->image;
  const int height = view.height / canvas->count;

  view.height = count * height;
  for (guint p = 0; p < format->n_planes; p++)
    view.planes[p].data = (guint8 *)view.planes[p].data +
                          gst_ek_plane_offset(format, p, view.planes[p].stride, 0, first * height);
  return view;
}

static int field_count(const GstEkCanvas *canvas, const GstEkPicture *picture)
{
  return picture->frame ? MIN(picture->frame->n_fields, canvas->info->height) : 1;
}

static gboolean draw_slots(const GstEkCanvas *canvas, const GstEkPicture *given, int first,
                           int count, const EkScaleParams *params)
{
  const EkImage view = slots_view(canvas, first, count);
  const int n_fields = field_count(canvas, &given[first]);
  g_autofree EkImage *sources = g_new(EkImage, count);
  g_autofree EkPicture *pictures = g_new0(EkPicture, count);

  for (int field = 0; field < n_fields; field++) {
    const EkImage dst = gst_ek_image_field(&view, field, n_fields);
    EkScaleParams own = *params;

    own.border_color = gst_ek_field_color(canvas->info, params->border_color, field);
    for (int i = 0; i < count; i++) {
      if (!given[first + i].frame)
        continue;
      check_range(canvas, given[first + i].info);
      pictures[i] = describe_field(canvas, &given[first + i], &sources[i], field, n_fields);
      pictures[i].window.y = MIN(pictures[i].window.y, dst.height / count - 1);
    }
    if (!gst_ek_engine_check(canvas->engine,
                             ek_scale(canvas->engine->context, &dst, pictures, count, &own)))
      return FALSE;
  }
  return TRUE;
}

gboolean gst_ek_draw(const GstEkCanvas *canvas, const GstEkPicture *pictures)
{
  const GstEkSettings *settings = canvas->engine->active;
  EkScaleParams params = EK_SCALE_PARAMS_INIT;
  gboolean shows_color = settings->border_mode == EK_BORDER_CONSTANT;

  params.filter = filter_of(canvas->placement);
  params.border_mode = settings->border_mode;
  params.backdrop = canvas->backdrop;
  for (int i = 0; i < canvas->count; i++)
    shows_color |= !pictures[i].frame;
  if (shows_color)
    params.border_color = gst_ek_settings_color(settings, canvas->engine->element, canvas->info);

  /* Neighbours with as many fields share a call; progressive video takes one in all. */
  for (int first = 0, end = 0; first < canvas->count; first = end) {
    while (end < canvas->count &&
           field_count(canvas, &pictures[end]) == field_count(canvas, &pictures[first]))
      end++;
    if (!draw_slots(canvas, pictures, first, end - first, &params))
      return FALSE;
  }
  return TRUE;
}
