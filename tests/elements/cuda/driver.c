/* What the elements ask of the driver, and how they take its failures. It needs the stand-in. */
#include "gpu.h"
#include "pipeline.h"

#define CHAIN "nonlinearfilter ! cannyedge ! padborder left=8 right=8 ! padstack name=subject"

enum {
  WIDTH = 112, /* padded, a row fills its pitch, and a batch could pass for a tensor */
  HEIGHT = 8,
};

static GPtrArray *input_new(int count)
{
  const GstVideoInfo info = video_info("RGBA", WIDTH, HEIGHT, NULL);
  return samples_new(&info, count);
}

GST_START_TEST(frames_stay_on_the_card)
{
  g_autoptr(GPtrArray) input = input_new(3);
  const size_t before = DRIVER(stand_in_bytes_downloaded)();
  g_autoptr(Outcome) outcome = run_on_the_card(input, CHAIN);

  /* The result itself, and nothing else. */
  fail_unless_equals_int(DRIVER(stand_in_bytes_downloaded)() - before,
                         3 * 4 * (WIDTH + 16) * HEIGHT);
  assert_same_as_on_the_cpu(outcome, input, CHAIN);
}
GST_END_TEST

GST_START_TEST(a_pipeline_has_one_context)
{
  g_autoptr(GPtrArray) input = input_new(1);
  const unsigned before = DRIVER(stand_in_calls)("cuCtxCreate");
  const int objects = DRIVER(stand_in_live_objects)();

  outcome_free(run_on_the_card(input, CHAIN));
  fail_unless_equals_int(DRIVER(stand_in_calls)("cuCtxCreate") - before, 1);

  /* One of GStreamer's own threads may be the last to let go of the pipeline. */
  const gint64 deadline = g_get_monotonic_time() + 10 * G_TIME_SPAN_SECOND;
  while (DRIVER(stand_in_live_objects)() != objects && g_get_monotonic_time() < deadline)
    g_thread_yield();
  fail_unless_equals_int(DRIVER(stand_in_live_objects)(), objects);
}
GST_END_TEST

static unsigned allocations_for(const char *element, gboolean on_the_card, int n_frames)
{
  g_autoptr(GPtrArray) input = input_new(n_frames);
  const unsigned before = DRIVER(stand_in_calls)("cuMemAlloc");
  g_autoptr(Outcome) outcome =
      on_the_card ? run_on_the_card(input, element) : run(input, "%s backend=cuda", element);

  fail_unless_equals_int(outcome->samples->len, n_frames);
  return DRIVER(stand_in_calls)("cuMemAlloc") - before;
}

/* How many buffers a pool ends up with depends on the threads' timing, but it is a handful. */
GST_START_TEST(frames_allocate_nothing)
{
  const char *element = elements[__i__];

  fail_unless_equals_int(allocations_for(element, FALSE, 4), allocations_for(element, FALSE, 1));
  fail_unless(allocations_for(element, TRUE, 24) <= allocations_for(element, TRUE, 1) + 8);
}
GST_END_TEST

static void expect_error(const char *element, gboolean on_the_card, const char *function,
                         CUresult result, const char *cause)
{
  g_autoptr(GPtrArray) input = input_new(2);
  g_autoptr(Outcome) uploaded = on_the_card ? run(input, "cudaupload ! " CUDA_CAPS) : NULL;

  DRIVER(stand_in_fail)(function, 0, result);
  g_autoptr(Outcome) outcome =
      run(on_the_card ? uploaded->samples : input, "%s backend=cuda", element);
  DRIVER(stand_in_fail)(NULL, 0, CUDA_SUCCESS);
  assert_error_names(outcome, cause);
}

GST_START_TEST(failures_are_element_errors)
{
  const char *element = elements[__i__ / 2];
  const gboolean on_the_card = __i__ % 2;

  expect_error(element, on_the_card, "cuModuleLoad", CUDA_ERROR_NO_BINARY_FOR_GPU, "will not load");
  expect_error(element, on_the_card, "cuMemAlloc", CUDA_ERROR_OUT_OF_MEMORY, "memory");
  expect_error(element, on_the_card, "cuLaunchKernel", CUDA_ERROR_LAUNCH_FAILED, "will not launch");
}
GST_END_TEST

static unsigned waits_so_far(void)
{
  return DRIVER(stand_in_calls)("cuStreamSynchronize") + DRIVER(stand_in_calls)("cuCtxSynchronize");
}

static unsigned waits_for(const char *description, int n_frames)
{
  g_autoptr(GPtrArray) input = input_new(n_frames);
  const unsigned before = waits_so_far();
  g_autoptr(Outcome) outcome = run_on_the_card(input, description);
  const unsigned waits = waits_so_far() - before;

  assert_same_as_on_the_cpu(outcome, input, description);
  return waits;
}

