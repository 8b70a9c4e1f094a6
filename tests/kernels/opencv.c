#include "harness.h"

const Test opencv_tests[] = {{0}};
