/* Turns each frame into as many batches as its regions fill. */
#include "batch/metas.h"
#include "batch/render.h"
#include "common/log.h"
#include "common/pools.h"
#include "common/tensormeta.h"
#include "gstcropstack.h"
#include "placement/analytics.h"
#include "placement/conversion.h"
#include "placement/orientation.h"

/* Negotiation ================================================================================== */

static void set_pool(GstCropStack *self, GstBufferPool *pool)
{
  if (self->pool && self->pool != pool)
    gst_buffer_pool_set_active(self->pool, FALSE);
  gst_object_replace((GstObject **)&self->pool, (GstObject *)pool);
}

static gboolean send_caps(GstCropStack *self)
{
  g_autoptr(GstQuery) query = gst_query_new_allocation(self->output.caps, TRUE);
  g_autoptr(GstBufferPool) pool = NULL;

  if (!gst_pad_set_caps(self->srcpad, self->output.caps))
    return FALSE;
  gst_pad_peer_query(self->srcpad, query);
  if (!gst_ek_engine_decide_dense_allocation(&self->engine, query))
    return FALSE;
  gst_query_parse_nth_allocation_pool(query, 0, &pool, NULL, NULL, NULL);
  set_pool(self, pool);
  return TRUE;
}

static void empty_slots(GstCropStack *self, GstEkBatch *batch, gint count)
{
  gst_ek_batch_clear(batch);
  batch->count = count;
  batch->slots = g_new(GstEkSlot, count);
  for (gint i = 0; i < count; i++)
    batch->slots[i] = gst_ek_slot_new(self->sinkpad, &self->input);
}

/* Takes the settings, and agrees with downstream on the size that whole frames would give. */
static GstFlowReturn prepare(GstCropStack *self, GstEkBatch *batch, CropStackChoice *choice)
{
  GST_OBJECT_LOCK(self);
  gst_ek_engine_snapshot(&self->engine);
  batch->placement = self->placement;
  *choice = self->choice;
  const gint count = (gint)self->n_slots;
  GST_OBJECT_UNLOCK(self);

  empty_slots(self, batch, count);
  self->output.stale |= gst_pad_check_reconfigure(self->srcpad);
  if (!gst_ek_output_agree(&self->output, batch))
    return GST_FLOW_ERROR;
  return self->output.stale ? gst_ek_output_sent(&self->output, send_caps(self)) : GST_FLOW_OK;
}

static gboolean set_caps(GstCropStack *self, GstCaps *caps)
{
  g_auto(GstEkBatch) batch = gst_ek_batch_new(GST_ELEMENT(self), 0);
  const gboolean usable = gst_ek_info_from_caps(GST_ELEMENT(self), &self->input.info, caps, 1);
  CropStackChoice choice;

  gst_caps_replace(&self->input.caps, usable ? caps : NULL);
  return usable && prepare(self, &batch, &choice) == GST_FLOW_OK;
}

gboolean crop_stack_sink_event(GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstCropStack *self = GST_CROP_STACK(parent);

  if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS) {
    g_autoptr(GstEvent) taken = event;
    GstCaps *caps = NULL;

    gst_event_parse_caps(taken, &caps);
    return set_caps(self, caps);
  }
  if (GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT)
    gst_event_copy_segment(event, &self->segment);
  gst_ek_check_orientation(GST_ELEMENT(self), pad, gst_ek_event_orientation(event));
  return gst_pad_event_default(pad, parent, event);
}

void crop_stack_forget_stream(GstCropStack *self)
{
  set_pool(self, NULL);
  gst_clear_caps(&self->input.caps);
  gst_segment_init(&self->segment, GST_FORMAT_UNDEFINED);
  self->n_frames = 0;
  gst_ek_output_reset(&self->output);
  gst_ek_forget_news(self->sinkpad);
}

/* Batches ====================================================================================== */

static gboolean has_time(const GstCropStack *self, GstBuffer *frame)
{
  return self->segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID(frame);
}

static void fill_slot(GstCropStack *self, GstEkSlot *slot, GstBuffer *frame,
                      const CropStackRegion *region)
{
  slot->fields = gst_structure_new(
      "slot", "region-id", G_TYPE_INT, region ? region->id : -1, "label", G_TYPE_STRING,
      region && region->label ? g_quark_to_string(region->label) : "", NULL);
  if (!region)
    return;
  slot->frame_number = self->n_frames - 1;
  if (has_time(self, frame))
    slot->running_time =
        gst_segment_to_running_time(&self->segment, GST_FORMAT_TIME, GST_BUFFER_PTS(frame));
  slot->from = region->box;
  slot->valid = region->box.width > 0;
  if (slot->valid)
    slot->frame = gst_buffer_ref(frame);
  else if (gst_ek_is_news(self, "empty"))
    GST_EK_WARNING(self, STREAM, FORMAT,
                   "Region %d is empty or lies outside the %dx%d frame. The slots of such regions "
                   "are not valid",
                   region->id, self->input.info.width, self->input.info.height);
}

/* An empty buffer with those that say nothing of pixels or their places, such as timecodes. Some
 * that do have no tag to say so. */
