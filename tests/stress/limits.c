/* Every property of every element at its extremes, and sizes past the limits. */
#include <sys/resource.h>

#include "checks.h"
#include "process.h"

static const char *const elements[] = {"padborder", "nonlinearfilter",         "cannyedge",
                                       "padstack",  "cropstack regions=tiles", "totensor"};

enum {
  N_ELEMENTS = G_N_ELEMENTS(elements),
  N_FRAMES = 3
};

/* Extremes ===================================================================================== */

static void add_text(GPtrArray *values, const char *text)
{
  g_ptr_array_add(values, g_strdup(text));
}

/* Validation clamps a number to its property's range. */
static char *clamped(GParamSpec *spec, double sign)
{
  g_auto(GValue) value = G_VALUE_INIT;

  g_value_init(&value, spec->value_type);
  if (G_IS_PARAM_SPEC_INT(spec))
    g_value_set_int(&value, sign < 0 ? G_MININT : G_MAXINT);
  else if (G_IS_PARAM_SPEC_UINT(spec))
    g_value_set_uint(&value, sign < 0 ? 0 : G_MAXUINT);
  else if (G_IS_PARAM_SPEC_UINT64(spec))
    g_value_set_uint64(&value, sign < 0 ? 0 : G_MAXUINT64);
  else
    g_value_set_double(&value, sign * G_MAXDOUBLE);
  g_param_value_validate(spec, &value);
  return gst_value_serialize(&value);
}

static void add_array(GPtrArray *values, GParamSpec *spec, double sign)
{
  g_autofree char *item = clamped(GST_PARAM_SPEC_ARRAY_LIST(spec)->element_spec, sign);

  g_ptr_array_add(values, g_strdup_printf("<%s,%s,%s,%s>", item, item, item, item));
}

static char *largest_mask(void)
{
  g_autofree char *row = g_strnfill(EK_MAX_MASK_SIDE, '1');
  GString *mask = g_string_new(row);

  for (int y = 1; y < EK_MAX_MASK_SIDE; y++)
    g_string_append_printf(mask, "/%s", row);
  return g_string_free(mask, FALSE);
}

/* As gst-launch-1.0 would take them. A property of a new type fails the test. */
static GPtrArray *extremes(GParamSpec *spec)
{
  GPtrArray *values = g_ptr_array_new_with_free_func(g_free);

  if (G_IS_PARAM_SPEC_ENUM(spec)) {
    for (const GEnumValue *value = G_PARAM_SPEC_ENUM(spec)->enum_class->values; value->value_nick;
         value++)
      add_text(values, value->value_nick);
  } else if (G_IS_PARAM_SPEC_BOOLEAN(spec)) {
    add_text(values, "false");
    add_text(values, "true");
  } else if (GST_IS_PARAM_SPEC_FRACTION(spec)) {
    add_text(values, "0/1");
    add_text(values, "1/2147483647");
    add_text(values, "2147483647/1");
  } else if (strcmp(spec->name, "mean") == 0 || strcmp(spec->name, "std") == 0 ||
             strcmp(spec->name, "pad-value") == 0) {
    add_text(values, "<-3.4e38>");
    add_text(values, "<1e-45,1,3.4e38>");
  } else if (strcmp(spec->name, "label") == 0 || strcmp(spec->name, "tensor-name") == 0) {
    add_text(values, "");
    add_text(values, "été");
  } else if (strcmp(spec->name, "input-range") == 0) {
    add_text(values, "<0,1>");
    add_text(values, "<0,65535>");
    add_text(values, "<65534,65535>");
  } else if (strcmp(spec->name, "region") == 0) {
    add_text(values, "<9,5,1,1>");
    add_text(values, "<-32767,-32767,1,1>");
    add_text(values, "<32767,32767,32767,32767>");
    add_text(values, "<-1,-1,32767,32767>");
  } else if (GST_IS_PARAM_SPEC_ARRAY_LIST(spec)) {
    add_array(values, spec, -1);
    add_array(values, spec, 1);
    if (strcmp(spec->name, "border-values") == 0)
      add_text(values, "<1,2>");
  } else if (strcmp(spec->name, "fill") == 0) {
    add_text(values, "");
    add_text(values, "255,255,255");
  } else if (strcmp(spec->name, "format") == 0) {
    add_text(values, "");
    add_text(values, "bgrp");
  } else if (strcmp(spec->name, "mask") == 0) {
    add_text(values, "1");
    g_ptr_array_add(values, largest_mask());
  } else {
    g_ptr_array_add(values, clamped(spec, -1));
    g_ptr_array_add(values, clamped(spec, 1));
  }
  return values;
}

