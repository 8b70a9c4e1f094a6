/* backend=cuda copies system memory up and down, in every format. */
#include "gpu.h"
#include "pipeline.h"

static void check(const char *element, const GPtrArray *input)
{
  const GstStructure *caps = gst_caps_get_structure(gst_sample_get_caps(input->pdata[0]), 0);
  g_autoptr(Outcome) outcome = run(input, "%s backend=cuda ! video/x-raw,format=%s", element,
                                   gst_structure_get_string(caps, "format"));
  assert_same_as_on_the_cpu(outcome, input, element);
}

GST_START_TEST(every_format_gives_the_cpus_bytes)
{
  const GstVideoInfo info = video_info(format_name(__i__), 35, 21, NULL);
  g_autoptr(GPtrArray) input = samples_new(&info, 1);

  for (int e = 0; e < N_VIDEO_ELEMENTS; e++)
    check(elements[e], input);
}
GST_END_TEST

GST_START_TEST(odd_strides_and_fields_give_the_cpus_bytes)
{
  const GstVideoInfo info = video_info("I420_10LE", 34, 20, "interlace-mode=interleaved");
  g_autoptr(GPtrArray) input = samples_new(&info, 2);
  GstSample *second = input->pdata[1];
  g_autoptr(GstBuffer) restrided = frame_restride(&info, gst_sample_get_buffer(second));

  gst_sample_set_buffer(second, restrided);
  check(elements[__i__], input);
}
GST_END_TEST

static Suite *system_memory_suite(void)
{
  Suite *suite = suite_create("system-memory");
  TCase *tcase = cuda_tcase_new(suite, NULL);

  gpu_open(); /* or each pipeline would make the primary context anew, which is slow on a GPU */
  tcase_add_loop_test(tcase, every_format_gives_the_cpus_bytes, 0, N_FORMATS);
  tcase_add_loop_test(tcase, odd_strides_and_fields_give_the_cpus_bytes, 0, N_VIDEO_ELEMENTS);
  return suite;
}

GST_CHECK_MAIN(system_memory)
