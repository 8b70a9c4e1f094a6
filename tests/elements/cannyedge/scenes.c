#include "scenes.h"

#include <math.h>

GstBuffer *load_photo(const char *name, GstVideoInfo *info)
{
  g_autofree char *launch = g_strdup_printf(
      "filesrc location=\"%s/%s\" ! %s ! videoconvert ! capsfilter caps=video/x-raw,format=GRAY8",
      g_getenv("EDGEKIT_PHOTOS"), name, g_str_has_suffix(name, "png") ? "pngdec" : "jpegdec");
  GstHarness *rig = gst_harness_new_parse(launch);

  gst_harness_play(rig);
  GstBuffer *photo = gst_harness_pull(rig);
  *info = rig_output_info(rig);
  gst_harness_teardown(rig);
  return photo;
}

GstBuffer *expose(const GstVideoInfo *info, Light light, gconstpointer data, double sigma,
                  guint32 seed)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  GstBuffer *frame = frame_new(info, 128);
  const EkImage view = frame_view(info, frame);
  const double most = (1 << GST_VIDEO_INFO_COMP_DEPTH(info, 0)) - 1;

  for (int y = 0; y < info->height; y++)
    for (int x = 0; x < info->width; x++) {
      const double level = light(x, y, data);
      const double noise = sigma > 0 ? sigma * sqrt(-2 * log(1 - g_rand_double(random))) *
                                           cos(2 * G_PI * g_rand_double(random))
                                     : 0;
      ref_set(&view, 0, x, y, lround(level < 0 ? -level : CLAMP(level + noise, 0, most)));
    }
  return frame;
}

Report report_on(GstHarness *rig, GstBuffer *input)
{
  Report report;

  gst_buffer_unref(rig_process_owned(rig, input));
  g_autoptr(GstMessage) message = gst_bus_pop_filtered(GST_ELEMENT_BUS(rig->element),
                                                       GST_MESSAGE_ELEMENT | GST_MESSAGE_WARNING);
  fail_unless(message && GST_MESSAGE_TYPE(message) == GST_MESSAGE_ELEMENT);
  fail_unless(gst_structure_get(
      gst_message_get_structure(message), "edge-pixels", G_TYPE_UINT64, &report.edge_pixels,
      "low-threshold", G_TYPE_DOUBLE, &report.low, "high-threshold", G_TYPE_DOUBLE, &report.high,
      "sharpness", G_TYPE_DOUBLE, &report.sharpness, "range-low", G_TYPE_INT, &report.range_low,
      "range-high", G_TYPE_INT, &report.range_high, NULL));
  return report;
}

Report report_once(const char *settings, const GstVideoInfo *info, GstBuffer *input)
{
  GstHarness *rig = rig_new("cannyedge post-messages=true %s", settings);

  rig_set_input(rig, info);
  const Report report = report_on(rig, gst_buffer_ref(input));
  gst_harness_teardown(rig);
  return report;
}
