/**
 * SECTION:element-unpad
 * @title: unpad
 *
 * Gives back the frame that padborder, totensor, cropstack or padstack has attached, with what a
 * network has found moved into that frame's coordinates.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! padborder width=640 height=640 scale=fit attach-frames=true ! \
 *     identity ! unpad ! videoconvert ! autovideosink
 * ]|
 *
 * Since: 0.3
 */
#include "batch/metas.h"
#include "common/caps.h"
#include "common/log.h"
#include "common/meta.h"
#include "elements.h"
#include "frame.h"
#include "outlet.h"

typedef struct {
  double merge_overlap;
} UnpadSettings;

G_DECLARE_FINAL_TYPE(GstUnpad, gst_unpad, GST, UNPAD, GstElement)

struct _GstUnpad {
  GstElement parent;
  GstEkProperties properties;
  UnpadSettings requested, active;
  GstPad *sinkpad;
  GstUnpadPad *srcpad;
  guint32 last_seek; /* its seqnum; under the object lock */

  /* The streaming thread's own. */
  GstSegment segment;
  GPtrArray *frames; /* of the result under way; between results, one that waits for more */
};

G_DEFINE_TYPE(GstUnpad, gst_unpad, GST_TYPE_ELEMENT)
GST_ELEMENT_REGISTER_DEFINE(unpad, "unpad", GST_RANK_NONE, gst_unpad_get_type())

/* clang-format off */
static const GstEkProperty table[] = {
    {"merge-overlap", "Merge boxes of one label from different tiles where their intersection "
                      "covers more than this share of the smaller one (1 = never)",
     GST_EK_FIELD(UnpadSettings, merge_overlap), GST_EK_LIVE, GST_EK_NUMBER(DOUBLE, 0, 1, 0.5)},
    {0},
};
/* clang-format on */

static const GstEkSchema schema = {sizeof(UnpadSettings), .parts = {{table, 0}}};

/* Source pads ================================================================================== */

/* As they are now. The array holds them. */
static GPtrArray *list_outlets(GstUnpad *self)
{
  GPtrArray *outlets = g_ptr_array_new_with_free_func(gst_object_unref);

  GST_OBJECT_LOCK(self);
  for (const GList *pad = self->parent.srcpads; pad; pad = pad->next)
    g_ptr_array_add(outlets, gst_object_ref(pad->data));
  GST_OBJECT_UNLOCK(self);
  return outlets;
}

/* padstack's sink_3 leads to src_3. The one sink pad of the other elements counts as sink_0. */
static char *outlet_name(const char *input)
{
  const char *number = strchr(input, '_');

  return g_strconcat("src", number ? number : "_0", NULL);
}

/* NULL for a camera that nobody has asked for. */
static GstUnpadPad *outlet_for(GstUnpad *self, const char *input, gboolean is_first_slot)
{
  g_autofree char *name = outlet_name(input);
  GstPad *own = gst_element_get_static_pad(&self->parent, name);

  if (own)
    return GST_UNPAD_PAD(own);
  if (strcmp(input, "sink") == 0 || (is_first_slot && gst_pad_is_linked(GST_PAD(self->srcpad))))
    return gst_object_ref(self->srcpad);
  return NULL;
}

static void warn_of_missing_outlet(GstUnpad *self, const char *input)
{
  g_autofree char *name = outlet_name(input);

  if (gst_ek_first_time(self, g_intern_string(name)))
    GST_EK_WARNING(self, CORE, PAD,
                   "The frames of padstack's %s are dropped; link the pad %s to get them", input,
                   name);
}

/* One camera that has ended, or is not linked, does not stop the others. */
static GstFlowReturn combine_flows(GstUnpad *self)
{
  g_autoptr(GPtrArray) outlets = list_outlets(self);
  GstFlowReturn combined = GST_FLOW_NOT_LINKED;

  for (guint i = 0; i < outlets->len; i++) {
    GstUnpadPad *outlet = outlets->pdata[i];
    const GstFlowReturn flow = outlet->flow;

    if (flow < GST_FLOW_EOS || flow == GST_FLOW_FLUSHING)
      return flow;
    if (gst_pad_is_linked(GST_PAD(outlet)) && combined != GST_FLOW_OK)
      combined = flow == GST_FLOW_NOT_LINKED ? combined : flow;
  }
  return combined;
}

/* Frames ======================================================================================= */

/* The attached buffer itself if nobody else has it, so that an overlay can draw in place. */
static GstBuffer *take_buffer(GstSample *sample)
{
  GstBuffer *attached = gst_buffer_ref(gst_sample_get_buffer(sample));

  if (gst_sample_is_writable(sample))
    gst_sample_set_buffer(sample, NULL);
  if (gst_buffer_is_writable(attached))
    return attached;

  GstBuffer *shared = gst_ek_share_frame(attached);
  gst_buffer_unref(attached);
  return shared;
}

