#include "decoder.h"

#include <string.h>

/* How long an RTSP source waits for its first packets and for lost ones. GStreamer's own 2 seconds
 * suit a player, and not a program that wants the newest frame. */
#define RTSP_LATENCY_MS 200

static gboolean has_type(gpointer object, const char *name)
{
  return strcmp(G_OBJECT_TYPE_NAME(object), name) == 0;
}

static void set_up_source(GstElement *decoder, GstElement *source, gpointer unused)
{
  if (has_type(source, "GstRTSPSrc"))
    g_object_set(source, "latency", RTSP_LATENCY_MS, NULL);
}

/* B-frames delay all frames of an MP4 file, which an edit list undoes. Without one, the segment
 * still ends at the file's duration, and the last frames would be dropped. */
static GstPadProbeReturn extend_segment(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  g_autoptr(GstEvent) event = gst_pad_get_sticky_event(pad, GST_EVENT_SEGMENT, 0);
  const GstClockTime first = GST_BUFFER_PTS(GST_PAD_PROBE_INFO_BUFFER(info));
  GstSegment segment;

  if (!event)
    return GST_PAD_PROBE_REMOVE;
  gst_event_copy_segment(event, &segment);
  if (segment.start == 0 && GST_CLOCK_TIME_IS_VALID(segment.stop) &&
      GST_CLOCK_TIME_IS_VALID(first) && first > 0) {
    segment.stop += first;
    gst_pad_push_event(pad, gst_event_new_segment(&segment));
  }
  return GST_PAD_PROBE_REMOVE;
}

static void watch_track(GstElement *demuxer, GstPad *pad, gpointer unused)
{
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, extend_segment, NULL, NULL);
}

/* decodebin drops the errors of an element that it has only just started. If that was the end of
 * the file's thread, nothing more would ever come. So errors go on in decodebin's own name. */
static GstBusSyncReply relay(GstBus *bus, GstMessage *message, gpointer parents_bus)
{
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
    g_autoptr(GstObject) parent = gst_object_get_parent(message->src);

    message = gst_message_make_writable(message);
    gst_object_replace(&message->src, parent);
  }
  gst_bus_post(parents_bus, message);
  return GST_BUS_DROP;
}

static gboolean may_have_a_thread(GstElement *element)
{
  const char *kind = gst_element_get_metadata(element, GST_ELEMENT_METADATA_KLASS);
  return kind && (strstr(kind, "Demux") || strstr(kind, "Parser"));
}

static void set_up_element(GstBin *decoder, GstBin *parent, GstElement *element, gpointer unused)
{
  if (has_type(parent, "GstDecodeBin") && may_have_a_thread(element)) {
    g_autoptr(GstBus) bus =
        gst_object_ref_sink(g_object_new(GST_TYPE_BUS, "enable-async", FALSE, NULL));

    gst_bus_set_sync_handler(bus, relay, gst_element_get_bus(element), gst_object_unref);
    gst_element_set_bus(element, bus);
  }
  if (has_type(element, "GstQTDemux"))
    g_signal_connect(element, "pad-added", G_CALLBACK(watch_track), NULL);

  /* With it, libav's decoders crash on a pixel format that GStreamer lacks. */
  if (g_object_class_find_property(G_OBJECT_GET_CLASS(element), "direct-rendering"))
    g_object_set(element, "direct-rendering", FALSE, NULL);
}

static gboolean should_decode(GstElement *decoder, GstPad *pad, GstCaps *caps, gpointer unused)
{
  /* GStreamer would wait for ever after a GIF's last frame. A local one never gets here. */
  if (gst_caps_get_size(caps) == 1 &&
      gst_structure_has_name(gst_caps_get_structure(caps, 0), "image/gif")) {
    GST_ELEMENT_ERROR(decoder, STREAM, WRONG_TYPE, ("A GIF must be a local file"), (NULL));
    return FALSE;
  }
  /* decodebin also asks about what a decoder can put out, and skips it if that needs more decoding.
   * The one for WebM with alpha says "anything". */
  return !gst_caps_is_any(caps);
}

void decoder_set_up(GstElement *decoder)
{
  g_signal_connect(decoder, "source-setup", G_CALLBACK(set_up_source), NULL);
  g_signal_connect(decoder, "deep-element-added", G_CALLBACK(set_up_element), NULL);
  g_signal_connect(decoder, "autoplug-continue", G_CALLBACK(should_decode), NULL);
}
