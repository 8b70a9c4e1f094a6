#include "harness.h"

const Test border_tests[] = {{0}};
