#include "metas.h"

#include "common/meta.h"
#include "common/tensormeta.h"
#include "placement/fields.h"

#define QUERY_NAME "GstPadStackSlots"

void gst_ek_batch_meta_register(void)
{
  gst_ek_meta_keep_samples_local(
      gst_ek_custom_meta_register(GST_EK_BATCH_META, gst_ek_custom_meta_keep_if_unmoved));
}

static GstEkPlace place_of(const GstEkSlot *slot)
{
  if (!slot->frame)
    return (GstEkPlace){0};
  if (slot->within)
    return gst_ek_place_part(slot->within->place, &slot->mapping);
  if (slot->input->crop.width)
    return gst_ek_place_part(gst_ek_place_in(slot->frame, gst_ek_whole_frame(&slot->input->info)),
                             &slot->mapping);
  return gst_ek_place_whole(gst_ek_place_in(slot->frame, slot->mapping.from), &slot->mapping);
}

/* A crop of an earlier batch is from that slot's camera and frame. */
static void inherit_fields(GstStructure *fields, const GstStructure *earlier)
{
  static const char *const names[] = {"pad", "pts", "running-time", "frame-number"};

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    if (gst_structure_has_field(earlier, names[i]))
      gst_structure_set_value(fields, names[i], gst_structure_get_value(earlier, names[i]));
}

static GstStructure *describe_slot(GstEkSlot *slot)
{
  const GstClockTime pts = slot->frame ? GST_BUFFER_PTS(slot->frame) : GST_CLOCK_TIME_NONE;
  const GstEkPlace place = place_of(slot);
  GstStructure *fields =
      slot->fields ? g_steal_pointer(&slot->fields) : gst_structure_new_empty("slot");

  GST_EK_SET_FIELD(fields, "pad", G_TYPE_STRING, GST_PAD_NAME(slot->pad));
  GST_EK_SET_FIELD(fields, "valid", G_TYPE_BOOLEAN, slot->valid);
  GST_EK_SET_FIELD(fields, "pts", G_TYPE_UINT64, pts);
  GST_EK_SET_FIELD(fields, "running-time", G_TYPE_UINT64, slot->running_time);
  GST_EK_SET_FIELD(fields, "frame-number", G_TYPE_UINT64, slot->frame_number);
  gst_ek_slot_write(fields, &place);
  if (slot->within && slot->within->fields)
    inherit_fields(fields, slot->within->fields);
  if (slot->sample)
    gst_structure_set(fields, "sample", GST_TYPE_SAMPLE, slot->sample, NULL);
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
      gst_custom_meta_get_structure(gst_buffer_add_custom_meta(output, GST_EK_BATCH_META));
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
  return (GstEkMove){&slot->input->info, info, mapping, .bounds = bounds, .is_into_slot = TRUE};
}

void gst_ek_batch_move_edges(const GstEkBatch *batch, const GstEkEdgeSource *source,
                             const GstVideoInfo *info, GstBuffer *output)
{
  GstEkMovedEdges moved = {0};

  for (gint i = 0; i < batch->count; i++) {
    const GstEkSlot *slot = &batch->slots[i];
    if (!slot->frame)
      continue;

    const GstEkMove move = gst_ek_slot_move(batch, i, info);
    g_auto(GstEkEdgeSource) own =
        source ? (GstEkEdgeSource){0} : gst_ek_edge_source_of(slot->frame, 1);

    /* The rectangle of an oriented crop is not where its pixels come from. */
    gst_ek_moved_edges_follow(&moved, source ? source : &own,
                              slot->angle != 0 ? slot->within->bounds : slot->mapping.from, &move);
  }
  gst_ek_moved_edges_attach(&moved, output);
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
