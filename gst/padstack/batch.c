#include "padstack/batch.h"

PadStackBatch pad_stack_batch_new(GstElement *element)
{
  g_autoptr(GPtrArray) pads = pad_stack_list_pads(element);
  const PadStackBatch batch = {
      .element = element, .count = (gint)pads->len, .slots = g_new0(PadStackSlot, pads->len)};

  for (gint i = 0; i < batch.count; i++)
    batch.slots[i].pad = gst_object_ref(pads->pdata[i]);
  return batch;
}

void pad_stack_batch_clear(PadStackBatch *batch)
{
  for (gint i = 0; i < batch->count; i++) {
    gst_clear_buffer(&batch->slots[i].frame);
    gst_object_unref(batch->slots[i].pad);
  }
  g_free(batch->slots);
}

GstPadStackPad *pad_stack_batch_first_pad(const PadStackBatch *batch)
{
  for (gint i = 0; i < batch->count; i++)
    if (batch->slots[i].pad->shown.caps)
      return batch->slots[i].pad;
  return NULL;
}
