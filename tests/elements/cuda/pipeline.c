#include "pipeline.h"

const char *const elements[N_ELEMENTS] = {
    "padborder name=subject left=3 top=4 right=9 bottom=2 border-mode=reflect101",
    "cannyedge name=subject output=overlay low-threshold=300 high-threshold=600",
    "nonlinearfilter name=subject",
    "padstack name=subject width=44 height=28 border-color=0x80c04020",
    "cropstack name=subject regions=tiles width=24 height=12",
    "totensor name=subject",
};

enum {
  EXIT_SKIP = 77 /* as Meson reads it */
};

static gboolean sharing;
static GstContext *shared_context;

void start_sharing_a_context(void)
{
  sharing = TRUE;
}

void stop_sharing_a_context(void)
{
  sharing = FALSE;
  g_clear_pointer(&shared_context, gst_context_unref);
}

void outcome_free(Outcome *outcome)
{
  g_ptr_array_unref(outcome->samples);
  g_free(outcome->error);
  g_free(outcome->warning);
  g_free(outcome->backend);
  g_free(outcome);
}

static GPtrArray *sample_array_new(void)
{
  return g_ptr_array_new_with_free_func((GDestroyNotify)gst_mini_object_unref);
}

GPtrArray *samples_new(const GstVideoInfo *info, int count)
{
  GPtrArray *samples = sample_array_new();
  g_autoptr(GstCaps) caps = gst_video_info_to_caps(info);

  for (int i = 0; i < count; i++) {
    g_autoptr(GstBuffer) buffer = frame_new_random(info, i);
    GST_BUFFER_PTS(buffer) = i * GST_SECOND / 30;
    GST_BUFFER_DURATION(buffer) = GST_SECOND / 30;
    g_ptr_array_add(samples, gst_sample_new(buffer, caps, NULL, NULL));
  }
  return samples;
}

/* A copy of system memory goes in the list, so that pools get their buffers back as usual. */
static void keep_frame(GstElement *sink, GstBuffer *buffer, GstPad *pad, GPtrArray *samples)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  const gboolean on_the_card =
      gst_caps_features_contains(gst_caps_get_features(caps, 0), "memory:CUDAMemory");
  g_autoptr(GstBuffer) kept = on_the_card ? gst_buffer_ref(buffer) : gst_buffer_copy_deep(buffer);

  g_ptr_array_add(samples, gst_sample_new(kept, caps, NULL, NULL));
}

static void feed(GstElement *source, const GPtrArray *input)
{
  GstFlowReturn flow;

  for (guint i = 0; i < input->len; i++)
    g_signal_emit_by_name(source, "push-sample", input->pdata[i], &flow);
  g_signal_emit_by_name(source, "end-of-stream", &flow);
}

static char *text_of(GstMessage *message)
{
  g_autoptr(GError) error = NULL;

  gst_structure_get(gst_message_get_structure(message), "gerror", G_TYPE_ERROR, &error, NULL);
  return g_strdup_printf("%s: %s", GST_MESSAGE_SRC_NAME(message), error->message);
}

static void wait_for_the_end(GstElement *pipeline, Outcome *outcome)
{
  while (!outcome->error) {
    g_autoptr(GstMessage) message =
        gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE,
                                   GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);

    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS)
      return;
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
      outcome->error = text_of(message);
    else if (!outcome->warning)
      outcome->warning = text_of(message);
  }
}

Outcome *run(const GPtrArray *input, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *middle = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  g_autofree char *description = g_strdup_printf(
      "appsrc name=in format=time ! %s ! fakesink name=out signal-handoffs=true", middle);
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch(description, &error);
  fail_if(error, "%s: %s", description, error ? error->message : "");

  g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "in");
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "out");
  g_autoptr(GstElement) subject = gst_bin_get_by_name(GST_BIN(pipeline), "subject");
  Outcome *outcome = g_new0(Outcome, 1);
  outcome->samples = sample_array_new();
  g_signal_connect(sink, "handoff", G_CALLBACK(keep_frame), outcome->samples);

  if (shared_context)
    gst_element_set_context(pipeline, shared_context);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  feed(source, input);
  wait_for_the_end(pipeline, outcome);
  if (sharing && !shared_context)
    shared_context = gst_element_get_context(pipeline, "gst.cuda.context");
  if (subject)
    g_object_get(subject, "active-backend", &outcome->backend, NULL);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return outcome;
}

