#include "trip.h"

static Suite *unpad_suite(void)
{
  Suite *suite = suite_create("unpad");

  suite_add_tcase(suite, box_tests());
  suite_add_tcase(suite, stream_tests());
#ifdef HAVE_ANALYTICS
  suite_add_tcase(suite, detection_tests());
#endif
  return suite;
}

GST_CHECK_MAIN(unpad)
