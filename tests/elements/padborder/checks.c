#include "checks.h"

EkBorderParams border_params(int mode)
{
  return (EkBorderParams){mode, {{10, 20, 30, G_MAXUINT16}}};
}

static int meta_field(GstBuffer *buffer, const char *name)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta(buffer, "GstPadBorderMeta");
  int value = 0;

  if (!meta || !gst_structure_get_int(gst_custom_meta_get_structure(meta), name, &value))
    ck_abort_msg("no GstPadBorderMeta with an int %s", name);
  return value;
}

EkRect meta_picture(GstBuffer *buffer)
{
  return (EkRect){meta_field(buffer, "x"), meta_field(buffer, "y"), meta_field(buffer, "width"),
                  meta_field(buffer, "height")};
}

void assert_meta_source(GstBuffer *buffer, int width, int height)
{
  fail_unless_equals_int(meta_field(buffer, "source-width"), width);
  fail_unless_equals_int(meta_field(buffer, "source-height"), height);
}

void assert_rect(EkRect actual, int x, int y, int width, int height)
{
  if (actual.x != x || actual.y != y || actual.width != width || actual.height != height)
    ck_abort_msg("%dx%d at (%d, %d) should be %dx%d at (%d, %d)", actual.width, actual.height,
                 actual.x, actual.y, width, height, x, y);
}

void assert_output_size(GstHarness *rig, int width, int height)
{
  const GstVideoInfo info = rig_output_info(rig);

  assert_rect((EkRect){0, 0, info.width, info.height}, 0, 0, width, height);
}

GstBuffer *reference_padding(const GstVideoInfo *out_info, const GstVideoInfo *in_info,
                             GstBuffer *input, int left, int top, const EkBorderParams *params)
{
  GstBuffer *result = frame_new(out_info, 0);
  const EkImage dst = frame_view(out_info, result), src = frame_view(in_info, input);

  if (!frame_has_fields(in_info, input)) {
    ref_copy_with_border(&dst, &src, left, top, params);
    return result;
  }
  for (int field = 0; field < 2; field++) {
    const EkImage dst_field = ref_field(&dst, field), src_field = ref_field(&src, field);
    ref_copy_with_border(&dst_field, &src_field, left, top / 2, params);
  }
  return result;
}

GstBuffer *reference_scaling(GstVideoInfo *to, EkRect size, const GstVideoInfo *from,
                             GstBuffer *input, GstVideoResamplerMethod method)
{
  EkScaleParams params = EK_SCALE_PARAMS_INIT;

  gst_video_info_set_interlaced_format(to, GST_VIDEO_INFO_FORMAT(from), from->interlace_mode,
                                       size.width, size.height);
  GstBuffer *output = frame_new(to, 0);
  const EkImage dst = frame_view(to, output);

  params.filter = (EkFilter)MIN((int)method, EK_FILTER_LANCZOS);
  reference_placing(&dst, to, from, input, (EkPicture){.to = {0, 0, size.width, size.height}},
                    &params);
  return output;
}

void assert_padded(GstHarness *rig, GstBuffer *output, const GstVideoInfo *in_info,
                   GstBuffer *input, int left, int top, int mode)
{
  const GstVideoInfo out_info = rig_output_info(rig);
  const EkBorderParams params = border_params(mode);
  g_autoptr(GstBuffer) expected = reference_padding(&out_info, in_info, input, left, top, &params);

  assert_frames_equal(&out_info, output, expected);
}

GstBuffer *process_random(GstHarness *rig, const GstVideoInfo *info)
{
  rig_set_input(rig, info);
  return rig_process_owned(rig, frame_new_random(info, 1));
}

GstMessage *play_pipeline(GstElement *pipeline)
{
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  return gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE,
                                    GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
}

GstElement *play(const char *description, char **error)
{
  g_autoptr(GError) cause = NULL;
  GstElement *pipeline = gst_object_ref_sink(gst_parse_launch(description, &cause));

  fail_if(cause, "%s: %s", description, cause ? cause->message : "");
  g_autoptr(GstMessage) message = play_pipeline(pipeline);
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
    gst_message_parse_error(message, &cause, NULL);
  *error = cause ? g_strdup(cause->message) : NULL;
  return pipeline;
}

GstSample *play_to_sample(const char *description)
{
  g_autofree char *error = NULL;
  GstElement *pipeline = play(description, &error);
  GstSample *sample = NULL;

  fail_if(error, "%s: %s", description, error);
  gst_child_proxy_get(GST_CHILD_PROXY(pipeline), "sink::last-sample", &sample, NULL);
  stop_and_free(pipeline);
  return sample;
}

void stop_and_free(GstElement *pipeline)
{
  gst_element_set_state(pipeline, GST_STATE_NULL);
  gst_object_unref(pipeline);
}
