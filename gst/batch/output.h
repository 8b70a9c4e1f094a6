/* The caps and the slots that a batch has agreed on with downstream. */
#pragma once

#include "batch.h"

/* It belongs to the streaming thread, which holds the source pad's lock to write it. */
typedef struct {
  GstPad *srcpad;
  GstEkProperties *properties;

  GstCaps *caps; /* NULL until there are any */
  GstVideoInfo info;
  gint count;
  gboolean converts;
  GstEkSize room;
  char *refusal;    /* why the caps are older than the inputs, or NULL */
  GArray *pictures; /* where those of the last batch came from, for pointer events; or NULL */
} GstEkOutput;

/* Agrees on caps for the batch's placement and inputs, some of which has caps. If downstream does
 * not follow a change of the inputs, the old slots stay where the pictures can go into them, with a
 * warning. A failure leaves the output as it was. */
gboolean gst_ek_output_agree(GstEkOutput *output, GstEkBatch *batch, GError **error);

/* Whether that would work, from any thread. */
gboolean gst_ek_output_would_agree(GstEkOutput *output, GstEkBatch *batch, GError **error);

/* Gives a batch the agreed size. */
void gst_ek_output_size_batch(const GstEkOutput *output, GstEkBatch *batch);

/* For a query on the source pad, from any thread. TRUE if it was answered. */
gboolean gst_ek_output_answer_query(GstEkOutput *output, GstQuery *query);

/* For a batch that has been drawn. */
void gst_ek_output_note_pictures(GstEkOutput *output, const GstEkBatch *batch);

/* For an event on the source pad, from any thread. A pointer event goes to the input of the slot
 * that it lies in, in that input's coordinates. Then this takes it, sets `sent` and returns TRUE.
 */
gboolean gst_ek_output_send_pointer(GstEkOutput *output, GstEvent *event, gboolean *sent);

/* Forgets the stream. */
void gst_ek_output_reset(GstEkOutput *output);
