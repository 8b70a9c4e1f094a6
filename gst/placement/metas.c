#include "metas.h"

#include "analytics.h"
#include "common/frame.h"
#include "common/log.h"
#include "common/metacopy.h"
#include "picturemeta.h"

static int to_int(guint value)
{
  return (int)MIN(value, G_MAXINT);
}

/* GStreamer's own transforms lose the parameters. */
static void move_region(GstBuffer *output, const GstVideoRegionOfInterestMeta *region,
                        const GstEkMove *move)
{
  /* A corner that lies outside the frame is a negative number in the guint. */
  const EkRect from = {(int)region->x, (int)region->y, to_int(region->w), to_int(region->h)};
  EkRect to = gst_ek_move_rect(move, from);

  if (!gst_ek_cut_rect(&to, move->bounds))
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
  GstVideoMetaTransformMatrix transform = gst_ek_move_matrix(move);

  if (meta->info->transform_func)
    meta->info->transform_func(output, meta, input, gst_video_meta_transform_matrix_get_quark(),
                               &transform);
}

/* A build that cannot cut detections leaves it to GStreamer, unless one could reach another slot.
 */
static void move_analytics(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                           const GstEkMove *move)
{
  EkRect shown = move->mapping.picture;

  if (gst_ek_analytics_move_all(output, meta, input, move))
    return;
  gst_ek_cut_rect(&shown, move->bounds);
  if (shown.height == move->mapping.picture.height || move->bounds.height == move->out_info->height)
    move_by_matrix(output, meta, input, move);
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
  else if (gst_ek_is_analytics(meta))
    move_analytics(output, meta, input, move);
  else if (!gst_meta_api_type_has_tag(api, g_quark_from_static_string(GST_META_TAG_VIDEO_SIZE_STR)))
    return FALSE;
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
