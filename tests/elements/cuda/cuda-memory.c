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

GST_START_TEST(cudaupload_uploads_with_no_caps_to_say_so)
{
  static const char *const links[] = {"", "queue !", "tee name=t t. ! queue !"};
  const GstVideoInfo info = video_info("RGBA", 35, 21, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 2);

  for (gsize i = 0; i < G_N_ELEMENTS(links); i++) {
    g_autoptr(Outcome) outcome =
        run(input, "cudaupload ! %s %s ! %s", links[i], elements[__i__],
            __i__ < N_VIDEO_ELEMENTS ? "cudadownload ! video/x-raw" : "other/tensors");

    fail_if(outcome->error || outcome->warning, "%s %s", outcome->error, outcome->warning);
    fail_unless(g_str_equal(outcome->backend, "cuda"), "after \"%s\"", links[i]);
    if (__i__ < N_VIDEO_ELEMENTS)
      assert_same_as_on_the_cpu(outcome, input, elements[__i__]);
  }
}
GST_END_TEST

/* Nothing tells the elements before unpad what comes after it. */
GST_START_TEST(unpad_downloads_frames_for_a_peer_that_needs_that)
{
  static const char *const ends[] = {"video/x-raw", CUDA_CAPS " ! cudadownload ! video/x-raw"};
  const GstVideoInfo info = video_info("NV12", 35, 22, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 3);
  g_autoptr(Outcome) outcome =
      run(input, "cudaupload ! totensor name=subject attach-frames=true ! unpad ! %s", ends[__i__]);

  assert_same_as_on_the_cpu(outcome, input, "identity");
  if (__i__ == 0)
    fail_unless_equals_uint64(
        gst_buffer_get_size(gst_sample_get_buffer(outcome->samples->pdata[0])), info.size);
}
GST_END_TEST

GST_START_TEST(frames_stay_in_system_memory_where_a_neighbour_needs_that)
{
  static const char *const pipelines[] = {
      "cudaupload ! nonlinearfilter name=subject ! video/x-raw",
      "cudaupload ! padborder name=subject left=2 ! video/x-raw",
      "cudaupload ! padstack name=subject ! video/x-raw",
      "cudaupload ! cropstack name=subject regions=tiles ! video/x-raw",
      "cudaupload ! padborder name=subject format=GRAY8",
      ("cudaupload ! tee name=t ! queue ! video/x-raw ! fakesink "
       "t. ! queue ! cannyedge name=subject"),
  };
  const GstVideoInfo info = video_info("RGBA", 35, 21, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 2);
  g_autoptr(Outcome) outcome = run(input, "%s", pipelines[__i__]);

  fail_if(outcome->error, "%s", outcome->error);
  fail_unless(outcome->samples->len == 2 && !g_str_equal(outcome->backend, "cuda"));
}
GST_END_TEST

/* The batch is where its first input is. */
GST_START_TEST(padstack_takes_both_kinds_of_memory)
{
  const char *pipeline = "tee name=t ! queue ! %s nonlinearfilter ! subject.sink_%d "
                         "t. ! queue ! subject.sink_%d padstack name=subject %s";
  const int uploaded = __i__ % 2;
  const GstVideoInfo info = video_info(__i__ < 2 ? "NV12" : "RGBA", 36, 22, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 4);
  g_autofree char *on_the_cpu = g_strdup_printf(pipeline, "", uploaded, !uploaded, "");
  g_autofree char *mixed = g_strdup_printf(pipeline, "cudaupload !", uploaded, !uploaded,
                                           "! cudadownload ! video/x-raw");
  g_autoptr(Outcome) expected = run(input, "%s", on_the_cpu);
  g_autoptr(Outcome) actual = run(input, "%s", mixed);
  const GstVideoInfo batch = video_info(GST_VIDEO_INFO_NAME(&info), 36, 44, NULL);

  fail_if(actual->error, "%s", actual->error);
  fail_unless_equals_int(g_str_equal(actual->backend, "cuda"), uploaded == 0);
  fail_unless(uploaded ? actual->warning && strstr(actual->warning, "sink_1 is in CUDA memory")
                       : !actual->warning);
  fail_unless(actual->samples->len == 4 && expected->samples->len == 4);
  for (guint i = 0; i < 4; i++)
    assert_frames_equal(&batch, gst_sample_get_buffer(actual->samples->pdata[i]),
                        gst_sample_get_buffer(expected->samples->pdata[i]));
}
GST_END_TEST

