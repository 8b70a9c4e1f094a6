#include "rig.h"

#include <gst/video/video.h>

enum {
  FRAME_RATE = 25,
};

typedef struct {
  GstPad *pad;
  GstCaps *caps;
  GstVideoInfo info;
  GstBuffer *frame, *next;
  bool drawn;
  GstBufferPool *pool;
} Input;

struct Rig {
  GstElement *pipeline, *element;
  GstPad *output;
  GArray *inputs;
  guint64 steps;
  char *backend;
  GArray *findings; /* boxes, or NULL */
  GstClockTime start;
  int n_regions;

  GMutex lock; /* an aggregator delivers from a thread of its own */
  GCond changed;
  guint64 results;
  GstClockTime arrival;
  bool keep, failed;
  GstBuffer *kept;
};

static GstPadProbeReturn on_result(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Rig *rig = data;
  g_mutex_lock(&rig->lock);
  const GstClockTime before_release = gst_util_get_timestamp();
  if (rig->findings)
    rig->n_regions = (int)gst_buffer_get_n_meta(GST_PAD_PROBE_INFO_BUFFER(info),
                                                GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);
  if (rig->keep)
    gst_buffer_replace(&rig->kept, GST_PAD_PROBE_INFO_BUFFER(info));
  /* Back to its pool before the next step can start, so that one output buffer is reused. */
  gst_buffer_unref(GST_PAD_PROBE_INFO_BUFFER(info));
  rig->arrival = rig->findings ? before_release : gst_util_get_timestamp();
  rig->results++;
  g_cond_signal(&rig->changed);
  g_mutex_unlock(&rig->lock);
  return GST_PAD_PROBE_HANDLED;
}

/* Take any stride, as encoders and video sinks do. */
static GstPadProbeReturn on_query(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY(info);
  if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
  return GST_PAD_PROBE_HANDLED;
}

static GstBusSyncReply on_message(GstBus *bus, GstMessage *message, gpointer data)
{
  Rig *rig = data;
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
    g_autoptr(GError) error = NULL;
    gst_message_parse_error(message, &error, NULL);
    g_printerr("%s\n", error->message);
    g_mutex_lock(&rig->lock);
    rig->failed = true;
    g_cond_signal(&rig->changed);
    g_mutex_unlock(&rig->lock);
  }
  return GST_BUS_PASS;
}

static void clear_input(gpointer data)
{
  Input *input = data;
  if (input->pool)
    gst_buffer_pool_set_active(input->pool, FALSE);
  gst_clear_object(&input->pool);
  gst_object_unref(input->pad);
  gst_caps_unref(input->caps);
  gst_buffer_unref(input->frame);
}

static GstElement *parse(const char *description)
{
  gst_init(NULL, NULL);
  g_autoptr(GError) error = NULL;
  GstElement *pipeline =
      gst_parse_launch_full(description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (!pipeline)
    g_printerr("%s\n", error->message);
  return pipeline;
}

bool rig_play(const char *description)
{
  g_autoptr(GstElement) pipeline = parse(description);
  g_autoptr(GError) error = NULL;
  if (!pipeline)
    return false;

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(
      GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR) {
    gst_message_parse_error(end, &error, NULL);
    g_printerr("%s\n", error->message);
  }
  return !error;
}

Rig *rig_new(const char *description)
{
  GstElement *pipeline = parse(description);
  if (!pipeline)
    return NULL;

  Rig *rig = g_new0(Rig, 1);
  g_mutex_init(&rig->lock);
  g_cond_init(&rig->changed);
  rig->pipeline = pipeline;
  rig->element = gst_bin_get_by_name(GST_BIN(pipeline), "in");
  rig->inputs = g_array_new(FALSE, FALSE, sizeof(Input));
  g_array_set_clear_func(rig->inputs, clear_input);

  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "out");
  rig->output = gst_element_get_static_pad(sink, "sink");
  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, on_result, rig, NULL);
  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, on_query, NULL, NULL);
  gst_bus_set_sync_handler(GST_ELEMENT_BUS(pipeline), on_message, rig, NULL);
  return rig;
}

