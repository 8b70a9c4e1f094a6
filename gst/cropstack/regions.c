#include "regions.h"

#include <math.h>

#include "common/metacopy.h"
#include "placement/analytics.h"
#include "placement/conversion.h"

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

static void fit_box(EkRect *box, const CropStackRegions *regions, double margin)
{
  if (!fit_span(&box->x, &box->width, margin, regions->frame.width, regions->grid.width) ||
      !fit_span(&box->y, &box->height, margin, regions->frame.height, regions->grid.height))
    *box = (EkRect){0};
}

/* Detectors store a corner that lies outside the frame as a negative number in the guint. */
static void add_region_of_interest(CropStackRegions *regions, GstMeta *meta)
{
  const GstVideoRegionOfInterestMeta *roi = (GstVideoRegionOfInterestMeta *)meta;
  const EkRect box = {(int)roi->x, (int)roi->y, (int)roi->w, (int)roi->h};
  const CropStackRegion region = {box, roi->id, roi->roi_type, meta, FALSE};

  g_array_append_val(regions->boxes, region);
}

static void add_detections(CropStackRegions *regions, GstMeta *meta, GstBuffer *frame)
{
  g_autoptr(GArray) detections = gst_ek_detections(meta);

  regions->analytics = meta;
  regions->missed_detections = !detections;
  regions->has_details = detections && detections->len < gst_ek_analytics_count(frame);
  for (guint i = 0; detections && i < detections->len; i++) {
    const GstEkDetection *found = &g_array_index(detections, GstEkDetection, i);
    const CropStackRegion region = {found->box, (int)found->id, found->label, NULL, TRUE};

    g_array_append_val(regions->boxes, region);
  }
}

static gboolean overlap(EkRect a, EkRect b)
{
  return MAX(a.x, b.x) < MIN((gint64)a.x + a.width, (gint64)b.x + b.width) &&
         MAX(a.y, b.y) < MIN((gint64)a.y + a.height, (gint64)b.y + b.height);
}

/* DL Streamer attaches each object both ways, with one id. The region of interest then stands for
 * both. An id of 0 may also be no id at all, so the label and the place have to agree too. */
static void join_twins(GArray *boxes)
{
  g_autoptr(GHashTable) detections = g_hash_table_new(g_int_hash, g_int_equal);
  CropStackRegion *all = (CropStackRegion *)boxes->data;

  for (guint i = 0; i < boxes->len; i++)
    if (all[i].is_detection)
      g_hash_table_insert(detections, &all[i].id, &all[i]);
  for (guint i = 0; i < boxes->len; i++) {
    CropStackRegion *twin = all[i].roi ? g_hash_table_lookup(detections, &all[i].id) : NULL;

    if (twin && twin->is_detection && twin->label == all[i].label &&
        overlap(twin->box, all[i].box)) {
      all[i].is_detection = TRUE;
      twin->is_detection = FALSE;
    }
  }
}

static void find_boxes(CropStackRegions *regions, const CropStackChoice *choice, GstBuffer *frame)
{
  gpointer state = NULL;

  regions->boxes = g_array_new(FALSE, FALSE, sizeof(CropStackRegion));
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta(frame, &state));)
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
      add_region_of_interest(regions, meta);
    else if (gst_ek_is_analytics(meta))
      add_detections(regions, meta, frame);
  join_twins(regions->boxes);

  for (guint i = 0; i < regions->boxes->len; i++) {
    CropStackRegion region = g_array_index(regions->boxes, CropStackRegion, i);

    fit_box(&region.box, regions, choice->margin);
    if ((region.roi || region.is_detection) && (!choice->label || choice->label == region.label))
      g_array_index(regions->boxes, CropStackRegion, regions->count++) = region;
  }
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