static void push_frame(GstUnpad *self, UnpadFrame *frame)
{
  const char *input = GST_PAD_NAME(frame->origin->pad);
  g_autoptr(GstUnpadPad) outlet = outlet_for(self, input, frame->is_first_slot);
  GstVideoInfo info;

  if (!outlet)
    warn_of_missing_outlet(self, input);
  if (!outlet || !gst_ek_parse_caps(&info, gst_sample_get_caps(frame->sample)))
    return;

  GstBuffer *output = take_buffer(frame->sample);
  GST_EK_LOG(self, "the frame of %" GST_TIME_FORMAT " goes to %s after %u results",
             GST_TIME_ARGS(GST_BUFFER_PTS(output)), GST_PAD_NAME(outlet), frame->results->len);
  unpad_frame_add_findings(frame, output, &info, self->active.merge_overlap);
  unpad_outlet_prepare(outlet, self->sinkpad, frame->sample);
  unpad_outlet_push(outlet, output, &info);
  outlet->was_served = TRUE;
}

/* Also the one that waits, whose other batches have been dropped then. */
static void push_all_frames(GstUnpad *self)
{
  for (guint i = 0; i < self->frames->len; i++)
    push_frame(self, self->frames->pdata[i]);
  g_ptr_array_set_size(self->frames, 0);
}

/* Gaps would not do: none passes an encoder, or can lie past the end of a file's segment. */
static void end_cameras(GstUnpad *self, const UnpadResult *result)
{
  for (int i = 0; i < result->n_slots; i++) {
    const char *input = g_quark_to_string(result->slots[i].ended_input);
    g_autoptr(GstUnpadPad) outlet = input ? outlet_for(self, input, i == 0) : NULL;

    if (outlet)
      unpad_outlet_end(outlet, self->sinkpad);
  }
}

/* A sink that gets nothing would keep the whole pipeline from starting. */
static void push_gaps(GstUnpad *self, UnpadSpan span, GstCaps *model)
{
  g_autoptr(GPtrArray) outlets = list_outlets(self);

  for (guint i = 0; i < outlets->len; i++) {
    GstUnpadPad *outlet = outlets->pdata[i];

    if (!outlet->was_served)
      unpad_outlet_push_gap(outlet, self->sinkpad, span, model);
    outlet->was_served = FALSE;
  }
}

/* The slots of one frame follow each other. */
static const GArray *note_frame(GstSample *sample, int slot, gpointer data)
{
  GPtrArray *frames = data;
  const GstEkOrigin *origin = gst_ek_origin_of(sample);
  UnpadFrame *frame = frames->len ? frames->pdata[frames->len - 1] : NULL;

  if (!frame || frame->origin->serial != origin->serial) {
    frame = unpad_frame_new(sample);
    frame->is_first_slot = slot == 0;
    g_ptr_array_add(frames, frame);
  }
  frame->is_complete = !origin->has_more;
  return frame->objects;
}

static void warn_of_unread_detections(GstUnpad *self, GstBuffer *buffer)
{
#ifndef HAVE_ANALYTICS
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta(buffer, &state));)
    if (meta->info->api != GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE &&
        gst_ek_is_analytics(meta) && gst_ek_first_time(self, "analytics"))
      GST_EK_WARNING(
          self, CORE, NOT_IMPLEMENTED,
          "The results have an analytics meta, whose detections are left out: the plugin "
          "was built without gstreamer-analytics-1.0");
#endif
}

static void warn_of_other_size(GstUnpad *self, const UnpadResult *result)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(self->sinkpad);
  const GstEkSize size = caps ? gst_ek_fixed_size(caps) : (GstEkSize){0, 0};
  const GstEkSize placed = {result->slot_size.width, result->slot_size.height * result->n_slots};

  if (size.width && !gst_ek_size_equal(size, placed) && gst_ek_first_time(self, "size"))
    GST_EK_WARNING(
        self, STREAM, FORMAT,
        "The pictures are %dx%d, but their meta is true of %dx%d, so boxes may land in the "
        "wrong place. Let the element that attaches the frames do all cropping",
        size.width, size.height, placed.width, placed.height);
}

