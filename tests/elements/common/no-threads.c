/* n-threads where the system has no more threads to give. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

#include "rig.h"

static int threads_left = G_MAXINT; /* atomic */

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *data)
{
  __typeof__(pthread_create) *real = (__typeof__(real))dlsym(RTLD_NEXT, "pthread_create");
  return g_atomic_int_add(&threads_left, -1) > 0 ? real(thread, attributes, run, data) : EAGAIN;
}

static const char *const elements[] = {"cannyedge", "nonlinearfilter radius=2", "padborder left=8",
                                       "padborder width=1280 height=2400 scale=fit", "padstack"};

GST_START_TEST(the_frame_is_right_on_the_threads_that_start)
{
  const int granted = __i__ % 2;
  const GstVideoInfo info = video_info("RGBx", 1920, 1080, NULL);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  GstVideoInfo out_info;
  g_autoptr(GstBuffer) expected = rig_run_once(elements[__i__ / 2], &info, input, &out_info);
  GstHarness *rig = rig_new("%s n-threads=3", elements[__i__ / 2]);

  rig_set_input(rig, &info);
  g_atomic_int_set(&threads_left, granted);
  for (int i = 0; i < 2; i++) {
    g_autoptr(GstBuffer) output = rig_process(rig, input);
    assert_frames_equal(&out_info, output, expected);
  }
  rig_expect_warning(rig, "3 threads", granted ? "with 2" : "with 1");
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
  g_atomic_int_set(&threads_left, G_MAXINT);
}
GST_END_TEST

static Suite *no_threads_suite(void)
{
  Suite *suite = suite_create("no-threads");
  TCase *tests = tcase_create("general");

  g_thread_pool_set_max_unused_threads(0); /* or a pool would take those of the last one */
  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, the_frame_is_right_on_the_threads_that_start, 0,
                      2 * G_N_ELEMENTS(elements));
  return suite;
}

GST_CHECK_MAIN(no_threads)
