#include "batch.h"

#include <rules/crop.h>

GstEkBatch gst_ek_batch_new(GstElement *element, gint count)
{
  return (GstEkBatch){
      .element = element, .count = count, .slots = g_new0(GstEkSlot, count), .n_batches = 1};
}

void gst_ek_batch_clear(GstEkBatch *batch)
{
  for (gint i = 0; i < batch->count; i++) {
    gst_clear_buffer(&batch->slots[i].frame);
    gst_clear_structure(&batch->slots[i].fields);
    g_clear_pointer(&batch->slots[i].sample, gst_sample_unref);
    gst_clear_object(&batch->slots[i].pad);
  }
  g_clear_pointer(&batch->slots, g_free);
  batch->count = 0;
}

GstEkSlot gst_ek_slot_new(gpointer pad, const GstEkInput *input, GstEkRangeMemory *range)
{
  return (GstEkSlot){.pad = gst_object_ref(pad),
                     .input = input,
                     .range = range,
                     .running_time = GST_CLOCK_TIME_NONE,
                     .frame_number = GST_BUFFER_OFFSET_NONE};
}

GstEkView gst_ek_slot_view(const GstEkBatch *batch, const GstEkSlot *slot)
{
  if (slot->angle == 0)
    return gst_ek_view(slot->input, slot->from, &batch->placement, &batch->info);

  GstEkPlacement placement = batch->placement;

  placement.direction = (GstVideoOrientationMethod)gst_ek_orientation_of_oriented(
      gst_ek_input_orientation(slot->input, &placement));
  return gst_ek_view(slot->input, slot->from, &placement, &batch->info);
}

const GstEkSlot *gst_ek_batch_first_input(const GstEkBatch *batch)
{
  for (gint i = 0; i < batch->count; i++)
    if (batch->slots[i].input->caps)
      return &batch->slots[i];
  return NULL;
}

const GstEkSlot *gst_ek_batch_first_picture(const GstEkBatch *batch)
{
  for (gint i = 0; i < batch->count; i++)
    if (batch->slots[i].frame)
      return &batch->slots[i];
  return NULL;
}

void gst_ek_batch_warn(GstEkProperties *properties, const GstEkPlacement *placement)
{
  gst_ek_placement_warn(properties, placement, placement->width && placement->height);
  gst_ek_settings_warn_of_colors(properties, NULL); /* empty slots show it in any border mode */
}
