/* A source pad of unpad. Its caps, segment and orientation are those of the frames that it sends,
 * and it takes the other sticky events from the sink pad when it needs them. */
#pragma once

#include "placement/attach.h"

#define GST_TYPE_UNPAD_PAD (gst_unpad_pad_get_type())
G_DECLARE_FINAL_TYPE(GstUnpadPad, gst_unpad_pad, GST, UNPAD_PAD, GstPad)

struct _GstUnpadPad {
  GstPad parent;
  GstElement *element; /* it stays when the pad is released */
  GstPad *input;       /* that its last frame came in on, or NULL; under the object lock */

  /* The streaming thread's own. */
  gboolean is_up_to_date; /* with the sink pad's sticky events */
  gboolean was_served;    /* with a frame of the result under way */
  GstFlowReturn flow;
  GstClockTime end; /* of what it has sent, as running time; or GST_CLOCK_TIME_NONE */
  EkOrientation tagged;
  GstCaps *asked_about; /* the caps for which the next two are known, or NULL */
  gboolean peer_reads_video_meta, peer_reads_crop_meta;
};

/* In running time. Both are GST_CLOCK_TIME_NONE if it is not known. */
typedef struct {
  GstClockTime start, end;
} UnpadSpan;

UnpadSpan unpad_running_span(const GstSegment *segment, GstClockTime pts, GstClockTime duration);

/* After a flush, and when the element stops. */
void unpad_outlet_restart(GstUnpadPad *self);

/* Sends what has to come before the sample's frame. */
void unpad_outlet_prepare(GstUnpadPad *self, GstPad *sinkpad, GstSample *sample);

/* Then the frame, which it takes. This sets `flow`. */
void unpad_outlet_push(GstUnpadPad *self, GstBuffer *frame, const GstVideoInfo *info);

/* Says that no frame comes in that span. A pad that has had none gets caps like
 * `model`, which may be NULL. */
void unpad_outlet_push_gap(GstUnpadPad *self, GstPad *sinkpad, UnpadSpan span, GstCaps *model);

/* For an event that needs no caps. */
void unpad_outlet_start_stream(GstUnpadPad *self, GstPad *sinkpad);

/* Sends the end of the stream, once. A further frame starts a new stream. */
void unpad_outlet_end(GstUnpadPad *self, GstPad *sinkpad);

/* Takes a pointer event, which is in the frame's coordinates and so skips the elements between. */
gboolean unpad_outlet_send_to_source(GstUnpadPad *self, GstEvent *event);
