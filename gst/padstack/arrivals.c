#include "arrivals.h"

#include "common/meta.h"
#include "common/pools.h"

enum {
  MAX_SCARCE = 2 /* as many as upstream is told may wait */
};

typedef struct {
  gconstpointer frame;
  GstClockTime time;
  gboolean is_timeless, was_held_up, is_scarce;
} Arrival;

gboolean pad_stack_is_gap(GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(buffer) == 0;
}

/* With a long latency, the queue could hold all that a camera or a decoder has. NULL if the frame
 * itself may wait. */
static GstBuffer *copy_if_upstream_needs(PadStackArrivals *arrivals, GstPad *pad, GstBuffer *frame)
{
  GST_OBJECT_LOCK(pad);
  const gboolean holds_enough = arrivals->n_scarce >= MAX_SCARCE;
  GST_OBJECT_UNLOCK(pad);

  return holds_enough ? gst_ek_buffer_copy_deep(frame) : NULL;
}

/* GstAggregator measures its queue by timestamps, and would take any number of frames whose time
 * does not go on. It knows when to give up waiting, so we wait by a query. */
static void note_arrival(PadStackArrivals *arrivals, GstPad *pad, GstBuffer *frame,
                         GstClockTime now, gboolean is_scarce)
{
  const GstClockTime stamp = GST_BUFFER_DTS_OR_PTS(frame);
  Arrival *arrival = g_new(Arrival, 1);

  *arrival = (Arrival){frame, now, .was_held_up = arrivals->holds_up, .is_scarce = is_scarce};

  GST_OBJECT_LOCK(pad);
  arrival->is_timeless =
      !GST_CLOCK_TIME_IS_VALID(stamp) || (GST_CLOCK_TIME_IS_VALID(arrivals->last_stamp) &&
                                          stamp < arrivals->last_stamp + PAD_STACK_ROUNDING);
  arrivals->last_stamp = stamp;
  arrivals->n_timeless += arrival->is_timeless;
  arrivals->n_scarce += is_scarce;
  g_queue_push_tail(&arrivals->frames, arrival);
  const gboolean is_full = arrivals->n_timeless > arrivals->most_timeless;
  GST_OBJECT_UNLOCK(pad);

  if (is_full) {
    g_autoptr(GstQuery) query =
        gst_query_new_custom(PAD_STACK_QUERY_CATCH_UP, gst_structure_new_empty("catch-up"));
    gst_pad_query(pad, query);
  }
}

GstFlowReturn pad_stack_arrivals_chain(PadStackArrivals *arrivals, GstPad *pad, GstElement *element,
                                       GstBuffer *frame)
{
  const GstClockTime now = gst_element_get_current_running_time(element);
  const gboolean is_scarce = gst_ek_buffer_pool_limit(frame) > 0;
  GstBuffer *copy = is_scarce ? copy_if_upstream_needs(arrivals, pad, frame) : NULL;

  if (copy) {
    gst_buffer_unref(frame);
    frame = copy;
  }
  if (!pad_stack_is_gap(frame))
    note_arrival(arrivals, pad, frame, now, is_scarce && !copy);

  const GstFlowReturn flow = arrivals->queue_frame(pad, GST_OBJECT(element), frame);
  arrivals->holds_up = GST_CLOCK_TIME_IS_VALID(now) &&
                       gst_element_get_current_running_time(element) > now + PAD_STACK_ROUNDING;
  return flow;
}

/* Those before the frame's were refused. */
void pad_stack_arrivals_take(PadStackArrivals *arrivals, const GstBuffer *frame, PadStackHead *head)
{
  while (arrivals->frames.length > 0) {
    g_autofree Arrival *arrival = g_queue_pop_head(&arrivals->frames);

    arrivals->n_timeless -= arrival->is_timeless;
    arrivals->n_scarce -= arrival->is_scarce;
    if (arrival->frame == frame) {
      head->arrival = MIN(head->arrival, arrival->time);
      head->was_held_up = arrival->was_held_up;
      return;
    }
  }
}

void pad_stack_arrivals_clear(PadStackArrivals *arrivals)
{
  g_queue_clear_full(&arrivals->frames, g_free);
  arrivals->last_stamp = GST_CLOCK_TIME_NONE;
  arrivals->n_timeless = arrivals->n_scarce = 0;
}