typedef struct {
  const char *element, *format;
  gboolean on_pad;
  const char *property, *value;
  int set_before; /* a frame's number, or -1 for before the start */
  GObject *owner;
  int frames_in, frames_out;
  GstClockTime last_time;
} Trial;

static void apply(const Trial *trial)
{
  gst_util_set_object_arg(trial->owner, trial->property, trial->value);
}

static GstPadProbeReturn count_input(GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Trial *trial = data;

  if (trial->frames_in++ == trial->set_before)
    apply(trial);
  return GST_PAD_PROBE_OK;
}

/* A frame of cropstack's may give a gap, or many batches. */
static GstPadProbeReturn count_output(GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Trial *trial = data;
  GstClockTime time = GST_IS_BUFFER(probe->data) ? GST_BUFFER_PTS(probe->data) : trial->last_time;

  if (GST_IS_EVENT(probe->data) && GST_EVENT_TYPE(probe->data) == GST_EVENT_GAP)
    gst_event_parse_gap(probe->data, &time, NULL);
  trial->frames_out += time != trial->last_time;
  trial->last_time = time;
  return GST_PAD_PROBE_OK;
}

/* The values that cannot work on these frames. While playing, not even those end the stream. */
static gboolean may_be_refused(const Trial *trial)
{
  return trial->set_before < 0 &&
         (strstr(trial->value, "32768") || strstr(trial->value, "2147483647") ||
          strstr(trial->value, ",3.4e38") || strcmp(trial->value, "cuda") == 0 ||
          strcmp(trial->value, "<1,2>") == 0 || strcmp(trial->value, "custom") == 0 ||
          (strcmp(trial->property, "source") == 0 && !strstr(trial->format, "RGB")) ||
          (strcmp(trial->property, "divisor") == 0 && strstr(trial->format, "_10") &&
           *trial->value != '-'));
}

static void run_trial(Trial trial)
{
  g_autofree char *description =
      g_strdup_printf("videotestsrc num-buffers=%d ! video/x-raw,format=%s,width=10,height=6 ! %s "
                      "name=element ! fakesink",
                      N_FRAMES, trial.format, trial.element);
  GstElement *pipeline = gst_object_ref_sink(gst_parse_launch(description, NULL));
  g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(pipeline), "element");

  trial.owner = trial.on_pad ? element->sinkpads->data : G_OBJECT(element);
  if (trial.set_before < 0)
    apply(&trial);
  gst_pad_add_probe(element->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_input, &trial, NULL);
  trial.last_time = GST_CLOCK_TIME_NONE;
  gst_pad_add_probe(element->srcpads->data, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, count_output,
                    &trial, NULL);

  g_autoptr(GstMessage) end = play_pipeline(pipeline);
  stop_and_free(pipeline);
  if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_EOS
          ? trial.frames_out != N_FRAMES
          : !may_be_refused(&trial) || GST_MESSAGE_SRC(end) != GST_OBJECT(element))
    ck_abort_msg("%s %s=%s on %s, set before frame %d: %d frames, then %s from %s", trial.element,
                 trial.property, trial.value, trial.format, trial.set_before, trial.frames_out,
                 GST_MESSAGE_TYPE_NAME(end), GST_MESSAGE_SRC_NAME(end));
}

