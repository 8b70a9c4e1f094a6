/* How many slots a batch has and how large they are, agreed with downstream. */
#include <rules/crop.h>

#include "batch/layout.h"
#include "batch/metas.h"
#include "common/caps.h"
#include "gstcropstack.h"

enum {
  USUAL_SLOTS = 8,
  /* Of a batch that takes all tiles. As three channels of float32, it is still under 2 GiB. */
  MAX_PIXELS = 1 << 27,
  TALLEST_VIDEO = G_MAXINT16, /* that GStreamer's converters take */
};

/* What a negotiation is about. */
typedef struct {
  GstCropStack *self;
  const CropStackSettings *settings;
  const GstEkInput *input;
  gint n_pictures; /* in each frame, as far as they are tiled one by one */
} Subject;

static Subject subject_of(GstCropStack *self, const CropStackSettings *settings,
                          const GstEkInput *input)
{
  GstPad *sinkpad = GST_BASE_TRANSFORM_SINK_PAD(self);
  const gboolean tiles = settings->choice.source == CROP_STACK_TILES;

  return (Subject){self, settings, input,
                   tiles ? gst_ek_query_slots(sinkpad, input->info.height) : 1};
}

static GstEkBatch empty_batch(Subject subject, gint count)
{
  GstCropStack *self = subject.self;
  const CropStackChoice *choice = &subject.settings->choice;
  const GstVideoInfo *info = &subject.input->info;
  GstEkBatch batch = gst_ek_batch_new(GST_ELEMENT(self), count);

  for (gint i = 0; i < count; i++) {
    batch.slots[i] =
        gst_ek_slot_new(GST_BASE_TRANSFORM_SINK_PAD(self), subject.input, &self->parent.range);
    if (subject.n_pictures > 1)
      batch.slots[i].from = (EkRect){0, 0, info->width, info->height / subject.n_pictures};
  }
  batch.placement = subject.settings->placement;
  if (choice->source != CROP_STACK_TILES)
    return batch;

  batch.tile = &choice->tile;
  if (batch.placement.scale == GST_EK_SCALE_FIT && gst_ek_tiles_keep_size(choice->tile))
    batch.placement.scale = GST_EK_SCALE_DOWN;
  return batch;
}

GstEkBatch crop_stack_new_batch(GstCropStack *self)
{
  GstEkBatch batch =
      empty_batch((Subject){self, &self->active, &self->parent.input, 1}, self->output.count);

  gst_ek_output_size_batch(&self->output, &batch);
  return batch;
}

/* For a batch that has its size. 0 past the limit. */
static gint count_tiles(const GstEkBatch *batch, Subject subject, GError **error)
{
  const CropStackChoice *choice = &subject.settings->choice;
  const CropStackRegions tiles = crop_stack_plan_tiles(choice, batch, subject.n_pictures);

  if (tiles.count <= GST_EK_MAX_TILES)
    return tiles.count;
  g_set_error(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
              "A frame of %dx%d has %d tiles with overlap=%g, and the limit is %d; lower "
              "`overlap`, or make the tiles larger",
              subject.input->info.width, subject.input->info.height, tiles.count, choice->overlap,
              GST_EK_MAX_TILES);
  return 0;
}

/* The slots of each of the fewest batches of one size that have at most `most`. */
static gint share_out(gint n_tiles, gint most)
{
  const gint n_batches = (n_tiles - 1) / MAX(most, 1) + 1;

  return (n_tiles - 1) / n_batches + 1;
}

/* All tiles in one batch, or the next best count that downstream takes. */
static gint slots_for_tiles(const GstEkTarget *target, GstEkSize tile, gint n_tiles)
{
  const gint most = MAX_PIXELS / tile.width / tile.height;
  const gint counts[] = {
      share_out(n_tiles, most),
      MIN(gst_ek_fixed_size(target->sizes).height / tile.height, GST_EK_MAX_TILES),
      share_out(n_tiles, MIN(most, TALLEST_VIDEO / tile.height)),
      USUAL_SLOTS,
  };

  for (gsize i = 0; i < G_N_ELEMENTS(counts); i++) {
    g_autoptr(GstCaps) caps =
        counts[i] ? gst_ek_target_caps(target, tile, counts[i], FALSE, NULL) : NULL;

    if (caps && gst_ek_peer_would_follow(target->srcpad, caps, counts[i], NULL))
      return counts[i];
  }
  return counts[0];
}

/* 0 if there are too many tiles. Any other fault shows when the batch is agreed on. */
static gint count_slots(Subject subject, GError **error)
{
  const CropStackSettings *settings = subject.settings;
  const gint count = settings->n_slots ? settings->n_slots : USUAL_SLOTS;
  GstEkOutput *output = &subject.self->output;
  g_auto(GstEkBatch) single = empty_batch(subject, 1);
  g_auto(GstEkTarget) target = {0};

  GST_OBJECT_LOCK(output->srcpad);
  const gint old_count = output->count;
  GST_OBJECT_UNLOCK(output->srcpad);

  if (settings->choice.source != CROP_STACK_TILES)
    return count;
  if (!gst_ek_layout_target(&single, output->srcpad, &target, NULL))
    return settings->n_slots || !old_count ? count : old_count;

  /* The count matters to the size of a tile only where the batch's height is shared out. */
  const gboolean shares_height =
      gst_ek_fixed_size(target.sizes).height && !settings->placement.height;
  g_auto(GstEkBatch) batch = empty_batch(subject, shares_height ? count : 1);

  if (!gst_ek_layout_slots(&batch, &target, NULL))
    return count;

  const gint n_tiles = count_tiles(&batch, subject, error);
  if (!n_tiles)
    return 0;
  return settings->n_slots || shares_height ? count
                                            : slots_for_tiles(&target, batch.slot_size, n_tiles);
}

GstCaps *crop_stack_negotiate(GstEkPlacer *placer, GError **error)
{
  GstCropStack *self = GST_CROP_STACK(placer);
  const Subject subject = subject_of(self, &self->active, &placer->input);
  const gint count = count_slots(subject, error);
  g_auto(GstEkBatch) batch = empty_batch(subject, count);

  if (!count || !gst_ek_output_agree(&self->output, &batch, error))
    return NULL;
  placer->parent.n_output_slots = count;

  /* The old slots may have stayed, and give other tiles. */
  gst_ek_output_size_batch(&self->output, &batch);
  if (self->active.choice.source == CROP_STACK_TILES && !count_tiles(&batch, subject, error))
    return NULL;
  return gst_caps_ref(self->output.caps);
}

gboolean crop_stack_would_place(GstEkPlacer *placer, const GstEkInput *input, GError **error)
{
  GstCropStack *self = GST_CROP_STACK(placer);

  GST_OBJECT_LOCK(self);
  const CropStackSettings settings = self->requested;
  GST_OBJECT_UNLOCK(self);

  const Subject subject = subject_of(self, &settings, input);
  const gint count = count_slots(subject, error);
  g_auto(GstEkBatch) batch = empty_batch(subject, count);

  return count && gst_ek_output_would_agree(&self->output, &batch, error);
}