static GstFlowReturn chain(GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstUnpad *self = GST_UNPAD(parent);
  GPtrArray *frames = self->frames;
  const UnpadSpan span =
      unpad_running_span(&self->segment, GST_BUFFER_PTS(buffer), GST_BUFFER_DURATION(buffer));
  g_autoptr(UnpadResult) result = unpad_result_new(buffer, note_frame, frames);

  warn_of_unread_detections(self, buffer);
  gst_buffer_unref(buffer);
  if (!result) {
    GST_EK_ERROR(
        self, STREAM, FORMAT,
        "A buffer has no attached frame. Set attach-frames=true on the padborder, totensor, "
        "cropstack or padstack upstream, and see that the elements between keep its meta");
    return GST_FLOW_ERROR;
  }
  warn_of_other_size(self, result);
  gst_ek_properties_snapshot(&self->properties);
  for (guint i = 0; i < frames->len; i++)
    unpad_frame_add_result(frames->pdata[i], result);

  const UnpadFrame *last = frames->len ? frames->pdata[frames->len - 1] : NULL;
  g_autoptr(GstCaps) model = last ? gst_caps_ref(gst_sample_get_caps(last->sample)) : NULL;
  UnpadFrame *waiting =
      last && !last->is_complete ? g_ptr_array_steal_index(frames, frames->len - 1) : NULL;

  push_all_frames(self);
  end_cameras(self, result);
  if (waiting)
    g_ptr_array_add(frames, waiting);
  else
    push_gaps(self, span, model);
  return combine_flows(self);
}

/* Events and queries =========================================================================== */

static void restart(GstUnpad *self)
{
  g_autoptr(GPtrArray) outlets = list_outlets(self);

  g_ptr_array_set_size(self->frames, 0);
  gst_segment_init(&self->segment, GST_FORMAT_UNDEFINED);
  for (guint i = 0; i < outlets->len; i++)
    unpad_outlet_restart(outlets->pdata[i]);
}

/* Sticky events wait in the sink pad, until a source pad has its caps. */
static gboolean keep_event(GstUnpad *self, GstEvent *event)
{
  g_autoptr(GPtrArray) outlets = list_outlets(self);

  if (GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT)
    gst_event_copy_segment(event, &self->segment);
  for (guint i = 0; i < outlets->len; i++)
    GST_UNPAD_PAD(outlets->pdata[i])->is_up_to_date = FALSE;
  gst_event_unref(event);
  return TRUE;
}

static gboolean take_gap(GstUnpad *self, GstEvent *event)
{
  GstClockTime start, duration;

  gst_event_parse_gap(event, &start, &duration);
  gst_event_unref(event);
  push_gaps(self, unpad_running_span(&self->segment, start, duration), NULL);
  return TRUE;
}

static void start_streams(GstUnpad *self)
{
  g_autoptr(GPtrArray) outlets = list_outlets(self);

  for (guint i = 0; i < outlets->len; i++)
    if (!GST_PAD_IS_EOS(outlets->pdata[i]))
      unpad_outlet_start_stream(outlets->pdata[i], self->sinkpad);
}

static gboolean sink_event(GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstUnpad *self = GST_UNPAD(parent);

  switch (GST_EVENT_TYPE(event)) {
  case GST_EVENT_FLUSH_STOP:
    restart(self);
    break;
  case GST_EVENT_STREAM_START:
  case GST_EVENT_SEGMENT:
    push_all_frames(self);
    return keep_event(self, event);
  case GST_EVENT_GAP:
    push_all_frames(self);
    return take_gap(self, event);
  case GST_EVENT_EOS:
  case GST_EVENT_SEGMENT_DONE:
  case GST_EVENT_STREAM_GROUP_DONE:
    push_all_frames(self);
    start_streams(self);
    break;
  default:
    if (GST_EVENT_IS_STICKY(event) && GST_EVENT_IS_SERIALIZED(event))
      return keep_event(self, event);
  }
  return gst_pad_event_default(pad, parent, event);
}

/* Each sink sends the same seek. */
static gboolean is_repeated_seek(GstUnpad *self, GstEvent *seek)
{
  GST_OBJECT_LOCK(self);
  const gboolean is_repeated = self->last_seek == gst_event_get_seqnum(seek);
  GST_OBJECT_UNLOCK(self);
  return is_repeated;
}

static gboolean send_seek(GstUnpad *self, GstEvent *seek)
{
  const guint32 seqnum = gst_event_get_seqnum(seek);

  if (!is_repeated_seek(self, seek) && !gst_pad_push_event(self->sinkpad, gst_event_ref(seek)))
    return FALSE;
  GST_OBJECT_LOCK(self);
  self->last_seek = seqnum;
  GST_OBJECT_UNLOCK(self);
  return TRUE;
}

static gboolean src_event(GstPad *pad, GstObject *parent, GstEvent *event)
{
  g_autoptr(GstEvent) own = event;

  switch (GST_EVENT_TYPE(event)) {
  case GST_EVENT_SEEK:
    return send_seek(GST_UNPAD(parent), event);
  case GST_EVENT_NAVIGATION:
    return unpad_outlet_send_to_source(GST_UNPAD_PAD(pad), g_steal_pointer(&own));
  case GST_EVENT_RECONFIGURE: /* the frames are as they are */
    return TRUE;
  case GST_EVENT_QOS: /* one late camera would cost all of them their frames */
    return GST_UNPAD_PAD(pad) != GST_UNPAD(parent)->srcpad ||
           gst_pad_event_default(pad, parent, g_steal_pointer(&own));
  default:
    return gst_pad_event_default(pad, parent, g_steal_pointer(&own));
  }
}