static void try_extremes(Trial trial, GParamSpec *spec)
{
  /* In both, a frame of 32768x32768 is past the limit, and so is never allocated. */
  static const char *const formats[] = {"RGBA", "I420_10LE"};
  g_autoptr(GPtrArray) values = extremes(spec);

  trial.property = spec->name;
  for (guint i = 0; i < values->len * G_N_ELEMENTS(formats); i++) {
    trial.value = values->pdata[i / G_N_ELEMENTS(formats)];
    trial.format = formats[i % G_N_ELEMENTS(formats)];
    trial.set_before = -1;
    run_trial(trial);
    trial.set_before = 1;
    if (spec->flags & GST_PARAM_MUTABLE_PLAYING)
      run_trial(trial);
  }
}

static int try_properties(Trial trial, gpointer object)
{
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties(G_OBJECT_GET_CLASS(object), &count);
  int tried = 0;

  for (guint i = 0; i < count; i++) {
    if (specs[i]->owner_type == G_OBJECT_TYPE(object) && (specs[i]->flags & G_PARAM_WRITABLE)) {
      try_extremes(trial, specs[i]);
      tried++;
    }
  }
  return tried;
}

GST_START_TEST(every_property_runs_at_its_extremes)
{
  static const char *const scaling[] = {"padborder scale=fit width=12 height=12",
                                        "padstack scale=fit width=12 height=12"};
  const Trial trial = {.element =
                           __i__ < N_ELEMENTS ? elements[__i__] : scaling[__i__ - N_ELEMENTS]};
  GstElement *element = gst_object_ref_sink(gst_parse_launch(trial.element, NULL));

  fail_unless(try_properties(trial, element) > 5);
  if (element->numsinkpads == 0) {
    g_autoptr(GstPad) pad = gst_element_request_pad_simple(element, "sink_%u");
    fail_unless(try_properties((Trial){.element = trial.element, .on_pad = TRUE}, pad) > 0);
  }
  gst_object_unref(element);
  assert_no_leaks();
}
GST_END_TEST

static const char *const methods[] = {"nearest", "linear", "cubic", "lanczos"};

GST_START_TEST(every_method_scales_by_extreme_factors)
{
  static const char *const formats[] = {"RGB", "YUY2", "NV12", "P010_10LE"};
  static const struct {
    int width, height;
    const char *settings;
  } cases[] = {{32768, 2, "width=2"},
               {2, 32768, "height=2"},
               {8192, 1, "width=32768"},
               {1, 8192, "height=32768"}};

  for (guint f = 0; f < G_N_ELEMENTS(formats); f++) {
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
      const GstVideoInfo info = video_info(formats[f], cases[i].width, cases[i].height, NULL);
      GstHarness *rig =
          rig_new("padborder scale=fit scale-method=%s %s", methods[__i__], cases[i].settings);
      g_autoptr(GstBuffer) output = process_random(rig, &info);

      assert_meta_source(output, info.width, info.height);
      gst_harness_teardown(rig);
    }
  }
}
GST_END_TEST

/* Sizes ======================================================================================== */

static struct rlimit usual_limit;

/* Room for threads, but not for a frame that is past the limit. The cap is relative, since the
 * sanitizers reserve terabytes. */
static void cap_memory(void)
{
  getrlimit(RLIMIT_AS, &usual_limit);
  const struct rlimit cap = {MIN(virtual_bytes() + (1U << 30), usual_limit.rlim_cur),
                             usual_limit.rlim_max};
  fail_unless_equals_int(setrlimit(RLIMIT_AS, &cap), 0);
}

static void lift_cap(void)
{
  setrlimit(RLIMIT_AS, &usual_limit);
}

static void check_refusal(const char *element, const char *input, const char *limit)
{
  g_autofree char *description = g_strdup_printf(
      "fakesrc num-buffers=1 format=time sizetype=fixed sizemax=4096 filltype=zero ! "
      "video/x-raw,framerate=25/1,%s ! %s ! fakesink",
      input, element);
  g_autofree char *error = NULL;

  stop_and_free(play(description, &error));
  fail_unless(error && strstr(error, limit), "%s: %s", description, error ? error : "no error");
}

