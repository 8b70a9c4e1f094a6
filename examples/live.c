/* Changes thresholds and borders while a live pipeline plays, and prints what comes out.
 *
 *   cc live.c $(pkg-config --cflags --libs gstreamer-app-1.0) */
#include <gst/app/gstappsink.h>

#define PIPELINE                                                                                   \
  "videotestsrc is-live=true pattern=circular ! video/x-raw,width=320,height=240 "                 \
  "! cannyedge name=edges ! padborder name=border ! appsink name=sink max-buffers=1"

static void set_borders(GstElement *padborder, int size)
{
  /* One property for all four sides, so that no frame gets only some of them. */
  g_autofree char *borders = g_strdup_printf("<%d, %d, %d, %d>", size, size, size, size);
  gst_util_set_object_arg(G_OBJECT(padborder), "borders", borders);
}

static int count_edge_pixels(GstBuffer *buffer)
{
  GstMapInfo map;
  int count = 0;
  if (!gst_buffer_map(buffer, &map, GST_MAP_READ))
    return -1;
  for (gsize i = 0; i < map.size; i++)
    count += map.data[i] == 255;
  gst_buffer_unmap(buffer, &map);
  return count;
}

/* The first frame of a new width may have left cannyedge before the thresholds changed. With no
 * queue between the elements, the second has both changes. */
static gboolean report_frame_of_width(GstElement *sink, int wanted)
{
  for (int seen = 0;;) {
    g_autoptr(GstSample) sample = gst_app_sink_try_pull_sample(GST_APP_SINK(sink), 10 * GST_SECOND);
    if (!sample)
      return FALSE;
    int width = 0, height = 0;
    gst_structure_get(gst_caps_get_structure(gst_sample_get_caps(sample), 0), "width", G_TYPE_INT,
                      &width, "height", G_TYPE_INT, &height, NULL);
    if (width == wanted && ++seen == 2) {
      g_print("%dx%d, %d edge pixels\n", width, height,
              count_edge_pixels(gst_sample_get_buffer(sample)));
      return TRUE;
    }
  }
}

int main(int argc, char **argv)
{
  gst_init(&argc, &argv);
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch(PIPELINE, &error);
  if (error) {
    g_printerr("%s\n", error->message);
    return 1;
  }
  g_autoptr(GstElement) edges = gst_bin_get_by_name(GST_BIN(pipeline), "edges");
  g_autoptr(GstElement) border = gst_bin_get_by_name(GST_BIN(pipeline), "border");
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  gboolean flowing = report_frame_of_width(sink, 320);
  for (int step = 1; step <= 3 && flowing; step++) {
    const double low = 350 + 150 * step;
    g_object_set(edges, "low-threshold", low, "high-threshold", low + 100, NULL);
    set_borders(border, 16 * step);
    flowing = report_frame_of_width(sink, 320 + 2 * 16 * step);
  }
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return flowing ? 0 : 1;
}
