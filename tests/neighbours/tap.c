#include "tap.h"

#define PATIENCE (60 * GST_SECOND)

static GstPadProbeReturn keep_frame(GstPad *pad, GstPadProbeInfo *probe, gpointer samples)
{
  g_autoptr(GstBuffer) copy = gst_buffer_copy_deep(GST_PAD_PROBE_INFO_BUFFER(probe));
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);

  g_ptr_array_add(samples, gst_sample_new(copy, caps, NULL, NULL));
  return GST_PAD_PROBE_OK;
}

Tap *tap_new(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *description = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  g_autoptr(GError) error = NULL;
  Tap *tap = g_new(Tap, 1);
  tap->pipeline = gst_parse_launch(description, &error);
  fail_if(error, "%s: %s", description, error ? error->message : "");
  gst_object_set_name(gst_object_ref_sink(tap->pipeline), description);
  tap->samples = g_ptr_array_new_with_free_func((GDestroyNotify)gst_sample_unref);

  g_autoptr(GstElement) point = gst_bin_get_by_name(GST_BIN(tap->pipeline), "tap");
  if (point)
    gst_pad_add_probe(point->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, keep_frame, tap->samples,
                      NULL);
  return tap;
}

void tap_free(Tap *tap)
{
  gst_element_set_state(tap->pipeline, GST_STATE_NULL);
  gst_object_unref(tap->pipeline);
  g_ptr_array_unref(tap->samples);
  g_free(tap);
}

void tap_play(Tap *tap)
{
  g_autoptr(GError) error = NULL;

  gst_element_set_state(tap->pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(tap->pipeline), PATIENCE,
                                                         GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  fail_unless(end != NULL, "%s hangs", GST_OBJECT_NAME(tap->pipeline));
  if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR)
    gst_message_parse_error(end, &error, NULL);
  fail_if(error, "%s: %s", GST_OBJECT_NAME(tap->pipeline), error ? error->message : "");
  gst_element_set_state(tap->pipeline, GST_STATE_NULL);
}

GstBuffer *tap_frame(const Tap *tap, guint index)
{
  fail_unless(index < tap->samples->len, "%s gave no frame %u", GST_OBJECT_NAME(tap->pipeline),
              index);
  return gst_sample_get_buffer(tap->samples->pdata[index]);
}

GstVideoInfo tap_info(const Tap *tap, guint index)
{
  GstVideoInfo info;

  fail_unless(tap_frame(tap, index) &&
              gst_video_info_from_caps(&info, gst_sample_get_caps(tap->samples->pdata[index])));
  return info;
}

void assert_taps_equal(const Tap *actual, const Tap *expected)
{
  fail_unless_equals_int(actual->samples->len, expected->samples->len);
  for (guint i = 0; i == 0 || i < expected->samples->len; i++) {
    GstBuffer *frame = tap_frame(expected, i);
    const GstCaps *caps = gst_sample_get_caps(expected->samples->pdata[i]);

    fail_unless(gst_caps_is_equal(gst_sample_get_caps(actual->samples->pdata[i]), caps));
    assert_results_equal(caps, tap_frame(actual, i), frame);
  }
}

/* Any other element that is missing is misspelt, and fails when the pipeline is built. */
static const char *const optional_elements[] = {"openh264dec", "textoverlay", "theoraenc",
                                                "timeoverlay", "unixfdsink",  "vp8enc",
                                                "webpenc",     "x264enc",     NULL};

gboolean can_build(const char *description)
{
  g_auto(GStrv) words = g_strsplit(description, " ", -1);

  for (char **word = words; *word; word++) {
    g_autoptr(GstElementFactory) factory = gst_element_factory_find(*word);

    if (!factory && g_strv_contains(optional_elements, *word)) {
      g_print("ok # SKIP this GStreamer has no %s\n", *word);
      return FALSE;
    }
  }
  return TRUE;
}
