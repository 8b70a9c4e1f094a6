#include "regions.h"

#include <math.h>

#include "placement/analytics.h"

/* Boxes ======================================================================================== */

/* Grows one axis, cuts it to the frame, and moves its start back onto the grid. */
static gboolean fit_span(int *start, int *size, double margin, int bound, int cell)
{
  const double growth = floor(*size * margin + 0.5);
  const double first = MAX(*start - growth, 0), end = MIN(growth + *start + *size, bound);

  if (*size <= 0 || first >= end)
    return FALSE;
  *start = (int)first / cell * cell;
  *size = (int)end - *start;
  return TRUE;
}

static void add_box(CropStackRegions *regions, const CropStackChoice *choice,
                    CropStackRegion region)
{
  EkRect *box = &region.box;

  if (choice->label && choice->label != region.label)
    return;
  if (!fit_span(&box->x, &box->width, choice->margin, regions->frame.width, regions->grid.width) ||
      !fit_span(&box->y, &box->height, choice->margin, regions->frame.height, regions->grid.height))
    *box = (EkRect){0};
  g_array_append_val(regions->boxes, region);
}

/* Detectors store a corner that lies outside the frame as a negative number in the guint. */
static void add_region_of_interest(CropStackRegions *regions, const CropStackChoice *choice,
                                   GstMeta *meta)
{
  const GstVideoRegionOfInterestMeta *roi = (GstVideoRegionOfInterestMeta *)meta;
  const EkRect box = {(int)roi->x, (int)roi->y, (int)roi->w, (int)roi->h};

  add_box(regions, choice, (CropStackRegion){box, roi->id, roi->roi_type, meta});
}

static void add_detections(CropStackRegions *regions, const CropStackChoice *choice, GstMeta *meta)
{
  g_autoptr(GArray) detections = gst_ek_detections(meta);

  regions->missed_detections = !detections;
  for (guint i = 0; detections && i < detections->len; i++) {
    const GstEkDetection *found = &g_array_index(detections, GstEkDetection, i);
    add_box(regions, choice, (CropStackRegion){found->box, (int)found->id, found->label, NULL});
  }
}

static void find_boxes(CropStackRegions *regions, const CropStackChoice *choice, GstBuffer *frame)
{
  gpointer state = NULL;

  regions->boxes = g_array_new(FALSE, FALSE, sizeof(CropStackRegion));
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta(frame, &state));)
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
      add_region_of_interest(regions, choice, meta);
    else if (gst_ek_is_analytics(meta))
      add_detections(regions, choice, meta);
  regions->count = (int)regions->boxes->len;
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

CropStackRegions crop_stack_find_regions(const CropStackChoice *choice, GstBuffer *frame,
                                         GstEkSize size, GstEkSize grid, GstEkSize tile)
{
  CropStackRegions regions = {.frame = size, .grid = grid, .tile = tile};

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
