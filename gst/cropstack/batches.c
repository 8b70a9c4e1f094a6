/* Turns each frame into as many batches as its regions fill. */
#include "batch/metas.h"
#include "batch/render.h"
#include "common/log.h"
#include "common/meta.h"
#include "common/pools.h"
#include "common/tensormeta.h"
#include "gstcropstack.h"
#include "placement/fields.h"

/* A spare slot has no region. */
static GstStructure *region_fields(const CropStackJob *job, const CropStackRegion *region,
                                   int index)
{
  const GstEkObject *object =
      region && region->object >= 0 ? crop_stack_object(&job->regions, region->object) : NULL;
  const int number = region ? index : -1;
  const GQuark label = object ? object->label : 0;
  GstStructure *fields = gst_structure_new_empty("slot");
  GstMeta *tracks = job->contents.has_details ? job->contents.analytics : NULL;
  guint64 track;

  GST_EK_SET_FIELD(fields, "region-id", G_TYPE_INT, object ? gst_ek_object_id(object) : number);
  GST_EK_SET_FIELD(fields, "region-index", G_TYPE_INT, object ? region->object : number);
  GST_EK_SET_FIELD(fields, "label", G_TYPE_STRING, label ? g_quark_to_string(label) : "");
  if (object && gst_ek_object_track(object, tracks, &track))
    gst_structure_set(fields, "track-id", G_TYPE_UINT64, track, NULL);
  return fields;
}

static void fill_slot(GstCropStack *self, GstEkSlot *slot, const CropStackRegion *region)
{
  const GstSegment *segment = &GST_BASE_TRANSFORM(self)->segment;
  const CropStackJob *job = &self->job;

  slot->frame_number = self->parent.n_frames - 1;
  if (segment->format == GST_FORMAT_TIME)
    slot->running_time =
        gst_segment_to_running_time(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(job->picture));
  slot->within = region->within;
  slot->from = region->cut.rect;
  slot->angle = region->cut.angle;
  slot->grown = region->grown;
  slot->valid = slot->from.width > 0;
  if (slot->valid)
    slot->frame = gst_buffer_ref(job->picture);
  else if (region->object >= 0 && gst_ek_first_time(self, "empty"))
    GST_EK_WARNING(self, STREAM, FORMAT,
                   "Region %d is empty or lies outside the %dx%d frame. The slots of such regions "
                   "are not valid",
                   gst_ek_object_id(crop_stack_object(&job->regions, region->object)),
                   slot->input->info.width, slot->input->info.height);
}

static void attach_frame(GstCropStack *self, const GstEkBatch *batch, GstEkSlot *slot,
                         const CropStackRegion *region)
{
  const CropStackJob *job = &self->job;

  slot->sample =
      gst_ek_attachment_new(job->lent, slot->pad, slot->input, &GST_BASE_TRANSFORM(self)->segment,
                            slot->valid ? slot->within->place.to_source : GST_EK_IDENTITY);

  GstEkOrigin *origin = gst_ek_origin_of(slot->sample);
  origin->serial = job->serial;
  origin->has_more = batch->index + 1 < batch->n_batches;
  origin->is_tile = region && region->object < 0;
  origin->object = region ? region->object : -1;
  origin->slot_size = batch->slot_size;
}

/* The first slot has the attached frame even if that has no region. */
static void fill_slots(GstCropStack *self, GstEkBatch *batch)
{
  const CropStackJob *job = &self->job;

  for (int i = 0; i < batch->count; i++) {
    const int index = batch->index * batch->count + i;
    const gboolean is_used = index < job->regions.count;
    const CropStackRegion region =
        is_used ? crop_stack_region(&job->regions, index) : (CropStackRegion){0};

    batch->slots[i].fields = region_fields(job, is_used ? &region : NULL, index);
    if (is_used)
      fill_slot(self, &batch->slots[i], &region);
    if (job->lent && (is_used || i == 0))
      attach_frame(self, batch, &batch->slots[i], is_used ? &region : NULL);
  }
}

static gboolean locates_picture(const GstMeta *meta)
{
  return meta->info->api == GST_VIDEO_META_API_TYPE ||
         meta->info->api == GST_VIDEO_CROP_META_API_TYPE;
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
  CropStackJob job = {frame,
                      gst_buffer_new(),
                      gst_buffer_new(),
                      .serial = gst_util_seqnum_next(),
                      .regions = regions,
                      .contents = crop_stack_find_contents(&regions, frame)};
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
    job.misses_detections |= !job.contents.analytics && gst_ek_is_analytics(meta);
  }
  return job;
}

void crop_stack_end_job(GstCropStack *self)
{
  crop_stack_regions_clear(&self->job.regions);
  crop_stack_contents_clear(&self->job.contents);
  gst_clear_buffer(&self->job.lent);
  gst_clear_buffer(&self->job.picture);
  gst_clear_buffer(&self->job.notes);
  gst_clear_buffer(&self->job.frame);
}

static GstFlowReturn draw_batch(GstCropStack *self, GstEkBatch *batch, GstBuffer **result)
{
  const CropStackJob *job = &self->job;
  g_autoptr(GstBufferPool) pool = gst_base_transform_get_buffer_pool(GST_BASE_TRANSFORM(self));
  g_autoptr(GstBuffer) output = NULL;

  fill_slots(self, batch);

  const GstFlowReturn flow =
      pool ? gst_ek_pool_acquire(batch->element, pool, &output) : GST_FLOW_NOT_NEGOTIATED;
  if (flow != GST_FLOW_OK)
    return flow;
  gst_buffer_copy_into(output, job->frame, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  if (!gst_ek_batch_render(batch, &GST_EK_FILTER(self)->engine, &self->output.info, output))
    return GST_FLOW_ERROR;

  gst_ek_output_note_pictures(&self->output, batch);
  gst_buffer_copy_into(output, job->notes, GST_BUFFER_COPY_META, 0, -1);
  crop_stack_move_contents(&job->contents, &job->regions, batch, &self->output.info, output);
  if (!job->regions.count)
    GST_BUFFER_FLAG_SET(output, GST_BUFFER_FLAG_GAP);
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
  self->job.lent = gst_ek_placer_lend_frame(&self->parent, frame);

  GST_EK_LOG(self, "the frame of %" GST_TIME_FORMAT " has %d regions",
             GST_TIME_ARGS(GST_BUFFER_PTS(frame)), self->job.regions.count);
  if (self->job.misses_detections && gst_ek_first_time(self, "analytics"))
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
  /* Queues set no limit to events, so a gap could not take the frame along. */
  if (job->lent)
    batch.n_batches = MAX(batch.n_batches, 1);

  const GstFlowReturn flow =
      batch.n_batches ? draw_batch(self, &batch, output) : push_gap(trans->srcpad, job->frame);
  gst_ek_batch_clear(&batch); /* a pool discards a frame whose memory is still in use */
  if (flow != GST_FLOW_OK || job->next_batch >= batch.n_batches)
    crop_stack_end_job(self);
  return flow;
}
