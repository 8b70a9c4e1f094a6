/* The agreement with downstream on a batch's caps. It belongs to the streaming thread. */
#pragma once

#include "batch.h"

typedef struct {
  GstPad *srcpad;
  GstEkEngine *engine;

  GstCaps *wanted; /* what the inputs and the properties asked for last */
  GstCaps *caps;   /* what downstream has: those, or older ones if it refused them */
  GstVideoInfo info;
  gint count;               /* written under the source pad's lock, like `info` */
  GstCaps *offers;          /* all that downstream takes */
  GstEkPlacement placement; /* the last that could be used */
  gboolean refused_placement;

  /* The caps and the allocation query are to be sent before the next batch. The element sets it
   * when downstream asks for that. */
  gboolean stale;
} GstEkOutput;

/* Sets the batch's size from its placement and inputs, some of which has caps. A side or a pixel
 * shape that those leave free is what downstream has fixed. Settings or a size that cannot be used
 * are an error at the start; later the old ones stay, with a warning. */
gboolean gst_ek_output_agree(GstEkOutput *output, GstEkBatch *batch);

/* For when the element has sent stale caps, and they were `agreed` or not. */
GstFlowReturn gst_ek_output_sent(GstEkOutput *output, gboolean agreed);

/* For a query on the source pad, from any thread. TRUE if it was answered. */
gboolean gst_ek_output_answer_query(GstEkOutput *output, GstQuery *query);

/* Forgets the stream. */
void gst_ek_output_reset(GstEkOutput *output);
