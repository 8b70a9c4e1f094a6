#include "stack.h"

static Suite *padstack_suite(void)
{
  Suite *suite = suite_create("padstack");

  suite_add_tcase(suite, picture_tests());
  suite_add_tcase(suite, caps_tests());
  suite_add_tcase(suite, meta_tests());
  suite_add_tcase(suite, timing_tests());
  suite_add_tcase(suite, live_tests());
  suite_add_tcase(suite, seek_tests());
  return suite;
}

GST_CHECK_MAIN(padstack)
