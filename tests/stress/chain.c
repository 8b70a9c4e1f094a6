#include "chain.h"

int frame_number(const GstBuffer *buffer)
{
  return (int)(GST_BUFFER_PTS(buffer) / FRAME_DURATION);
}

gboolean is_damaged(const GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_CORRUPTED);
}

static GstVideoInfo current_info(GstPad *pad)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  GstVideoInfo info = {0};

  /* A pad that is being shut down has lost its caps. */
  if (caps)
    gst_video_info_from_caps(&info, caps);
  return info;
}

static GstBuffer *damaged_frame(const GstVideoInfo *info, guint32 kind)
{
  GstBuffer *buffer = gst_buffer_new_allocate(NULL, kind == 0 ? info->size - 1 : info->size, NULL);

  if (kind > 0) {
    GstVideoMeta *meta = gst_buffer_add_video_meta(buffer, 0, GST_VIDEO_INFO_FORMAT(info),
                                                   info->width, info->height);
    if (kind == 1)
      meta->offset[meta->n_planes - 1] = info->size;
    else
      meta->width--;
  }
  GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_CORRUPTED);
  return buffer;
}

/* Random samples: mostly in the source's buffer, which is from the pool on offer, and at times in
 * one with odd strides. */
static GstPadProbeReturn draw(GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Chain *chain = data;
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER(probe);
  const GstVideoInfo info = current_info(pad);
  const guint32 seed = g_atomic_int_get(&chain->seed) + frame_number(buffer);
  GstBuffer *other = NULL;

  if (!info.finfo || frame_number(buffer) >= g_atomic_int_get(&chain->length)) {
    gst_buffer_unref(buffer);
    GST_PAD_PROBE_INFO_FLOW_RETURN(probe) = GST_FLOW_EOS;
    return GST_PAD_PROBE_HANDLED;
  }

  g_autoptr(GstBuffer) samples = frame_new_random(&info, seed);
  if (frame_number(buffer) == g_atomic_int_get(&chain->damaged_frame)) {
    other = damaged_frame(&info, seed % 3);
  } else if (seed % 4 == 0) {
    other = frame_restride(&info, samples);
  } else {
    const EkImage dst = frame_view(&info, buffer), src = frame_view(&info, samples);
    ref_copy_with_border(&dst, &src, 0, 0, &(EkBorderParams)EK_BORDER_PARAMS_INIT);
    return GST_PAD_PROBE_OK;
  }
  gst_buffer_copy_into(other, buffer, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  gst_buffer_unref(buffer);
  GST_PAD_PROBE_INFO_DATA(probe) = other;
  return GST_PAD_PROBE_OK;
}

/* A reference would make the buffer read-only, and so change what the elements do. */
static Frame copy_frame(GstPad *pad, GstPadProbeInfo *probe)
{
  return (Frame){current_info(pad), gst_buffer_copy_deep(GST_PAD_PROBE_INFO_BUFFER(probe))};
}

static GstPadProbeReturn record_input(GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Recorder *recorder = data;

  gst_clear_buffer(&recorder->input.buffer);
  recorder->input = copy_frame(pad, probe);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn record_output(GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Recorder *recorder = data;
  Record *record = g_new(Record, 1);

  *record = (Record){recorder->stage, recorder->input, copy_frame(pad, probe)};
  recorder->input.buffer = NULL;
  if (record->input.info.finfo && record->output.info.finfo)
    g_async_queue_push(recorder->chain->records, record);
  else
    record_free(record);
  return GST_PAD_PROBE_OK;
}

void record_free(Record *record)
{
  gst_buffer_unref(record->input.buffer);
  gst_buffer_unref(record->output.buffer);
  g_free(record);
}

static void add_probe(Chain *chain, const char *name, const char *pad_name,
                      GstPadProbeCallback callback, gpointer data)
{
  g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(chain->pipeline), name);
  g_autoptr(GstPad) pad = gst_element_get_static_pad(element, pad_name);

  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, callback, data, NULL);
}

/* totensor would ask for progressive frames, and then no element would see fields. */
static GstPadProbeReturn take_any_caps(GstPad *pad, GstPadProbeInfo *probe, gpointer unused)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY(probe);
  GstCaps *filter = NULL;

  if (GST_QUERY_TYPE(query) != GST_QUERY_CAPS)
    return GST_PAD_PROBE_OK;
  gst_query_parse_caps(query, &filter);
  gst_query_set_caps_result(query, filter ? filter : GST_CAPS_ANY);
  return GST_PAD_PROBE_HANDLED;
}

#define QUEUE "queue max-size-buffers=2 max-size-bytes=0 max-size-time=0"

Chain *chain_new(void)
{
  static const char *const names[N_STAGES] = {"border", "rank", "canny", "crop"};
  Chain *chain = g_new0(Chain, 1);
  g_autoptr(GError) error = NULL;

  chain->pipeline = gst_object_ref_sink(gst_parse_launch(
      "videotestsrc name=source pattern=black ! capsfilter name=caps caps-change-mode=delayed"
      " ! padborder name=border " SOME_VALUES " ! " QUEUE
      " ! nonlinearfilter name=rank components=all " SOME_VALUES " ! tee name=tee ! " QUEUE
      " ! cannyedge name=canny output=overlay ! stack.sink_0  tee. ! " QUEUE
      " ! stack.sink_1  padstack name=stack " SOME_VALUES
      " ! cropstack name=crop regions=tiles slots=2 format=RGBP ! totensor name=tensor"
      " ! appsink name=sink sync=false max-buffers=2 wait-on-eos=false",
      &error));
  fail_if(error, "%s", error ? error->message : "");
  chain->source = gst_bin_get_by_name(GST_BIN(chain->pipeline), "source");
  chain->sink = gst_bin_get_by_name(GST_BIN(chain->pipeline), "sink");
  chain->records = g_async_queue_new_full((GDestroyNotify)record_free);

  g_autoptr(GstElement) tensor = gst_bin_get_by_name(GST_BIN(chain->pipeline), "tensor");
  gst_pad_add_probe(tensor->sinkpads->data,
                    GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH, take_any_caps,
                    NULL, NULL);
  add_probe(chain, "source", "src", draw, chain);
  for (Stage stage = 0; stage < N_STAGES; stage++) {
    chain->recorders[stage] = (Recorder){.chain = chain, .stage = stage};
    add_probe(chain, names[stage], "sink", record_input, &chain->recorders[stage]);
    add_probe(chain, names[stage], "src", record_output, &chain->recorders[stage]);
  }
  return chain;
}

void chain_free(Chain *chain)
{
  gst_object_unref(chain->source);
  gst_object_unref(chain->sink);
  stop_and_free(chain->pipeline);
  g_async_queue_unref(chain->records);
  for (Stage stage = 0; stage < N_STAGES; stage++)
    gst_clear_buffer(&chain->recorders[stage].input.buffer);
  g_free(chain);
}
