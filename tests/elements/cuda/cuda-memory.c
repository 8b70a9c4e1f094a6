/* The elements between GStreamer's own cudaupload and cudadownload. */
#include "pipeline.h"
#include "rig.h"

static void check(const char *description, const GPtrArray *input)
{
  g_autoptr(Outcome) outcome = run_on_the_card(input, description);
  assert_same_as_on_the_cpu(outcome, input, description);
}

static gboolean declares_cuda_format(const char *factory_name, const char *format)
{
  g_autoptr(GstElementFactory) factory = gst_element_factory_find(factory_name);
  g_autoptr(GstCaps) caps = gst_caps_from_string(CUDA_CAPS);

  gst_caps_set_simple(caps, "format", G_TYPE_STRING, format, NULL);
  return gst_element_factory_can_src_any_caps(factory, caps);
}

GST_START_TEST(every_format_of_cudaupload_gives_the_cpus_bytes)
{
  const char *format = format_name(__i__);
  const gboolean exists = declares_cuda_format("cudaupload", format);
  /* Odd sizes, but where cudaupload itself fails: it drops the end of a packed 4:2:2 row of odd
   * width, and on 1.28 it has no room for the last chroma row of NV21. */
  const gboolean packed_422 = format_layout(format).components[0].step == 2;
  const GstVideoInfo info =
      video_info(format, 35 + packed_422, 21 + g_str_equal(format, "NV21"), NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 1);

  fail_unless(declares_cuda_format("padborder", format) == exists, "%s", format);
  for (int e = 0; exists && e < N_VIDEO_ELEMENTS; e++)
    check(elements[e], input);
}
GST_END_TEST

/* GStreamer lays out the planes of odd heights so that they share rows. */
GST_START_TEST(every_output_height_gives_the_cpus_bytes)
{
  static const char *const formats[] = {"I420", "YV12", "NV12", "I420_10LE"};
  const GstVideoInfo info = video_info(formats[__i__], 34, 12, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 1);

  for (int bottom = 1; bottom <= 4; bottom++) {
    g_autofree char *element =
        g_strdup_printf("padborder name=subject border-mode=wrap bottom=%d", bottom);
    check(element, input);
  }
}
GST_END_TEST

/* More frames than the pools hold, so that a buffer that is reused too soon shows. */
GST_START_TEST(a_chain_gives_the_cpus_bytes)
{
  static const char *const chains[] = {
      "nonlinearfilter ! cannyedge output=mask name=subject ! padborder left=6 top=2",
      "nonlinearfilter ! queue ! padborder width=64 ! queue ! padstack name=subject ! cannyedge "
      "output=overlay threshold-mode=auto blur=3",
      "nonlinearfilter radius=0 ! padborder ! nonlinearfilter name=subject function=max",
      "tee name=t ! queue ! cannyedge output=mask ! padstack name=subject "
      "t. ! queue ! padborder left=4 border-mode=wrap ! subject. subject.",
  };
  const GstVideoInfo info = video_info("NV12", 48, 30, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 8);

  check(chains[__i__], input);
}
GST_END_TEST

GST_START_TEST(fields_and_a_change_of_size_give_the_cpus_bytes)
{
  const GstVideoInfo first = video_info("I420", 32, 16, "interlace-mode=interleaved");
  const GstVideoInfo second = video_info("I420", 40, 20, "interlace-mode=interleaved");
  g_autoptr(GPtrArray) input = samples_new(&first, 2);
  GPtrArray *later = samples_new(&second, 4);

  g_ptr_array_remove_range(later, 0, 2);
  g_ptr_array_extend_and_steal(input, later);
  check(elements[__i__], input);
}
GST_END_TEST

/* Each pipeline makes a CUDA context of its own. */
GST_START_TEST(memory_of_another_context_gives_the_cpus_bytes)
{
  const GstVideoInfo info = video_info("RGBA", 35, 21, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 3);
  g_autoptr(Outcome) uploaded = run(input, "cudaupload ! " CUDA_CAPS);
  g_autoptr(Outcome) outcome =
      run(uploaded->samples, "%s ! " CUDA_CAPS " ! cudadownload ! video/x-raw", elements[__i__]);

  assert_same_as_on_the_cpu(outcome, input, elements[__i__]);
}
GST_END_TEST