void rig_free(Rig *rig)
{
  gst_element_set_state(rig->pipeline, GST_STATE_NULL);
  g_array_unref(rig->inputs);
  g_clear_pointer(&rig->findings, g_array_unref);
  gst_object_unref(rig->output);
  gst_object_unref(rig->element);
  gst_object_unref(rig->pipeline);
  g_mutex_clear(&rig->lock);
  g_cond_clear(&rig->changed);
  g_free(rig->backend);
  g_free(rig);
}

static GstBuffer *wrap(void *frame, size_t size, GstMemoryFlags flags)
{
  return gst_buffer_new_wrapped_full(flags, frame, size, 0, size, NULL, NULL);
}

void rig_add_input(Rig *rig, const char *caps, void *frame, bool drawn)
{
  Input input = {.pad = gst_pad_new(NULL, GST_PAD_SRC), .caps = gst_caps_from_string(caps)};
  gst_caps_set_simple(input.caps, "framerate", GST_TYPE_FRACTION, FRAME_RATE, 1, NULL);
  gst_video_info_from_caps(&input.info, input.caps);
  if (g_str_has_prefix(caps, "video/x-bayer"))
    gst_video_info_set_format(&input.info, GST_VIDEO_FORMAT_GRAY8, input.info.width,
                              input.info.height);
  input.frame = wrap(frame, input.info.size, GST_MEMORY_FLAG_READONLY);
  input.drawn = drawn;

  g_autoptr(GstPad) peer = gst_element_get_static_pad(rig->element, "sink");
  if (!peer)
    peer = gst_element_request_pad_simple(rig->element, "sink_%u");
  gst_pad_link_full(input.pad, peer, GST_PAD_LINK_CHECK_NOTHING);
  g_array_append_val(rig->inputs, input);
}

void rig_set_regions(Rig *rig, const int (*boxes)[4], const double *angles, int count)
{
  GstBuffer **frame = &g_array_index(rig->inputs, Input, 0).frame;
  g_autoptr(GstBuffer) old = *frame;

  *frame = gst_buffer_copy_region(old, GST_BUFFER_COPY_MEMORY, 0, -1);
  for (int i = 0; i < count; i++) {
    GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta(
        *frame, "box", boxes[i][0], boxes[i][1], boxes[i][2], boxes[i][3]);

    if (angles)
      gst_video_region_of_interest_meta_add_param(
          region, gst_structure_new("rotation", "angle", G_TYPE_DOUBLE, angles[i], NULL));
  }
}

static GstPadProbeReturn add_findings(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Rig *rig = data;
  const int(*boxes)[4] = (gpointer)rig->findings->data;

  for (guint i = 0; i < rig->findings->len; i++)
    gst_buffer_add_video_region_of_interest_meta(
        GST_PAD_PROBE_INFO_BUFFER(info), "box", boxes[i][0], boxes[i][1], boxes[i][2], boxes[i][3]);
  rig->start = gst_util_get_timestamp();
  return GST_PAD_PROBE_OK;
}

void rig_set_findings(Rig *rig, const int (*boxes)[4], int count)
{
  g_autoptr(GstElement) back = gst_bin_get_by_name(GST_BIN(rig->pipeline), "back");

  rig->findings = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *boxes), boxes, count);
  gst_pad_add_probe(back->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, add_findings, rig, NULL);
}

int rig_count_regions(Rig *rig)
{
  return rig->n_regions;
}

static GstBufferPool *agree_on_pool(const Input *input)
{
  g_autoptr(GstQuery) query = gst_query_new_allocation(input->caps, TRUE);
  GstBufferPool *pool = NULL;
  guint size = input->info.size;
  if (gst_pad_peer_query(input->pad, query) && gst_query_get_n_allocation_pools(query) > 0)
    gst_query_parse_nth_allocation_pool(query, 0, &pool, &size, NULL, NULL);
  if (!pool)
    pool = gst_video_buffer_pool_new();

  GstStructure *config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(config, input->caps, size, 0, 0);
  gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  gst_buffer_pool_set_config(pool, config);
  gst_buffer_pool_set_active(pool, TRUE);
  return pool;
}

