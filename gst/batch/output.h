/* The caps and the slots that a batch has agreed on with downstream. */
#pragma once

#include "batch.h"

/* It belongs to the streaming thread. */
typedef struct {
  GstPad *srcpad;
  GstEkProperties *properties;

  GstCaps *caps; /* NULL until there are any */
  GstVideoInfo info;
  gint count; /* written under the source pad's lock, like `info` */
  GstEkSize room;
  char *refusal; /* why the caps are older than the inputs, or NULL */
} GstEkOutput;

/* Agrees on caps for the batch's placement and inputs, some of which has caps. If downstream does
 * not follow a change of the inputs, the old slots stay where the pictures can go into them, with a
 * warning. A failure leaves the output as it was. */
gboolean gst_ek_output_agree(GstEkOutput *output, GstEkBatch *batch, GError **error);

/* Gives a batch the agreed size. */
void gst_ek_output_size_batch(const GstEkOutput *output, GstEkBatch *batch);

/* For a query on the source pad, from any thread. TRUE if it was answered. */
gboolean gst_ek_output_answer_query(GstEkOutput *output, GstQuery *query);

/* Forgets the stream. */
void gst_ek_output_reset(GstEkOutput *output);
