#include "harness.h"

const Test rank_tests[] = {{0}};
