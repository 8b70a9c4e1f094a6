/* The rank filter's row kernels. */
#pragma once

enum {
  EK_MAX_VECTOR_SIZE = 32,
  EK_MAX_STEP_ROWS = 4,
};

typedef struct EkRankRows EkRankRows;
