#include "draw.h"

#include "common/pools.h"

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

gboolean gst_ek_find_range(const GstEkCanvas *canvas, GstEkPicture *picture,
                           const GstEkInput *input, guint64 frame_number, GstEkRangeMemory *memory)
{
  const GstEkRangeSettings *settings = &canvas->placement->range;
  const EkImage *image = &picture->frame->image;
  const EkRect region = input->crop.width ? input->crop : gst_ek_whole_frame(&input->info);

  /* format=auto converts whenever there is a range, and a format that it keeps loses no bits. */
  if (!canvas->placement->format_name ||
      (!gst_ek_has_range(settings) && input->info.finfo == canvas->info->finfo)) {
    gst_ek_range_forget_scene(memory);
    return TRUE;
  }
  if (!gst_ek_range_check(memory, canvas->engine, settings, &input->info, image) ||
      !gst_ek_range_find(memory, canvas->engine, settings, image, region, frame_number))
    return FALSE;
  picture->range = gst_ek_given_range(settings);
  picture->has_automatic_range = settings->automatic;
  picture->history = memory->history;
  return TRUE;
}

gboolean gst_ek_draw_tensor(const GstEkCanvas *canvas, const GstEkPicture *pictures,
                            const EkTensor *tensor, const EkTensorParams *values)
{
  EkContext *context = canvas->engine->context;
  const EkImage *image = &canvas->frame->image;
  const GstEkSettings *settings = canvas->engine->active;
  g_autofree EkImage *sources = g_new(EkImage, canvas->count);
  g_autofree EkPicture *placed = g_new0(EkPicture, canvas->count);
  EkScaleParams params = EK_SCALE_PARAMS_INIT;

  params.filter = filter_of(canvas->placement);
  params.border_mode = settings->border_mode;
  params.border_color = gst_ek_settings_color(settings, canvas->info);
  params.backdrop = canvas->backdrop;
  for (int i = 0; i < canvas->count; i++) {
    const GstEkMapping *mapping = &pictures[i].mapping;

    if (!pictures[i].frame)
      continue;
    sources[i] = pictures[i].frame->image;
    sources[i].meaning.orientation = mapping->orientation;
    if (!GST_VIDEO_INFO_IS_INTERLACED(canvas->info) || gst_ek_swaps_sides(mapping->orientation))
      sources[i].meaning.fields = EK_FIELDS_NONE;
    placed[i] = (EkPicture){&sources[i],
                            mapping->from,
                            mapping->picture,
                            pictures[i].window,
                            pictures[i].range,
                            mapping->angle,
                            pictures[i].has_automatic_range ? &pictures[i].history : NULL};
  }
  return gst_ek_engine_check(
      canvas->engine,
      tensor ? ek_scale_to_tensor(context, tensor, image, placed, canvas->count, &params, values)
             : ek_scale(context, image, placed, canvas->count, &params));
}

gboolean gst_ek_draw(const GstEkCanvas *canvas, const GstEkPicture *pictures)
{
  return gst_ek_draw_tensor(canvas, pictures, NULL, NULL);
}

/* It has a context of its own, since the element's may be on a GPU. */
static gboolean turn_frame(GstVideoFrame *to, GstVideoFrame *from, EkOrientation orientation)
{
  EkContext *context = ek_context_new();
  EkImage dst = gst_ek_describe_frame(&to->info, NULL),
          src = gst_ek_describe_frame(&from->info, NULL);
  const EkPicture picture = ek_picture(&src, gst_ek_whole_frame(&to->info));
  EkScaleParams params = EK_SCALE_PARAMS_INIT;

  dst.planes[0] = (EkPlane){to->data[0], to->info.stride[0]};
  src.planes[0] = (EkPlane){from->data[0], from->info.stride[0]};
  src.meaning.orientation = orientation;
  params.filter = EK_FILTER_NEAREST;

  const gboolean done = context && ek_scale(context, &dst, &picture, 1, &params) == EK_OK;
  ek_context_free(context);
  return done;
}

GstBuffer *gst_ek_turn_image(GstBuffer *image, EkOrientation orientation)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta(image);
  GstVideoInfo stored, upright;
  GstVideoFrame from, to;

  if (!meta || meta->n_planes != 1 ||
      !gst_ek_check_size(meta->format, (int)meta->width, (int)meta->height, 1, NULL))
    return NULL;

  const GstEkSize size =
      gst_ek_turned_size((GstEkSize){(int)meta->width, (int)meta->height}, orientation);
  gst_video_info_set_format(&stored, meta->format, meta->width, meta->height);
  gst_video_info_set_format(&upright, meta->format, size.width, size.height);

  g_autoptr(GstBuffer) turned = gst_buffer_new_allocate(gst_ek_allocator(), upright.size, NULL);
  if (!turned || !gst_video_frame_map(&from, &stored, image, GST_MAP_READ))
    return NULL;
  gst_buffer_add_video_meta(turned, GST_VIDEO_FRAME_FLAG_NONE, meta->format, size.width,
                            size.height);
  gst_video_frame_map(&to, &upright, turned, GST_MAP_WRITE);

  const gboolean done = turn_frame(&to, &from, orientation);
  gst_video_frame_unmap(&to);
  gst_video_frame_unmap(&from);
  return done ? g_steal_pointer(&turned) : NULL;
}
