#include "padstack/render.h"

#include "placement/draw.h"

/* Maps the slots' frames in turn, and returns how many slots it has dealt with. */
static gint map_pictures(const PadStackBatch *batch, GstEkEngine *engine, GstEkFrame *frames,
                         GstEkPicture *pictures)
{
  const EkRect whole_slot = {0, 0, batch->slot_size.width, batch->slot_size.height};
  const gboolean covers = batch->placement.scale == GST_EK_SCALE_COVER;

  for (gint i = 0; i < batch->count; i++) {
    const PadStackSlot *slot = &batch->slots[i];
    const GstVideoInfo *info = &slot->pad->shown.info;

    if (!slot->frame)
      continue;
    if (!gst_ek_engine_map(engine, &frames[i], info, slot->frame, GST_MAP_READ))
      return i;
    pictures[i] = (GstEkPicture){&frames[i],
                                 info,
                                 {0, 0, info->width, info->height},
                                 slot->mapping.picture,
                                 covers ? whole_slot : (EkRect){0}};
  }
  return batch->count;
}

gboolean pad_stack_render(const PadStackBatch *batch, GstEkEngine *engine, const GstVideoInfo *info,
                          GstBuffer *output)
{
  g_autofree GstEkFrame *frames = g_new(GstEkFrame, batch->count);
  g_autofree GstEkPicture *pictures = g_new0(GstEkPicture, batch->count);
  GstEkFrame stack;
  const GstEkCanvas canvas = {engine, &stack, info, batch->count, .placement = &batch->placement};

  if (!gst_ek_engine_begin(engine, output) ||
      !gst_ek_engine_map(engine, &stack, info, output, GST_MAP_WRITE))
    return FALSE;

  gint mapped = map_pictures(batch, engine, frames, pictures);
  const gboolean drawn = mapped == batch->count && gst_ek_draw(&canvas, pictures);
  const gboolean ended = gst_ek_engine_end(engine);
  while (mapped-- > 0)
    if (pictures[mapped].frame)
      gst_ek_frame_unmap(&frames[mapped]);
  gst_ek_frame_unmap(&stack);
  return drawn && ended;
}
