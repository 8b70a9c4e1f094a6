/* Turns each frame into as many batches as its regions fill. */
#include "batch/metas.h"
#include "batch/render.h"
#include "common/log.h"
#include "common/metacopy.h"
#include "common/pools.h"
#include "common/tensormeta.h"
#include "gstcropstack.h"
#include "placement/analytics.h"
#include "placement/orientation.h"
#include "placement/picturemeta.h"

/* Events ======================================================================================= */

static gboolean set_caps(GstCropStack *self, GstCaps *caps)
{
  g_auto(GstEkBatch) batch = gst_ek_batch_new(GST_ELEMENT(self), 0);
  const gboolean usable = gst_ek_info_from_caps(GST_ELEMENT(self), &self->input.info, caps, 1);

  gst_caps_replace(&self->input.caps, usable ? caps : NULL);
  return usable && crop_stack_negotiate(self, &batch) == GST_FLOW_OK;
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
  crop_stack_set_pool(self, NULL);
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

/* A frame may have thousands of metas, and each look-up goes through them all. So those that every
 * batch needs are picked out once. */
typedef struct {
  GstBuffer *frame;
  GstBuffer *picture; /* its memory, with the metas that say where the picture lies */
  GstBuffer *notes;   /* no memory, and the metas that go with each batch */
} Parts;

static void parts_clear(Parts *parts)
{
  gst_buffer_unref(parts->picture);
  gst_buffer_unref(parts->notes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parts, parts_clear)

static gboolean locates_picture(const GstMeta *meta)
{
  return meta->info->api == GST_VIDEO_META_API_TYPE ||
         meta->info->api == GST_VIDEO_CROP_META_API_TYPE || gst_ek_is_picture_meta(meta);
}

/* It says nothing of pixels or their places, like a timecode. Some that do have no tag for that. */
static gboolean is_note(const GstMeta *meta)
{
  const char *const *tags = gst_meta_api_type_get_tags(meta->info->api);

  return (!tags || !tags[0] || (!tags[1] && strcmp(tags[0], GST_META_TAG_VIDEO_STR) == 0)) &&
         !gst_ek_is_analytics(meta) && !gst_ek_is_tensor_meta(meta) &&
         meta->info->api != GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE;
}

static Parts parts_of(GstBuffer *frame)
{
  const Parts parts = {frame, gst_buffer_new(), gst_buffer_new()};
  GstMetaTransformCopy whole = {FALSE, 0, -1};
  gpointer state = NULL;

  gst_buffer_copy_into(parts.picture, frame, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0,
                       -1);
  /* Copying would duplicate memory that does not allow sharing. */
  for (guint i = 0; i < gst_buffer_n_memory(frame); i++)
    gst_buffer_append_memory(parts.picture, gst_buffer_get_memory(frame, i));
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta(frame, &state));) {
    GstBuffer *part = locates_picture(meta) ? parts.picture : is_note(meta) ? parts.notes : NULL;

    if (part && meta->info->transform_func)
      meta->info->transform_func(part, meta, frame, _gst_meta_transform_copy, &whole);
  }
  return parts;
}

/* Each region goes into its own slot. */
static void move_regions(GstCropStack *self, const GstEkBatch *batch, GstBuffer *frame,
                         const CropStackRegions *regions, GstBuffer *output)
{
  gst_ek_analytics_reserve(output, regions->analytics ? batch->count : 0);
  for (int i = 0; i < batch->count; i++) {
    if (!batch->slots[i].valid)
      continue;
    const CropStackRegion region = crop_stack_region(regions, batch->index * batch->count + i);
    const GstEkMove move = gst_ek_slot_move(batch, i, &self->output.info);

    if (region.roi)
      gst_ek_move_meta(output, region.roi, frame, &move);
    if (region.is_detection)
      gst_ek_analytics_move_one(output, regions->analytics, frame, (guint)region.id,
                                regions->has_details, &move);
  }
}

static GstFlowReturn push_batch(GstCropStack *self, GstEkBatch *batch, const Parts *parts,
                                const CropStackRegions *regions)
{
  const int first = batch->index * batch->count;
  const int used = MIN(batch->count, regions->count - first);
  g_autoptr(GstBuffer) output = NULL;

  crop_stack_empty_slots(self, batch, batch->count);
  for (int i = 0; i < batch->count; i++) {
    const CropStackRegion region = crop_stack_region(regions, first + MIN(i, used - 1));
    fill_slot(self, &batch->slots[i], parts->picture, i < used ? &region : NULL);
  }

  const GstFlowReturn flow = gst_ek_pool_acquire(batch->element, self->pool, &output);
  if (flow != GST_FLOW_OK)
    return flow;
  gst_buffer_copy_into(output, parts->frame, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  if (first == 0)
    GST_BUFFER_FLAG_SET(output, GST_BUFFER_FLAGS(parts->frame) & GST_BUFFER_FLAG_DISCONT);
  if (!gst_ek_batch_render(batch, &self->engine, &self->output.info, output))
    return GST_FLOW_ERROR;

  gst_buffer_copy_into(output, parts->notes, GST_BUFFER_COPY_META, 0, -1);
  move_regions(self, batch, parts->frame, regions, output);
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

static GstFlowReturn push_regions(GstCropStack *self, GstEkBatch *batch, GstBuffer *frame)
{
  g_auto(CropStackRegions) regions = crop_stack_find_regions(&self->active.choice, batch, frame);
  g_auto(Parts) parts = parts_of(frame);
  GstFlowReturn flow = regions.count ? GST_FLOW_OK : push_gap(self, frame);

  GST_EK_LOG(self, "the frame of %" GST_TIME_FORMAT " has %d regions",
             GST_TIME_ARGS(GST_BUFFER_PTS(frame)), regions.count);
  if (regions.missed_detections && gst_ek_is_news(self, "analytics"))
    GST_EK_WARNING(self, CORE, NOT_IMPLEMENTED,
                   "The frames have an analytics meta, whose detections are left out: the plugin "
                   "was built without gstreamer-analytics-1.0");

  batch->n_batches = (regions.count + batch->count - 1) / batch->count;
  for (batch->index = 0; batch->index < batch->n_batches && flow == GST_FLOW_OK; batch->index++)
    flow = push_batch(self, batch, &parts, &regions);
  return flow;
}

GstFlowReturn crop_stack_chain(GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstCropStack *self = GST_CROP_STACK(parent);
  g_autoptr(GstBuffer) frame = buffer;
  g_auto(GstEkBatch) batch = gst_ek_batch_new(GST_ELEMENT(self), 0);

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

  const GstFlowReturn flow = crop_stack_negotiate(self, &batch);
  return flow == GST_FLOW_OK ? push_regions(self, &batch, frame) : flow;
}
