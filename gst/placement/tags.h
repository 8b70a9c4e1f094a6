/* The image-orientation tag, as videoflip reads it. */
#pragma once

#include <gst/video/video.h>

#include "edgekit.h"

/* What has come on a sink pad. Zeroed, it knows of no tag. */
typedef struct {
  char *stream_id;
  EkOrientation global, own; /* the stream's own tag outranks the global one */
  gboolean has_own;
} GstEkTags;

void gst_ek_tags_clear(GstEkTags *tags);

/* For each event of the pad, in order. */
void gst_ek_tags_note(GstEkTags *tags, GstPad *sinkpad, GstEvent *event);

/* The turn that the stream's frames still need. */
EkOrientation gst_ek_tags_orientation(const GstEkTags *tags);

/* Takes any event, and gives it back with no other orientation than upright. */
GstEvent *gst_ek_tags_make_upright(GstEvent *event);

/* Sends the tags of `sinkpad` on again: made upright, or as they came. */
void gst_ek_tags_send_again(GstPad *sinkpad, GstPad *srcpad, gboolean as_upright);
