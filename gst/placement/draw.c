#include "draw.h"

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

static gboolean draw_slots(const GstEkCanvas *canvas, const GstEkPicture *given,
                           const EkScaleParams *params)
{
  const EkImage *dst = &canvas->frame->image;
  g_autofree EkImage *sources = g_new(EkImage, canvas->count);
  g_autofree EkPicture *pictures = g_new0(EkPicture, canvas->count);

  for (int i = 0; i < canvas->count; i++) {
    if (!given[i].frame)
      continue;
    check_range(canvas, given[i].info);
    sources[i] = given[i].frame->image;
    /* A batch has its first input's label. Another transfer is warned of, and not converted. */
    sources[i].meaning.transfer = dst->meaning.transfer;
    pictures[i] = (EkPicture){&sources[i], given[i].from, given[i].to, .window = given[i].window};
  }
  return gst_ek_engine_check(
      canvas->engine, ek_scale(canvas->engine->context, dst, pictures, canvas->count, params));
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
    params.border_color = gst_ek_settings_color(settings, canvas->info);
  return draw_slots(canvas, pictures, &params);
}
