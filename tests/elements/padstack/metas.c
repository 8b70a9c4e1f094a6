/* GstPadStackMeta, regions of interest, and the tensor. */
#ifdef HAVE_TENSOR_META
#include <gst/analytics/analytics.h>
#endif

#include "stack.h"

static GstBuffer *batch_of_two(Stack *stack, const char *format, int width)
{
  for (int i = 0; i < 2; i++) {
    stack_set_input(stack, i, format, width, 6 - 2 * i, NULL);
    stack_push_digit(stack, i, i + 1, i * GST_MSECOND);
  }
  return stack_pull(stack);
}

GST_START_TEST(each_slot_is_described)
{
  g_autoptr(Stack) stack = stack_new(3, "");

  stack_push_event(stack, 2, gst_event_new_eos());
  g_autoptr(GstBuffer) batch = batch_of_two(stack, "RGB", 8);
  const Slot lower = batch_slot(batch, 1), empty = batch_slot(batch, 2);

  fail_unless_equals_int(batch_slot_count(batch), 3);
  fail_unless_equals_uint64(GST_BUFFER_DURATION(batch), tick(1));
  fail_unless_equals_string(lower.pad, "sink_1");
  fail_unless(lower.valid && lower.pts == GST_MSECOND);
  assert_rect(lower.picture, (EkRect){0, 1, 8, 4});
  fail_unless_equals_string(empty.pad, "sink_2");
  fail_unless(!empty.valid && empty.pts == GST_CLOCK_TIME_NONE);
  assert_rect(empty.picture, (EkRect){0, 0, 0, 0});
}
GST_END_TEST

GST_START_TEST(the_meta_survives_a_new_format_but_not_a_new_size)
{
  g_autoptr(Stack) stack = stack_new(2, "");
  g_autoptr(GstBuffer) batch = batch_of_two(stack, "RGB", 8);
  const GstVideoInfo info = rig_output_info(stack->out);
  GstHarness *rig = rig_new(__i__ ? "videoscale" : "videoconvert");

  gst_harness_set_sink_caps_str(rig, __i__ ? "video/x-raw,width=4" : "video/x-raw,format=BGRA");
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) converted = rig_process(rig, batch);
  if (__i__)
    fail_if(gst_buffer_get_custom_meta(converted, "GstPadStackMeta"));
  else
    assert_rect(batch_slot(converted, 1).picture, (EkRect){0, 1, 8, 4});
  gst_harness_teardown(rig);
}
GST_END_TEST

static void assert_region(GstBuffer *batch, int id, EkRect expected)
{
  GstVideoRegionOfInterestMeta *region = gst_buffer_get_video_region_of_interest_meta_id(batch, id);

  fail_unless(region && gst_video_region_of_interest_meta_get_param(region, "detection"));
  assert_rect((EkRect){(int)region->x, (int)region->y, (int)region->w, (int)region->h}, expected);
}

GST_START_TEST(regions_move_with_their_pictures_and_stay_in_their_slots)
{
  g_autoptr(Stack) stack = stack_new(3, "scale=fit width=64 height=64");

  stack_set_offsets(stack, 1, 0, -22);
  stack_set_offsets(stack, 2, 60, 0);
  for (int i = 0; i < 3; i++) {
    stack_set_input(stack, i, "RGB", 32, 16, NULL);
    g_autoptr(GstBuffer) frame = frame_new(&stack->infos[i], 1);
    GstVideoRegionOfInterestMeta *region =
        gst_buffer_add_video_region_of_interest_meta(frame, "face", 4, 1, 5, 6);
    region->id = i;
    gst_video_region_of_interest_meta_add_param(region, gst_structure_new_empty("detection"));
    stack_push(stack, i, frame, 0);
  }

  g_autoptr(GstBuffer) batch = stack_pull(stack);
  assert_region(batch, 0, (EkRect){8, 18, 10, 12});
  assert_region(batch, 1, (EkRect){8, 64, 10, 8});
  fail_if(gst_buffer_get_video_region_of_interest_meta_id(batch, 2));
}
GST_END_TEST

#ifdef HAVE_TENSOR_META
static const struct {
  const char *format;
  int width;
  gsize channels; /* 0 if the batch is no tensor */
  GstTensorDataType type;
} tensors[] = {
    {"RGB", 8, 3, GST_TENSOR_DATA_TYPE_UINT8},
    {"BGRx", 7, 4, GST_TENSOR_DATA_TYPE_UINT8},
    {"GRAY8", 8, 1, GST_TENSOR_DATA_TYPE_UINT8},
    {"ARGB64", 7, 4, GST_TENSOR_DATA_TYPE_UINT16},
    {"RGB", 7, 0, 0},
    {"I420", 8, 0, 0},
    {"YUY2", 8, 0, 0},
    {G_BYTE_ORDER == G_LITTLE_ENDIAN ? "GRAY16_BE" : "GRAY16_LE", 8, 0, 0},
};

GST_START_TEST(dense_packed_batches_are_tensors)
{
  g_autoptr(Stack) stack = stack_new(2, "");
  g_autoptr(GstBuffer) batch = batch_of_two(stack, tensors[__i__].format, tensors[__i__].width);
  const GstTensorMeta *meta = gst_buffer_get_tensor_meta(batch);
  const gsize dims[] = {2, 6, tensors[__i__].width, tensors[__i__].channels};

  fail_unless((meta != NULL) == (tensors[__i__].channels > 0));
  if (!meta)
    return;
  const GstTensor *tensor = meta->tensors[0];
  fail_unless(meta->num_tensors == 1 && tensor->data_type == tensors[__i__].type);
  fail_unless(tensor->num_dims == 4 && memcmp(tensor->dims, dims, sizeof dims) == 0);
  fail_unless(gst_buffer_peek_memory(tensor->data, 0) == gst_buffer_peek_memory(batch, 0));
}
GST_END_TEST
#endif

TCase *meta_tests(void)
{
  TCase *tests = tcase_create("metas");

  tcase_add_test(tests, each_slot_is_described);
  tcase_add_loop_test(tests, the_meta_survives_a_new_format_but_not_a_new_size, 0, 2);
  tcase_add_test(tests, regions_move_with_their_pictures_and_stay_in_their_slots);
#ifdef HAVE_TENSOR_META
  tcase_add_loop_test(tests, dense_packed_batches_are_tensors, 0, G_N_ELEMENTS(tensors));
#endif
  return tests;
}
