#include "harness.h"

const Test canny_tests[] = {{0}};
