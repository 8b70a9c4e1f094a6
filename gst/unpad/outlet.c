#include "outlet.h"

#include "common/caps.h"
#include "common/log.h"
#include "common/pools.h"

G_DEFINE_TYPE(GstUnpadPad, gst_unpad_pad, GST_TYPE_PAD)

/* Containers round timestamps to this, so what is left between two frames is no gap. */
#define ROUNDING GST_MSECOND

/* Sticky events ================================================================================ */

/* Each camera is a stream of its own. */
void unpad_outlet_start_stream(GstUnpadPad *self, GstPad *sinkpad)
{
  GstPad *pad = GST_PAD(self);
  g_autoptr(GstEvent) start = gst_pad_get_sticky_event(sinkpad, GST_EVENT_STREAM_START, 0);
  guint group;

  if (!start)
    return;
  if (GST_PAD_TEMPLATE_PRESENCE(GST_PAD_PAD_TEMPLATE(pad)) == GST_PAD_ALWAYS) {
    g_autoptr(GstEvent) old = gst_pad_get_sticky_event(pad, GST_EVENT_STREAM_START, 0);

    /* A copy, since a pad does not send the very event that it has already. */
    if (!old || GST_EVENT_SEQNUM(old) != GST_EVENT_SEQNUM(start) || GST_PAD_IS_EOS(pad))
      gst_pad_push_event(pad, gst_event_copy(start));
    return;
  }

  g_autofree char *id = gst_pad_create_stream_id(pad, self->element, GST_PAD_NAME(pad));
  g_autofree char *old_id = gst_pad_get_stream_id(pad);
  if (g_strcmp0(id, old_id) == 0 && !GST_PAD_IS_EOS(pad))
    return;

  GstEvent *own = gst_event_new_stream_start(id);
  if (gst_event_parse_group_id(start, &group))
    gst_event_set_group_id(own, group);
  gst_pad_push_event(pad, own);
}

void unpad_outlet_end(GstUnpadPad *self, GstPad *sinkpad)
{
  g_autoptr(GstEvent) segment = gst_pad_get_sticky_event(sinkpad, GST_EVENT_SEGMENT, 0);

  if (GST_PAD_IS_EOS(self))
    return;

  GstEvent *eos = gst_event_new_eos();
  if (segment)
    gst_event_set_seqnum(eos, gst_event_get_seqnum(segment));
  unpad_outlet_start_stream(self, sinkpad);
  gst_pad_push_event(GST_PAD(self), eos);
  self->is_up_to_date = FALSE;
}

static void send_caps(GstPad *pad, GstCaps *caps)
{
  g_autoptr(GstCaps) current = gst_pad_get_current_caps(pad);

  if (!current || (current != caps && !gst_caps_is_equal(current, caps)))
    gst_pad_push_event(pad, gst_event_new_caps(caps));
}

/* FALSE if the pad has none. */
static gboolean copy_segment(GstPad *pad, GstSegment *segment, guint32 *seqnum)
{
  g_autoptr(GstEvent) event = gst_pad_get_sticky_event(pad, GST_EVENT_SEGMENT, 0);

  if (!event)
    return FALSE;
  gst_event_copy_segment(event, segment);
  *seqnum = gst_event_get_seqnum(event);
  return TRUE;
}

/* It has the number of the sink pad's, and so of the seek that led to it. */
static void send_segment(GstPad *pad, GstPad *sinkpad, const GstSegment *wanted)
{
  guint32 seqnum = GST_SEQNUM_INVALID, old_seqnum;
  GstSegment segment, old;

  gst_segment_init(&segment, GST_FORMAT_TIME);
  copy_segment(sinkpad, &segment, &seqnum);
  if (wanted && wanted->format != GST_FORMAT_UNDEFINED)
    segment = *wanted;
  if (copy_segment(pad, &old, &old_seqnum)) {
    old.position = segment.position; /* it moves with every frame */
    if (gst_segment_is_equal(&old, &segment) && (!seqnum || seqnum == old_seqnum))
      return;
  }

  GstEvent *event = gst_event_new_segment(&segment);
  if (seqnum)
    gst_event_set_seqnum(event, seqnum);
  gst_pad_push_event(pad, event);
}

