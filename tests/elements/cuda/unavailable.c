/* Where CUDA cannot be had, for the cause in EDGEKIT_NO_CUDA_CAUSE. */
#include "pipeline.h"

GST_START_TEST(caps_leave_cuda_memory_out)
{
  fail_if(offers_cuda_memory(elements[__i__], "sink"));
  fail_if(offers_cuda_memory(elements[__i__], "src"));
}
GST_END_TEST

GST_START_TEST(backend_cuda_names_the_cause_and_auto_works)
{
  const GstVideoInfo info = video_info("RGBA", 32, 16, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 1);
  g_autoptr(Outcome) forced = run(input, "%s backend=cuda", elements[__i__]);
  g_autoptr(Outcome) automatic = run(input, "%s", elements[__i__]);

  assert_error_names(forced, g_getenv("EDGEKIT_NO_CUDA_CAUSE"));
  fail_unless_equals_int(automatic->samples->len, 1);
}
GST_END_TEST

static Suite *unavailable_suite(void)
{
  Suite *suite = suite_create("unavailable");
  TCase *tcase = cuda_tcase_new(suite, NULL);

  tcase_add_loop_test(tcase, caps_leave_cuda_memory_out, 0, N_ELEMENTS);
  tcase_add_loop_test(tcase, backend_cuda_names_the_cause_and_auto_works, 0, N_ELEMENTS);
  return suite;
}

GST_CHECK_MAIN(unavailable)
