#include "padstack/batch.h"

#include <stdlib.h>

static int by_pad_number(const void *a, const void *b)
{
  const guint first = ((const PadStackSlot *)a)->pad->number;
  const guint second = ((const PadStackSlot *)b)->pad->number;
  return (first > second) - (first < second);
}

PadStackBatch pad_stack_batch_new(GstElement *element)
{
  PadStackBatch batch = {.element = element};

  GST_OBJECT_LOCK(element);
  batch.slots = g_new0(PadStackSlot, element->numsinkpads);
  for (const GList *pad = element->sinkpads; pad; pad = pad->next)
    batch.slots[batch.count++].pad = gst_object_ref(pad->data);
  GST_OBJECT_UNLOCK(element);

  if (batch.count > 1)
    qsort(batch.slots, batch.count, sizeof *batch.slots, by_pad_number);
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
