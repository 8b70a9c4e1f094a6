/* What the tests of padborder check again and again. */
#pragma once

#include "rig.h"

enum {
  N_MODES = 5
};

/* Raw samples that every depth can hold, as a setting and as the reference takes them. */
#define SOME_VALUES "border-values=<10,20,30>"
EkBorderParams border_params(int mode);

/* The fields of a buffer's GstPadBorderMeta, which must be there. */
EkRect meta_picture(GstBuffer *buffer);
void assert_meta_source(GstBuffer *buffer, int width, int height);

void assert_rect(EkRect actual, int x, int y, int width, int height);
void assert_output_size(GstHarness *rig, int width, int height);

/* The reference's result, field by field where `input` has fields. */
GstBuffer *reference_padding(const GstVideoInfo *out_info, const GstVideoInfo *in_info,
                             GstBuffer *input, int left, int top, const EkBorderParams *params);

/* The reference's result by one of Pillow's filters, at the size of `size`. It fills in `to`. */
GstBuffer *reference_scaling(GstVideoInfo *to, EkRect size, const GstVideoInfo *from,
                             GstBuffer *input, GstVideoResamplerMethod method);

/* Fails unless `output`, which the rig has just given, equals the reference's padding. */
void assert_padded(GstHarness *rig, GstBuffer *output, const GstVideoInfo *in_info,
                   GstBuffer *input, int left, int top, int mode);

/* Sends caps and one random frame, and gives the result. */
GstBuffer *process_random(GstHarness *rig, const GstVideoInfo *info);

/* Plays to the end or to an error, and gives the message that says which. */
GstMessage *play_pipeline(GstElement *pipeline);

/* A pipeline that has played to its end or to an error; `error` gets the text or NULL. */
GstElement *play(const char *description, char **error);

/* The last sample of the fakesink called "sink", of a pipeline that must play without an error. */
GstSample *play_to_sample(const char *description);

void stop_and_free(GstElement *pipeline);
