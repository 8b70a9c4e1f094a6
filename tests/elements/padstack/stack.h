/* A padstack with a harness on each pad. Pushing never blocks, so one thread can feed them all. */
#pragma once

#include <gst/check/gsttestclock.h>

#include "rig.h"

enum {
  MAX_INPUTS = 8
};

#define LIVE_LATENCY (100 * GST_MSECOND)

typedef struct {
  GstElement *element;
  GstHarness *out; /* it is also the first input, and has the bus */
  GstHarness *inputs[MAX_INPUTS];
  GstVideoInfo infos[MAX_INPUTS];
  GstClock *clock; /* a GstTestClock if the inputs are live */
} Stack;

/* What GstPadStackMeta says of a slot. The name lives as long as the batch. */
typedef struct {
  const char *pad;
  gboolean valid;
  GstClockTime pts;
  EkRect picture;
  int source_width, source_height;
} Slot;

/* With the pads sink_0 to sink_<count - 1>, which have no caps yet. */
Stack *stack_new(int count, const char *properties);
Stack *stack_new_live(int count, const char *properties);
void stack_free(Stack *stack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stack, stack_free)

void stack_request(Stack *stack, int input);
void stack_release(Stack *stack, int input);
void stack_set_offsets(Stack *stack, int input, int left, int top);

/* The arguments are those of video_info(). */
void stack_set_input(Stack *stack, int input, const char *format, int width, int height,
                     const char *fields);

/* Makes an input GRAY8 of 4x2, with this frame rate. */
void stack_set_rate(Stack *stack, int input, int frames_per_second);

/* Pushes a new reference to the frame. */
void stack_push(Stack *stack, int input, GstBuffer *frame, GstClockTime pts);

/* Pushes a frame whose bytes are all `digit`. */
void stack_push_digit(Stack *stack, int input, int digit, GstClockTime pts);

void stack_push_event(Stack *stack, int input, GstEvent *event);
void stack_end_inputs(Stack *stack);

GstBuffer *stack_pull(Stack *stack);

/* Skips events until one of this type comes. */
GstEvent *stack_pull_event(Stack *stack, GstEventType type);

/* Pulls a batch of frames from stack_push_digit(). `slots` has a character for each slot: the digit
 * of a new frame, `-` for an empty slot, or `a` to `i` for a repeat of 1 to 9. */
void stack_expect(Stack *stack, GstClockTime pts, const char *slots);

/* Waits for the end of the stream, and fails if a batch is left. */
void stack_expect_end(Stack *stack);

void stack_expect_size(Stack *stack, int width, int height);

int batch_slot_count(GstBuffer *batch);
const GstStructure *batch_slot_fields(GstBuffer *batch, int index);
Slot batch_slot(GstBuffer *batch, int index);
void assert_rect(EkRect actual, EkRect expected);

/* The start of frame n at 30 frames a second. */
GstClockTime tick(int n);

TCase *caps_tests(void);
TCase *live_tests(void);
TCase *meta_tests(void);
TCase *picture_tests(void);
TCase *seek_tests(void);
TCase *timing_tests(void);