/* The tags on the way say that the picture is upright, but the frame is as it was stored. */
static GstEvent *with_orientation(GstTagList *tags, EkOrientation orientation)
{
  static const char *const names[] = {
      [EK_ORIENTATION_UPRIGHT] = "rotate-0",
      [EK_ORIENTATION_ROTATE_90] = "rotate-90",
      [EK_ORIENTATION_ROTATE_180] = "rotate-180",
      [EK_ORIENTATION_ROTATE_270] = "rotate-270",
      [EK_ORIENTATION_MIRROR] = "flip-rotate-0",
      [EK_ORIENTATION_FLIP] = "flip-rotate-180",
      [EK_ORIENTATION_TRANSPOSE] = "flip-rotate-270",
      [EK_ORIENTATION_TRANSVERSE] = "flip-rotate-90",
  };
  GstTagList *own = tags ? gst_tag_list_copy(tags) : gst_tag_list_new_empty();

  if (orientation || !tags || gst_tag_list_get_tag_size(own, GST_TAG_IMAGE_ORIENTATION))
    gst_tag_list_add(own, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, names[orientation],
                     NULL);
  return gst_event_new_tag(own);
}

static gboolean list_other_event(GstPad *pad, GstEvent **event, gpointer list)
{
  if (GST_EVENT_TYPE(*event) > GST_EVENT_SEGMENT && GST_EVENT_TYPE(*event) != GST_EVENT_EOS)
    g_ptr_array_add(list, gst_event_ref(*event));
  return TRUE;
}

static void send_other_events(GstUnpadPad *self, GstPad *sinkpad, EkOrientation tagged)
{
  g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func((GDestroyNotify)gst_event_unref);
  gboolean has_tags = FALSE;

  gst_pad_sticky_events_foreach(sinkpad, list_other_event, events);
  for (guint i = 0; i < events->len; i++) {
    GstEvent *event = events->pdata[i];
    GstTagList *tags = NULL;

    if (GST_EVENT_TYPE(event) == GST_EVENT_TAG)
      gst_event_parse_tag(event, &tags);
    has_tags |= tags && gst_tag_list_get_scope(tags) == GST_TAG_SCOPE_STREAM;
    gst_pad_push_event(GST_PAD(self), tags ? with_orientation(tags, tagged) : gst_event_ref(event));
  }
  if (!has_tags && (tagged || self->tagged))
    gst_pad_push_event(GST_PAD(self), with_orientation(NULL, tagged));
  self->tagged = tagged;
}

static void send_sticky_events(GstUnpadPad *self, GstPad *sinkpad, GstCaps *caps,
                               const GstSegment *segment, EkOrientation tagged)
{
  if (!self->is_up_to_date)
    unpad_outlet_start_stream(self, sinkpad);
  send_caps(GST_PAD(self), caps);
  send_segment(GST_PAD(self), sinkpad, segment);
  if (!self->is_up_to_date || tagged != self->tagged)
    send_other_events(self, sinkpad, tagged);
  self->is_up_to_date = TRUE;
}

static void set_input(GstUnpadPad *self, GstPad *input)
{
  GST_OBJECT_LOCK(self);
  G_GNUC_UNUSED g_autoptr(GstPad) old = self->input;
  self->input = input ? gst_object_ref(input) : NULL;
  GST_OBJECT_UNLOCK(self);
}

gboolean unpad_outlet_send_to_source(GstUnpadPad *self, GstEvent *event)
{
  GST_OBJECT_LOCK(self);
  g_autoptr(GstPad) input = self->input ? gst_object_ref(self->input) : NULL;
  GST_OBJECT_UNLOCK(self);

  if (input)
    return gst_pad_push_event(input, event);
  gst_event_unref(event);
  return FALSE;
}

/* Upstream chose CUDA memory with no knowledge of our peer, which may take only system memory. */
static GstCaps *caps_for_peer(GstPad *pad, GstCaps *caps)
{
  if (!gst_ek_caps_are_cuda(caps))
    return gst_caps_ref(caps);

  g_autoptr(GstCaps) current = gst_pad_get_current_caps(pad);
  g_autoptr(GstCaps) downloaded = gst_caps_copy(caps);
  gst_caps_set_features(downloaded, 0, NULL);
  if (current && (gst_caps_is_equal(current, caps) || gst_caps_is_equal(current, downloaded)))
    return gst_caps_ref(current);
  return gst_caps_ref(gst_pad_is_linked(pad) && !gst_ek_peer_takes(pad, caps) ? downloaded : caps);
}

void unpad_outlet_prepare(GstUnpadPad *self, GstPad *sinkpad, GstSample *sample)
{
  const GstEkOrigin *origin = gst_ek_origin_of(sample);
  g_autoptr(GstCaps) caps = caps_for_peer(GST_PAD(self), gst_sample_get_caps(sample));

  set_input(self, origin->pad);
  send_sticky_events(self, sinkpad, caps, gst_sample_get_segment(sample), origin->tagged);
}

