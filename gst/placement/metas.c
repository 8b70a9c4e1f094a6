#include "metas.h"

#include "common/meta.h"
#include "draw.h"
#include "edgemove.h"
#include "objects.h"
#include "picturemeta.h"

static int to_int(guint value)
{
  return (int)MIN(value, G_MAXINT);
}

GstVideoRegionOfInterestMeta *gst_ek_move_region(GstBuffer *output,
                                                 const GstVideoRegionOfInterestMeta *region,
                                                 const GstEkMove *move)
{
  GstEkBox to = gst_ek_region_box(region);

  return gst_ek_move_box(move, &to) ? gst_ek_region_add(output, region, to) : NULL;
}

/* At no particular place. NULL if it cannot be made. */
static GstVideoOverlayRectangle *turned_rectangle(GstVideoOverlayRectangle *rectangle,
                                                  EkOrientation orientation)
{
  const GstVideoOverlayFormatFlags flags = gst_video_overlay_rectangle_get_flags(rectangle);
  g_autoptr(GstBuffer) pixels = gst_ek_turn_image(
      gst_video_overlay_rectangle_get_pixels_unscaled_raw(rectangle, flags), orientation);

  if (!pixels)
    return NULL;

  GstVideoOverlayRectangle *turned = gst_video_overlay_rectangle_new_raw(pixels, 0, 0, 1, 1, flags);
  gst_video_overlay_rectangle_set_global_alpha(
      turned, gst_video_overlay_rectangle_get_global_alpha(rectangle));
  return turned;
}

static GstVideoOverlayRectangle *moved_rectangle(GstVideoOverlayRectangle *rectangle,
                                                 const GstEkMove *move)
{
  int x, y;
  guint width, height;

  gst_video_overlay_rectangle_get_render_rectangle(rectangle, &x, &y, &width, &height);
  const EkRect to = gst_ek_move_rect(move, (EkRect){x, y, to_int(width), to_int(height)});
  GstVideoOverlayRectangle *moved = move->mapping.orientation
                                        ? turned_rectangle(rectangle, move->mapping.orientation)
                                        : gst_video_overlay_rectangle_copy(rectangle);
  if (moved)
    gst_video_overlay_rectangle_set_render_rectangle(moved, to.x, to.y, MAX(to.width, 1),
                                                     MAX(to.height, 1));
  return moved;
}

static void move_overlay(GstBuffer *output, GstVideoOverlayComposition *overlay,
                         const GstEkMove *move)
{
  g_autoptr(GstVideoOverlayComposition) moved = gst_video_overlay_composition_new(NULL);

  for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(overlay); i++) {
    g_autoptr(GstVideoOverlayRectangle) rectangle =
        moved_rectangle(gst_video_overlay_composition_get_rectangle(overlay, i), move);
    if (rectangle)
      gst_video_overlay_composition_add_rectangle(moved, rectangle);
  }
  gst_buffer_add_video_overlay_composition_meta(output, moved);
}

static void move_edges(GstBuffer *output, GstBuffer *input, const GstEkMove *move)
{
  g_auto(GstEkEdgeSource) source = gst_ek_edge_source_of(input, 1);
  GstEkMovedEdges moved = {0};

  gst_ek_moved_edges_follow(&moved, &source, move->mapping.from, move);
  gst_ek_moved_edges_attach(&moved, output);
}

/* A meta that does not know this transform refuses it. */
static void move_by_matrix(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                           const GstEkMove *move)
{
#if GST_CHECK_VERSION(1, 28, 0)
  GstVideoMetaTransformMatrix transform = gst_ek_move_matrix(move);

  if (meta->info->transform_func)
    meta->info->transform_func(output, meta, input, gst_video_meta_transform_matrix_get_quark(),
                               &transform);
#endif
}

static gboolean has_tag(GType api, const char *tag)
{
  return gst_meta_api_type_has_tag(api, g_quark_from_static_string(tag));
}

static gboolean is_affected(GType api, const GstEkMove *move)
{
  return has_tag(api, GST_META_TAG_VIDEO_SIZE_STR) ||
         (move->mapping.orientation && has_tag(api, GST_META_TAG_VIDEO_ORIENTATION_STR));
}

/* Whether the meta describes how the input is stored or cut, which says nothing of the output. */
static gboolean describes_layout(GType api)
{
  return api == GST_VIDEO_CROP_META_API_TYPE || has_tag(api, GST_META_TAG_MEMORY_STR);
}

gboolean gst_ek_move_meta(GstBuffer *output, GstMeta *meta, GstBuffer *input, const GstEkMove *move)
{
  const GType api = meta->info->api;

  if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
    gst_ek_move_region(output, (GstVideoRegionOfInterestMeta *)meta, move);
  else if (api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)
    move_overlay(output, ((GstVideoOverlayCompositionMeta *)meta)->overlay, move);
  else if (gst_ek_is_edge_meta(meta))
    move_edges(output, input, move);
  else if (gst_ek_is_picture_meta(meta))
    return TRUE;
  else if (gst_ek_is_analytics(meta))
    g_free(gst_ek_analytics_move_all(output, meta, input, move));
  else if (!is_affected(api, move))
    return FALSE;
  else if (!describes_layout(api))
    move_by_matrix(output, meta, input, move);
  return TRUE;
}

void gst_ek_merge_metas(GstBuffer *output, GstBuffer *input, const GstEkMove *move, GArray *entries)
{
  GstMeta *analytics = gst_ek_analytics_of(input);
  g_autofree guint *new_ids =
      analytics ? gst_ek_analytics_move_all(output, analytics, input, move) : NULL;
  const guint n_ids = new_ids ? gst_ek_analytics_length(analytics) : 0;
  gpointer state = NULL;

  for (guint id = 0; entries && id < n_ids; id++)
    g_array_append_vals(entries, &(GstEkMovedEntry){id, new_ids[id]}, 1);
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta(input, &state));) {
    const GstVideoRegionOfInterestMeta *region = (GstVideoRegionOfInterestMeta *)meta;

    if (new_ids && meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE &&
        gst_ek_region_has_twin(region, analytics)) {
      GstVideoRegionOfInterestMeta *moved = gst_ek_move_region(output, region, move);

      if (moved)
        moved->id = (int)new_ids[region->id];
      if (moved && (guint)region->parent_id < n_ids)
        moved->parent_id = (int)new_ids[region->parent_id];
    } else if (meta != analytics && !gst_ek_is_edge_meta(meta)) {
      gst_ek_move_meta(output, meta, input, move);
    }
  }
}