/* The plugin's own questions about frames are not about those on the other side. */
static gboolean query(GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstCaps *caps = NULL;
  int n_slots = 0;

  if (GST_QUERY_TYPE(query) == GST_QUERY_DRAIN)
    push_all_frames(GST_UNPAD(parent));
  return gst_ek_parse_follow_query(query, &caps, &n_slots) ||
         gst_ek_answer_slots_query(query, 0, 0) || gst_pad_query_default(pad, parent, query);
}

/* The object =================================================================================== */

static GstPad *add_outlet(GstElement *element, GstPadTemplate *template, const char *name)
{
  GstPad *pad = g_object_new(GST_TYPE_UNPAD_PAD, "name", name, "direction", GST_PAD_SRC, "template",
                             template, NULL);

  GST_UNPAD_PAD(pad)->element = element;
  gst_pad_set_event_function(pad, src_event);
  gst_pad_set_query_function(pad, query);
  return gst_element_add_pad(element, pad) ? pad : NULL;
}

/* With no name it is the lowest that is free. A linked `src` has the first camera. */
static GstPad *request_new_pad(GstElement *element, GstPadTemplate *template, const char *name,
                               const GstCaps *caps)
{
  if (name && !strchr(name, '%'))
    return add_outlet(element, template, name);
  for (guint number = gst_pad_is_linked(GST_PAD(GST_UNPAD(element)->srcpad));; number++) {
    g_autofree char *candidate = g_strdup_printf("src_%u", number);
    g_autoptr(GstPad) taken = gst_element_get_static_pad(element, candidate);

    if (!taken)
      return add_outlet(element, template, candidate);
  }
}

static void release_pad(GstElement *element, GstPad *pad)
{
  g_autoptr(GstPad) held = gst_object_ref(pad);

  gst_element_remove_pad(element, pad);
  gst_pad_set_active(held, FALSE);
}

static GstStateChangeReturn change_state(GstElement *element, GstStateChange transition)
{
  GstUnpad *self = GST_UNPAD(element);

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED && !gst_ek_properties_start(&self->properties))
    return GST_STATE_CHANGE_FAILURE;

  const GstStateChangeReturn result =
      GST_ELEMENT_CLASS(gst_unpad_parent_class)->change_state(element, transition);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY) {
    restart(self);
    gst_ek_properties_stop(&self->properties);
    gst_ek_forget_topics(self);
  }
  return result;
}

static void finalize(GObject *object)
{
  GstUnpad *self = GST_UNPAD(object);

  g_ptr_array_unref(self->frames);
  gst_ek_properties_clear(&self->properties);
  G_OBJECT_CLASS(gst_unpad_parent_class)->finalize(object);
}

static void gst_unpad_init(GstUnpad *self)
{
  GstElement *element = &self->parent;

  gst_ek_properties_init(&self->properties, element, &schema, &self->requested, &self->active);
  self->frames = g_ptr_array_new_with_free_func((GDestroyNotify)unpad_frame_free);
  self->sinkpad = gst_pad_new_from_template(gst_element_get_pad_template(element, "sink"), "sink");
  gst_pad_set_chain_function(self->sinkpad, chain);
  gst_pad_set_event_function(self->sinkpad, sink_event);
  gst_pad_set_query_function(self->sinkpad, query);
  gst_element_add_pad(element, self->sinkpad);
  self->srcpad =
      GST_UNPAD_PAD(add_outlet(element, gst_element_get_pad_template(element, "src"), "src"));
}

static void gst_unpad_class_init(GstUnpadClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  g_autoptr(GstCaps) video = gst_caps_from_string("video/x-raw(ANY); video/x-bayer");

  G_OBJECT_CLASS(klass)->finalize = finalize;
  element_class->change_state = change_state;
  element_class->request_new_pad = request_new_pad;
  element_class->release_pad = release_pad;

  gst_ek_log_register(klass, "unpad", "Back to the original frame");
  gst_ek_properties_install(klass, &schema);
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_CAPS_ANY));
  /* Once `src` is taken, a link that names no pad tries only the first template. */
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("src_%u", GST_PAD_SRC, GST_PAD_REQUEST, video));
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, video));
  gst_element_class_set_static_metadata(
      element_class, "Back to the original frame", "Filter/Video",
      "Restores the original frame, with a network's boxes mapped onto it",
      "The gst-edgekit authors");
}
