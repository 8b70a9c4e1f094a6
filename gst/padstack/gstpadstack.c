/**
 * SECTION:element-padstack
 * @title: padstack
 *
 * Pads streams of any sizes to one size, and stacks a frame of each into a batch for a network.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 padstack name=s width=320 height=320 ! videoconvert ! autovideosink \
 *     videotestsrc ! s. videotestsrc pattern=ball ! s.
 * ]|
 *
 * Since: 0.1
 */

/* This file is the object: its pads, events and queries. */
#include "gstpadstack.h"

#include "common/log.h"
#include "elements.h"

static void child_proxy_init(GstChildProxyInterface *interface);

G_DEFINE_TYPE_WITH_CODE(GstPadStack, gst_pad_stack, GST_TYPE_AGGREGATOR,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_CHILD_PROXY, child_proxy_init)
                            G_IMPLEMENT_INTERFACE(GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE(padstack, "padstack", GST_RANK_NONE, GST_TYPE_PAD_STACK)

#define PARENT_CLASS GST_AGGREGATOR_CLASS(gst_pad_stack_parent_class)

/* States ======================================================================================= */

static gboolean start(GstAggregator *aggregator)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);

  self->own_latency = GST_CLOCK_TIME_NONE;
  self->batches_held = 1;
  GST_OBJECT_LOCK(self);
  self->latency = GST_CLOCK_TIME_NONE;
  self->was_sought = FALSE;
  gst_segment_init(&self->sought, GST_FORMAT_TIME);
  GST_OBJECT_UNLOCK(self);
  pad_stack_timeline_restart(&self->timeline);
  pad_stack_select_start_time(self);
  pad_stack_restart_segment(self, FALSE);
  return gst_ek_engine_start(&self->engine);
}

static gboolean stop(GstAggregator *aggregator)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);
  g_autoptr(GPtrArray) pads = pad_stack_list_pads(self);

  for (guint i = 0; i < pads->len; i++)
    pad_stack_pad_reset(pads->pdata[i]);
  gst_ek_output_reset(&self->output);
  g_clear_pointer(&self->agreed_inputs, g_array_unref);
  gst_ek_engine_stop(&self->engine);
  return TRUE;
}

/* Events and queries =========================================================================== */

static gboolean sink_event(GstAggregator *aggregator, GstAggregatorPad *aggregator_pad,
                           GstEvent *event)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);
  GstPadStackPad *pad = GST_PAD_STACK_PAD(aggregator_pad);

  if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS) {
    GstCaps *caps = NULL;

    gst_event_parse_caps(event, &caps);
    const gboolean usable = pad_stack_pad_set_caps(pad, GST_ELEMENT(self), caps);
    gst_event_unref(event);
    pad_stack_update_own_latency(self);
    return usable;
  }
  pad_stack_pad_note_event(pad, event);
  if (GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT) {
    /* A camera that has just connected brings its latency. */
    g_autoptr(GstQuery) latency = gst_query_new_latency();
    gst_pad_query(aggregator->srcpad, latency);
  }
  return PARENT_CLASS->sink_event(aggregator, aggregator_pad, event);
}

static gboolean sink_query(GstAggregator *aggregator, GstAggregatorPad *pad, GstQuery *query)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);

  if (GST_QUERY_TYPE(query) == PAD_STACK_QUERY_CATCH_UP ||
      gst_ek_engine_answer_query(&self->engine, query))
    return TRUE;
  if (GST_QUERY_TYPE(query) == GST_QUERY_DRAIN)
    pad_stack_pad_return_buffers(GST_PAD_STACK_PAD(pad));
  pad_stack_check_follow_query(self, GST_PAD(pad), query);

  if (GST_QUERY_TYPE(query) == GST_QUERY_CAPS)
    pad_stack_answer_caps_query(self, GST_PAD(pad), query);
  else if (!PARENT_CLASS->sink_query(aggregator, pad, query))
    return FALSE;
  gst_ek_engine_restrict_query(&self->engine, query);
  return TRUE;
}

