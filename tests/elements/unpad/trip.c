#include "trip.h"

Trip *trip_new(int width, int height, const char *elements, const char *unpad)
{
  Trip *trip = g_new(Trip, 1);

  *trip = (Trip){video_info("RGB", width, height, NULL), rig_new("%s", elements),
                 rig_new("unpad %s", unpad)};
  gst_harness_use_systemclock(trip->there); /* for padstack's deadline */
  rig_set_input(trip->there, &trip->info);
  gst_harness_set_src_caps_str(trip->back, "application/x-result");
  return trip;
}

void trip_free(Trip *trip)
{
  rig_expect_silence(trip->back);
  gst_harness_teardown(trip->back);
  gst_harness_teardown(trip->there);
  g_free(trip);
}

GstBuffer *trip_frame(const Trip *trip, int n)
{
  GstBuffer *frame = frame_new(&trip->info, 0);

  GST_BUFFER_PTS(frame) = tick(n);
  GST_BUFFER_DURATION(frame) = tick(n + 1) - tick(n);
  return frame;
}

GstBuffer *trip_start(Trip *trip, GstBuffer *frame)
{
  fail_unless_equals_int(gst_harness_push(trip->there, frame), GST_FLOW_OK);
  return gst_harness_pull(trip->there); /* padstack has a thread of its own */
}

GstBuffer *trip_next(Trip *trip)
{
  GstBuffer *result = gst_harness_try_pull(trip->there);

  fail_unless(result != NULL, "no further batch");
  return result;
}

void trip_return(Trip *trip, GstBuffer *result)
{
  fail_unless_equals_int(gst_harness_push(trip->back, result), GST_FLOW_OK);
}

GstBuffer *trip_finish(Trip *trip, GstBuffer *result)
{
  fail_unless_equals_int(gst_harness_buffers_in_queue(trip->back), 0);
  trip_return(trip, result);
  fail_unless_equals_int(gst_harness_buffers_in_queue(trip->back), 1);
  return gst_harness_pull(trip->back);
}

Region *add_region(GstBuffer *buffer, const char *label, int id, EkRect box)
{
  Region *region = gst_buffer_add_video_region_of_interest_meta(buffer, label, box.x, box.y,
                                                                box.width, box.height);

  region->id = id;
  return region;
}

void set_number(Region *region, const char *param, const char *field, double value)
{
  gst_video_region_of_interest_meta_add_param(
      region, gst_structure_new(param, field, G_TYPE_DOUBLE, value, NULL));
}

double number_of(Region *region, const char *param, const char *field)
{
  const GstStructure *fields = gst_video_region_of_interest_meta_get_param(region, param);
  double value = 0;

  fail_unless(fields && gst_structure_get_double(fields, field, &value), "no %s", param);
  return value;
}

int count_regions(GstBuffer *buffer)
{
  return (int)gst_buffer_get_n_meta(buffer, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);
}

Region *expect_region(GstBuffer *buffer, int index, const char *label, int id, EkRect box)
{
  gpointer state = NULL;
  Region *region;

  fail_unless(index < count_regions(buffer), "only %d regions", count_regions(buffer));
  do
    region = (Region *)gst_buffer_iterate_meta_filtered(buffer, &state,
                                                        GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);
  while (index-- > 0);
  fail_unless_equals_string(g_quark_to_string(region->roi_type), label);
  fail_unless_equals_int(region->id, id);
  assert_rect((EkRect){(int)region->x, (int)region->y, (int)region->w, (int)region->h}, box);
  return region;
}