static void start_stream(Input *input)
{
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  gst_pad_set_active(input->pad, TRUE);
  gst_pad_push_event(input->pad, gst_event_new_stream_start(GST_PAD_NAME(input->pad)));
  gst_pad_push_event(input->pad, gst_event_new_caps(input->caps));
  gst_pad_push_event(input->pad, gst_event_new_segment(&segment));
  if (input->drawn)
    input->pool = agree_on_pool(input);
}

static bool copy_frame(const GstVideoInfo *info, GstBuffer *to, GstBuffer *from)
{
  GstVideoFrame source, target;
  if (!gst_video_frame_map(&source, info, from, GST_MAP_READ))
    return false;
  const bool mapped = gst_video_frame_map(&target, info, to, GST_MAP_WRITE);
  const bool copied = mapped && gst_video_frame_copy(&target, &source);
  if (mapped)
    gst_video_frame_unmap(&target);
  gst_video_frame_unmap(&source);
  return copied;
}

static bool prepare(Input *input, guint64 step)
{
  if (step == 0)
    start_stream(input);
  if (!input->drawn)
    input->next = gst_buffer_copy(input->frame);
  else if (gst_buffer_pool_acquire_buffer(input->pool, &input->next, NULL) != GST_FLOW_OK ||
           !copy_frame(&input->info, input->next, input->frame))
    return false;
  GST_BUFFER_DURATION(input->next) = GST_SECOND / FRAME_RATE;
  GST_BUFFER_PTS(input->next) = step * GST_BUFFER_DURATION(input->next);
  return true;
}

static bool await_result(Rig *rig)
{
  const gint64 deadline = g_get_monotonic_time() + 60 * G_TIME_SPAN_SECOND;
  g_mutex_lock(&rig->lock);
  while (rig->results < rig->steps && !rig->failed)
    if (!g_cond_wait_until(&rig->changed, &rig->lock, deadline))
      rig->failed = true;
  const bool arrived = !rig->failed;
  g_mutex_unlock(&rig->lock);
  return arrived;
}

double rig_step(Rig *rig)
{
  Input *inputs = &g_array_index(rig->inputs, Input, 0);
  if (rig->steps == 0)
    gst_element_set_state(rig->pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < rig->inputs->len; i++)
    if (!prepare(&inputs[i], rig->steps))
      return -1;
  rig->steps++;

  rig->start = gst_util_get_timestamp();
  for (guint i = 0; i < rig->inputs->len; i++)
    if (gst_pad_push(inputs[i].pad, inputs[i].next) != GST_FLOW_OK)
      return -1;
  return await_result(rig) ? (double)(rig->arrival - rig->start) / GST_SECOND : -1;
}

bool rig_capture(Rig *rig, void *frame, size_t size)
{
  rig->keep = true;
  const bool stepped = rig_step(rig) >= 0;
  rig->keep = false;
  if (!stepped)
    return false;

  g_autoptr(GstBuffer) result = g_steal_pointer(&rig->kept);
  g_autoptr(GstBuffer) target = wrap(frame, size, 0);
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->output);
  GstVideoInfo info;
  if (gst_structure_has_name(gst_caps_get_structure(caps, 0), "other/tensors"))
    return gst_buffer_get_size(result) == size && gst_buffer_extract(result, 0, frame, size);
  return gst_video_info_from_caps(&info, caps) && info.size == size &&
         copy_frame(&info, target, result);
}

const char *rig_backend(Rig *rig)
{
  g_free(rig->backend);
  g_object_get(rig->element, "active-backend", &rig->backend, NULL);
  return rig->backend;
}

double rig_message_field(Rig *rig, const char *field)
{
  g_autoptr(GstMessage) message =
      gst_bus_pop_filtered(GST_ELEMENT_BUS(rig->pipeline), GST_MESSAGE_ELEMENT);
  const GValue *value =
      message ? gst_structure_get_value(gst_message_get_structure(message), field) : NULL;
  if (!value)
    return -1;
  return G_VALUE_HOLDS_INT(value) ? g_value_get_int(value) : g_value_get_double(value);
}

const char *rig_gstreamer_version(void)
{
  g_autofree char *version = gst_version_string();
  return g_intern_string(version);
}
