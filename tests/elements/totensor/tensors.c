#ifdef HAVE_TENSOR_META
#include <gst/analytics/analytics.h>
#endif

#include "rig.h"

static const char *caps_field(GstHarness *rig, const char *field)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->sinkpad);
  return g_intern_string(gst_structure_get_string(gst_caps_get_structure(caps, 0), field));
}

static void assert_tensor(GstBuffer *tensor, const GstVideoInfo *info, GstBuffer *frame, int count,
                          const EkTensorParams *params)
{
  const EkImage view = frame_view(info, frame);
  const size_t size = ref_tensor_size(&view, params);
  g_autofree guint8 *expected = g_malloc(size);

  ref_to_tensor(expected, &view, count, params);
  fail_unless_equals_int(gst_buffer_get_size(tensor), size);
  fail_unless(gst_buffer_memcmp(tensor, 0, expected, size) == 0);
}

GST_START_TEST(every_format_is_converted_at_its_own_size)
{
  static const char *const types[] = {"float32", "float16", "uint8"};
  static const EkSampleType sample_types[] = {EK_SAMPLE_F32, EK_SAMPLE_F16, EK_SAMPLE_U8};
  const GstVideoInfo info = video_info(format_name(__i__), 51, 3, NULL);
  const gboolean is_grey = GST_VIDEO_INFO_IS_GRAY(&info), is_deep = info.finfo->bits > 8;
  g_autoptr(GstBuffer) plain = frame_new_random(&info, __i__);
  g_autoptr(GstBuffer) frame = frame_restride(&info, plain);
  GstVideoInfo samples = info;
  g_autoptr(GstBuffer) converted =
      rig_run_once(is_grey ? "identity" : "padborder format=RGB", &info, plain, &samples);

  for (int i = 0; i < 12; i++) {
    EkTensorParams params = {sample_types[i % 3],      i / 3 % 2, i / 6, 2, {1, 0.5F, 3},
                             .std = {0.3F, 0.3F, 0.3F}};
    GstHarness *rig = rig_new(
        "totensor type=%s layout=%s channels=%s divisor=2 mean=<%s> std=<0.3>", types[i % 3],
        params.layout ? "nhwc" : "nchw", params.bgr ? "bgr" : "rgb", is_grey ? "1" : "1,0.5,3");

    rig_set_input(rig, &info);
    if (is_grey && is_deep && params.type == EK_SAMPLE_U8) {
      rig_expect_error(rig, "type=uint8");
    } else {
      for (int again = 0; again < 2; again++) {
        g_autoptr(GstBuffer) tensor = rig_process(rig, frame);
        assert_tensor(tensor, &samples, converted, 1, &params);
      }
      fail_unless_equals_string(caps_field(rig, "types"), types[i % 3]);
      fail_unless_equals_string(caps_field(rig, "dimensions"),
                                params.layout ? (is_grey ? "1:51:3:1" : "3:51:3:1")
                                              : (is_grey ? "51:3:1:1" : "51:3:3:1"));
    }
    rig_expect_no_fault(rig);
    gst_harness_teardown(rig);
  }
}
GST_END_TEST

static const char *const bad_settings[][3] = {
    {"std=<1,0,1>", "RGB", "std has a value of 0"},
    {"std=<1e-60>", "RGB", "std has a value of 0"},
    {"divisor=1e-60", "RGB", "divisor is too small"},
    {"mean=<1,2>", "RGB", "mean has 2 values, but RGB takes 1 or 3"},
    {"mean=<1,2,3,4>", "RGBx", "mean has 4 values"},
    {"std=<1,2,3>", "GRAY8", "std has 3 values, but GRAY8 takes 1"},
    {"mean=<0.4,0.5,0.6>", "GRAY8", "padborder format=RGB"},
    {"mean=<1,red,3>", "RGB", "Value 2 of mean"},
    {"mean=0.5>junk", "RGB", "Value 1 of mean"},
    {"mean=0.5;", "RGB", "Value 1 of mean"},
    {"mean=<123.675,116.28,103.53>", "RGB", "divisor=1"},
    {"std=58.4", "GRAY8", "divisor=1"},
    {"mean=30000", "GRAY16_LE", "divisor=1"},
    {"type=int8", "GRAY16_LE", "type=int8 cannot hold"},
    {"pad-value=<1,2>", "RGB", "pad-value has 2 values"},
    {"pad-value=black", "RGB", "Value 1 of pad-value"},
    {"width=2", "RGB", "scale=down"},
};

