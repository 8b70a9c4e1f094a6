/* Turns each frame into as many batches as its regions fill. */
#include "batch/metas.h"
#include "batch/render.h"
#include "common/log.h"
#include "common/meta.h"
#include "common/pools.h"
#include "common/tensormeta.h"
#include "gstcropstack.h"
#include "placement/analytics.h"
#include "placement/picturemeta.h"

static void fill_slot(GstCropStack *self, GstEkSlot *slot, GstBuffer *frame,
                      const CropStackRegion *region)
{
  const GstSegment *segment = &GST_BASE_TRANSFORM(self)->segment;

  slot->fields = gst_structure_new(
      "slot", "region-id", G_TYPE_INT, region ? region->id : -1, "label", G_TYPE_STRING,
      region && region->label ? g_quark_to_string(region->label) : "", NULL);
  if (!region)
    return;
  slot->frame_number = self->parent.n_frames - 1;
  if (segment->format == GST_FORMAT_TIME)
    slot->running_time =
        gst_segment_to_running_time(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(frame));
  slot->from = region->box;
  slot->valid = region->box.width > 0;
  if (slot->valid)
    slot->frame = gst_buffer_ref(frame);
  else if (gst_ek_first_time(self, "empty"))
    GST_EK_WARNING(self, STREAM, FORMAT,
                   "Region %d is empty or lies outside the %dx%d frame. The slots of such regions "
                   "are not valid",
                   region->id, slot->input->info.width, slot->input->info.height);
}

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

/* It takes the frame. */
static CropStackJob new_job(GstBuffer *frame, CropStackRegions regions)
{
  const CropStackJob job = {frame, gst_buffer_new(), gst_buffer_new(), regions, 0};
  GstMetaTransformCopy whole = {FALSE, 0, -1};
  gpointer state = NULL;

  gst_buffer_copy_into(job.picture, frame, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0,
                       -1);
  /* Copying would duplicate memory that does not allow sharing. */
  for (guint i = 0; i < gst_buffer_n_memory(frame); i++)
    gst_buffer_append_memory(job.picture, gst_buffer_get_memory(frame, i));
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta(frame, &state));) {
    GstBuffer *part = locates_picture(meta) ? job.picture : is_note(meta) ? job.notes : NULL;

    if (part && meta->info->transform_func)
      meta->info->transform_func(part, meta, frame, _gst_meta_transform_copy, &whole);
  }
  return job;
}

void crop_stack_end_job(GstCropStack *self)
{
  crop_stack_regions_clear(&self->job.regions);
  gst_clear_buffer(&self->job.picture);
  gst_clear_buffer(&self->job.notes);
  gst_clear_buffer(&self->job.frame);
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

    GstVideoRegionOfInterestMeta *moved =
        region.roi ? gst_ek_move_region(output, region.roi, &move) : NULL;
    if (!region.is_detection)
      continue;

    const guint id = gst_ek_analytics_move_one(output, regions->analytics, frame, (guint)region.id,
                                               regions->has_details, &move);
    if (moved)
      moved->id = (int)id;
  }
}

static GstFlowReturn draw_batch(GstCropStack *self, GstEkBatch *batch, GstBuffer **result)
{
  const CropStackJob *job = &self->job;
  const int first = batch->index * batch->count;
  const int used = MIN(batch->count, job->regions.count - first);
  g_autoptr(GstBufferPool) pool = gst_base_transform_get_buffer_pool(GST_BASE_TRANSFORM(self));
  g_autoptr(GstBuffer) output = NULL;

  for (int i = 0; i < batch->count; i++) {
    const CropStackRegion region = crop_stack_region(&job->regions, first + MIN(i, used - 1));
    fill_slot(self, &batch->slots[i], job->picture, i < used ? &region : NULL);
  }

  const GstFlowReturn flow =
      pool ? gst_ek_pool_acquire(batch->element, pool, &output) : GST_FLOW_NOT_NEGOTIATED;
  if (flow != GST_FLOW_OK)
    return flow;
  gst_buffer_copy_into(output, job->frame, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  if (!gst_ek_batch_render(batch, &GST_EK_FILTER(self)->engine, &self->output.info, output))
    return GST_FLOW_ERROR;

  gst_ek_output_note_pictures(&self->output, batch);
  gst_buffer_copy_into(output, job->notes, GST_BUFFER_COPY_META, 0, -1);
  move_regions(self, batch, job->frame, &job->regions, output);
  *result = g_steal_pointer(&output);
  return GST_FLOW_OK;
}

/* A frame with no time leaves nothing to tell. A refused event has its reason in the pad. */
static GstFlowReturn push_gap(GstPad *srcpad, GstBuffer *frame)
{
  if (!GST_BUFFER_PTS_IS_VALID(frame) ||
      gst_pad_push_event(srcpad,
                         gst_event_new_gap(GST_BUFFER_PTS(frame), GST_BUFFER_DURATION(frame))))
    return GST_FLOW_OK;
  return gst_pad_is_linked(srcpad) ? gst_pad_get_last_flow_return(srcpad) : GST_FLOW_NOT_LINKED;
}

/* It takes the frame. */
static void start_job(GstCropStack *self, const GstEkBatch *batch, GstBuffer *frame)
{
  crop_stack_end_job(self); /* downstream may have refused one of its batches */
  self->job = new_job(frame, crop_stack_find_regions(&self->active.choice, batch, frame));

  GST_EK_LOG(self, "the frame of %" GST_TIME_FORMAT " has %d regions",
             GST_TIME_ARGS(GST_BUFFER_PTS(frame)), self->job.regions.count);
  if (self->job.regions.missed_detections && gst_ek_first_time(self, "analytics"))
    GST_EK_WARNING(self, CORE, NOT_IMPLEMENTED,
                   "The frames have an analytics meta, whose detections are left out: the plugin "
                   "was built without gstreamer-analytics-1.0");
}

/* GstBaseTransform calls this until it gives no buffer. */
GstFlowReturn crop_stack_generate_output(GstBaseTransform *trans, GstBuffer **output)
{
  GstCropStack *self = GST_CROP_STACK(trans);
  CropStackJob *job = &self->job;

  if (!trans->queued_buf && !job->frame)
    return GST_FLOW_OK;

  g_auto(GstEkBatch) batch = crop_stack_new_batch(self);
  if (trans->queued_buf)
    start_job(self, &batch, g_steal_pointer(&trans->queued_buf));
  batch.index = job->next_batch++;
  batch.n_batches = (job->regions.count + batch.count - 1) / batch.count;

  const GstFlowReturn flow =
      batch.n_batches ? draw_batch(self, &batch, output) : push_gap(trans->srcpad, job->frame);
  gst_ek_batch_clear(&batch); /* a pool discards a frame whose memory is still in use */
  if (flow != GST_FLOW_OK || job->next_batch >= batch.n_batches)
    crop_stack_end_job(self);
  return flow;
}
