/* The tensor kernel's arguments. A block takes a piece of one row of one channel. The grid's x
 * runs through the rows, which may be many, y through the pieces, and z through the channels. */
#pragma once

#include "pixels/source.h"

enum {
  EK_TENSOR_THREADS = 128,
  EK_TENSOR_PIECE = 5 * EK_TENSOR_THREADS, /* pixels */
};

typedef struct EkTensorArguments {
  EkPlane dst;
  EkSource source;
  int height; /* of one picture */
  EkTensorParams params;
} EkTensorArguments;
