#include "pad.h"

#include "common/log.h"
#include "common/meta.h"
#include "common/settings.h"
#include "placement/fields.h"

enum {
  PROP_LEFT = 1,
  PROP_TOP,
};

#define FLAGS (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_EK_CURVE)

G_DEFINE_TYPE(GstPadStackPad, gst_pad_stack_pad, GST_TYPE_AGGREGATOR_PAD)

static void show_coming_input(GstPadStackPad *pad)
{
  if (gst_caps_replace(&pad->shown.caps, pad->coming.caps)) {
    pad->shown.crop = (EkRect){0};
    gst_ek_range_forget_scene(&pad->range);
  }
  pad->shown.info = pad->coming.info;
  GST_OBJECT_LOCK(pad);
  pad->tagged = pad->shown.tagged = gst_ek_tags_orientation(&pad->tags);
  GST_OBJECT_UNLOCK(pad);
}

void pad_stack_pad_note_event(GstPadStackPad *pad, GstEvent *event)
{
  gst_ek_tags_note(&pad->tags, GST_PAD(pad), event);
  /* An input that has yet to deliver counts for the size of the slots. */
  if (GST_EVENT_TYPE(event) == GST_EVENT_TAG && !pad->n_frames)
    show_coming_input(pad);
}

gboolean pad_stack_pad_set_caps(GstPadStackPad *pad, GstElement *element, GstCaps *caps)
{
  const gboolean usable = gst_ek_info_from_caps(element, &pad->coming.info, caps, 1);

  gst_caps_replace(&pad->coming.caps, usable ? caps : NULL);
  if (!pad->shown.caps)
    show_coming_input(pad);
  return usable;
}

/* A branch that is not linked yet, as behind a decodebin with no data, cannot tell its latency.
 * GstAggregator would then take all inputs as not live, and wait for that one for ever. */
static GstPadProbeReturn ask_latency(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY(info);
  gboolean is_live = FALSE;

  if (GST_QUERY_TYPE(query) != GST_QUERY_LATENCY)
    return GST_PAD_PROBE_OK;

  g_autoptr(GstPad) peer = gst_pad_get_peer(pad);
  if (peer && gst_pad_query(peer, query))
    gst_query_parse_latency(query, &is_live, NULL, NULL);
  else
    gst_query_set_latency(query, FALSE, 0, GST_CLOCK_TIME_NONE);
  GST_OBJECT_LOCK(pad);
  GST_PAD_STACK_PAD(pad)->is_live = is_live;
  GST_OBJECT_UNLOCK(pad);
  return GST_PAD_PROBE_HANDLED;
}

/* The head of the queue =========================================================================
 */

GstClockTime pad_stack_pad_nominal_duration(const GstPadStackPad *pad)
{
  const GstVideoInfo *info = &pad->coming.info;
  return pad->coming.caps && info->fps_n > 0
             ? gst_util_uint64_scale_int(GST_SECOND, info->fps_d, info->fps_n)
             : GST_CLOCK_TIME_NONE;
}

static GstSegment current_segment(GstPadStackPad *pad)
{
  GST_OBJECT_LOCK(pad);
  const GstSegment segment = pad->parent.segment;
  GST_OBJECT_UNLOCK(pad);
  return segment;
}

/* Far past any real time, and so that sums of a few fit a GstClockTimeDiff. */
static GstClockTime bounded(GstClockTime time)
{
  return GST_CLOCK_TIME_IS_VALID(time) ? MIN(time, G_MAXINT64 / 4) : time;
}

/* FALSE if the buffer lies outside the segment. */
static gboolean find_running_times(PadStackHead *head, const GstSegment *segment, GstClockTime pts,
                                   GstClockTime duration)
{
  guint64 start, stop;

  if (!gst_segment_clip(segment, GST_FORMAT_TIME, pts,
                        GST_CLOCK_TIME_IS_VALID(duration) ? pts + duration : pts, &start, &stop))
    return FALSE;
  start = bounded(gst_segment_to_running_time(segment, GST_FORMAT_TIME, start));
  stop = bounded(gst_segment_to_running_time(segment, GST_FORMAT_TIME, stop));
  head->stamp = MIN(start, stop); /* a reverse segment plays `stop` first */
  head->end = GST_CLOCK_TIME_IS_VALID(MAX(start, stop)) ? MAX(start, stop) : head->stamp;
  return GST_CLOCK_TIME_IS_VALID(head->stamp);
}

