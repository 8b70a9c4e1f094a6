/* Runs frames through a real pipeline, so that contexts and pools are shared as in an application.
 */
#pragma once

#include <gst/check/gstcheck.h>

#include "frames.h"

#define CUDA_CAPS "video/x-raw(memory:CUDAMemory)"

/* Each element, with settings under which it changes every frame. Its name is "subject". */
enum {
  N_VIDEO_ELEMENTS = 5, /* the first ones, which give video in any format */
  N_ELEMENTS
};
extern const char *const elements[N_ELEMENTS];

typedef struct {
  GPtrArray *samples; /* what came out */
  char *error;        /* "element: message" of the first, or NULL */
  char *warning;      /* the same */
  char *backend;      /* the subject's active-backend at the end */
} Outcome;

void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

/* `count` random frames, as samples. */
GPtrArray *samples_new(const GstVideoInfo *info, int count);

/* Sends the samples through the described elements, to the end of the stream or an error. */
Outcome *run(const GPtrArray *input, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same, with the described elements between cudaupload and cudadownload. */
Outcome *run_on_the_card(const GPtrArray *input, const char *description);

/* Fails unless `actual` is what the CPU makes of the input, in the input's format unless the
 * description names another. */
void assert_same_as_on_the_cpu(const Outcome *actual, const GPtrArray *input,
                               const char *description);

/* A fixture under which pipelines inherit the first one's CUDA context, since making one takes a
 * GPU most of a second. */
void start_sharing_a_context(void);
void stop_sharing_a_context(void);

void assert_error_names(const Outcome *outcome, const char *cause);

/* Whether the element's pad offers CUDA memory in answer to a caps query, and accepts it. */
gboolean offers_cuda_memory(const char *description, const char *pad_name);

/* For a suite's constructor. `plugin` is NULL, or one more of GStreamer's to load. */
TCase *cuda_tcase_new(Suite *suite, const char *plugin);