/* Noise of low contrast, whose place in the range moves from frame to frame. */
static GPtrArray *dim_samples_new(const GstVideoInfo *info, int count)
{
  GPtrArray *samples = samples_new(info, count);

  for (int i = 0; i < count; i++) {
    const EkImage view = frame_view(info, gst_sample_get_buffer(samples->pdata[i]));

    for (int y = 0; y < view.height; y++) {
      guint8 *luma = (guint8 *)view.planes[0].data + y * view.planes[0].stride;

      for (int x = 0; x < view.width; x++)
        luma[x] = 40 + 15 * i + x + luma[x] % 2;
    }
  }
  return samples;
}

GST_START_TEST(automatic_ranges_are_the_cpus)
{
#define AUTOMATIC " name=subject format=RGB auto-range=true smoothing=0.7 "
  static const char *const placers[] = {
      "padborder" AUTOMATIC "left=2",
      "padborder" AUTOMATIC "scale=fit width=40 height=40 backdrop=true",
      "cropstack" AUTOMATIC "regions=tiles width=24 height=12",
      ("tee name=t ! queue ! padstack" AUTOMATIC
       "t. ! queue ! padborder left=20 ! subject. subject."),
  };
#undef AUTOMATIC

  for (int fields = 0; fields < 2; fields++) {
    const GstVideoInfo info =
        video_info("NV12", 64, 24, fields ? "interlace-mode=interleaved" : NULL);
    g_autoptr(GPtrArray) input = dim_samples_new(&info, 4);

    check(placers[__i__], input);
  }
}
GST_END_TEST

GST_START_TEST(fields_that_go_through_the_host_get_a_warning)
{
  const GstVideoInfo info = video_info("NV12", 32, 16 + 2 * __i__, "interlace-mode=interleaved");
  g_autoptr(GPtrArray) input = samples_new(&info, 2);
  g_autoptr(Outcome) outcome = run_on_the_card(input, "nonlinearfilter");

  fail_unless_equals_int(outcome->samples->len, 2);
  fail_unless(__i__ ? outcome->warning && strstr(outcome->warning, "multiple of 4")
                    : !outcome->warning);
}
GST_END_TEST

/* Like a decoder's surface, it has no pool, and there are few of its kind. */
static GstBuffer *surface_of(GstSample *uploaded)
{
  GstBuffer *frame = gst_sample_get_buffer(uploaded), *surface = gst_buffer_new();
  const GstVideoMeta *meta = gst_buffer_get_video_meta(frame);

  gst_buffer_copy_into(surface, frame, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  gst_buffer_append_memory(surface, gst_buffer_get_memory(frame, 0));
  gst_buffer_add_video_meta_full(surface, meta->flags, meta->format, meta->width, meta->height,
                                 meta->n_planes, (gsize *)meta->offset, (gint *)meta->stride);
  return surface;
}

/* The sink keeps every result. */
GST_START_TEST(a_decoder_gets_its_surfaces_back)
{
  static const char *const holders[] = {"nonlinearfilter radius=0",
                                        "padborder left=2 attach-frames=true",
                                        "padstack attach-frames=true"};
  const GstVideoInfo info = video_info("NV12", 16, 8, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 8);
  g_autoptr(Outcome) uploaded = run(input, "cudaupload ! " CUDA_CAPS);
  g_autoptr(GPtrArray) surfaces = samples_new(&info, 0);
  guint n_held = 0;

  for (guint i = 0; i < input->len; i++) {
    g_autoptr(GstBuffer) surface = surface_of(uploaded->samples->pdata[i]);
    g_ptr_array_add(
        surfaces,
        gst_sample_new(surface, gst_sample_get_caps(uploaded->samples->pdata[i]), NULL, NULL));
  }

  g_autoptr(Outcome) outcome = run(surfaces, "%s", holders[__i__]);
  fail_unless_equals_int(outcome->samples->len, input->len);
  for (guint i = 0; i < surfaces->len; i++) {
    GstBuffer *surface = gst_sample_get_buffer(surfaces->pdata[i]);

    n_held += GST_MINI_OBJECT_REFCOUNT_VALUE(surface) > 1 ||
              GST_MINI_OBJECT_REFCOUNT_VALUE(gst_buffer_peek_memory(surface, 0)) > 2;
  }
  fail_unless(n_held <= 1, "%u are held", n_held);
}
GST_END_TEST

GST_START_TEST(points_and_contours_are_the_cpus)
{
  static const char *const fields[] = {"points", "contour-points", "contours"};
  const char *chain = "cannyedge name=subject output=mask edge-points=true contours=true sigma=1 "
                      "min-length=4 ! padborder left=4";
  const GstVideoInfo info = video_info("P010_10LE", 48, 30, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 1);
  g_autoptr(Outcome) expected = run(input, "%s", chain);
  g_autoptr(Outcome) actual = run(input, "cudaupload ! %s", chain);

  fail_if(actual->error, "%s", actual->error);
  fail_unless_equals_string(actual->backend, "cuda");
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
    GBytes *ours = edge_field(gst_sample_get_buffer(actual->samples->pdata[0]), fields[i]);
    GBytes *theirs = edge_field(gst_sample_get_buffer(expected->samples->pdata[0]), fields[i]);

    fail_unless(g_bytes_get_size(theirs) > 0 && g_bytes_equal(ours, theirs), "%s", fields[i]);
  }
}
GST_END_TEST

