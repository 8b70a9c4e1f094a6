#include "padstack/render.h"

#include "common/log.h"
#include "common/pools.h"

typedef struct {
  const PadStackBatch *batch;
  GstEkEngine *engine;
  EkBorderParams params;
  GstEkFrame output;
  GstEkFrame *pictures; /* for each slot; n_fields is 0 for one that is not mapped */
} Render;

/* A scaled picture gets a buffer of its own, so that it is cropped and padded like any other. */
static gboolean map_scaled(const Render *render, const PadStackSlot *slot, const GstEkFrame *input,
                           GstEkFrame *picture)
{
  GstPadStackPad *pad = slot->pad;
  GstVideoInfo info;

  gst_video_info_set_format(&info, GST_VIDEO_INFO_FORMAT(&pad->shown.info),
                            slot->mapping.picture.width, slot->mapping.picture.height);
  if (!pad->scaled || gst_buffer_get_size(pad->scaled) != info.size) {
    gst_clear_buffer(&pad->scaled);
    pad->scaled = gst_buffer_new_allocate(gst_ek_allocator(), info.size, NULL);
  }
  if (!pad->scaled) {
    GST_EK_OUT_OF_MEMORY(render->batch->element, "a scaled picture", info.size);
    return FALSE;
  }
  if (!gst_ek_engine_map(render->engine, picture, &info, pad->scaled, GST_MAP_READWRITE))
    return FALSE;

  picture->n_fields = input->n_fields;
  for (gint field = 0; field < input->n_fields; field++) {
    const EkImage src = gst_ek_image_field(&input->image, field, input->n_fields);
    const EkImage dst = gst_ek_image_field(&picture->image, field, input->n_fields);
    gst_ek_scaler_run(&pad->scaler, &pad->shown.info, render->batch->placement.scale_method, &dst,
                      (EkRect){0, 0, dst.width, dst.height}, &src);
  }
  return TRUE;
}

static gboolean map_picture(const Render *render, const PadStackSlot *slot, GstEkFrame *picture)
{
  GstEkFrame input;

  if (!gst_ek_engine_map(render->engine, &input, &slot->pad->shown.info, slot->frame, GST_MAP_READ))
    return FALSE;
  if (!gst_ek_mapping_scales(&slot->mapping)) {
    *picture = input;
    return TRUE;
  }

  const gboolean mapped = map_scaled(render, slot, &input, picture);
  gst_ek_frame_unmap(&input);
  return mapped;
}

static EkImage slots_view(const Render *render, gint first, gint count)
{
  const GstVideoFormatInfo *format = render->output.video.info.finfo;
  const gint height = render->batch->slot_size.height;
  EkImage view = render->output.image;

  view.height = count * height;
  for (guint p = 0; p < format->n_planes; p++)
    view.planes[p].data = (guint8 *)view.planes[p].data +
                          gst_ek_plane_offset(format, p, view.planes[p].stride, 0, first * height);
  return view;
}

static gboolean stack_field(const Render *render, gint first, gint count, gint field, gint n_fields)
{
  const EkImage view = slots_view(render, first, count);
  const EkImage dst = gst_ek_image_field(&view, field, n_fields);
  EkImage *sources = g_new(EkImage, count);
  EkSlot *slots = g_new0(EkSlot, count);

  for (gint i = 0; i < count; i++) {
    const PadStackSlot *slot = &render->batch->slots[first + i];
    if (!slot->frame)
      continue;
    sources[i] = gst_ek_image_field(&render->pictures[first + i].image, field, n_fields);
    slots[i] = (EkSlot){&sources[i], slot->mapping.picture.x, slot->mapping.picture.y / n_fields};
  }

  const EkStatus status =
      ek_pad_and_stack(render->engine->context, &dst, slots, count, &render->params);
  g_free(slots);
  g_free(sources);
  return gst_ek_engine_check(render->engine, status);
}

static gint field_count(const Render *render, gint slot)
{
  return MAX(render->pictures[slot].n_fields, 1);
}

/* Neighbours with as many fields share a call; progressive video takes one in all. */
static gboolean stack_pictures(const Render *render)
{
  for (gint first = 0, end = 0; first < render->batch->count; first = end) {
    const gint n_fields = field_count(render, first);

    while (end < render->batch->count && field_count(render, end) == n_fields)
      end++;
    for (gint field = 0; field < n_fields; field++)
      if (!stack_field(render, first, end - first, field, n_fields))
        return FALSE;
  }
  return TRUE;
}

static gboolean map_and_stack(const Render *render)
{
  const PadStackBatch *batch = render->batch;
  gint mapped = 0;

  while (mapped < batch->count &&
         (!batch->slots[mapped].frame ||
          map_picture(render, &batch->slots[mapped], &render->pictures[mapped])))
    mapped++;

  const gboolean stacked = mapped == batch->count && stack_pictures(render);
  const gboolean ended = gst_ek_engine_end(render->engine);
  while (mapped-- > 0)
    if (batch->slots[mapped].frame)
      gst_ek_frame_unmap(&render->pictures[mapped]);
  return stacked && ended;
}

gboolean pad_stack_render(const PadStackBatch *batch, GstEkEngine *engine, const GstVideoInfo *info,
                          GstBuffer *output)
{
  g_autofree GstEkFrame *pictures = g_new0(GstEkFrame, batch->count);
  Render render = {batch, engine, EK_BORDER_PARAMS_INIT, .pictures = pictures};

  render.params.mode = engine->active.border_mode;
  if (!gst_ek_settings_border_color(&engine->active, batch->element, info, &render.params.color) ||
      !gst_ek_engine_begin(engine, output) ||
      !gst_ek_engine_map(engine, &render.output, info, output, GST_MAP_WRITE))
    return FALSE;

  const gboolean done = map_and_stack(&render);
  gst_ek_frame_unmap(&render.output);
  return done;
}