GST_START_TEST(bad_settings_are_an_error_at_the_start_and_a_warning_later)
{
  const GstVideoInfo info = video_info(bad_settings[__i__][1], 4, 4, NULL);
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 0);
  GstHarness *rig = rig_new("totensor %s", bad_settings[__i__][0]);

  rig_set_input(rig, &info);
  rig_expect_refusal(rig, gst_buffer_ref(frame));
  rig_expect_error(rig, bad_settings[__i__][2]);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);

  rig = rig_new("totensor");
  rig_set_input(rig, &info);
  rig_set(rig, "%s", bad_settings[__i__][0]);
  for (int i = 0; i < 2; i++) {
    g_autoptr(GstBuffer) tensor = rig_process(rig, frame);
    EkTensorParams defaults = EK_TENSOR_PARAMS_INIT;

    defaults.divisor = info.finfo->bits == 16 ? 65535 : 255;
    assert_tensor(tensor, &info, frame, 1, &defaults);
  }
  rig_expect_warning(rig, "old value stays", bad_settings[__i__][2]);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(a_divisor_for_bits_that_are_dropped_is_an_error)
{
  const GstVideoInfo info = video_info(__i__ ? "GRAY16_LE" : "P010_10LE", 4, 4, NULL);
  GstHarness *rig = rig_new("totensor divisor=1023 %s", __i__ ? "input-range=<0,1023>" : "");

  rig_set_input(rig, &info);
  rig_expect_refusal(rig, frame_new(&info, 0));
  rig_expect_error(rig, "reduced to 8 bits first");
  gst_harness_teardown(rig);
}
GST_END_TEST

static const char *const bad_quantising[][2] = {
    {"type=int8 quant-scale=0.1 zero-point=128", "from -128 to 127"},
    {"type=uint8 quant-scale=0.1 zero-point=-1", "from 0 to 255"},
    {"type=int8 quant-scale=1e-60", "quant-scale is too small"},
    {"type=int8 quant-scale=1 mean=100", "divisor=1"},
};

GST_START_TEST(bad_quantising_is_an_error)
{
  const GstVideoInfo info = video_info("RGB", 4, 4, NULL);
  GstHarness *rig = rig_new("totensor %s", bad_quantising[__i__][0]);

  rig_set_input(rig, &info);
  rig_expect_refusal(rig, frame_new(&info, 0));
  rig_expect_error(rig, bad_quantising[__i__][1]);
  gst_harness_teardown(rig);
}
GST_END_TEST

static void assert_means(GstHarness *rig, float red, float green, float blue)
{
  const GstVideoInfo info = video_info("RGB", 8, 4, NULL);
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 0);
  EkTensorParams params = EK_TENSOR_PARAMS_INIT;

  memcpy(params.mean, (const float[]){red, green, blue}, sizeof params.mean);
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) tensor = rig_process(rig, frame);
  assert_tensor(tensor, &info, frame, 1, &params);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}

GST_START_TEST(numbers_are_read_as_people_type_them)
{
  assert_means(rig_new("totensor mean=0.5"), 0.5F, 0.5F, 0.5F);
  assert_means(rig_new("totensor mean=1 std=1"), 1, 1, 1);
  assert_means(rig_new("totensor mean=0.1,0.2,0.3"), 0.1F, 0.2F, 0.3F);
  assert_means(rig_new("totensor mean=\"[0.1, 0.2, 0.3]\""), 0.1F, 0.2F, 0.3F);
  assert_means(rig_new("totensor mean=\"(0.1, 0.2, 0.3)\""), 0.1F, 0.2F, 0.3F);
  assert_means(rig_new("totensor mean=\"< (double)0.5, (int)1, 0 >\""), 0.5F, 1, 0);
  assert_means(rig_new("totensor mean=\"[0.1 0.2  0.3]\""), 0.1F, 0.2F, 0.3F);
  assert_means(rig_new("totensor mean=100 divisor=255"), 100, 100, 100);
}
GST_END_TEST

