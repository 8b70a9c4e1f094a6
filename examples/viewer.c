/* A live viewer: the first camera that delivers, or else a test source, with its edges marked.
 * In the window, o changes the output, a turns automatic thresholds on and off, and q quits.
 *
 *   cc viewer.c $(pkg-config --cflags --libs gstreamer-video-1.0)
 *   ./a.out [SOURCE]      such as "v4l2src device=/dev/video2" */
#include <gst/video/navigation.h>

static const char *const default_sources[] = {
    "v4l2src",
    "libcamerasrc",
    "videotestsrc is-live=true pattern=ball ! video/x-raw,width=640,height=480",
    NULL,
};

/* decodebin passes raw video through, and decodes the MJPEG of webcams. */
#define PIPELINE                                                                                   \
  "%s ! decodebin ! videoconvert ! cannyedge name=edges output=overlay blur=3 "                    \
  "! videoconvert ! autovideosink"

/* A missing camera may show only when its first frame is due, so ask for one. */
static gboolean delivers(const char *source)
{
  g_autofree char *description = g_strdup_printf("%s ! fakesink num-buffers=1", source);
  g_autoptr(GstElement) trial =
      gst_parse_launch_full(description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);
  if (!trial)
    return FALSE;
  gst_element_set_state(trial, GST_STATE_PLAYING);
  const GstStateChangeReturn result = gst_element_get_state(trial, NULL, NULL, 5 * GST_SECOND);
  gst_element_set_state(trial, GST_STATE_NULL);
  return result == GST_STATE_CHANGE_SUCCESS;
}

static const char *find_source(void)
{
  const char *const *source = default_sources;
  while (source[1] && !delivers(*source))
    source++;
  return *source;
}

static void cycle(GstElement *element, const char *property, int n_values)
{
  int value;
  g_object_get(element, property, &value, NULL);
  g_object_set(element, property, (value + 1) % n_values, NULL);
}

/* Keys travel upstream from the window as navigation events. */
static GstPadProbeReturn on_upstream_event(GstPad *pad, GstPadProbeInfo *info, gpointer edges)
{
  GstEvent *event = GST_PAD_PROBE_INFO_EVENT(info);
  const char *key;
  if (gst_navigation_event_get_type(event) != GST_NAVIGATION_EVENT_KEY_PRESS ||
      !gst_navigation_event_parse_key_event(event, &key))
    return GST_PAD_PROBE_OK;

  if (g_str_equal(key, "o"))
    cycle(edges, "output", 6);
  else if (g_str_equal(key, "a"))
    cycle(edges, "threshold-mode", 2);
  else if (g_str_equal(key, "q"))
    gst_element_post_message(edges,
                             gst_message_new_application(edges, gst_structure_new_empty("quit")));
  return GST_PAD_PROBE_OK;
}

static void play(GstElement *pipeline, GError **error)
{
  g_autoptr(GstElement) edges = gst_bin_get_by_name(GST_BIN(pipeline), "edges");
  g_autoptr(GstPad) pad = gst_element_get_static_pad(edges, "src");
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, on_upstream_event, edges, NULL);

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end =
      gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE,
                                 GST_MESSAGE_ERROR | GST_MESSAGE_EOS | GST_MESSAGE_APPLICATION);
  if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR)
    gst_message_parse_error(end, error, NULL);
  gst_element_set_state(pipeline, GST_STATE_NULL);
}

int main(int argc, char **argv)
{
  gst_init(&argc, &argv);
  const char *source = argc > 1 ? argv[1] : find_source();
  g_print("Showing %s\n", source);

  g_autofree char *description = g_strdup_printf(PIPELINE, source);
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch(description, &error);
  if (!error)
    play(pipeline, &error);
  if (error)
    g_printerr("%s\n", error->message);
  return error ? 1 : 0;
}