/* Frames ======================================================================================= */

/* The question waits for what is queued, so it is only asked when the answer matters. */
static void ask_peer(GstUnpadPad *self, GstCaps *caps)
{
  if (gst_pad_check_reconfigure(GST_PAD(self)) || caps != self->asked_about) {
    g_autoptr(GstQuery) query = gst_query_new_allocation(caps, FALSE);

    self->peer_reads_video_meta =
        gst_pad_peer_query(GST_PAD(self), query) &&
        gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
    self->peer_reads_crop_meta =
        gst_query_find_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, NULL);
    gst_caps_replace(&self->asked_about, caps);
  }
}

static gboolean peer_can_read(GstUnpadPad *self, GstBuffer *frame, const GstVideoInfo *info)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(GST_PAD(self));
  const gboolean is_offset = gst_ek_frame_is_offset(info, frame);

  if (!caps || gst_ek_caps_are_cuda(caps))
    return TRUE;
  if (gst_ek_is_in_cuda_memory(frame))
    return FALSE;
  if (!is_offset && gst_ek_has_default_layout(info, frame))
    return TRUE;
  ask_peer(self, caps);
  return self->peer_reads_video_meta && (!is_offset || self->peer_reads_crop_meta);
}

static gboolean copy_pixels(GstElement *element, GstBuffer *to, GstBuffer *from,
                            const GstVideoInfo *info)
{
  const EkBorderParams params = EK_BORDER_PARAMS_INIT;
  GstEkFrame source, copy;
  gboolean done = FALSE;

  if (!gst_ek_frame_map(element, &source, info, from, GST_MAP_READ))
    return FALSE;
  if (gst_ek_frame_map(element, &copy, info, to, GST_MAP_WRITE)) {
    EkContext *context = ek_context_new();

    copy.image.meaning = source.image.meaning;
    done =
        context && ek_copy_with_border(context, &copy.image, &source.image, 0, 0, &params) == EK_OK;
    if (!done)
      GST_EK_OUT_OF_MEMORY(element, "a frame", info->size);
    ek_context_free(context);
    gst_ek_frame_unmap(&copy);
  }
  gst_ek_frame_unmap(&source);
  return done;
}

static gboolean drop_layout_meta(GstBuffer *frame, GstMeta **meta, gpointer has_crop)
{
  const GType api = (*meta)->info->api;

  if (api == GST_VIDEO_META_API_TYPE || (has_crop && api == GST_VIDEO_CROP_META_API_TYPE) ||
      api == GST_PARENT_BUFFER_META_API_TYPE)
    *meta = NULL;
  return TRUE;
}

/* A copy in the layout that the caps imply, or NULL after an error. */
static GstBuffer *plain_copy(GstElement *element, GstBuffer *frame, const GstVideoInfo *info)
{
  g_autoptr(GstBuffer) copy = gst_ek_share_frame(frame);
  GstMemory *memory = gst_allocator_alloc(gst_ek_allocator(), info->size, NULL);

  if (!memory) {
    GST_EK_OUT_OF_MEMORY(element, "a frame", info->size);
    return NULL;
  }
  GST_EK_LOG(element, "copying the frame: downstream does not read its strides or its memory");
  gst_buffer_replace_all_memory(copy, memory);
  gst_buffer_foreach_meta(copy, drop_layout_meta, (gpointer)gst_ek_frame_crop(info, frame));
  return copy_pixels(element, copy, frame, info) ? g_steal_pointer(&copy) : NULL;
}

static void note_end(GstUnpadPad *self, GstBuffer *frame)
{
  GstSegment segment;
  guint32 seqnum;

  if (!copy_segment(GST_PAD(self), &segment, &seqnum))
    return;
  self->end = unpad_running_span(&segment, GST_BUFFER_PTS(frame), GST_BUFFER_DURATION(frame)).end;
}

/* Its caps cannot be negotiated, so the usual error about that would not help. */
static GstFlowReturn explain(GstUnpadPad *self, GstFlowReturn flow)
{
  g_autoptr(GstCaps) caps =
      flow == GST_FLOW_NOT_NEGOTIATED ? gst_pad_get_current_caps(GST_PAD(self)) : NULL;

  if (!caps || gst_ek_peer_takes(GST_PAD(self), caps))
    return flow;

  g_autofree char *text = gst_caps_to_string(caps);
  GST_EK_ERROR(self->element, CORE, NEGOTIATION,
               "Downstream of %s refuses the source's frames, which are %s; put videoconvert or "
               "videoscale after unpad",
               GST_PAD_NAME(self), text);
  return GST_FLOW_ERROR;
}