GST_START_TEST(a_program_sets_and_gets_them_as_an_array)
{
  GstHarness *rig = rig_new("totensor");
  g_auto(GValue) given = G_VALUE_INIT;
  g_auto(GValue) read = G_VALUE_INIT;

  gst_value_deserialize(g_value_init(&given, GST_TYPE_ARRAY),
                        "<0.48145466, 1e-9, 0.30000000000000004>");
  g_object_set_property(G_OBJECT(rig->element), "mean", &given);
  g_object_get_property(G_OBJECT(rig->element), "mean", g_value_init(&read, GST_TYPE_ARRAY));
  fail_unless(gst_value_compare(&given, &read) == GST_VALUE_EQUAL);
  assert_means(rig, 0.48145466F, 1e-9F, 0.3F);
}
GST_END_TEST

/* Before any preset is read. The user's own presets are left alone. */
static void write_released_preset(void)
{
  g_autofree char *folder = g_build_filename(DATA_HOME, "gstreamer-1.0", "presets", NULL);
  g_autofree char *path = g_build_filename(folder, "GstToTensor.prs", NULL);

  if (strcmp(g_get_user_data_dir(), DATA_HOME) != 0)
    g_error("XDG_DATA_HOME must be " DATA_HOME);
  g_mkdir_with_parents(folder, 0700);
  g_file_set_contents(
      path,
      "[_presets_]\nelement-name=GstToTensor\nversion=0.1.0\n"
      "[saved-by-0.2]\ndivisor=255\nstd=< (double)1 >\n"
      "mean=< (double)0.48145465999999998, (double)0.20000000000000001, (double)1 >\n",
      -1, NULL);
}

GST_START_TEST(saved_presets_keep_their_numbers)
{
  GstHarness *saver = rig_new("totensor");
  GstHarness *loader = rig_new("totensor");

  fail_unless(gst_preset_load_preset(GST_PRESET(saver->element), "saved-by-0.2"));
  fail_unless(gst_preset_save_preset(GST_PRESET(saver->element), "saved-again"));
  fail_unless(gst_preset_load_preset(GST_PRESET(loader->element), "saved-again"));
  assert_means(saver, 0.48145466F, 0.2F, 1);
  assert_means(loader, 0.48145466F, 0.2F, 1);
}
GST_END_TEST

GST_START_TEST(a_saved_preset_has_the_placement_and_a_stock_one_leaves_it)
{
  const char *settings = "totensor width=16 height=16 scale=fit left=2 fill=red pad-value=<1,2,3> "
                         "type=int8 quant-scale=0.1 zero-point=3 video-direction=180";
  const GstVideoInfo info = video_info("A420", 8, 4, NULL);
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 0);
  g_autoptr(GstBuffer) expected = rig_run_once(settings, &info, frame, NULL);
  GstHarness *saver = rig_new("%s", settings);
  GstHarness *loader = rig_new("totensor");

  fail_unless(gst_preset_save_preset(GST_PRESET(saver->element), "placed"));
  fail_unless(gst_preset_load_preset(GST_PRESET(loader->element), "placed"));
  fail_unless(gst_preset_load_preset(GST_PRESET(loader->element), "yolo"));
  rig_set_input(loader, &info);
  g_autoptr(GstBuffer) tensor = rig_process(loader, frame);
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(loader->sinkpad);
  assert_results_equal(caps, tensor, expected);
  rig_expect_silence(loader);
  gst_harness_teardown(saver);
  gst_harness_teardown(loader);
}
GST_END_TEST