GST_START_TEST(inputs_past_the_limits_are_refused)
{
  check_refusal(elements[__i__], "format=GRAY8,width=32769,height=1", "32768");
  check_refusal(elements[__i__], "format=NV12,width=2,height=32769", "32768");
  check_refusal(elements[__i__], "format=AYUV64,width=2147483647,height=2147483647", "32768");
  check_refusal(elements[__i__], "format=RGB,width=32768,height=21846", "2 GiB");
  check_refusal(elements[__i__], "format=RGBA64_LE,width=32768,height=32768", "2 GiB");
}
GST_END_TEST

GST_START_TEST(outputs_past_the_limits_are_refused)
{
  const char *input = "format=RGBA,width=2,height=16";

  check_refusal("padborder left=32768 right=32768", input, "32768");
  check_refusal("padborder multiple=32768", input, "2 GiB");
  check_refusal("padborder scale=fit width=32768", input, "32768");
  check_refusal("padborder ! video/x-raw,width=2147483647,height=2147483647", input, "32768");
  check_refusal("padborder scale=fit ! video/x-raw,width=2147483647,height=2147483647", input,
                "32768");
  check_refusal("padstack width=32768 height=32768", input, "2 GiB");
  check_refusal("padstack scale=fit width=32768", input, "32768");
  check_refusal("cropstack width=2048 height=2048 slots=256", input, "2 GiB");
  check_refusal("totensor", "format=RGB,width=16384,height=16384", "2 GiB");
}
GST_END_TEST

/* Each of these is within the limits, and past the cap. */
GST_START_TEST(a_lack_of_memory_is_one_error_that_says_so)
{
  static const char *const cases[][3] = {
      {"padborder width=17000 height=17002", "P010_10LE", "interlace-mode=interleaved"},
      {"padborder width=20000 height=20000", "RGBA", NULL},
      {"padstack width=20000 height=20000 scale=fit", "RGBA", NULL},
      {"padstack width=20000 height=20000", "RGBA", NULL},
      {"cropstack regions=tiles width=7000 height=7000 slots=8", "RGBA", NULL},
      {"padborder width=11000 height=11000 ! totensor", "RGB", NULL},
  };
  const GstVideoInfo info = video_info(cases[__i__][1], 16, 16, cases[__i__][2]);
  GstHarness *rig = rig_new("%s", cases[__i__][0]);
  g_autoptr(GError) error = NULL;

  rig_set_input(rig, &info);
  gst_harness_push(rig, frame_new(&info, 0));
  g_autoptr(GstMessage) message =
      gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(rig->element), 20 * GST_SECOND, GST_MESSAGE_ERROR);
  fail_unless(message != NULL);
  gst_message_parse_error(message, &error, NULL);
  fail_unless(g_str_has_prefix(error->message, "Out of memory"), "%s", error->message);
  fail_unless_equals_int(gst_harness_buffers_in_queue(rig), 0);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *limits_suite(void)
{
  Suite *suite = suite_create("limits");
  TCase *properties = tcase_create("properties"), *sizes = tcase_create("sizes");

  suite_add_tcase(suite, properties);
  tcase_set_timeout(properties, 0);
  tcase_add_loop_test(properties, every_property_runs_at_its_extremes, 0, N_ELEMENTS + 2);
  tcase_add_loop_test(properties, every_method_scales_by_extreme_factors, 0, G_N_ELEMENTS(methods));
  suite_add_tcase(suite, sizes);
  tcase_add_checked_fixture(sizes, cap_memory, lift_cap);
  tcase_add_loop_test(sizes, inputs_past_the_limits_are_refused, 0, N_ELEMENTS);
  tcase_add_test(sizes, outputs_past_the_limits_are_refused);
#ifdef __SANITIZE_THREAD__ /* under which the last case takes half a minute to fill its frame */
  tcase_add_loop_test(sizes, a_lack_of_memory_is_one_error_that_says_so, 0, 5);
#else
  tcase_add_loop_test(sizes, a_lack_of_memory_is_one_error_that_says_so, 0, 6);
#endif
  return suite;
}

int main(int argc, char **argv)
{
  start_gstreamer(&argc, &argv);
  return gst_check_run_suite(limits_suite(), "limits", __FILE__);
}
