/* How many slots a batch has and how large they are, agreed with downstream. */
#include "common/log.h"
#include "gstcropstack.h"

enum {
  USUAL_SLOTS = 8,
  MAX_TILES = EK_MAX_SIDE, /* of a frame; also the most pictures that the kernels stack */
  /* Of a batch that takes all tiles. As three channels of float32, it is still under 2 GiB. */
  MAX_PIXELS = 1 << 27,
};

void crop_stack_empty_slots(GstCropStack *self, GstEkBatch *batch, gint count)
{
  gst_ek_batch_clear(batch);
  batch->count = count;
  batch->slots = g_new(GstEkSlot, count);
  for (gint i = 0; i < count; i++)
    batch->slots[i] = gst_ek_slot_new(self->sinkpad, &self->input);
}

static void start_batch(GstCropStack *self, GstEkBatch *batch, const CropStackSettings *settings,
                        gint count)
{
  crop_stack_empty_slots(self, batch, count);
  batch->placement = settings->placement;
  /* Tiles show the frame at its own size, also one that is smaller than a tile. */
  if (settings->choice.source == CROP_STACK_TILES && batch->placement.scale == GST_EK_SCALE_FIT)
    batch->placement.scale = GST_EK_SCALE_DOWN;
}

/* For a batch that has its size. 0 past the limit. */
static gint count_tiles(const GstEkBatch *batch, const CropStackChoice *choice, GError **error)
{
  g_auto(CropStackRegions) tiles = crop_stack_find_regions(choice, batch, NULL);

  if (tiles.count <= MAX_TILES)
    return tiles.count;
  g_set_error(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
              "A frame of %dx%d has %d tiles of %dx%d with overlap=%g, and the limit is %d; lower "
              "`overlap`, or raise `width` and `height`",
              tiles.frame.width, tiles.frame.height, tiles.count, batch->slot_size.width,
              batch->slot_size.height, choice->overlap, MAX_TILES);
  return 0;
}

/* All tiles in one batch, or else in the fewest of one size. Caps downstream that fix the batch's
 * height leave no choice. */
static gint slots_for_tiles(GstCropStack *self, const CropStackSettings *settings, GstEkSize tile,
                            gint n_tiles)
{
  const gint fixed_height = gst_ek_fixed_size(self->output.offers).height;
  const gint most = MAX(MAX_PIXELS / tile.width / tile.height, 1);
  const gint n_batches = (n_tiles + most - 1) / most;

  if (!fixed_height)
    return (n_tiles + n_batches - 1) / n_batches;
  return settings->placement.height ? CLAMP(fixed_height / tile.height, 1, MAX_TILES) : USUAL_SLOTS;
}

/* 0 if the settings cannot be used. */
static gint count_slots(GstCropStack *self, GstEkBatch *batch, const CropStackSettings *settings,
                        GError **error)
{
  const gint count = settings->n_slots ? (gint)settings->n_slots : USUAL_SLOTS;

  if (settings->choice.source != CROP_STACK_TILES)
    return count;

  /* The count matters to the size of a tile only where the batch's height is shared out. */
  const gboolean is_shared = gst_ek_fixed_size(gst_ek_output_offers(&self->output)).height > 0;
  start_batch(self, batch, settings, is_shared ? count : 1);
  const gint n_tiles = gst_ek_output_plan(&self->output, batch, error)
                           ? count_tiles(batch, &settings->choice, error)
                           : 0;
  if (!n_tiles)
    return 0;
  return settings->n_slots ? count : slots_for_tiles(self, settings, batch->slot_size, n_tiles);
}

/* Tiles are counted again at the end, since downstream may have kept an old size. */
static gboolean agree(GstCropStack *self, GstEkBatch *batch, const CropStackSettings *settings,
                      GError **error)
{
  const gint count = count_slots(self, batch, settings, error);

  if (!count)
    return FALSE;
  start_batch(self, batch, settings, count);
  return gst_ek_output_agree(&self->output, batch, error) &&
         (settings->choice.source != CROP_STACK_TILES ||
          count_tiles(batch, &settings->choice, error));
}

static void check_effect(GstCropStack *self)
{
  const CropStackChoice *choice = &self->active.choice;
  const gboolean tiles = choice->source == CROP_STACK_TILES;

  gst_ek_check_effect(self, "label", choice->label && tiles, "with regions=tiles");
  gst_ek_check_effect(self, "margin", choice->margin > 0 && tiles, "with regions=tiles");
  gst_ek_check_effect(self, "overlap", choice->overlap > 0 && !tiles, "without regions=tiles");
  gst_ek_placement_check_effect(&self->active.placement, GST_ELEMENT(self));
  gst_ek_engine_check_colors(&self->engine, NULL);
}

void crop_stack_set_pool(GstCropStack *self, GstBufferPool *pool)
{
  if (self->pool && self->pool != pool)
    gst_buffer_pool_set_active(self->pool, FALSE);
  gst_object_replace((GstObject **)&self->pool, (GstObject *)pool);
}

static gboolean send_caps(GstCropStack *self)
{
  g_autoptr(GstQuery) query = gst_query_new_allocation(self->output.caps, TRUE);
  g_autoptr(GstBufferPool) pool = NULL;

  if (!gst_pad_set_caps(self->srcpad, self->output.caps))
    return FALSE;
  gst_pad_peer_query(self->srcpad, query);
  if (!gst_ek_engine_decide_dense_allocation(&self->engine, query))
    return FALSE;
  gst_query_parse_nth_allocation_pool(query, 0, &pool, NULL, NULL, NULL);
  crop_stack_set_pool(self, pool);
  return TRUE;
}

GstFlowReturn crop_stack_negotiate(GstCropStack *self, GstEkBatch *batch)
{
  g_autoptr(GError) fault = NULL;

  GST_OBJECT_LOCK(self);
  gst_ek_engine_snapshot(&self->engine);
  const CropStackSettings requested = self->requested;
  GST_OBJECT_UNLOCK(self);

  self->output.stale |= gst_pad_check_reconfigure(self->srcpad);
  if (agree(self, batch, &requested, &fault))
    self->active = requested;

  const gboolean agreed = !fault || agree(self, batch, &self->active, NULL);
  if (!gst_ek_output_conclude(&self->output, fault, agreed))
    return GST_FLOW_ERROR;
  check_effect(self);
  return self->output.stale ? gst_ek_output_sent(&self->output, send_caps(self)) : GST_FLOW_OK;
}