GST_START_TEST(a_device_that_is_not_there_is_named)
{
  const GstVideoInfo info = video_info("RGBA", 32, 16, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 1);
  g_autoptr(Outcome) uploaded = run(input, "cudaupload ! %s cuda-device-id=99", elements[__i__]);
  g_autoptr(Outcome) copied = run(input, "%s backend=cuda cuda-device-id=99", elements[__i__]);
  g_autoptr(Outcome) idle = run(input, "%s cuda-device-id=0", elements[__i__]);

  assert_error_names(uploaded, "cuda-device-id is 99");
  assert_error_names(copied, "no CUDA device");
  fail_unless(idle->warning && strstr(idle->warning, "cuda-device-id has no effect"));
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

/* padstack sends no frame on, and holds three itself. */
GST_START_TEST(a_cuda_pool_has_room_for_what_downstream_holds)
{
  static const char *const filters[] = {"cannyedge output=overlay", "nonlinearfilter",
                                        "padborder left=2", "padstack"};
  GstHarness *rig = rig_new("%s", filters[__i__]);

  pad_hold_buffers(rig->sinkpad, 7);
  gst_harness_set_src_caps_str(rig, CUDA_CAPS ",format=NV12,width=16,height=8,framerate=30/1");
  fail_unless_equals_int(rig_buffers_asked_for(rig), __i__ < 3 ? 7 : 3);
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

  tcase_add_loop_test(formats, cudaupload_uploads_with_no_caps_to_say_so, 0, N_ELEMENTS);
  tcase_add_loop_test(formats, unpad_downloads_frames_for_a_peer_that_needs_that, 0, 2);
  tcase_add_loop_test(formats, frames_stay_in_system_memory_where_a_neighbour_needs_that, 0, 6);
  tcase_add_loop_test(formats, padstack_takes_both_kinds_of_memory, 0, 4);
  tcase_add_loop_test(formats, automatic_ranges_are_the_cpus, 0, 4);
  tcase_add_loop_test(formats, fields_that_go_through_the_host_get_a_warning, 0, 2);
  tcase_add_loop_test(formats, a_decoder_gets_its_surfaces_back, 0, 3);
  tcase_add_loop_test(formats, a_device_that_is_not_there_is_named, 0, N_ELEMENTS);
  tcase_add_test(formats, points_and_contours_are_the_cpus);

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
  tcase_add_loop_test(tcase, a_cuda_pool_has_room_for_what_downstream_holds, 0, 4);
  return suite;
}

GST_CHECK_MAIN(cuda_memory)
