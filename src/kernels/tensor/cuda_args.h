/* The tensor kernel's arguments. A block takes a piece of one row of one channel. The grid's x
 * runs through the rows, which may be many, y through the pieces, and z through the channels. */
#pragma once

#include "core/common.h"

enum {
  EK_TENSOR_THREADS = 128,
  EK_TENSOR_PIECE = 5 * EK_TENSOR_THREADS, /* pixels */
};

typedef struct EkTensorChannel {
  EkPlane samples; /* from the first of this channel */
  int step;        /* in bytes */
  float mean, std;
} EkTensorChannel;

typedef struct EkTensorArguments {
  EkPlane dst;
  EkTensorChannel channels[3];
  int n_channels, width, height; /* of one picture */
  EkSampleType source_type, type;
  bool interleaves;
  float divisor;
} EkTensorArguments;
