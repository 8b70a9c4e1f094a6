/* What any element needs to call the kernel layer: the shared settings, a context with its threads,
 * and CUDA memory. It is embedded, not inherited, since the elements have different base classes.
 *
 * A frame goes like this, on the streaming thread:
 *
 *   gst_ek_engine_snapshot()  and the element settles what is new
 *   gst_ek_engine_follow()    before the output buffer is taken
 *   gst_ek_engine_begin()
 *   gst_ek_engine_map()       for each buffer
 *   gst_ek_engine_check()     around each call on engine->context
 *   gst_ek_engine_end()
 *   gst_ek_frame_unmap()      for each buffer
 *
 * Whatever returns FALSE for a failure has posted the error. */
#pragma once

#include "frame.h"
#include "settings.h"
#include "threads.h"

typedef struct GstEkCuda GstEkCuda;

typedef struct {
  GstElement *element;
  GstEkProperties properties;
  const GstEkSettings *active; /* the start of properties.active */
  EkContext *context;          /* from gst_ek_engine_configure() to gst_ek_engine_stop() */
  gboolean in_cuda_memory;     /* by the output caps */
  GstEkThreads threads;
  GstEkCuda *cuda;
} GstEkEngine;

/* For the final class's instance_init, as gst_ek_properties_init(); and for finalize. */
void gst_ek_engine_init(GstEkEngine *engine, gpointer element, const GstEkSchema *schema,
                        gpointer requested, gpointer active);
void gst_ek_engine_clear(GstEkEngine *engine);

gboolean gst_ek_engine_start(GstEkEngine *engine);

/* Chooses the back end, whenever output caps are set. */
gboolean gst_ek_engine_configure(GstEkEngine *engine, const GstCaps *caps);
void gst_ek_engine_stop(GstEkEngine *engine);

/* Negotiation ================================================================================== */

/* For GstElement::set_context, before chaining up. */
void gst_ek_engine_set_context(GstEkEngine *engine, GstContext *context);

/* For a query on any pad, before chaining up. TRUE if it was answered. */
gboolean gst_ek_engine_answer_query(GstEkEngine *engine, GstQuery *query);

/* For a query that the element has answered: takes CUDA memory out of the result of a caps or
 * accept-caps query, if there is no device or `backend` is cpu. Otherwise it puts CUDA memory first
 * for a neighbour that has it. */
void gst_ek_engine_restrict_query(GstEkEngine *engine, GstQuery *query);

/* For CUDA caps these put a CUDA pool first in the query. Call them
 * before chaining up. Proposing also offers GstVideoMeta. */
gboolean gst_ek_engine_propose_allocation(GstEkEngine *engine, GstQuery *query);
gboolean gst_ek_engine_decide_allocation(GstEkEngine *engine, GstQuery *query);

/* Deciding for a result that must be dense: system memory comes from a pool of our own, since
 * another's may pad rows. It uses downstream's allocator. The query's caps are video. */
gboolean gst_ek_engine_decide_dense_allocation(GstEkEngine *engine, GstQuery *query);

/* Frames ======================================================================================= */

/* Takes the settings for a frame at that time of its stream, which controllers follow unless it is
 * GST_CLOCK_TIME_NONE. */
void gst_ek_engine_snapshot(GstEkEngine *engine, GstClockTime stream_time);

/* Moves to the CUDA context of an input's memory, unless cuda-device-id names another device. Of
 * several inputs, follow one. TRUE if that is a change, after which the allocation must be decided
 * again. */
gboolean gst_ek_engine_follow(GstEkEngine *engine, GstBuffer *input);

gboolean gst_ek_engine_begin(GstEkEngine *engine, GstBuffer *output);

/* Maps CUDA memory on the device when the caps say so, and everything else on the host. */
gboolean gst_ek_engine_map(GstEkEngine *engine, GstEkFrame *frame, const GstVideoInfo *info,
                           GstBuffer *buffer, GstMapFlags flags);

gboolean gst_ek_engine_check(GstEkEngine *engine, EkStatus status);

/* Waits for the GPU only where a buffer has no stream to tell its next user of our work. */
gboolean gst_ek_engine_end(GstEkEngine *engine);

/* In place of the steps from gst_ek_engine_begin() on, for an input that goes on unchanged. */
gboolean gst_ek_engine_pass_on(GstEkEngine *engine, GstBuffer *input);
