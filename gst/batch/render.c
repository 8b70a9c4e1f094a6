#include "render.h"

#include "layout.h"
#include "metas.h"
#include "placement/draw.h"

/* Maps the slots' frames in turn, into frames[*n_mapped]. Crops of one frame share a mapping. */
static gboolean map_pictures(const GstEkBatch *batch, GstEkEngine *engine, GstEkFrame *frames,
                             gint *n_mapped, GstEkPicture *pictures)
{
  const EkRect whole_slot = {0, 0, batch->slot_size.width, batch->slot_size.height};
  const gboolean covers = batch->placement.scale == GST_EK_SCALE_COVER;
  const GstEkSlot *last = NULL;

  for (gint i = 0; i < batch->count; i++) {
    const GstEkSlot *slot = &batch->slots[i];
    const GstVideoInfo *info = &slot->input->info;

    if (!slot->frame)
      continue;
    if (!last || last->frame != slot->frame || last->input != slot->input) {
      if (!gst_ek_engine_map(engine, &frames[*n_mapped], info, slot->frame, GST_MAP_READ))
        return FALSE;
      ++*n_mapped;
    }
    last = slot;
    pictures[i] = (GstEkPicture){&frames[*n_mapped - 1], info, gst_ek_slot_source(slot),
                                 slot->mapping.picture, covers ? whole_slot : (EkRect){0}};
  }
  return TRUE;
}

static gboolean draw(const GstEkBatch *batch, GstEkEngine *engine, const GstVideoInfo *info,
                     GstBuffer *output)
{
  g_autofree GstEkFrame *frames = g_new(GstEkFrame, batch->count);
  g_autofree GstEkPicture *pictures = g_new0(GstEkPicture, batch->count);
  GstEkFrame stack;
  const GstEkCanvas canvas = {engine, &stack, info, batch->count, .placement = &batch->placement};

  if (!gst_ek_engine_begin(engine, output) ||
      !gst_ek_engine_map(engine, &stack, info, output, GST_MAP_WRITE))
    return FALSE;

  gint n_mapped = 0;
  const gboolean drawn =
      map_pictures(batch, engine, frames, &n_mapped, pictures) && gst_ek_draw(&canvas, pictures);
  const gboolean ended = gst_ek_engine_end(engine);
  while (n_mapped > 0)
    gst_ek_frame_unmap(&frames[--n_mapped]);
  gst_ek_frame_unmap(&stack);
  return drawn && ended;
}

gboolean gst_ek_batch_render(GstEkBatch *batch, GstEkEngine *engine, const GstVideoInfo *info,
                             GstBuffer *output)
{
  const guint field_flags = GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF;
  const GstEkSlot *first = gst_ek_batch_first_picture(batch);

  if (first && GST_VIDEO_INFO_IS_INTERLACED(info))
    GST_BUFFER_FLAG_SET(output, GST_BUFFER_FLAGS(first->frame) & field_flags);
  gst_ek_layout_pictures(batch);
  if (!draw(batch, engine, info, output))
    return FALSE;
  gst_ek_batch_metas_add(batch, info, output);
  return TRUE;
}