Outcome *run_on_the_card(const GPtrArray *input, const char *description)
{
  return run(input, "cudaupload ! " CUDA_CAPS " ! %s ! " CUDA_CAPS " ! cudadownload ! video/x-raw",
             description);
}

static GstVideoInfo info_of(GstSample *sample)
{
  GstVideoInfo info;
  fail_unless(gst_video_info_from_caps(&info, gst_sample_get_caps(sample)));
  return info;
}

void assert_same_as_on_the_cpu(const Outcome *actual, const GPtrArray *input,
                               const char *description)
{
  const GstVideoInfo in = info_of(input->pdata[0]);
  const char *format = GST_VIDEO_INFO_NAME(&in);
  g_autoptr(Outcome) expected = strstr(description, "format=")
                                    ? run(input, "%s", description)
                                    : run(input, "%s ! video/x-raw,format=%s", description, format);

  fail_if(actual->error, "%s in %s: %s", description, format, actual->error);
  fail_if(expected->error, "%s in %s, on the CPU: %s", description, format, expected->error);
  fail_unless_equals_string(actual->backend, "cuda");
  fail_unless(g_strcmp0(expected->backend, "cuda") != 0);
  fail_unless_equals_int(actual->samples->len, input->len);
  fail_unless_equals_int(expected->samples->len, input->len);

  for (guint i = 0; i < input->len; i++) {
    GstSample *ours = actual->samples->pdata[i], *theirs = expected->samples->pdata[i];
    const GstVideoInfo info = info_of(ours), expected_info = info_of(theirs);
    fail_unless(gst_video_info_is_equal(&info, &expected_info), "%s in %s", description, format);
    assert_frames_equal(&info, gst_sample_get_buffer(ours), gst_sample_get_buffer(theirs));
  }
}

void assert_error_names(const Outcome *outcome, const char *cause)
{
  const char *error = outcome->error ? outcome->error : "no error";

  fail_unless(g_str_has_prefix(error, "subject: ") && strstr(error, cause),
              "expected \"%s\" from the element, but got: %s", cause, error);
  fail_unless_equals_int(outcome->samples->len, 0);
}

gboolean offers_cuda_memory(const char *description, const char *pad_name)
{
  g_autoptr(GstElement) element = gst_object_ref_sink(gst_parse_launch(description, NULL));
  g_autoptr(GstPad) pad = gst_element_get_static_pad(element, pad_name);
  g_autoptr(GstCaps) cuda =
      gst_caps_from_string(CUDA_CAPS ",format=NV12,width=16,height=16,framerate=30/1");
  if (!pad)
    pad = gst_element_request_pad_simple(element, "sink_%u");

  g_autoptr(GstCaps) declared = gst_pad_get_pad_template_caps(pad);
  GstStructure *fields = gst_caps_get_structure(cuda, 0);
  if (GST_PAD_IS_SRC(pad)) { /* any frame or tensor */
    gst_structure_remove_all_fields(fields);
    gst_structure_set_name(fields, gst_structure_get_name(gst_caps_get_structure(declared, 0)));
  }

  g_autoptr(GstCaps) offered = gst_pad_query_caps(pad, NULL);
  const gboolean offers = gst_caps_can_intersect(offered, cuda);
  fail_unless(gst_caps_can_intersect(declared, cuda));
  fail_if(gst_caps_is_empty(offered));
  if (GST_PAD_IS_SINK(pad))
    fail_unless_equals_int(gst_pad_query_accept_caps(pad, cuda), offers);
  return offers;
}

/* By file, since a registry would remember what nvcodec found under another driver. */
static void load_plugin(const char *name)
{
  g_autofree char *path = g_strdup_printf("%s/libgst%s.so", g_getenv("EDGEKIT_GST_PLUGINS"), name);
  g_autoptr(GError) error = NULL;

  if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
    g_print("ok # SKIP this GStreamer has no plugin %s\n", name);
    exit(EXIT_SKIP);
  }
  g_autoptr(GstPlugin) plugin = gst_plugin_load_file(path, &error);
  if (!plugin)
    g_error("%s", error->message);
}

TCase *cuda_tcase_new(Suite *suite, const char *plugin)
{
  TCase *tcase = tcase_create("general");

  suite_add_tcase(suite, tcase);
  load_plugin("coreelements");
  load_plugin("app");
  if (plugin)
    load_plugin(plugin);
  return tcase;
}