/* GStreamer also waits as it frees a buffer, and timing decides how many the pools have made. */
static unsigned waits_per_frame(const char *description)
{
  const int n_frames = 64;
  const unsigned more = waits_for(description, 1 + n_frames) - waits_for(description, 1);
  return (more + n_frames / 2) / n_frames;
}

/* Uploads and downloads may wait, and so does the last of our elements on GStreamer 1.22. What lies
 * before that adds nothing. */
GST_START_TEST(a_chain_waits_no_more_than_a_frame_that_is_only_passed_on)
{
  static const char *const chains[] = {
      CHAIN,
      "cropstack regions=tiles ! padborder ! nonlinearfilter name=subject ! padborder",
      "cannyedge name=subject output=mask threshold-mode=auto auto-range=true smoothing=0.5",
      "padborder name=subject format=RGB auto-range=true smoothing=0.5",
      ("padstack name=subject format=RGB auto-range=true ! cropstack regions=tiles format=BGR "
       "auto-range=true"),
  };

  fail_unless_equals_int(waits_per_frame(chains[__i__]),
                         waits_per_frame("nonlinearfilter radius=0 name=subject"));
}
GST_END_TEST

static unsigned downloads_for(const char *description)
{
  g_autoptr(GPtrArray) input = input_new(3);
  const size_t before = DRIVER(stand_in_bytes_downloaded)();
  g_autoptr(Outcome) outcome = run(input, "cudaupload ! " CUDA_CAPS " ! %s", description);

  fail_unless_equals_int(outcome->samples->len, 3);
  return DRIVER(stand_in_bytes_downloaded)() - before;
}

GST_START_TEST(a_tensors_automatic_range_stays_on_the_card)
{
  fail_unless_equals_int(downloads_for("totensor auto-range=true smoothing=0.5"), 0);
}
GST_END_TEST

GST_START_TEST(branches_are_ordered_without_waiting)
{
  /* A tee passes no pool upstream, so an upload right before it has no stream. */
  g_autofree char *branches = g_strconcat(
      __i__ ? "nonlinearfilter ! " : "",
      "tee name=t ! queue max-size-buffers=1 ! cannyedge output=mask ! padstack name=subject "
      "t. ! queue max-size-buffers=1 ! nonlinearfilter ! subject. subject.",
      NULL);

  fail_unless(waits_per_frame(branches) <=
              waits_per_frame("nonlinearfilter radius=0 name=subject") + (__i__ ? 0 : 1));
}
GST_END_TEST

/* An application may read it on any stream. */
GST_START_TEST(memory_with_no_stream_leaves_our_elements_finished)
{
  static const char *const ends[] = {"padborder", "nonlinearfilter radius=0", "padstack",
                                     "totensor", "cannyedge"};
  g_autoptr(GPtrArray) few = input_new(1), many = input_new(9);
  g_autoptr(Outcome) uploaded_few = run(few, "cudaupload ! " CUDA_CAPS);
  g_autoptr(Outcome) uploaded_many = run(many, "cudaupload ! " CUDA_CAPS);

  const unsigned start = waits_so_far();
  g_autoptr(Outcome) one = run(uploaded_few->samples, "nonlinearfilter ! %s", ends[__i__]);
  const unsigned middle = waits_so_far();
  g_autoptr(Outcome) nine = run(uploaded_many->samples, "nonlinearfilter ! %s", ends[__i__]);

  fail_unless(one->samples->len == 1 && nine->samples->len == 9);
  fail_unless_equals_int(waits_so_far() - middle, middle - start + 8);
}
GST_END_TEST

static Suite *driver_suite(void)
{
  Suite *suite = suite_create("driver");
  TCase *tcase = cuda_tcase_new(suite, "nvcodec");

  tcase_add_test(tcase, frames_stay_on_the_card);
  tcase_add_test(tcase, a_pipeline_has_one_context);
  tcase_add_loop_test(tcase, frames_allocate_nothing, 0, N_VIDEO_ELEMENTS);
  tcase_add_loop_test(tcase, failures_are_element_errors, 0, 2 * N_ELEMENTS);
  tcase_add_loop_test(tcase, a_chain_waits_no_more_than_a_frame_that_is_only_passed_on, 0, 5);
  tcase_add_test(tcase, a_tensors_automatic_range_stays_on_the_card);
  /* CUDA memory has streams from GStreamer 1.24 on. */
  if (GST_CHECK_VERSION(1, 24, 0))
    tcase_add_loop_test(tcase, branches_are_ordered_without_waiting, 0, 2);
  else
    tcase_add_loop_test(tcase, memory_with_no_stream_leaves_our_elements_finished, 0, 5);
  return suite;
}

GST_CHECK_MAIN(driver)
