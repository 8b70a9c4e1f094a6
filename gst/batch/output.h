/* The agreement with downstream on a batch's caps. It belongs to the streaming thread. */
#pragma once

#include "batch.h"

typedef struct {
  GstPad *srcpad;
  GstEkEngine *engine;

  GstCaps *wanted; /* what the inputs and the properties asked for last */
  GstCaps *caps;   /* what downstream has: those, or older ones if it refused them */
  GstVideoInfo info;
  gint count;      /* written under the source pad's lock, like `info` */
  GstCaps *offers; /* all that downstream takes */
  char *fault;     /* why the requested settings are not in force */

  /* The caps and the allocation query are to be sent before the next batch. The element sets it
   * when downstream asks for that. */
  gboolean stale;
} GstEkOutput;

/* All that downstream takes, until the next call here. */
const GstCaps *gst_ek_output_offers(GstEkOutput *output);

/* Sets the batch's size from its placement and inputs, some of which has caps. A side or a pixel
 * shape that those leave free is what downstream has fixed. */
gboolean gst_ek_output_plan(GstEkOutput *output, GstEkBatch *batch, GError **error);

/* The same, and makes that the output's size. If downstream refuses it, the old slots stay where
 * the pictures can go into them, with a warning. */
gboolean gst_ek_output_agree(GstEkOutput *output, GstEkBatch *batch, GError **error);

/* If the requested settings have a `fault`, the element tries the last that worked, and then calls
 * this. The fault is one warning if those were `agreed`, and otherwise an error. */
gboolean gst_ek_output_conclude(GstEkOutput *output, const GError *fault, gboolean agreed);

/* For when the element has sent stale caps, and they were `agreed` or not. */
GstFlowReturn gst_ek_output_sent(GstEkOutput *output, gboolean agreed);

/* For a query on the source pad, from any thread. TRUE if it was answered. */
gboolean gst_ek_output_answer_query(GstEkOutput *output, GstQuery *query);

/* Forgets the stream. */
void gst_ek_output_reset(GstEkOutput *output);