/* The stream lasts as long as its longest input. */
static gboolean answer_duration_query(GstPadStack *self, GstQuery *query)
{
  g_autoptr(GPtrArray) pads = pad_stack_list_pads(self);
  GstFormat format;
  gint64 longest = -1;

  gst_query_parse_duration(query, &format, NULL);
  for (guint i = 0; i < pads->len; i++) {
    gint64 duration = -1;
    if (format != GST_FORMAT_TIME ||
        !gst_pad_peer_query_duration(pads->pdata[i], format, &duration) || duration < 0)
      return FALSE;
    longest = MAX(longest, duration);
  }
  gst_query_set_duration(query, format, longest);
  return TRUE;
}

static gboolean src_query(GstAggregator *aggregator, GstQuery *query)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);

  if (gst_ek_engine_answer_query(&self->engine, query) ||
      gst_ek_output_answer_query(&self->output, query))
    return TRUE;
  if (GST_QUERY_TYPE(query) == GST_QUERY_DURATION)
    return answer_duration_query(self, query);
  if (!PARENT_CLASS->src_query(aggregator, query))
    return FALSE;
  if (GST_QUERY_TYPE(query) == GST_QUERY_LATENCY)
    pad_stack_note_latency(self);
  gst_ek_engine_restrict_query(&self->engine, query);
  return TRUE;
}

/* Each input would go to a key frame of its own, and they would be out of step from then on. */
static GstEvent *without_snapping(GstEvent *seek)
{
  gdouble rate;
  GstFormat format;
  GstSeekFlags flags;
  GstSeekType start_type, stop_type;
  gint64 start, stop;
  GstClockTime interval;

  gst_event_parse_seek(seek, &rate, &format, &flags, &start_type, &start, &stop_type, &stop);
  if (!(flags & GST_SEEK_FLAG_KEY_UNIT))
    return seek;

  flags &= ~(GST_SEEK_FLAG_KEY_UNIT | GST_SEEK_FLAG_SNAP_NEAREST);
  GstEvent *exact = gst_event_new_seek(rate, format, flags, start_type, start, stop_type, stop);
  gst_event_parse_seek_trickmode_interval(seek, &interval);
  gst_event_set_seek_trickmode_interval(exact, interval);
  gst_event_set_seqnum(exact, gst_event_get_seqnum(seek));
  gst_event_unref(seek);
  return exact;
}

static gboolean src_event(GstAggregator *aggregator, GstEvent *event)
{
  gboolean sent = FALSE;

  if (gst_ek_output_send_pointer(&GST_PAD_STACK(aggregator)->output, event, &sent))
    return sent;
  if (GST_EVENT_TYPE(event) == GST_EVENT_SEEK) {
    pad_stack_note_seek(GST_PAD_STACK(aggregator), event);
    event = without_snapping(event);
  }
  return PARENT_CLASS->src_event(aggregator, event);
}

static GstSample *peek_next_sample(GstAggregator *aggregator, GstAggregatorPad *aggregator_pad)
{
  GstPadStackPad *pad = GST_PAD_STACK_PAD(aggregator_pad);

  GST_OBJECT_LOCK(pad);
  GstSample *sample = pad->selected ? gst_sample_ref(pad->selected) : NULL;
  GST_OBJECT_UNLOCK(pad);
  return sample;
}

static void set_context(GstElement *element, GstContext *context)
{
  gst_ek_engine_set_context(&GST_PAD_STACK(element)->engine, context);
  GST_ELEMENT_CLASS(PARENT_CLASS)->set_context(element, context);
}

/* Pads ========================================================================================= */

static guint count_pads(GstChildProxy *proxy)
{
  GST_OBJECT_LOCK(proxy);
  const guint count = GST_ELEMENT(proxy)->numsinkpads;
  GST_OBJECT_UNLOCK(proxy);
  return count;
}

static GObject *get_pad_by_index(GstChildProxy *proxy, guint index)
{
  g_autoptr(GPtrArray) pads = pad_stack_list_pads(proxy);
  return index < pads->len ? gst_object_ref(pads->pdata[index]) : NULL;
}

static void child_proxy_init(GstChildProxyInterface *interface)
{
  interface->get_children_count = count_pads;
  interface->get_child_by_index = get_pad_by_index;
}

