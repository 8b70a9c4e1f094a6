/* Which of two GPUs does the work. It needs the stand-in. */
#include <gst/cuda/gstcudamemory.h>

#include "gpu.h"
#include "pipeline.h"

static GPtrArray *input_new(void)
{
  const GstVideoInfo info = video_info("RGBA", 35, 21, NULL);
  return samples_new(&info, 2);
}

static guint device_of(const Outcome *outcome)
{
  fail_if(outcome->error, "%s", outcome->error);

  GstMemory *memory = gst_buffer_peek_memory(gst_sample_get_buffer(outcome->samples->pdata[1]), 0);
  guint device = 0;

  fail_unless(gst_is_cuda_memory(memory));
  g_object_get(GST_CUDA_MEMORY_CAST(memory)->context, "cuda-device-id", &device, NULL);
  return device;
}

GST_START_TEST(an_element_follows_its_frames)
{
  g_autoptr(GPtrArray) input = input_new();
  g_autoptr(Outcome) uploaded = run(input, "cudaupload cuda-device-id=1 ! " CUDA_CAPS);
  const size_t before = DRIVER(stand_in_bytes_downloaded)();
  g_autoptr(Outcome) linked = run(input, "cudaupload cuda-device-id=1 ! %s", elements[__i__]);
  g_autoptr(Outcome) fed = run(uploaded->samples, "%s", elements[__i__]);

  fail_unless(device_of(linked) == 1 && device_of(fed) == 1);
  fail_if(linked->warning || fed->warning);
  /* A tensor whose size is odd reads its new buffers once. */
  if (__i__ < N_VIDEO_ELEMENTS)
    fail_unless_equals_int(DRIVER(stand_in_bytes_downloaded)(), before);
}
GST_END_TEST

GST_START_TEST(frames_that_cross_to_the_chosen_device_get_a_warning)
{
  g_autoptr(GPtrArray) input = input_new();
  g_autofree char *element = g_strconcat(elements[__i__], " cuda-device-id=1", NULL);
  g_autoptr(Outcome) uploaded = run(input, "cudaupload cuda-device-id=0 ! " CUDA_CAPS);
  g_autoptr(Outcome) kept = run(uploaded->samples, "%s", element);

  fail_unless_equals_int(device_of(kept), 1);
  fail_unless(kept->warning && strstr(kept->warning, "they are on GPU 0"));

  g_autoptr(Outcome) downloaded =
      run(input, "cudaupload cuda-device-id=0 ! %s ! cudadownload ! video/x-raw", element);
  assert_same_as_on_the_cpu(downloaded, input, elements[__i__]);
}
GST_END_TEST

static Suite *two_devices_suite(void)
{
  Suite *suite = suite_create("two-devices");
  TCase *tcase = cuda_tcase_new(suite, "nvcodec");

  tcase_add_loop_test(tcase, an_element_follows_its_frames, 0, N_ELEMENTS);
  tcase_add_loop_test(tcase, frames_that_cross_to_the_chosen_device_get_a_warning, 0,
                      N_VIDEO_ELEMENTS);
  return suite;
}

GST_CHECK_MAIN(two_devices)
