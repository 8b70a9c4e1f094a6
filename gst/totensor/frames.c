/* Writes the tensor of a frame or a batch. */
#include "common/log.h"
#include "gsttotensor.h"
#include "memory.h"
#include "placement/draw.h"
#include "placement/picturemeta.h"

/* One picture ================================================================================== */

static gboolean shows_picture(const GstEkPadLayout *layout, int x, int y)
{
  const EkRect pixel = {x, y, 1, 1};
  EkRect shown = pixel;

  gst_ek_clip_rect(&shown, layout->mapping.picture);
  if (layout->window.width)
    gst_ek_clip_rect(&shown, layout->window);
  return gst_ek_rect_equal(shown, pixel);
}

/* A program may write through a map for reading, as an in-place operation in PyTorch does. So each
 * channel is also read at the corners, of which one at least is the border's, and between them. */
static ToTensorBorder read_border(const GstToTensor *self, const guint8 *tensor)
{
  const ToTensorPlan *plan = &self->plan;
  const gsize width = plan->slot.width, height = plan->slot.height;
  const gsize n_channels = gst_ek_color_component_count(&plan->slot);
  const gsize size = to_tensor_value_size(plan->params.type);
  ToTensorBorder border = {.version = self->n_plans};

  for (gsize row = 0; row < 3; row++)
    for (gsize column = 0; column < 3; column++) {
      const gsize x = column * (width - 1) / 2, y = row * (height - 1) / 2;

      for (gsize c = 0; c < n_channels && !shows_picture(&plan->layout, (int)x, (int)y); c++) {
        const gsize index = plan->params.layout == EK_LAYOUT_NCHW
                                ? (c * height + y) * width + x
                                : (y * width + x) * n_channels + c;
        memcpy(&border.values[row][column][c], tensor + index * size, size);
      }
    }
  return border;
}

/* A GPU that works for system memory draws in its own, and all of that comes down. */
static gboolean may_keep_border(const GstToTensor *self, const GstEkEngine *engine)
{
  return !engine->in_cuda_memory && strcmp(ek_context_backend(engine->context), "cuda") != 0 &&
         !gst_ek_padding_why_no_color(&self->active.padding, &self->active.shared);
}

static gboolean draw_picture(GstToTensor *self, const GstEkCanvas *canvas, const EkTensor *tensor,
                             GstMemory *memory, const GstEkFrame *in)
{
  GstEkPlacer *placer = GST_EK_PLACER(self);
  const gboolean may_keep = may_keep_border(self, canvas->engine);
  GstEkPicture picture = {in, self->plan.layout.mapping, .window = self->plan.layout.window};
  EkTensorParams params = self->plan.params;
  ToTensorBorder border;

  if (may_keep && to_tensor_memory_is_untouched(memory)) {
    border = read_border(self, tensor->data);
    params.keeps_border = to_tensor_memory_noted_border(memory, &border);
  }
  GST_EK_LOG(self, "%s the border", params.keeps_border ? "keeping" : "writing");
  if (!gst_ek_find_range(canvas, &picture, &placer->input, placer->n_frames, &placer->range) ||
      !gst_ek_draw_tensor(canvas, &picture, tensor, &params))
    return FALSE;
  if (may_keep) {
    border = read_border(self, tensor->data);
    to_tensor_memory_note_border(memory, &border);
  }
  return TRUE;
}

/* A batch ====================================================================================== */

/* The part of a slot that is no border. It is empty for a slot with no picture. */
static EkRect picture_in(const GValue *slot, EkRect whole)
{
  EkRect rect = whole;

  if (GST_VALUE_HOLDS_STRUCTURE(slot))
    gst_structure_get(gst_value_get_structure(slot), "x", G_TYPE_INT, &rect.x, "y", G_TYPE_INT,
                      &rect.y, "width", G_TYPE_INT, &rect.width, "height", G_TYPE_INT, &rect.height,
                      NULL);
  gst_ek_clip_rect(&rect, whole);
  return rect;
}

/* The batch may be taller than any one picture can be. */
static GstEkFrame slot_of(const GstEkFrame *batch, int index, int height)
{
  const GstVideoFormatInfo *format = batch->video.info.finfo;
  GstEkFrame slot = {.image = batch->image};

  slot.image.height = height;
  for (guint p = 0; p < format->n_planes; p++) {
    EkPlane *plane = &slot.image.planes[p];
    plane->data =
        (guint8 *)plane->data + gst_ek_plane_offset(format, p, plane->stride, 0, index * height);
  }
  return slot;
}

/* With `pads`, only the pictures are taken, and the border is drawn anew around them. */
static gboolean draw_batch(const GstToTensor *self, const GstEkCanvas *canvas,
                           const EkTensor *tensor, const GstEkFrame *in, gboolean pads)
{
  GstEkPlacer *placer = GST_EK_PLACER(self);
  const GValue *slots = gst_ek_slots_of(in->video.buffer);
  const EkRect whole = gst_ek_whole_frame(canvas->info);
  g_autofree GstEkFrame *frames = g_new(GstEkFrame, canvas->count);
  g_autofree GstEkPicture *pictures = g_new0(GstEkPicture, canvas->count);

  for (int i = 0; i < canvas->count; i++) {
    const EkRect rect = pads ? picture_in(gst_value_array_get_value(slots, i), whole) : whole;

    if (!rect.width || !rect.height)
      continue;
    frames[i] = slot_of(in, i, whole.height);
    pictures[i] = (GstEkPicture){&frames[i], .mapping = {.from = rect, .picture = rect}};
    if (!gst_ek_find_range(canvas, &pictures[i], &placer->input, placer->n_frames, &placer->range))
      return FALSE;
  }
  return gst_ek_draw_tensor(canvas, pictures, tensor, &self->plan.params);
}

/* Either ======================================================================================= */

/* A size may need no border for one input, and need it for the next. */
static gboolean may_add_border(const ToTensorSettings *settings)
{
  const GstEkPlacement *placement = &settings->placement;
  const GstEkSize borders = gst_ek_borders_size(settings->padding.borders);

  return placement->width || placement->height || placement->multiple > 1 || borders.width ||
         borders.height || settings->padding.aspect.n;
}

gboolean to_tensor_process(GstEkFilter *filter, const GstEkFrame *out, const GstEkFrame *in)
{
  GstToTensor *self = GST_TO_TENSOR(filter);
  GstEkEngine *engine = &filter->engine;
  const ToTensorPlan *plan = &self->plan;
  const ToTensorSettings *settings = &self->active;
  const gboolean is_batch = GST_EK_PLACER(self)->input_is_placed;
  const gboolean pads = plan->params.has_pad_value &&
                        !gst_ek_padding_why_no_color(&settings->padding, &settings->shared);
  const EkTensor tensor = {out->image.planes[0].data, plan->size, out->image.memory};
  const GstEkFrame slot = {.image = gst_ek_describe_frame(&plan->slot, NULL)};
  const GstEkCanvas canvas = {
      engine, &slot, &plan->slot, plan->count, &settings->placement, settings->padding.backdrop};

  gst_ek_properties_check_effect(&engine->properties, "pad-value",
                                 pads && !is_batch && !may_add_border(settings),
                                 "unless totensor adds the border itself, or gets a batch");
  if (plan->only_normalises && !(is_batch && pads))
    return gst_ek_engine_check(
        engine, ek_to_tensor(engine->context, &tensor, &in->image, plan->count, &plan->params));
  return is_batch ? draw_batch(self, &canvas, &tensor, in, pads)
                  : draw_picture(self, &canvas, &tensor, out->video.map[0].memory, in);
}