/* CUDA memory has no grey format. */
GST_START_TEST(grey_results_come_as_shades)
{
  static const char *const outputs[] = {"edges", "candidates", "magnitude", "direction"};
  const GstVideoInfo info = video_info("BGRx", 35, 21, NULL);
  const GstVideoInfo grey_info = video_info("GRAY8", 35, 21, NULL);
  g_autofree char *element =
      g_strdup_printf("cannyedge low-threshold=300 high-threshold=600 output=%s", outputs[__i__]);
  g_autoptr(GPtrArray) input = samples_new(&info, 1);
  g_autoptr(Outcome) shades = run_on_the_card(input, element);
  g_autoptr(Outcome) grey = run(input, "%s ! video/x-raw,format=GRAY8", element);

  fail_if(shades->error, "%s", shades->error);
  const EkImage all = frame_view(&info, gst_sample_get_buffer(shades->samples->pdata[0]));
  const EkImage expected = frame_view(&grey_info, gst_sample_get_buffer(grey->samples->pdata[0]));
  for (int c = 0; c < 3; c++) {
    EkImage one = all;
    one.format.n_components = 1;
    one.format.components[0] = all.format.components[c];
    assert_views_equal(&one, &expected);
  }
}
GST_END_TEST

GST_START_TEST(caps_offer_cuda_memory_unless_the_backend_is_cpu)
{
  g_autofree char *on_cpu = g_strconcat(elements[__i__], " backend=cpu", NULL);

  fail_unless(offers_cuda_memory(elements[__i__], "sink"));
  fail_unless(offers_cuda_memory(elements[__i__], "src"));
  fail_if(offers_cuda_memory(on_cpu, "sink"));
  fail_if(offers_cuda_memory(on_cpu, "src"));
}
GST_END_TEST

