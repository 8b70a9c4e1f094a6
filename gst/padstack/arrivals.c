#include "arrivals.h"

#include "timeline.h"

typedef struct {
  gconstpointer frame;
  GstClockTime time;
  gboolean is_timeless;
} Arrival;

gboolean pad_stack_is_gap(GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(buffer) == 0;
}

/* GstAggregator measures its queue by timestamps, and would take any number of frames whose time
 * does not go on. It knows when to give up waiting, so we wait by a query. */
static GstPadProbeReturn note_arrival(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  PadStackArrivals *arrivals = data;
  GstBuffer *frame = GST_PAD_PROBE_INFO_BUFFER(info);

  if (pad_stack_is_gap(frame))
    return GST_PAD_PROBE_OK;

  g_autoptr(GstElement) element = gst_pad_get_parent_element(pad);
  const GstClockTime stamp = GST_BUFFER_DTS_OR_PTS(frame);
  Arrival *arrival = g_new(Arrival, 1);

  arrival->frame = frame;
  arrival->time = element ? gst_element_get_current_running_time(element) : GST_CLOCK_TIME_NONE;

  GST_OBJECT_LOCK(pad);
  arrival->is_timeless =
      !GST_CLOCK_TIME_IS_VALID(stamp) || (GST_CLOCK_TIME_IS_VALID(arrivals->last_stamp) &&
                                          stamp < arrivals->last_stamp + PAD_STACK_ROUNDING);
  arrivals->last_stamp = stamp;
  arrivals->n_timeless += arrival->is_timeless;
  g_queue_push_tail(&arrivals->frames, arrival);
  const gboolean is_full = arrivals->n_timeless > arrivals->most_timeless;
  GST_OBJECT_UNLOCK(pad);

  if (is_full) {
    g_autoptr(GstQuery) query =
        gst_query_new_custom(PAD_STACK_QUERY_CATCH_UP, gst_structure_new_empty("catch-up"));
    gst_pad_query(pad, query);
  }
  return GST_PAD_PROBE_OK;
}

void pad_stack_arrivals_watch(PadStackArrivals *arrivals, GstPad *pad)
{
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, note_arrival, arrivals, NULL);
}

/* Those before the frame's were refused. */
GstClockTime pad_stack_arrivals_take(PadStackArrivals *arrivals, const GstBuffer *frame)
{
  while (arrivals->frames.length > 0) {
    g_autofree Arrival *arrival = g_queue_pop_head(&arrivals->frames);

    arrivals->n_timeless -= arrival->is_timeless;
    if (arrival->frame == frame)
      return arrival->time;
  }
  return GST_CLOCK_TIME_NONE;
}

void pad_stack_arrivals_clear(PadStackArrivals *arrivals)
{
  g_queue_clear_full(&arrivals->frames, g_free);
  arrivals->last_stamp = GST_CLOCK_TIME_NONE;
  arrivals->n_timeless = 0;
}
