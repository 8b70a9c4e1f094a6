/* Plays the pipeline in its arguments, with the plugin linked in. */
#include <gst/gst.h>

GST_PLUGIN_STATIC_DECLARE(edgekit);

int main(int argc, char **argv)
{
  gst_init(&argc, &argv);
  GST_PLUGIN_STATIC_REGISTER(edgekit);

  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launchv((const char **)argv + 1, &error);
  if (error) {
    g_printerr("%s\n", error->message);
    return 1;
  }
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(
      GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return GST_MESSAGE_TYPE(end) == GST_MESSAGE_EOS ? 0 : 1;
}
