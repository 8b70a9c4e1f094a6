#include "regions.h"

#include <math.h>

#include "common/meta.h"
#include "placement/analytics.h"
#include "placement/metas.h"

static EkRect with_corner_on_grid(EkRect box, GstEkSize grid)
{
  const int x = box.x % grid.width, y = box.y % grid.height;

  return (EkRect){box.x - x, box.y - y, box.width + x, box.height + y};
}

/* Boxes ======================================================================================== */

/* Grows a box, clips it to the picture, and moves its corner back onto the grid. A turn may make
 * any corner the first, so then all go onto it. */
static EkRect fit_box(EkRect box, const CropStackRegions *regions, double margin)
{
  const double across = floor(box.width * margin + 0.5), down = floor(box.height * margin + 0.5);
  const int left = gst_ek_round_position(box.x - across), top = gst_ek_round_position(box.y - down);
  EkRect grown = {left, top, gst_ek_round_position(across + box.x + box.width) - left,
                  gst_ek_round_position(down + box.y + box.height) - top};

  if (box.width <= 0 || box.height <= 0 || !gst_ek_clip_rect(&grown, regions->view.from))
    return (EkRect){0};
  grown = with_corner_on_grid(grown, regions->grid);
  if (regions->view.orientation) {
    grown.width = gst_ek_round_up(grown.width, regions->grid.width);
    grown.height = gst_ek_round_up(grown.height, regions->grid.height);
    gst_ek_clip_rect(&grown, regions->view.from);
  }
  return grown;
}

static void add_box(CropStackRegions *regions, const CropStackChoice *choice,
                    CropStackRegion region)
{
  if (choice->label && choice->label != region.label)
    return;
  region.box = fit_box(region.box, regions, choice->margin);
  g_array_append_val(regions->boxes, region);
  regions->count++;
}

/* A region of interest stands for its twin too. */
static void find_boxes(CropStackRegions *regions, const CropStackChoice *choice, GstBuffer *frame)
{
  const guint n_entries = (guint)gst_ek_analytics_count(frame);
  g_autofree gboolean *is_twin = g_new0(gboolean, n_entries);
  GstEkDetection found;
  gpointer state = NULL;

  regions->boxes = g_array_new(FALSE, FALSE, sizeof(CropStackRegion));
  regions->analytics = gst_ek_analytics_of(frame);
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta(frame, &state));) {
    const GstVideoRegionOfInterestMeta *roi = (GstVideoRegionOfInterestMeta *)meta;

    if (meta->info->api != GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      regions->missed_detections |= !regions->analytics && gst_ek_is_analytics(meta);
      continue;
    }
    const gboolean has_twin = gst_ek_region_has_twin(roi, regions->analytics) && !is_twin[roi->id];
    const EkRect box = {(int)roi->x, (int)roi->y, (int)roi->w, (int)roi->h}; /* may be negative */

    if (has_twin)
      is_twin[roi->id] = TRUE;
    add_box(regions, choice, (CropStackRegion){box, roi->id, roi->roi_type, roi, has_twin});
  }
  for (guint id = 0; id < n_entries; id++)
    if (!gst_ek_detection(regions->analytics, id, &found))
      regions->has_details = TRUE;
    else if (!is_twin[id])
      add_box(regions, choice, (CropStackRegion){found.box, (int)id, found.label, NULL, TRUE});
}

/* Boxes or tiles =============================================================================== */

static GstEkSize upright_size(const GstEkView *view)
{
  return (GstEkSize){view->info.width, view->info.height};
}

CropStackRegions crop_stack_find_regions(const CropStackChoice *choice, const GstEkBatch *batch,
                                         GstBuffer *frame)
{
  const GstEkView view =
      gst_ek_view(batch->slots->input, (EkRect){0}, &batch->placement, &batch->info);
  const GstEkSize grid = gst_ek_grid(&view.info);
  CropStackRegions regions = {
      .view = view,
      .grid = grid,
      .tiles = {batch->slot_size, choice->overlap, gst_ek_turned_size(grid, view.orientation)}};

  if (choice->source == CROP_STACK_TILES)
    g_warn_if_fail(ek_tile_count(NULL, &regions.count, upright_size(&view), &regions.tiles) ==
                   EK_OK);
  else
    find_boxes(&regions, choice, frame);
  return regions;
}

CropStackRegion crop_stack_region(const CropStackRegions *regions, int index)
{
  if (regions->boxes)
    return g_array_index(regions->boxes, CropStackRegion, index);

  const GstEkView *view = &regions->view;
  EkRect tile = {0};

  g_warn_if_fail(ek_tile(NULL, &tile, upright_size(view), index, &regions->tiles) == EK_OK);
  tile = gst_ek_affine_rect(gst_ek_affine_unturn(view->from, view->orientation), tile);
  return (CropStackRegion){with_corner_on_grid(tile, regions->grid), .id = index};
}

void crop_stack_regions_clear(CropStackRegions *regions)
{
  g_clear_pointer(&regions->boxes, g_array_unref);
}