static GstAggregatorPad *create_new_pad(GstAggregator *aggregator, GstPadTemplate *pad_template,
                                        const gchar *name, const GstCaps *caps)
{
  if (count_pads(GST_CHILD_PROXY(aggregator)) >= GST_EK_MAX_SLOTS) {
    GST_EK_WARNING(aggregator, CORE, PAD, "padstack takes at most %d inputs", GST_EK_MAX_SLOTS);
    return NULL;
  }

  GstAggregatorPad *pad = PARENT_CLASS->create_new_pad(aggregator, pad_template, name, caps);
  if (pad)
    GST_PAD_STACK_PAD(pad)->number =
        (guint)g_ascii_strtoull(GST_PAD_NAME(pad) + strlen("sink_"), NULL, 10);
  return pad;
}

static GstPad *request_new_pad(GstElement *element, GstPadTemplate *pad_template, const gchar *name,
                               const GstCaps *caps)
{
  GstPad *pad = GST_ELEMENT_CLASS(PARENT_CLASS)->request_new_pad(element, pad_template, name, caps);

  if (pad)
    gst_child_proxy_child_added(GST_CHILD_PROXY(element), G_OBJECT(pad), GST_PAD_NAME(pad));
  return pad;
}

static void release_pad(GstElement *element, GstPad *pad)
{
  GstPadStack *self = GST_PAD_STACK(element);

  gst_child_proxy_child_removed(GST_CHILD_PROXY(element), G_OBJECT(pad), GST_PAD_NAME(pad));
  g_mutex_lock(&self->pads_lock);
  GST_ELEMENT_CLASS(PARENT_CLASS)->release_pad(element, pad);
  g_mutex_unlock(&self->pads_lock);
}

/* The object =================================================================================== */

static void finalize(GObject *object)
{
  GstPadStack *self = GST_PAD_STACK(object);

  gst_ek_engine_clear(&self->engine);
  g_mutex_clear(&self->pads_lock);
  G_OBJECT_CLASS(PARENT_CLASS)->finalize(object);
}

static void gst_pad_stack_init(GstPadStack *self)
{
  gst_ek_engine_init(&self->engine, self, &pad_stack_schema, &self->requested, &self->active);
  g_mutex_init(&self->pads_lock);
  self->output = (GstEkOutput){self->parent.srcpad, .properties = &self->engine.properties};
}

static void add_pad_templates(GstElementClass *klass)
{
  g_autoptr(GstCaps) inputs = gst_ek_template_caps_with_bayer(FALSE);
  g_autoptr(GstCaps) caps = gst_ek_template_caps(FALSE);

  gst_element_class_add_pad_template(
      klass, gst_pad_template_new_with_gtype("sink_%u", GST_PAD_SINK, GST_PAD_REQUEST, inputs,
                                             GST_TYPE_PAD_STACK_PAD));
  gst_element_class_add_pad_template(
      klass, gst_pad_template_new_with_gtype("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps,
                                             GST_TYPE_AGGREGATOR_PAD));
  gst_type_mark_as_plugin_api(GST_TYPE_PAD_STACK_PAD, 0);
}

static void gst_pad_stack_class_init(GstPadStackClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = finalize;
  element_class->request_new_pad = request_new_pad;
  element_class->release_pad = release_pad;
  element_class->set_context = set_context;
  aggregator_class->create_new_pad = create_new_pad;
  aggregator_class->peek_next_sample = peek_next_sample;
  aggregator_class->start = start;
  aggregator_class->stop = stop;
  aggregator_class->sink_event = sink_event;
  aggregator_class->sink_query = sink_query;
  aggregator_class->src_event = src_event;
  aggregator_class->src_query = src_query;
  pad_stack_negotiation_class_init(aggregator_class);
  pad_stack_timing_class_init(aggregator_class);

  gst_ek_log_register(klass, "padstack", "Pad and stack");
  gst_ek_properties_install(klass, &pad_stack_schema);
  gst_ek_properties_set_default(klass, "scale", GST_EK_SCALE_DOWN);
  add_pad_templates(element_class);
  gst_element_class_set_static_metadata(
      element_class, "Pad and stack", "Filter/Editor/Video/Compositor",
      "Pads several streams to one size and stacks them into a batch", "The gst-edgekit authors");
}
