#include "input.h"

#include "common/bayer.h"

EkRect gst_ek_input_crop(const GstVideoInfo *info, GstBuffer *frame)
{
  const GstVideoCropMeta *meta = gst_buffer_get_video_crop_meta(frame);

  if (!meta || gst_ek_frame_crop(info, frame))
    return (EkRect){0};

  EkRect crop = {(int)MIN(meta->x, G_MAXINT), (int)MIN(meta->y, G_MAXINT),
                 (int)MIN(meta->width, G_MAXINT), (int)MIN(meta->height, G_MAXINT)};
  gst_ek_clip_rect(&crop, gst_ek_whole_frame(info));
  return crop.width && crop.height ? crop : (EkRect){0};
}

gboolean gst_ek_input_equal(const GstEkInput *a, const GstEkInput *b)
{
  return a->caps == b->caps && a->tagged == b->tagged && gst_ek_rect_equal(a->crop, b->crop);
}

G_STATIC_ASSERT((int)EK_ORIENTATION_ROTATE_90 == GST_VIDEO_ORIENTATION_90R &&
                (int)EK_ORIENTATION_MIRROR == GST_VIDEO_ORIENTATION_HORIZ &&
                (int)EK_ORIENTATION_TRANSVERSE == GST_VIDEO_ORIENTATION_UR_LL);

EkOrientation gst_ek_input_orientation(const GstEkInput *input, const GstEkPlacement *placement)
{
  return placement->direction < GST_VIDEO_ORIENTATION_AUTO ? (EkOrientation)placement->direction
                                                           : input->tagged;
}

/* Moves a span's start inwards to the grid, so that nothing from outside shows, and keeps whole
 * steps of it. At least one step is left. */
static void snap_span(int *start, int *size, int cell, int step, int frame)
{
  const int end = *start + *size;

  *start = MIN(gst_ek_round_up(*start, cell), (frame - step) / cell * cell);
  *size = MAX((end - *start) / step, 1) * step;
}

static EkRect own_picture(const GstEkInput *input, const GstVideoInfo *placed)
{
  EkRect crop = input->crop;

  if (!crop.width)
    return gst_ek_whole_frame(&input->info);

  const GstEkSize grid = gst_ek_grid(placed);
  const int step = gst_ek_is_bayer(placed) ? 2 : 1;
  snap_span(&crop.x, &crop.width, grid.width, step, input->info.width);
  snap_span(&crop.y, &crop.height, grid.height, step, input->info.height);
  return crop;
}

/* Upside down, the first of an even number of rows lands in the bottom field. */
static gboolean swaps_fields(EkRect from, EkOrientation orientation)
{
  return gst_ek_affine_unturn(from, orientation).yy < 0 && from.height % 2 == 0;
}

static GstVideoFieldOrder other_order(GstVideoFieldOrder order)
{
  if (order == GST_VIDEO_FIELD_ORDER_UNKNOWN)
    return order;
  return order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST ? GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST
                                                        : GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
}

GstEkView gst_ek_view(const GstEkInput *input, EkRect part, const GstEkPlacement *placement,
                      const GstVideoInfo *output)
{
  const GstVideoInfo *own = &input->info;
  const EkOrientation orientation =
      gst_ek_is_bayer(output) ? EK_ORIENTATION_UPRIGHT : gst_ek_input_orientation(input, placement);
  const gboolean swaps_sides = gst_ek_swaps_sides(orientation);
  const gboolean has_fields = GST_VIDEO_INFO_IS_INTERLACED(output) && !swaps_sides;
  GstVideoInfo info = *output;

  info.interlace_mode = has_fields ? own->interlace_mode : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;

  const EkRect from = part.width ? part : own_picture(input, &info);
  const GstEkSize size = gst_ek_turned_size((GstEkSize){from.width, from.height}, orientation);
  const GstVideoFieldOrder order =
      has_fields ? GST_VIDEO_INFO_FIELD_ORDER(own) : GST_VIDEO_FIELD_ORDER_UNKNOWN;
  const gboolean swaps_par = swaps_sides && own->par_n > 0;

  info.width = size.width;
  info.height = size.height;
  info.par_n = swaps_par ? own->par_d : own->par_n;
  info.par_d = swaps_par ? own->par_n : own->par_d;
  GST_VIDEO_INFO_FIELD_ORDER(&info) = swaps_fields(from, orientation) ? other_order(order) : order;
  return (GstEkView){from, orientation, info};
}

void gst_ek_follow_field_flags(GstBuffer *output, const GstEkMove *move)
{
  const gboolean top_was_first =
      GST_VIDEO_INFO_FIELD_ORDER(move->in_info) == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST ||
      GST_BUFFER_FLAG_IS_SET(output, GST_VIDEO_BUFFER_FLAG_TFF);

  if (!GST_VIDEO_INFO_IS_INTERLACED(move->in_info))
    return;
  if (!GST_VIDEO_INFO_IS_INTERLACED(move->out_info))
    GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                                      GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
  else if (top_was_first == swaps_fields(move->mapping.from, move->mapping.orientation))
    GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_TFF);
  else
    GST_BUFFER_FLAG_SET(output, GST_VIDEO_BUFFER_FLAG_TFF);
}