GST_START_TEST(a_cuda_pool_has_room_for_what_downstream_holds)
{
  static const char *const filters[] = {"cannyedge output=overlay", "nonlinearfilter",
                                        "padborder left=2"};
  GstHarness *rig = rig_new("%s", filters[__i__]);

  pad_hold_buffers(rig->sinkpad, 7);
  gst_harness_set_src_caps_str(rig, CUDA_CAPS ",format=NV12,width=16,height=8,framerate=30/1");
  fail_unless_equals_int(rig_buffers_asked_for(rig), 7);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(scaling_stays_on_the_card)
{
  static const char *const scalers[] = {
      "padborder name=subject scale=fit width=64 height=64",
      "padborder name=subject scale=fit width=64 height=64 scale-like=opencv format=RGBP fill=114",
      "padborder name=subject scale=fit width=64 height=20 backdrop=true format=BGRA",
      "padstack name=subject scale=cover width=16 height=16 scale-method=cubic format=RGB"};

  for (int deep = 0; deep < 2; deep++) {
    const GstVideoInfo info = video_info(deep ? "P010_10LE" : "NV12", 48, 30, NULL);
    g_autoptr(GPtrArray) input = samples_new(&info, 3);
    check(scalers[__i__], input);
  }
}
GST_END_TEST

/* GStreamer's CUDA pool would abort on it. */
GST_START_TEST(grey_is_not_made_on_the_card)
{
  const GstVideoInfo info = video_info("NV12", 48, 30, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 1);
  g_autoptr(Outcome) outcome = run_on_the_card(
      input, __i__ ? "padstack name=subject format=GRAY8" : "padborder name=subject format=GRAY8");

  assert_error_names(outcome, "cudadownload");
}
GST_END_TEST

static void assert_tensors_equal(const Outcome *actual, const Outcome *expected, guint count)
{
  fail_if(actual->error, "%s", actual->error);
  fail_unless_equals_string(actual->backend, "cuda");
  fail_unless(actual->samples->len == count && expected->samples->len == count);
  for (guint i = 0; i < count; i++)
    assert_results_equal(gst_sample_get_caps(expected->samples->pdata[i]),
                         gst_sample_get_buffer(actual->samples->pdata[i]),
                         gst_sample_get_buffer(expected->samples->pdata[i]));
}

/* A tensor of 3 * 3 * 5 * 33 bytes is no whole number of words. */
GST_START_TEST(tensors_stay_on_the_card_or_come_down)
{
  const gboolean stays = __i__ % 2;
  const GstVideoInfo info = video_info("NV12", 66, 20, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 4);
  g_autofree char *chain = g_strdup_printf(
      "cropstack regions=tiles width=33 height=5 slots=3 format=RGBP ! totensor name=subject %s",
      __i__ < 2 ? "type=uint8" : "mean=<0.1,0.2,0.3> std=<0.7> layout=nhwc");
  g_autoptr(Outcome) expected = run(input, "%s", chain);
  g_autoptr(Outcome) actual =
      run(input, "cudaupload ! " CUDA_CAPS " ! %s%s", chain, stays ? "" : " ! other/tensors");

  assert_tensors_equal(actual, expected, 4 * 3);
  for (guint i = 0; i < actual->samples->len; i++) {
    GstBuffer *ours = gst_sample_get_buffer(actual->samples->pdata[i]);

    fail_unless_equals_int(gst_memory_is_type(gst_buffer_peek_memory(ours, 0), "gst.cuda.memory"),
                           stays);
    fail_if(gst_buffer_get_video_meta(ours));
  }
}
GST_END_TEST

static const char *const placed_tensors[] = {
    "totensor name=subject width=33 height=33 scale=fit scale-like=opencv fill=114",
    ("totensor name=subject width=16 height=24 scale=fit video-direction=90r auto-range=true "
     "type=int8 quant-scale=0.01 pad-value=0 layout=nhwc"),
    "totensor name=subject width=24 height=24 scale=fit backdrop=true type=float16",
    "cropstack regions=tiles width=48 height=32 slots=2 ! totensor name=subject pad-value=-1",
};

GST_START_TEST(a_picture_is_placed_in_its_tensor_on_the_card)
{
  const GstVideoInfo info = video_info(__i__ % 2 ? "P010_10LE" : "NV12", 48, 30, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 3);
  g_autoptr(Outcome) expected = run(input, "%s", placed_tensors[__i__]);
  g_autoptr(Outcome) actual = run(input, "cudaupload ! " CUDA_CAPS " ! %s", placed_tensors[__i__]);

  assert_tensors_equal(actual, expected, 3);
}
GST_END_TEST

/* The pool's tensor comes back each time, but finding a range overwrites its copy on the card. */
GST_START_TEST(a_tensor_that_comes_down_to_system_memory_has_its_border)
{
  const GstVideoInfo info = video_info("NV12", 48, 30, NULL);
  GstHarness *rig = rig_new("%s backend=cuda", placed_tensors[1]);

  rig_set_input(rig, &info);
  for (int i = 0; i < 3; i++) {
    g_autoptr(GstBuffer) frame = frame_new_random(&info, i);
    g_autoptr(GstBuffer) expected = rig_run_once(placed_tensors[1], &info, frame, NULL);
    g_autoptr(GstBuffer) actual = rig_process(rig, frame);
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->sinkpad);

    assert_results_equal(caps, actual, expected);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *cuda_memory_suite(void)
{
  Suite *suite = suite_create("cuda-memory");
  TCase *tcase = cuda_tcase_new(suite, "nvcodec");
  TCase *formats = tcase_create("formats");

  suite_add_tcase(suite, formats);
  tcase_add_unchecked_fixture(formats, start_sharing_a_context, stop_sharing_a_context);
  tcase_add_loop_test(formats, every_format_of_cudaupload_gives_the_cpus_bytes, 0, N_FORMATS);
  tcase_add_loop_test(formats, every_output_height_gives_the_cpus_bytes, 0, 4);

  tcase_add_loop_test(tcase, a_chain_gives_the_cpus_bytes, 0, 4);
  tcase_add_loop_test(tcase, fields_and_a_change_of_size_give_the_cpus_bytes, 0, N_VIDEO_ELEMENTS);
  tcase_add_loop_test(tcase, memory_of_another_context_gives_the_cpus_bytes, 0, N_VIDEO_ELEMENTS);
  tcase_add_loop_test(tcase, grey_results_come_as_shades, 0, 4);
  tcase_add_loop_test(tcase, caps_offer_cuda_memory_unless_the_backend_is_cpu, 0, N_VIDEO_ELEMENTS);
  tcase_add_loop_test(tcase, scaling_stays_on_the_card, 0, 4);
  tcase_add_loop_test(tcase, tensors_stay_on_the_card_or_come_down, 0, 4);
  tcase_add_loop_test(tcase, a_picture_is_placed_in_its_tensor_on_the_card, 0,
                      G_N_ELEMENTS(placed_tensors));
  tcase_add_test(tcase, a_tensor_that_comes_down_to_system_memory_has_its_border);
  tcase_add_loop_test(tcase, grey_is_not_made_on_the_card, 0, 2);
  tcase_add_loop_test(tcase, a_cuda_pool_has_room_for_what_downstream_holds, 0, 3);
  return suite;
}

GST_CHECK_MAIN(cuda_memory)
