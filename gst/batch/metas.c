#include "metas.h"

#include "common/meta.h"
#include "common/tensormeta.h"
#include "placement/picturemeta.h"

#define META_NAME "GstPadStackMeta"
#define QUERY_NAME "GstPadStackSlots"

#if GST_CHECK_VERSION(1, 24, 0)
static GstMetaSerializeFunction serialize_all_fields;

/* For another process. An attached frame would become megabytes of text, so it stays behind. */
static gboolean serialize_meta(const GstMeta *meta, GstByteArrayInterface *data, guint8 *version)
{
  g_autoptr(GstStructure) fields = gst_structure_copy(((const GstCustomMeta *)meta)->structure);
  const GValue *slots = gst_structure_get_value(fields, "slots");
  const GstCustomMeta bare = {*meta, fields};

  for (guint i = 0; slots && i < gst_value_array_get_size(slots); i++)
    gst_structure_remove_field(g_value_get_boxed(gst_value_array_get_value(slots, i)), "sample");
  return serialize_all_fields(&bare.meta, data, version);
}
#endif

void gst_ek_batch_meta_register(void)
{
  G_GNUC_UNUSED GstMetaInfo *info =
      (GstMetaInfo *)gst_ek_custom_meta_register(META_NAME, gst_ek_custom_meta_keep_if_unmoved);

#if GST_CHECK_VERSION(1, 24, 0)
  /* A custom meta has no other way to give its own function. */
  if (!serialize_all_fields) {
    serialize_all_fields = info->serialize_func;
    info->serialize_func = serialize_meta;
  }
#endif
}

static GstStructure *describe_slot(GstEkSlot *slot)
{
  const GstEkInput *input = slot->input;
  const GstClockTime pts = slot->frame ? GST_BUFFER_PTS(slot->frame) : GST_CLOCK_TIME_NONE;
  GstStructure *fields =
      slot->fields ? g_steal_pointer(&slot->fields) : gst_structure_new_empty("slot");

  gst_structure_set(fields, "pad", G_TYPE_STRING, GST_PAD_NAME(slot->pad), "valid", G_TYPE_BOOLEAN,
                    slot->valid, "pts", G_TYPE_UINT64, pts, "running-time", G_TYPE_UINT64,
                    slot->running_time, "frame-number", G_TYPE_UINT64, slot->frame_number,
                    "source-x", G_TYPE_INT, 0, "source-y", G_TYPE_INT, 0, NULL);
  if (!slot->frame)
    gst_ek_empty_fields_set(fields);
  else if (slot->from.width || input->crop.width)
    gst_ek_part_fields_set(fields, &slot->mapping, slot->frame,
                           (GstEkSize){input->info.width, input->info.height});
  else
    gst_ek_picture_fields_set(fields, &slot->mapping, slot->frame);
  return fields;
}

static void add_slots(GstEkBatch *batch, GstBuffer *output)
{
  GValue slots = G_VALUE_INIT;

  gst_value_array_init(&slots, batch->count);
  for (gint i = 0; i < batch->count; i++) {
    GValue slot = G_VALUE_INIT;
    g_value_take_boxed(g_value_init(&slot, GST_TYPE_STRUCTURE), describe_slot(&batch->slots[i]));
    gst_value_array_append_and_take_value(&slots, &slot);
  }

  GstStructure *fields =
      gst_custom_meta_get_structure(gst_buffer_add_custom_meta(output, META_NAME));
  gst_structure_take_value(fields, "slots", &slots);
  gst_structure_set(fields, "batch-index", G_TYPE_INT, batch->index, "batch-count", G_TYPE_INT,
                    batch->n_batches, NULL);
}

/* A batch is a tensor if its pixels are whole, its rows touch, and its samples are native. */
static void add_tensor(const GstEkBatch *batch, const GstVideoInfo *info, GstBuffer *output)
{
  const EkFormat format = gst_ek_format(info->finfo);
  const gsize row_size = (gsize)info->width * GST_VIDEO_INFO_COMP_PSTRIDE(info, 0);
  const gsize dims[] = {batch->count, batch->slot_size.height, info->width, format.n_components};

  if (format.components[0].step == format.n_components && format.type != EK_SAMPLE_U16_SWAPPED &&
      gst_buffer_get_size(output) == row_size * info->height)
    gst_ek_tensor_meta_add(output, g_quark_from_static_string(GST_EK_BATCH_TENSOR), format.type,
                           dims);
}

void gst_ek_batch_metas_add(GstEkBatch *batch, const GstVideoInfo *info, GstBuffer *output)
{
  add_slots(batch, output);
  add_tensor(batch, info, output);
}

GstEkMove gst_ek_slot_move(const GstEkBatch *batch, gint index, const GstVideoInfo *info)
{
  const GstEkSlot *slot = &batch->slots[index];
  const GstEkSize size = batch->slot_size;
  const EkRect bounds = {0, index * size.height, size.width, size.height};
  GstEkMapping mapping = slot->mapping;

  mapping.picture.y += bounds.y;
  return (GstEkMove){&slot->input->info, info, mapping, bounds};
}

gint gst_ek_count_slots(GstBuffer *frame)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta(frame, META_NAME);
  const GValue *slots =
      meta ? gst_structure_get_value(gst_custom_meta_get_structure(meta), "slots") : NULL;

  return slots && GST_VALUE_HOLDS_ARRAY(slots) ? MAX((gint)gst_value_array_get_size(slots), 1) : 1;
}

gint gst_ek_query_slots(GstPad *sinkpad, gint height)
{
  g_autoptr(GstQuery) query = gst_query_new_custom(
      GST_QUERY_CUSTOM, gst_structure_new(QUERY_NAME, "height", G_TYPE_INT, height, NULL));
  gint count = 1;

  if (gst_pad_peer_query(sinkpad, query))
    gst_structure_get_int(gst_query_get_structure(query), "count", &count);
  return count;
}

gboolean gst_ek_answer_slots_query(GstQuery *query, gint height, gint count)
{
  const GstStructure *question = gst_query_get_structure(query);
  gint asked = 0;

  if (!question || !gst_structure_has_name(question, QUERY_NAME))
    return FALSE;
  if (gst_structure_get_int(question, "height", &asked) && asked == height && count > 0)
    gst_structure_set(gst_query_writable_structure(query), "count", G_TYPE_INT, count, NULL);
  return TRUE;
}