/* For the rate, the caps go first, since buffers' durations are often rounded. */
static void offer_head(GstPadStackPad *pad, const PadStackTimeline *timeline, GstBuffer *buffer)
{
  const GstSegment segment = current_segment(pad);
  const GstClockTime nominal = pad_stack_pad_nominal_duration(pad);
  const GstClockTime own =
      GST_BUFFER_DURATION(buffer) ? bounded(GST_BUFFER_DURATION(buffer)) : GST_CLOCK_TIME_NONE;
  const GstClockTime duration = GST_CLOCK_TIME_IS_VALID(nominal) ? nominal : own;
  PadStackHead head = {
      .stamp = GST_CLOCK_TIME_NONE, .arrival = timeline->now, .is_gap = pad_stack_is_gap(buffer)};
  const GstClockTime length =
      head.is_gap || (segment.rate > 0 && GST_CLOCK_TIME_IS_VALID(own)) ? own : MIN(duration, own);

  GST_OBJECT_LOCK(pad);
  if (!head.is_gap)
    pad_stack_arrivals_take(&pad->arrivals, buffer, &head);
  GST_OBJECT_UNLOCK(pad);
  if (segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID(buffer) &&
      !find_running_times(&head, &segment, GST_BUFFER_PTS(buffer), length))
    head = (PadStackHead){.arrival = head.arrival, .is_gap = TRUE};
  if (!head.is_gap)
    pad->input.duration = GST_CLOCK_TIME_IS_VALID(duration)
                              ? bounded((GstClockTime)((gdouble)duration / ABS(segment.rate)))
                              : GST_CLOCK_TIME_NONE;
  pad_stack_timeline_offer(timeline, &pad->input, head);
}

void pad_stack_pad_look(GstPadStackPad *pad, const PadStackTimeline *timeline,
                        GstClockTime queue_time)
{
  g_autoptr(GstBuffer) buffer = gst_aggregator_pad_peek_buffer(&pad->parent);
  PadStackInput *input = &pad->input;

  GST_OBJECT_LOCK(pad);
  if (pad->was_flushed) {
    pad_stack_input_restart(input);
    gst_ek_range_forget_scene(&pad->range);
  }
  pad->was_flushed = FALSE;
  input->is_live = pad->is_live;
  GST_OBJECT_UNLOCK(pad);

  if (!pad->n_frames && !buffer)
    input->duration = pad_stack_pad_nominal_duration(pad);
  if (buffer && !pad->head_is_known)
    offer_head(pad, timeline, buffer);
  pad->head_is_known |= buffer != NULL;
  input->has_head = buffer != NULL;
  input->has_ended = gst_aggregator_pad_is_eos(&pad->parent);

  GST_OBJECT_LOCK(pad);
  input->has_more = buffer && pad->arrivals.frames.length > 0;
  pad->arrivals.most_timeless = queue_time / pad_stack_input_period(input) + 1;
  GST_OBJECT_UNLOCK(pad);
}

GstBuffer *pad_stack_pad_take(GstPadStackPad *pad)
{
  g_autoptr(GstBuffer) frame = gst_aggregator_pad_pop_buffer(&pad->parent);
  const GstSegment segment = current_segment(pad);

  if (!frame || pad->input.head.is_gap)
    return NULL;
  show_coming_input(pad);
  pad->shown.crop = gst_ek_input_crop(&pad->shown.info, frame);
  pad->segment_is_new |= !gst_segment_is_equal(&segment, &pad->segment);
  pad->segment = segment;
  pad->running_time = pad->input.head.stamp;
  pad->n_frames++;
  return g_steal_pointer(&frame);
}

