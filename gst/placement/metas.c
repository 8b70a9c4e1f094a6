#include "metas.h"

#include "analytics.h"
#include "common/frame.h"
#include "common/log.h"
#include "matrix.h"
#include "picturemeta.h"

static int to_int(guint value)
{
  return (int)MIN(value, G_MAXINT);
}

/* Cuts one axis of a rectangle. Returns FALSE if it lies outside; a point on the edge does not. */
static gboolean clip_span(int *start, int *size, int bound_start, int bound_size)
{
  const int first = MAX(*start, bound_start);
  const int kept = MIN(*start + *size, bound_start + bound_size) - first;
  const gboolean inside = *size > 0 ? kept > 0 : kept == 0;

  *start = first;
  *size = kept;
  return inside;
}

/* GStreamer's own transforms lose the parameters. */
static void move_region(GstBuffer *output, const GstVideoRegionOfInterestMeta *region,
                        const GstEkMove *move)
{
  const EkRect from = {to_int(region->x) - move->from.x, to_int(region->y) - move->from.y,
                       to_int(region->w), to_int(region->h)};
  EkRect to = gst_ek_map_rect(&move->mapping, from);

  if (!clip_span(&to.x, &to.width, move->bounds.x, move->bounds.width) ||
      !clip_span(&to.y, &to.height, move->bounds.y, move->bounds.height))
    return;

  GstVideoRegionOfInterestMeta *moved = gst_buffer_add_video_region_of_interest_meta_id(
      output, region->roi_type, to.x, to.y, to.width, to.height);
  moved->id = region->id;
  moved->parent_id = region->parent_id;
  for (const GList *param = region->params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param(moved, gst_structure_copy(param->data));
}

static GstVideoOverlayRectangle *moved_rectangle(GstVideoOverlayRectangle *rectangle,
                                                 const GstEkMapping *mapping)
{
  int x, y;
  guint width, height;

  gst_video_overlay_rectangle_get_render_rectangle(rectangle, &x, &y, &width, &height);
  const EkRect to = gst_ek_map_rect(mapping, (EkRect){x, y, to_int(width), to_int(height)});
  GstVideoOverlayRectangle *moved = gst_video_overlay_rectangle_copy(rectangle);
  gst_video_overlay_rectangle_set_render_rectangle(moved, to.x, to.y, MAX(to.width, 1),
                                                   MAX(to.height, 1));
  return moved;
}

static void move_overlay(GstBuffer *output, GstVideoOverlayComposition *overlay,
                         const GstEkMapping *mapping)
{
  g_autoptr(GstVideoOverlayComposition) moved = gst_video_overlay_composition_new(NULL);

  for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(overlay); i++) {
    g_autoptr(GstVideoOverlayRectangle) rectangle =
        moved_rectangle(gst_video_overlay_composition_get_rectangle(overlay, i), mapping);
    gst_video_overlay_composition_add_rectangle(moved, rectangle);
  }
  gst_buffer_add_video_overlay_composition_meta(output, moved);
}

/* A meta that does not know this transform refuses it. */
static void move_by_matrix(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                           const GstEkMove *move)
{
  const GstEkSize from = move->mapping.source;
  const EkRect to = move->mapping.picture;
  GstVideoMetaTransformMatrix transform = {
      .in_info = move->in_info,
      .in_rectangle = {0, 0, from.width, from.height},
      .out_info = move->out_info,
      .out_rectangle = {to.x, to.y, to.width, to.height},
      .matrix = {{(float)to.width / (float)from.width, 0, 0},
                 {0, (float)to.height / (float)from.height, 0},
                 {0, 0, 1}},
  };

  if (meta->info->transform_func)
    meta->info->transform_func(output, meta, input, gst_video_meta_transform_matrix_get_quark(),
                               &transform);
}

static EkRect cut_to(EkRect box, EkRect bounds)
{
  const int right = bounds.x + bounds.width, bottom = bounds.y + bounds.height;
  const int x = CLAMP(box.x, bounds.x, right - 1), y = CLAMP(box.y, bounds.y, bottom - 1);
  const gint64 width = MIN((gint64)box.x + box.width, right) - MAX(box.x, bounds.x);
  const gint64 height = MIN((gint64)box.y + box.height, bottom) - MAX(box.y, bounds.y);

  return width > 0 && height > 0 ? (EkRect){x, y, (int)width, (int)height} : (EkRect){x, y, 0, 0};
}

/* The detections of all slots share one meta, from which none can be removed: one that lies outside
 * becomes empty. A build that cannot cut them moves none that could reach another slot. */
static void move_analytics(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                           const GstEkMove *move)
{
  const EkRect picture = move->mapping.picture, shown = cut_to(picture, move->bounds);
  g_autoptr(GArray) own = gst_ek_detections(meta);

  if (own || shown.height == picture.height || move->bounds.height == move->out_info->height)
    move_by_matrix(output, meta, input, move);

  GstMeta *moved = gst_buffer_get_meta(output, meta->info->api);
  g_autoptr(GArray) all = own && moved ? gst_ek_detections(moved) : NULL;
  for (guint i = 0; all && i < MIN(own->len, all->len); i++) {
    const GstEkDetection *detection = &g_array_index(all, GstEkDetection, all->len - 1 - i);
    const EkRect cut = cut_to(detection->box, move->bounds);

    if (memcmp(&cut, &detection->box, sizeof cut) != 0)
      gst_ek_move_detection(output, moved, detection, cut);
  }
}

/* Whether the meta describes how the input is stored or cut, which says nothing of the output. */
static gboolean describes_layout(GType api)
{
  return api == GST_VIDEO_CROP_META_API_TYPE ||
         gst_meta_api_type_has_tag(api, g_quark_from_static_string(GST_META_TAG_MEMORY_STR));
}

gboolean gst_ek_move_meta(GstBuffer *output, GstMeta *meta, GstBuffer *input, const GstEkMove *move)
{
  const GType api = meta->info->api;

  if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
    move_region(output, (GstVideoRegionOfInterestMeta *)meta, move);
  else if (api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)
    move_overlay(output, ((GstVideoOverlayCompositionMeta *)meta)->overlay, &move->mapping);
  else if (gst_ek_is_picture_meta(meta))
    return TRUE;
  else if (!gst_meta_api_type_has_tag(api, g_quark_from_static_string(GST_META_TAG_VIDEO_SIZE_STR)))
    return FALSE;
  else if (gst_ek_is_analytics(meta))
    move_analytics(output, meta, input, move);
  else if (!describes_layout(api))
    move_by_matrix(output, meta, input, move);
  return TRUE;
}

void gst_ek_check_crop(GstElement *element, GstPad *pad, const GstVideoInfo *info, GstBuffer *input)
{
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(input);

  if (crop && !gst_ek_frame_crop(info, input) && gst_ek_is_news(pad, "crop"))
    GST_EK_WARNING(element, STREAM, FORMAT,
                   "A frame on %s has a GstVideoCropMeta of %ux%u, but its caps say %dx%d, so all "
                   "of it is shown",
                   GST_PAD_NAME(pad), crop->width, crop->height, info->width, info->height);
}
