/* A pipeline of the six elements that work on pixels. It records what goes into and out of each:
 *
 *   source - padborder - queue - nonlinearfilter - tee - queue - cannyedge - padstack -.
 *                                                     \- queue -------------/          |
 *                                                          sink - totensor - cropstack -'
 *
 * Streaming threads only take copies. The test's own thread judges them. */
#pragma once

#include "checks.h"

#define FRAME_DURATION (40 * GST_MSECOND)
#define NO_FRAME (-1)

typedef enum {
  STAGE_BORDER,
  STAGE_RANK,
  STAGE_CANNY,
  STAGE_CROP,
  N_STAGES
} Stage;

typedef struct {
  GstVideoInfo info;
  GstBuffer *buffer;
} Frame;

typedef struct {
  Stage stage;
  Frame input, output;
} Record;

typedef struct Chain Chain;

typedef struct {
  Chain *chain;
  Stage stage;
  Frame input;
} Recorder;

struct Chain {
  GstElement *pipeline, *source, *sink;
  GAsyncQueue *records;
  Recorder recorders[N_STAGES];
  int seed, length, damaged_frame; /* of the stream; atomic */
};

Chain *chain_new(void);
void chain_free(Chain *chain);

/* "border::left=2 canny::norm=l2", on the elements caps, border, rank, canny and stack. */
#define chain_set(chain, ...) set_properties((chain)->pipeline, __VA_ARGS__)

int frame_number(const GstBuffer *buffer);
gboolean is_damaged(const GstBuffer *buffer);
void record_free(Record *record);