/* Frames that have been taken ===================================================================
 */

GstEkSlot pad_stack_pad_slot(GstPadStackPad *pad, GstBuffer *frame, gboolean is_new)
{
  GstEkSlot slot = gst_ek_slot_new(pad, &pad->shown, &pad->range);

  slot.frame = frame;
  slot.valid = is_new;
  slot.fields = gst_structure_new_empty("slot");
  GST_EK_SET_FIELD(slot.fields, "ended", G_TYPE_BOOLEAN, pad->input.has_ended);
  if (frame) {
    slot.running_time = pad->running_time;
    slot.frame_number = pad->n_frames - 1;
  }
  GST_OBJECT_LOCK(pad);
  slot.left = pad->left;
  slot.top = pad->top;
  GST_OBJECT_UNLOCK(pad);
  return slot;
}

void pad_stack_pad_select(GstPadStackPad *pad, GstBuffer *frame)
{
  GstSample *sample = frame ? gst_sample_new(frame, pad->shown.caps, &pad->segment, NULL) : NULL;

  GST_OBJECT_LOCK(pad);
  G_GNUC_UNUSED g_autoptr(GstSample) old = pad->selected;
  pad->selected = sample;
  GST_OBJECT_UNLOCK(pad);
}

void pad_stack_pad_keep(GstPadStackPad *pad, GstBuffer *frame)
{
  GST_OBJECT_LOCK(pad);
  GstBuffer *old = pad->kept;
  pad->kept = frame ? gst_buffer_ref(frame) : NULL;
  GST_OBJECT_UNLOCK(pad);
  gst_clear_buffer(&old);
}

GstBuffer *pad_stack_pad_get_kept(GstPadStackPad *pad)
{
  GST_OBJECT_LOCK(pad);
  GstBuffer *frame = pad->kept ? gst_buffer_ref(pad->kept) : NULL;
  GST_OBJECT_UNLOCK(pad);
  return frame;
}

/* It may copy, or give frames back to their pool, so the lock is not held meanwhile. */
GstBuffer *pad_stack_pad_lend(GstPadStackPad *pad, GstBuffer *frame, int promised, int most)
{
  GST_OBJECT_LOCK(pad);
  GstEkLoans *lent = g_steal_pointer(&pad->lent);
  GST_OBJECT_UNLOCK(pad);

  GstBuffer *held = gst_ek_lend_frame(&lent, frame, promised, most);

  GST_OBJECT_LOCK(pad);
  pad->lent = lent;
  GST_OBJECT_UNLOCK(pad);
  return held;
}

void pad_stack_pad_forget_lent(GstPadStackPad *pad)
{
  GST_OBJECT_LOCK(pad);
  GstBufferList *lent = g_steal_pointer(&pad->lent);
  GST_OBJECT_UNLOCK(pad);
  gst_clear_buffer_list(&lent);
}

void pad_stack_pad_return_buffers(GstPadStackPad *pad)
{
  g_autoptr(GstBuffer) kept = pad_stack_pad_get_kept(pad);
  g_autoptr(GstBuffer) copy = kept ? gst_ek_buffer_copy_deep(kept) : NULL;

  pad_stack_pad_keep(pad, copy);
  pad_stack_pad_forget_lent(pad);
}

/* The object ====================================================================================
 */

static GstFlowReturn flush(GstAggregatorPad *aggregator_pad, GstAggregator *aggregator)
{
  GstPadStackPad *pad = GST_PAD_STACK_PAD(aggregator_pad);

  pad_stack_pad_keep(pad, NULL);
  pad_stack_pad_forget_lent(pad);
  GST_OBJECT_LOCK(pad);
  pad_stack_arrivals_clear(&pad->arrivals);
  pad->was_flushed = TRUE;
  GST_OBJECT_UNLOCK(pad);
  return GST_FLOW_OK;
}

