/* A card that the kernels do not suit is no reason to leave the CPU. It needs the stand-in. */
#include "gpu.h"
#include "pipeline.h"

GST_START_TEST(cuda_memory_is_not_offered)
{
  DRIVER(stand_in_pose_as)(61, FALSE, CUDA_VERSION);
  fail_if(offers_cuda_memory(elements[__i__], "sink"));
  fail_if(offers_cuda_memory(elements[__i__], "src"));
}
GST_END_TEST

static Suite *old_card_suite(void)
{
  Suite *suite = suite_create("old-card");

  tcase_add_loop_test(cuda_tcase_new(suite, NULL), cuda_memory_is_not_offered, 0, N_ELEMENTS);
  return suite;
}

GST_CHECK_MAIN(old_card)