GST_START_TEST(presets_and_sizes_change_while_playing)
{
  static const struct {
    const char *name;
    float mean[3], std[3];
  } presets[] = {
      {"imagenet", {0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}},
      {"clip", {0.48145466F, 0.4578275F, 0.40821073F}, {0.26862954F, 0.26130258F, 0.27577711F}},
      {"yolo", {0, 0, 0}, {1, 1, 1}},
  };
  GstHarness *rig = rig_new("totensor channels=bgr divisor=1");

  for (int i = 0; i < 6; i++) {
    const GstVideoInfo info = video_info("BGR", 5 + i / 2, 4, NULL);
    g_autoptr(GstBuffer) frame = frame_new_random(&info, i);
    EkTensorParams params = EK_TENSOR_PARAMS_INIT;

    rig_set_input(rig, &info);
    fail_unless(gst_preset_load_preset(GST_PRESET(rig->element), presets[i % 3].name));
    rig_set(rig, "type=%s", i % 2 ? "float16" : "float32");
    params.type = i % 2 ? EK_SAMPLE_F16 : EK_SAMPLE_F32;
    memcpy(params.mean, presets[i % 3].mean, sizeof params.mean);
    memcpy(params.std, presets[i % 3].std, sizeof params.std);
    g_autoptr(GstBuffer) tensor = rig_process(rig, frame);
    assert_tensor(tensor, &info, frame, 1, &params);
  }
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* NNStreamer's filters fix their shape, in any of several spellings. */
GST_START_TEST(a_batch_has_its_shape_from_the_first_caps)
{
  static const char *const spellings[] = {"8:4:3:6", "8:4:3:6:1:1:1:1", "8:4:3:5"};
  const GstVideoInfo info = video_info("RGB", 24, 8, NULL);
  const char *tiles = "cropstack regions=tiles width=8 height=4 slots=6";
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 0);
  GstHarness *rig = rig_new("%s ! videoconvert ! totensor", tiles);
  GstVideoInfo stacked;

  GST_BUFFER_PTS(frame) = GST_SECOND;
  gst_harness_set_sink_caps(rig, gst_caps_new_simple("other/tensors", "dimensions", G_TYPE_STRING,
                                                     spellings[__i__], NULL));
  rig_set_input(rig, &info);
  if (__i__ == 2) {
    rig_expect_error(rig, "dimensions=8:4:3:6", "8:4:3:5");
  } else {
    g_autoptr(GstBuffer) tensor = rig_process(rig, frame);
    g_autoptr(GstBuffer) batch = rig_run_once(tiles, &info, frame, &stacked);

    assert_tensor(tensor, &stacked, batch, 6, &(EkTensorParams)EK_TENSOR_PARAMS_INIT);
    fail_unless_equals_string(caps_field(rig, "dimensions"), spellings[__i__]);
    fail_unless(GST_BUFFER_PTS(tensor) == GST_SECOND);
    fail_unless(gst_buffer_get_custom_meta(tensor, "GstPadStackMeta"));
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

/* As through appsink and appsrc. */
GST_START_TEST(a_batch_from_elsewhere_has_its_shape_from_its_meta)
{
  const GstVideoInfo info = video_info("GRAY8", 8, 8, NULL);
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 0);
  GstVideoInfo stacked;
  g_autoptr(GstBuffer) batch =
      rig_run_once("cropstack regions=tiles width=4 height=4 slots=4", &info, frame, &stacked);
  GstHarness *rig = rig_new("totensor");

  rig_set_input(rig, &stacked);
  gst_buffer_unref(rig_process(rig, batch));
  fail_unless_equals_string(caps_field(rig, "dimensions"), "4:4:1:4");
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(the_limit_on_a_side_is_a_slots)
{
  const GstVideoInfo info = video_info("GRAY8", 4, 4, NULL);
  GstHarness *rig = rig_new("cropstack regions=tiles width=4 height=640 slots=64 ! totensor");

  rig_set_input(rig, &info);
  gst_buffer_unref(rig_process_owned(rig, frame_new(&info, 0)));
  fail_unless_equals_string(caps_field(rig, "dimensions"), "4:640:1:64");
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Anamorphic 16:9 is corrected where something can scale it, and taken as it is where not. */
GST_START_TEST(upstream_is_steered_to_rgb_and_square_pixels)
{
  static const struct {
    const char *middle;
    int height; /* of the picture, by the meta */
  } cases[] = {{"padborder width=64 height=64 scale=fit format=RGBP", 36},
               {"videoconvert ! padborder width=64 height=64 scale=fit", 36},
               {"padborder top=2 format=RGB", 48},
               {"padborder top=2 ! videoconvert", 48},
               {"padstack width=64 height=64 scale=fit format=RGBP", 36}};
  g_autofree char *description = g_strdup_printf(
      "videotestsrc ! video/x-raw,format=NV12,width=64,height=48,pixel-aspect-ratio=4/3 ! %s ! "
      "totensor ! appsink name=sink max-buffers=1",
      cases[__i__].middle);
  g_autoptr(GstElement) pipeline = gst_parse_launch(description, NULL);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  g_autoptr(GstSample) sample = NULL;
  int height = 0;

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_signal_emit_by_name(sink, "try-pull-sample", 20 * GST_SECOND, &sample);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  fail_unless(sample != NULL);

  const gboolean is_batch = strstr(description, "padstack") != NULL;
  const GstStructure *fields = gst_custom_meta_get_structure(gst_buffer_get_custom_meta(
      gst_sample_get_buffer(sample), is_batch ? "GstPadStackMeta" : "GstPadBorderMeta"));
  if (is_batch)
    fields = gst_value_get_structure(
        gst_value_array_get_value(gst_structure_get_value(fields, "slots"), 0));
  fail_unless(gst_structure_get_int(fields, "height", &height));
  fail_unless_equals_int(height, cases[__i__].height);
}
GST_END_TEST

#ifdef HAVE_TENSOR_META
GST_START_TEST(results_are_tensors)
{
  const GstVideoInfo info = video_info("RGB", 8, 4, NULL);
  GstHarness *rig = rig_new("cropstack regions=tiles slots=2 ! totensor type=%s tensor-name=input",
                            __i__ ? "int8" : "float16");
  gpointer state = NULL;

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, frame_new(&info, 0));
  const GstTensorMeta *meta =
      (GstTensorMeta *)gst_buffer_iterate_meta_filtered(output, &state, GST_TENSOR_META_API_TYPE);

  fail_unless(meta && meta->num_tensors == 1);
  fail_if(gst_buffer_iterate_meta_filtered(output, &state, GST_TENSOR_META_API_TYPE));
  const GstTensor *tensor = meta->tensors[0];
  fail_unless_equals_string(g_quark_to_string(tensor->id), "input");
  fail_unless(tensor->data_type ==
                  (__i__ ? GST_TENSOR_DATA_TYPE_INT8 : GST_TENSOR_DATA_TYPE_FLOAT16) &&
              tensor->num_dims == 4);
  fail_unless(memcmp(tensor->dims, (const gsize[]){2, 3, 4, 8}, 4 * sizeof(gsize)) == 0);
  fail_unless(gst_buffer_peek_memory(tensor->data, 0) == gst_buffer_peek_memory(output, 0));
  gst_harness_teardown(rig);
}
GST_END_TEST
#endif

static Suite *totensor_suite(void)
{
  Suite *suite = suite_create("totensor");
  TCase *tests = tcase_create("general");

  write_released_preset();
  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, every_format_is_converted_at_its_own_size, 0, N_FORMATS);
  tcase_add_loop_test(tests, bad_settings_are_an_error_at_the_start_and_a_warning_later, 0,
                      G_N_ELEMENTS(bad_settings));
  tcase_add_loop_test(tests, a_divisor_for_bits_that_are_dropped_is_an_error, 0, 2);
  tcase_add_loop_test(tests, bad_quantising_is_an_error, 0, G_N_ELEMENTS(bad_quantising));
  tcase_add_test(tests, numbers_are_read_as_people_type_them);
  tcase_add_test(tests, a_program_sets_and_gets_them_as_an_array);
  tcase_add_test(tests, saved_presets_keep_their_numbers);
  tcase_add_test(tests, a_saved_preset_has_the_placement_and_a_stock_one_leaves_it);
  tcase_add_test(tests, presets_and_sizes_change_while_playing);
  tcase_add_loop_test(tests, a_batch_has_its_shape_from_the_first_caps, 0, 3);
  tcase_add_test(tests, a_batch_from_elsewhere_has_its_shape_from_its_meta);
  tcase_add_test(tests, the_limit_on_a_side_is_a_slots);
  tcase_add_loop_test(tests, upstream_is_steered_to_rgb_and_square_pixels, 0, 5);
#ifdef HAVE_TENSOR_META
  tcase_add_loop_test(tests, results_are_tensors, 0, 2);
#endif
  return suite;
}

GST_CHECK_MAIN(totensor)
