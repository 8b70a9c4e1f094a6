#include "regions.h"

#include <math.h>

#include "common/meta.h"
#include "placement/analytics.h"
#include "placement/conversion.h"
#include "placement/metas.h"

/* Boxes ======================================================================================== */

/* Grows a box, clips it to the frame, and moves its corner back onto the grid. */
static EkRect fit_box(EkRect box, const CropStackRegions *regions, double margin)
{
  const double across = floor(box.width * margin + 0.5), down = floor(box.height * margin + 0.5);
  const int left = gst_ek_round_position(box.x - across), top = gst_ek_round_position(box.y - down);
  EkRect grown = {left, top, gst_ek_round_position(across + box.x + box.width) - left,
                  gst_ek_round_position(down + box.y + box.height) - top};

  if (box.width <= 0 || box.height <= 0 ||
      !gst_ek_clip_rect(&grown, (EkRect){0, 0, regions->frame.width, regions->frame.height}))
    return (EkRect){0};

  const int x = grown.x % regions->grid.width, y = grown.y % regions->grid.height;
  return (EkRect){grown.x - x, grown.y - y, grown.width + x, grown.height + y};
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

/* Tiles ======================================================================================== */

static int tile_step(int tile, double overlap, int cell)
{
  return MAX((tile - (int)(tile * overlap)) / cell, 1) * cell;
}

/* Where the last tile starts. If the grid moves it back, it grows. */
static int last_start(int frame, int tile, int cell)
{
  return MAX(frame - tile, 0) / cell * cell;
}

static int tile_count(int frame, int tile, int step, int cell)
{
  return gst_ek_round_up(last_start(frame, tile, cell), step) / step + 1;
}

static void tile_span(int *start, int *size, int frame, int tile, int cell)
{
  const int last = last_start(frame, tile, cell);

  *start = MIN(*start, last);
  *size = *start == last ? frame - last : MAX(tile, cell);
}

static void find_tiles(CropStackRegions *regions, double overlap)
{
  const GstEkSize frame = regions->frame, tile = regions->tile, grid = regions->grid;

  regions->step = (GstEkSize){tile_step(tile.width, overlap, grid.width),
                              tile_step(tile.height, overlap, grid.height)};
  regions->columns = tile_count(frame.width, tile.width, regions->step.width, grid.width);
  regions->count =
      regions->columns * tile_count(frame.height, tile.height, regions->step.height, grid.height);
}

/* Either ======================================================================================= */

CropStackRegions crop_stack_find_regions(const CropStackChoice *choice, const GstEkBatch *batch,
                                         GstBuffer *frame)
{
  const GstVideoInfo placed = gst_ek_converted_info(&batch->placement, &batch->slots->input->info);
  CropStackRegions regions = {.frame = {placed.width, placed.height},
                              .grid = gst_ek_grid(&placed),
                              .tile = batch->slot_size};

  if (choice->source == CROP_STACK_TILES)
    find_tiles(&regions, choice->overlap);
  else
    find_boxes(&regions, choice, frame);
  return regions;
}

CropStackRegion crop_stack_region(const CropStackRegions *regions, int index)
{
  if (regions->boxes)
    return g_array_index(regions->boxes, CropStackRegion, index);

  EkRect box = {.x = index % regions->columns * regions->step.width,
                .y = index / regions->columns * regions->step.height};
  tile_span(&box.x, &box.width, regions->frame.width, regions->tile.width, regions->grid.width);
  tile_span(&box.y, &box.height, regions->frame.height, regions->tile.height, regions->grid.height);
  return (CropStackRegion){.box = box, .id = index};
}

void crop_stack_regions_clear(CropStackRegions *regions)
{
  g_clear_pointer(&regions->boxes, g_array_unref);
}