void pad_stack_pad_reset(GstPadStackPad *pad)
{
  flush(&pad->parent, NULL);
  gst_clear_caps(&pad->coming.caps);
  gst_clear_caps(&pad->shown.caps);
  gst_ek_tags_clear(&pad->tags);
  pad->range = (GstEkRangeMemory){0};
  pad->input = (PadStackInput){.duration = GST_CLOCK_TIME_NONE};
  gst_segment_init(&pad->segment, GST_FORMAT_UNDEFINED);
  pad->n_frames = 0;
  pad->buffers_promised = 0;
  gst_ek_forget_topics(pad);
}

static gint *offset_of(GObject *object, guint id, GParamSpec *spec)
{
  GstPadStackPad *pad = GST_PAD_STACK_PAD(object);

  if (id != PROP_LEFT && id != PROP_TOP)
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  return id == PROP_LEFT ? &pad->left : &pad->top;
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK(object);
  *offset_of(object, id, spec) = g_value_get_int(value);
  GST_OBJECT_UNLOCK(object);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK(object);
  g_value_set_int(value, *offset_of(object, id, spec));
  GST_OBJECT_UNLOCK(object);
}

/* A probe would also see the frames that an application's probe then drops. */
static GstFlowReturn chain(GstPad *pad, GstObject *parent, GstBuffer *frame)
{
  return pad_stack_arrivals_chain(&GST_PAD_STACK_PAD(pad)->arrivals, pad, GST_ELEMENT(parent),
                                  frame);
}

static void constructed(GObject *object)
{
  G_OBJECT_CLASS(gst_pad_stack_pad_parent_class)->constructed(object);
  GST_PAD_STACK_PAD(object)->arrivals.queue_frame = GST_PAD_CHAINFUNC(object);
  gst_pad_set_chain_function(GST_PAD(object), chain);
}

static void finalize(GObject *object)
{
  pad_stack_pad_reset(GST_PAD_STACK_PAD(object));
  G_OBJECT_CLASS(gst_pad_stack_pad_parent_class)->finalize(object);
}

static void gst_pad_stack_pad_init(GstPadStackPad *pad)
{
  pad_stack_pad_reset(pad);
  /* Offers only steer. All that the template has is accepted, with or without optional fields. */
  GST_PAD_SET_ACCEPT_TEMPLATE(pad);
  GST_PAD_SET_ACCEPT_INTERSECT(pad);
  pad->arrivals.most_timeless = 1;
  gst_pad_add_probe(GST_PAD(pad), GST_PAD_PROBE_TYPE_QUERY_UPSTREAM | GST_PAD_PROBE_TYPE_PUSH,
                    ask_latency, NULL, NULL);
}

static void gst_pad_stack_pad_class_init(GstPadStackPadClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->constructed = constructed;
  object_class->finalize = finalize;
  GST_AGGREGATOR_PAD_CLASS(klass)->flush = flush;

  g_object_class_install_property(object_class, PROP_LEFT,
                                  g_param_spec_int("left", "Left",
                                                   "Pixels to the right of the aligned position",
                                                   -EK_MAX_SIDE, EK_MAX_SIDE, 0, FLAGS));
  g_object_class_install_property(object_class, PROP_TOP,
                                  g_param_spec_int("top", "Top",
                                                   "Pixels below the aligned position",
                                                   -EK_MAX_SIDE, EK_MAX_SIDE, 0, FLAGS));
}

static int by_number(gconstpointer a, gconstpointer b)
{
  const guint first = (*(GstPadStackPad *const *)a)->number;
  const guint second = (*(GstPadStackPad *const *)b)->number;
  return (first > second) - (first < second);
}

GPtrArray *pad_stack_list_pads(gpointer element)
{
  GPtrArray *pads = g_ptr_array_new_with_free_func(gst_object_unref);

  GST_OBJECT_LOCK(element);
  for (const GList *pad = GST_ELEMENT(element)->sinkpads; pad; pad = pad->next)
    g_ptr_array_add(pads, gst_object_ref(pad->data));
  GST_OBJECT_UNLOCK(element);
  g_ptr_array_sort(pads, by_number);
  return pads;
}
