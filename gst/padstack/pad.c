#include "pad.h"

#include "common/log.h"
#include "common/settings.h"

enum {
  PROP_LEFT = 1,
  PROP_TOP,
};

G_DEFINE_TYPE(GstPadStackPad, gst_pad_stack_pad, GST_TYPE_AGGREGATOR_PAD)

static void show_coming_caps(GstPadStackPad *pad)
{
  gst_caps_replace(&pad->shown.caps, pad->coming.caps);
  pad->shown.info = pad->coming.info;
}

gboolean pad_stack_pad_set_caps(GstPadStackPad *pad, GstElement *element, GstCaps *caps)
{
  const gboolean usable = gst_ek_info_from_caps(element, &pad->coming.info, caps, 1);

  gst_caps_replace(&pad->coming.caps, usable ? caps : NULL);
  if (!pad->shown.caps)
    show_coming_caps(pad);
  return usable;
}

/* What upstream does ============================================================================
 */

typedef struct {
  gconstpointer frame;
  GstClockTime time;
} Arrival;

static gboolean is_gap(GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(buffer) == 0;
}

static GstPadProbeReturn note_arrival(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (is_gap(info->data))
    return GST_PAD_PROBE_OK;

  g_autoptr(GstElement) element = gst_pad_get_parent_element(pad);
  Arrival *arrival = g_new(Arrival, 1);

  *arrival = (Arrival){info->data, element ? gst_element_get_current_running_time(element)
                                           : GST_CLOCK_TIME_NONE};
  GST_OBJECT_LOCK(pad);
  g_queue_push_tail(&GST_PAD_STACK_PAD(pad)->arrivals, arrival);
  GST_OBJECT_UNLOCK(pad);
  return GST_PAD_PROBE_OK;
}

/* Those before the frame's were refused. */
static GstClockTime take_arrival(GstPadStackPad *pad, const GstBuffer *frame)
{
  GstClockTime time = GST_CLOCK_TIME_NONE;

  GST_OBJECT_LOCK(pad);
  for (gboolean found = FALSE; !found && pad->arrivals.length;) {
    g_autofree Arrival *arrival = g_queue_pop_head(&pad->arrivals);

    found = arrival->frame == frame;
    time = found ? arrival->time : time;
  }
  GST_OBJECT_UNLOCK(pad);
  return time;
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
  PadStackHead head = {.stamp = GST_CLOCK_TIME_NONE, .is_gap = is_gap(buffer)};
  const GstClockTime length =
      head.is_gap || (segment.rate > 0 && GST_CLOCK_TIME_IS_VALID(own)) ? own : MIN(duration, own);

  head.arrival = head.is_gap ? timeline->now : take_arrival(pad, buffer);
  head.arrival = MIN(head.arrival, timeline->now);
  if (segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID(buffer) &&
      !find_running_times(&head, &segment, GST_BUFFER_PTS(buffer), length))
    head = (PadStackHead){.arrival = head.arrival, .is_gap = TRUE};
  if (!head.is_gap)
    pad->input.duration = GST_CLOCK_TIME_IS_VALID(duration)
                              ? bounded((GstClockTime)((gdouble)duration / ABS(segment.rate)))
                              : GST_CLOCK_TIME_NONE;
  pad_stack_timeline_offer(timeline, &pad->input, head);
}

void pad_stack_pad_look(GstPadStackPad *pad, const PadStackTimeline *timeline)
{
  g_autoptr(GstBuffer) buffer = gst_aggregator_pad_peek_buffer(&pad->parent);
  PadStackInput *input = &pad->input;

  GST_OBJECT_LOCK(pad);
  if (pad->was_flushed)
    pad_stack_input_restart(input);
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
  input->has_more = buffer && pad->arrivals.length > 0;
  GST_OBJECT_UNLOCK(pad);
}

GstBuffer *pad_stack_pad_take(GstPadStackPad *pad)
{
  g_autoptr(GstBuffer) frame = gst_aggregator_pad_pop_buffer(&pad->parent);
  const GstSegment segment = current_segment(pad);

  if (!frame || pad->input.head.is_gap)
    return NULL;
  show_coming_caps(pad);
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
  GstEkSlot slot = gst_ek_slot_new(pad, &pad->shown);

  slot.frame = frame;
  slot.valid = is_new;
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

GstSample *pad_stack_pad_sample(GstPadStackPad *pad, GstBuffer *frame)
{
  return gst_sample_new(frame, pad->shown.caps, &pad->segment, NULL);
}

void pad_stack_pad_select(GstPadStackPad *pad, GstBuffer *frame)
{
  GstSample *sample = frame ? pad_stack_pad_sample(pad, frame) : NULL;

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

void pad_stack_pad_return_buffers(GstPadStackPad *pad)
{
  g_autoptr(GstBuffer) kept = pad_stack_pad_get_kept(pad);
  g_autoptr(GstBuffer) copy = kept ? gst_buffer_copy_deep(kept) : NULL;

  pad_stack_pad_keep(pad, copy);
}

/* The object ====================================================================================
 */

static GstFlowReturn flush(GstAggregatorPad *aggregator_pad, GstAggregator *aggregator)
{
  GstPadStackPad *pad = GST_PAD_STACK_PAD(aggregator_pad);

  pad_stack_pad_keep(pad, NULL);
  GST_OBJECT_LOCK(pad);
  g_queue_clear_full(&pad->arrivals, g_free);
  pad->was_flushed = TRUE;
  GST_OBJECT_UNLOCK(pad);
  return GST_FLOW_OK;
}

void pad_stack_pad_reset(GstPadStackPad *pad)
{
  flush(&pad->parent, NULL);
  gst_clear_caps(&pad->coming.caps);
  gst_clear_caps(&pad->shown.caps);
  pad->input = (PadStackInput){.duration = GST_CLOCK_TIME_NONE};
  gst_segment_init(&pad->segment, GST_FORMAT_UNDEFINED);
  pad->n_frames = 0;
  pad->buffers_promised = 0;
  gst_ek_forget_news(pad);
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

static void finalize(GObject *object)
{
  pad_stack_pad_reset(GST_PAD_STACK_PAD(object));
  G_OBJECT_CLASS(gst_pad_stack_pad_parent_class)->finalize(object);
}

static void gst_pad_stack_pad_init(GstPadStackPad *pad)
{
  pad_stack_pad_reset(pad);
  gst_pad_add_probe(GST_PAD(pad), GST_PAD_PROBE_TYPE_BUFFER, note_arrival, NULL, NULL);
  gst_pad_add_probe(GST_PAD(pad), GST_PAD_PROBE_TYPE_QUERY_UPSTREAM | GST_PAD_PROBE_TYPE_PUSH,
                    ask_latency, NULL, NULL);
}

static void gst_pad_stack_pad_class_init(GstPadStackPadClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  GST_AGGREGATOR_PAD_CLASS(klass)->flush = flush;

  g_object_class_install_property(
      object_class, PROP_LEFT,
      g_param_spec_int("left", "Left", "Pixels to the right of the aligned position", -EK_MAX_SIDE,
                       EK_MAX_SIDE, 0, GST_EK_PARAM_CURVE));
  g_object_class_install_property(
      object_class, PROP_TOP,
      g_param_spec_int("top", "Top", "Pixels below the aligned position", -EK_MAX_SIDE, EK_MAX_SIDE,
                       0, GST_EK_PARAM_CURVE));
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
