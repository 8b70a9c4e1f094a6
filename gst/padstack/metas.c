#include "padstack/metas.h"

#ifdef HAVE_TENSOR_META
#include <gst/analytics/analytics.h>
#endif

#include "placement/metas.h"
#include "placement/picturemeta.h"

#define META_NAME "GstPadStackMeta"

static GstStructure *add_stack_meta(GstBuffer *buffer)
{
  return gst_custom_meta_get_structure(gst_buffer_add_custom_meta(buffer, META_NAME));
}

static gboolean keeps_size(const GstVideoMetaTransform *scale)
{
  return scale->in_info->width == scale->out_info->width &&
         scale->in_info->height == scale->out_info->height;
}

/* videoconvert calls its copy a scaling. A real one blends the slots, and ends the batch. */
static gboolean transform_meta(GstBuffer *output, GstCustomMeta *meta, GstBuffer *input,
                               GQuark type, gpointer data, gpointer user_data)
{
  const GValue *slots = gst_structure_get_value(gst_custom_meta_get_structure(meta), "slots");

  if (!slots || !(GST_META_TRANSFORM_IS_COPY(type) ||
                  (GST_VIDEO_META_TRANSFORM_IS_SCALE(type) && keeps_size(data))))
    return FALSE;
  gst_structure_set_value(add_stack_meta(output), "slots", slots);
  return TRUE;
}

void pad_stack_metas_register(void)
{
  gst_ek_picture_meta_register();
  gst_ek_custom_meta_register(META_NAME, transform_meta);
}

static GstStructure *describe_slot(const PadStackSlot *slot)
{
  const GstClockTime pts = slot->frame ? GST_BUFFER_PTS(slot->frame) : GST_CLOCK_TIME_NONE;
  GstStructure *fields =
      gst_structure_new("slot", "pad", G_TYPE_STRING, GST_PAD_NAME(slot->pad), "valid",
                        G_TYPE_BOOLEAN, slot->valid, "pts", G_TYPE_UINT64, pts, NULL);

  gst_ek_picture_fields_set(fields, &slot->mapping, slot->frame);
  return fields;
}

static void add_slots(const PadStackBatch *batch, GstBuffer *output)
{
  GValue slots = G_VALUE_INIT;

  gst_value_array_init(&slots, batch->count);
  for (gint i = 0; i < batch->count; i++) {
    GValue slot = G_VALUE_INIT;
    g_value_take_boxed(g_value_init(&slot, GST_TYPE_STRUCTURE), describe_slot(&batch->slots[i]));
    gst_value_array_append_and_take_value(&slots, &slot);
  }
  gst_structure_take_value(add_stack_meta(output), "slots", &slots);
}

static void move_metas(const PadStackBatch *batch, gint index, const GstVideoInfo *info,
                       GstBuffer *output)
{
  const PadStackSlot *slot = &batch->slots[index];
  const GstEkSize size = batch->slot_size;
  GstEkMove move = {&slot->pad->shown.info,
                    info,
                    slot->mapping,
                    {0, index * size.height, size.width, size.height}};
  gpointer state = NULL;

  gst_ek_check_crop(batch->element, GST_PAD(slot->pad), move.in_info, slot->frame);
  move.mapping.picture.y += move.bounds.y;
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta(slot->frame, &state));)
    gst_ek_move_meta(output, meta, slot->frame, &move);
}

#ifdef HAVE_TENSOR_META
/* A batch is a tensor if its pixels are whole, its rows touch, and its samples are native. */
static void add_tensor(const PadStackBatch *batch, const GstVideoInfo *info, GstBuffer *output)
{
  const EkFormat format = gst_ek_format(info->finfo);
  const gsize row_size = (gsize)info->width * GST_VIDEO_INFO_COMP_PSTRIDE(info, 0);
  gsize dims[] = {batch->count, batch->slot_size.height, info->width, format.n_components};

  if (format.components[0].step != format.n_components || format.type == EK_SAMPLE_U16_SWAPPED ||
      gst_buffer_get_size(output) != row_size * info->height)
    return;

  /* A copy of a pooled buffer would hold that buffer, which is to hold the copy. */
  GstBuffer *data = gst_buffer_new();
  gst_buffer_append_memory(data, gst_buffer_get_all_memory(output));

  GstTensor **tensors = g_new(GstTensor *, 1);
  tensors[0] = gst_tensor_new_simple(
      g_quark_from_static_string("padstack-batch"),
      format.type == EK_SAMPLE_U8 ? GST_TENSOR_DATA_TYPE_UINT8 : GST_TENSOR_DATA_TYPE_UINT16, data,
      GST_TENSOR_DIM_ORDER_ROW_MAJOR, G_N_ELEMENTS(dims), dims);
  gst_tensor_meta_set(gst_buffer_add_tensor_meta(output), 1, tensors);
}
#endif

void pad_stack_metas_add(const PadStackBatch *batch, const GstVideoInfo *info, GstBuffer *output)
{
  add_slots(batch, output);
  for (gint i = 0; i < batch->count; i++)
    if (batch->slots[i].frame)
      move_metas(batch, i, info, output);
#ifdef HAVE_TENSOR_META
  add_tensor(batch, info, output);
#endif
}