void unpad_outlet_push(GstUnpadPad *self, GstBuffer *frame, const GstVideoInfo *info)
{
  if (!peer_can_read(self, frame, info)) {
    g_autoptr(GstBuffer) strided = frame;

    frame = plain_copy(self->element, strided, info);
  }
  if (frame)
    note_end(self, frame);
  self->flow = frame ? explain(self, gst_pad_push(GST_PAD(self), frame)) : GST_FLOW_ERROR;
}

/* Gaps ========================================================================================= */

UnpadSpan unpad_running_span(const GstSegment *segment, GstClockTime pts, GstClockTime duration)
{
  guint64 start, stop;

  if (segment->format != GST_FORMAT_TIME || !GST_CLOCK_TIME_IS_VALID(pts) ||
      !gst_segment_clip(segment, GST_FORMAT_TIME, pts,
                        pts + (GST_CLOCK_TIME_IS_VALID(duration) ? duration : 0), &start, &stop))
    return (UnpadSpan){GST_CLOCK_TIME_NONE, GST_CLOCK_TIME_NONE};
  start = gst_segment_to_running_time(segment, GST_FORMAT_TIME, start);
  stop = gst_segment_to_running_time(segment, GST_FORMAT_TIME, stop);
  return (UnpadSpan){MIN(start, stop), MAX(start, stop)};
}

/* A gap has to follow caps, and those of a camera that has never delivered are not known. */
static GstCaps *stand_in_caps(GstPad *pad, GstCaps *model)
{
  if (model && gst_ek_peer_takes(pad, model))
    return gst_caps_ref(model);

  g_autoptr(GstCaps) video = gst_ek_template_caps(FALSE);
  GstCaps *caps = gst_caps_make_writable(gst_caps_truncate(gst_pad_peer_query_caps(pad, video)));

  if (gst_caps_is_empty(caps)) {
    gst_caps_unref(caps);
    return NULL;
  }
  gst_structure_fixate_field_nearest_int(gst_caps_get_structure(caps, 0), "width", 320);
  gst_structure_fixate_field_nearest_int(gst_caps_get_structure(caps, 0), "height", 240);
  return gst_caps_fixate(caps);
}

void unpad_outlet_push_gap(GstUnpadPad *self, GstPad *sinkpad, UnpadSpan span, GstCaps *model)
{
  GstPad *pad = GST_PAD(self);
  const gboolean has_sent = GST_CLOCK_TIME_IS_VALID(self->end);
  GstSegment segment;
  guint32 seqnum;

  if (!GST_CLOCK_TIME_IS_VALID(span.end) || (has_sent && span.end <= self->end + ROUNDING) ||
      !gst_pad_is_linked(pad) || GST_PAD_IS_EOS(pad))
    return;

  g_autoptr(GstCaps) caps =
      gst_pad_has_current_caps(pad) ? gst_pad_get_current_caps(pad) : stand_in_caps(pad, model);
  if (!caps)
    return;
  send_sticky_events(self, sinkpad, caps, copy_segment(pad, &segment, &seqnum) ? &segment : NULL,
                     self->tagged);
  if (!copy_segment(pad, &segment, &seqnum) || segment.format != GST_FORMAT_TIME)
    return;

  const GstClockTime from = gst_segment_position_from_running_time(
      &segment, GST_FORMAT_TIME, has_sent ? MAX(span.start, self->end) : span.start);
  const GstClockTime to =
      gst_segment_position_from_running_time(&segment, GST_FORMAT_TIME, span.end);

  self->end = span.end;
  if (GST_CLOCK_TIME_IS_VALID(from) && GST_CLOCK_TIME_IS_VALID(to))
    gst_pad_push_event(pad, gst_event_new_gap(MIN(from, to), MAX(from, to) - MIN(from, to)));
}

/* The object =================================================================================== */

void unpad_outlet_restart(GstUnpadPad *self)
{
  set_input(self, NULL);
  self->is_up_to_date = self->was_served = FALSE;
  self->flow = GST_FLOW_OK;
  self->end = GST_CLOCK_TIME_NONE;
  gst_clear_caps(&self->asked_about);
}

static void dispose(GObject *object)
{
  unpad_outlet_restart(GST_UNPAD_PAD(object));
  G_OBJECT_CLASS(gst_unpad_pad_parent_class)->dispose(object);
}

static void gst_unpad_pad_init(GstUnpadPad *self)
{
  unpad_outlet_restart(self);
}

static void gst_unpad_pad_class_init(GstUnpadPadClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = dispose;
}
