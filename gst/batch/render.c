#include "render.h"

#include "common/log.h"
#include "layout.h"
#include "metas.h"
#include "placement/draw.h"

/* An oriented box may reach past its picture. What lies there is the border, and not the next slot
 * of an earlier batch. `own` becomes a view of the frame that has only that picture. */
static void confine(GstEkPicture *picture, GstEkFrame *own, const GstEkSlot *slot)
{
  const GstVideoFormatInfo *format = slot->input->info.finfo;
  const GstEkSize grid = ek_image_grid(&picture->frame->image);
  const EkRect bounds = slot->within->bounds;
  const gint x = gst_ek_round_up(bounds.x, grid.width), y = gst_ek_round_up(bounds.y, grid.height);
  EkImage *image = &own->image;

  if (x >= bounds.x + bounds.width || y >= bounds.y + bounds.height)
    return;
  *own = *picture->frame;
  image->width = bounds.x + bounds.width - x;
  image->height = bounds.y + bounds.height - y;
  for (guint p = 0; p < format->n_planes; p++)
    image->planes[p].data = (guint8 *)image->planes[p].data +
                            gst_ek_plane_offset(format, p, image->planes[p].stride, x, y);
  picture->frame = own;
  picture->mapping.from.x -= x;
  picture->mapping.from.y -= y;
}

static void warn_of_download(const GstEkEngine *engine, const GstEkSlot *slot)
{
  if (!engine->in_cuda_memory && gst_ek_caps_are_cuda(slot->input->caps) &&
      gst_ek_first_time(engine->element, "cuda-download"))
    GST_EK_WARNING(engine->element, RESOURCE, SETTINGS,
                   "Frames are copied through system memory, which is slow: %s is in CUDA memory, "
                   "but the batch is not, since the first input is not. Put cudaupload before that",
                   GST_PAD_NAME(slot->pad));
}

/* Maps the slots' frames in turn, into frames[*n_mapped]. Crops of one frame share a mapping, and
 * a range. A second half of `frames` is for views. */
static gboolean map_pictures(const GstEkBatch *batch, const GstEkCanvas *canvas, GstEkFrame *frames,
                             gint *n_mapped, GstEkPicture *pictures)
{
  const EkRect whole_slot = {0, 0, batch->slot_size.width, batch->slot_size.height};
  const EkRect window = batch->placement.scale == GST_EK_SCALE_COVER ? whole_slot : (EkRect){0};
  const GstEkSlot *last = NULL;
  GstEkPicture picture = {0};

  for (gint i = 0; i < batch->count; i++) {
    const GstEkSlot *slot = &batch->slots[i];

    if (!slot->frame)
      continue;
    if (!last || last->frame != slot->frame || last->input != slot->input) {
      warn_of_download(canvas->engine, slot);
      if (!gst_ek_engine_map(canvas->engine, &frames[*n_mapped], &slot->input->info, slot->frame,
                             GST_MAP_READ))
        return FALSE;
      picture = (GstEkPicture){&frames[(*n_mapped)++], .window = window};
      if (!gst_ek_find_range(canvas, &picture, slot->input, slot->frame_number, slot->range))
        return FALSE;
    }
    last = slot;
    pictures[i] = picture;
    pictures[i].mapping = slot->mapping;
    if (slot->angle != 0) {
      pictures[i].window = whole_slot;
      confine(&pictures[i], &frames[batch->count + i], slot);
    }
  }
  return TRUE;
}

static gboolean draw(const GstEkBatch *batch, GstEkEngine *engine, const GstVideoInfo *info,
                     GstBuffer *output)
{
  g_autofree GstEkFrame *frames = g_new(GstEkFrame, 2 * (gsize)batch->count);
  g_autofree GstEkPicture *pictures = g_new0(GstEkPicture, batch->count);
  GstEkFrame stack;
  const GstEkCanvas canvas = {engine, &stack, info, batch->count, .placement = &batch->placement};

  if (!gst_ek_engine_begin(engine, output) ||
      !gst_ek_engine_map(engine, &stack, info, output, GST_MAP_WRITE))
    return FALSE;

  gint n_mapped = 0;
  const gboolean drawn =
      map_pictures(batch, &canvas, frames, &n_mapped, pictures) && gst_ek_draw(&canvas, pictures);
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

  gst_ek_layout_pictures(batch);
  if (first && GST_VIDEO_INFO_IS_INTERLACED(info)) {
    const GstEkMove move = gst_ek_slot_move(batch, (gint)(first - batch->slots), info);

    GST_BUFFER_FLAG_SET(output, GST_BUFFER_FLAGS(first->frame) & field_flags);
    gst_ek_follow_field_flags(output, &move);
  }
  if (!draw(batch, engine, info, output))
    return FALSE;
  gst_ek_batch_metas_add(batch, info, output);
  return TRUE;
}