static GstBuffer *collect_plain_metas(GstBuffer *frame)
{
  GstBuffer *output = gst_buffer_new();
  GstMetaTransformCopy whole = {FALSE, 0, -1};
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta(frame, &state));) {
    const char *const *tags = gst_meta_api_type_get_tags(meta->info->api);
    const gboolean is_plain =
        !tags || !tags[0] || (!tags[1] && strcmp(tags[0], GST_META_TAG_VIDEO_STR) == 0);

    if (is_plain && meta->info->transform_func && !gst_ek_is_analytics(meta) &&
        !gst_ek_is_batch_tensor(meta) &&
        meta->info->api != GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)
      meta->info->transform_func(output, meta, frame, _gst_meta_transform_copy, &whole);
  }
  return output;
}

static GstFlowReturn push_batch(GstCropStack *self, GstEkBatch *batch, GstBuffer *frame,
                                GstBuffer *plain_metas, const CropStackRegions *regions, int first)
{
  const int used = MIN(batch->count, regions->count - first);
  g_autoptr(GstBuffer) output = NULL;

  empty_slots(self, batch, batch->count);
  for (int i = 0; i < batch->count; i++) {
    const CropStackRegion region = crop_stack_region(regions, first + MIN(i, used - 1));
    fill_slot(self, &batch->slots[i], frame, i < used ? &region : NULL);
  }

  const GstFlowReturn flow = gst_ek_pool_acquire(batch->element, self->pool, &output);
  if (flow != GST_FLOW_OK)
    return flow;
  gst_buffer_copy_into(output, frame, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  if (first == 0)
    GST_BUFFER_FLAG_SET(output, GST_BUFFER_FLAGS(frame) & GST_BUFFER_FLAG_DISCONT);
  if (!gst_ek_batch_render(batch, &self->engine, &self->output.info, output))
    return GST_FLOW_ERROR;

  gst_buffer_copy_into(output, plain_metas, GST_BUFFER_COPY_META, 0, -1);
  for (int i = 0; i < used; i++) {
    GstMeta *own = crop_stack_region(regions, first + i).meta;
    const GstEkMove move = gst_ek_slot_move(batch, i, &self->output.info);

    if (own && batch->slots[i].valid)
      gst_ek_move_meta(output, own, frame, &move);
  }
  return gst_pad_push(self->srcpad, g_steal_pointer(&output));
}

/* A frame with no time leaves nothing to tell. A refused event has its reason in the pad. */
static GstFlowReturn push_gap(GstCropStack *self, GstBuffer *frame)
{
  if (!GST_BUFFER_PTS_IS_VALID(frame) ||
      gst_pad_push_event(self->srcpad,
                         gst_event_new_gap(GST_BUFFER_PTS(frame), GST_BUFFER_DURATION(frame))))
    return GST_FLOW_OK;
  return gst_pad_is_linked(self->srcpad) ? gst_pad_get_last_flow_return(self->srcpad)
                                         : GST_FLOW_NOT_LINKED;
}

static GstFlowReturn push_regions(GstCropStack *self, GstEkBatch *batch, GstBuffer *frame,
                                  const CropStackChoice *choice)
{
  const GstVideoInfo placed = gst_ek_converted_info(&batch->placement, &self->input.info);
  g_auto(CropStackRegions) regions =
      crop_stack_find_regions(choice, frame, (GstEkSize){placed.width, placed.height},
                              gst_ek_grid(&placed), batch->slot_size);
  g_autoptr(GstBuffer) plain_metas = collect_plain_metas(frame);
  GstFlowReturn flow = regions.count ? GST_FLOW_OK : push_gap(self, frame);

  GST_EK_LOG(self, "the frame of %" GST_TIME_FORMAT " has %d regions",
             GST_TIME_ARGS(GST_BUFFER_PTS(frame)), regions.count);
  if (regions.missed_detections && gst_ek_is_news(self, "analytics"))
    GST_EK_WARNING(self, CORE, NOT_IMPLEMENTED,
                   "The frames have an analytics meta, whose detections are left out: the plugin "
                   "was built without gstreamer-analytics-1.0");
  for (int first = 0; first < regions.count && flow == GST_FLOW_OK; first += batch->count)
    flow = push_batch(self, batch, frame, plain_metas, &regions, first);
  return flow;
}

GstFlowReturn crop_stack_chain(GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstCropStack *self = GST_CROP_STACK(parent);
  g_autoptr(GstBuffer) frame = buffer;
  g_auto(GstEkBatch) batch = gst_ek_batch_new(GST_ELEMENT(self), 0);
  CropStackChoice choice;

  if (!self->input.caps)
    return GST_FLOW_NOT_NEGOTIATED;
  self->n_frames++;

  const GstClockTime time =
      has_time(self, frame)
          ? gst_segment_to_stream_time(&self->segment, GST_FORMAT_TIME, GST_BUFFER_PTS(frame))
          : GST_CLOCK_TIME_NONE;
  if (GST_CLOCK_TIME_IS_VALID(time))
    gst_object_sync_values(parent, time);
  gst_ek_check_crop(GST_ELEMENT(self), pad, &self->input.info, frame);
  self->output.stale |= gst_ek_engine_follow(&self->engine, frame);

  const GstFlowReturn flow = prepare(self, &batch, &choice);
  return flow == GST_FLOW_OK ? push_regions(self, &batch, frame, &choice) : flow;
}
