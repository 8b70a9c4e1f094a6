/* The tensor kernel's arguments. A block takes a piece of one row. The grid's x runs through the
 * rows, which may be many, and y through the pieces. */
#pragma once

#include "pixels/source.h"
#include "pixels/value_table.h"

enum {
  EK_TENSOR_THREADS = 128,
  EK_TENSOR_PIECE = 5 * EK_TENSOR_THREADS, /* pixels */
};

typedef struct EkTensorArguments {
  EkPlane dst;
  EkSource source;
  int height; /* of one picture */
  EkTensorParams params;
  const EkValueTable *values; /* for a source of bytes */
} EkTensorArguments;
