/* GstPadStackMeta, regions of interest, and the tensor. */
#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#include <gst/base/gstaggregator.h>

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

GST_START_TEST(slots_lead_back_to_their_frames)
{
  g_autoptr(Stack) stack = stack_new(2, "attach-frames=true missing=repeat");

  for (int i = 0; i < 2; i++)
    stack_set_input(stack, i, "GRAY8", 4 + 4 * i, 2, NULL);
  gst_pad_set_offset(stack->inputs[0]->srcpad, GST_SECOND);
  stack_push_event(stack, 1, gst_event_new_eos());
  for (guint64 n = 0; n < 3; n++) {
    g_autoptr(GstBuffer) frame = frame_new(&stack->infos[0], 1);
    g_autoptr(GstSample) sample = NULL;
    guint64 running_time, number;
    GstVideoInfo info;

    gst_buffer_add_video_region_of_interest_meta(frame, "face", 0, 0, 1, 1);
    stack_push(stack, 0, frame, tick((int)n));
    g_autoptr(GstBuffer) batch = stack_pull(stack);
    fail_unless(gst_structure_get(batch_slot_fields(batch, 0), "running-time", G_TYPE_UINT64,
                                  &running_time, "frame-number", G_TYPE_UINT64, &number, "sample",
                                  GST_TYPE_SAMPLE, &sample, NULL));
    fail_unless(running_time == GST_SECOND + tick((int)n) && number == n);
    fail_unless(gst_sample_get_buffer(sample) == frame);
    fail_unless(gst_video_info_from_caps(&info, gst_sample_get_caps(sample)) && info.width == 4);
    fail_if(gst_structure_has_field(batch_slot_fields(batch, 1), "sample"));
  }
}
GST_END_TEST

/* A camera of four buffers, into a sink that keeps every batch. */
GST_START_TEST(attached_frames_are_asked_for_or_copied)
{
  g_autoptr(Stack) stack = stack_new(1, "attach-frames=true");
  g_autoptr(GstBufferPool) pool = gst_buffer_pool_new();
  GstStructure *config = gst_buffer_pool_get_config(pool);

  pad_hold_buffers(stack->out->sinkpad, 10);
  stack_set_rate(stack, 0, 30);
  gst_buffer_pool_config_set_params(config, NULL, stack->infos[0].size, 4, 4);
  fail_unless(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));
  for (int n = 0; n < 12; n++) {
    GstBuffer *frame = NULL;

    fail_unless_equals_int(gst_buffer_pool_acquire_buffer(pool, &frame, NULL), GST_FLOW_OK);
    GST_BUFFER_PTS(frame) = tick(n);
    gst_harness_push(stack->out, frame);
  }
  fail_unless_equals_int(rig_buffers_asked_for(stack->out), 10 + 3);
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

/* The other input is late, so the camera's frames pile up. */
GST_START_TEST(frames_that_wait_are_asked_for_or_copied)
{
  g_autoptr(Stack) stack = stack_new(2, "");
  g_autoptr(GstBufferPool) pool = gst_buffer_pool_new();
  GstStructure *config = gst_buffer_pool_get_config(pool);
  GstBufferPoolAcquireParams at_once = {.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};

  for (int i = 0; i < 2; i++)
    stack_set_rate(stack, i, 30);
  fail_unless_equals_int(rig_buffers_asked_for(stack->out), 3);
  gst_buffer_pool_config_set_params(config, NULL, stack->infos[0].size, 4, 4);
  fail_unless(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));
  for (int n = 0; n < 9; n++) {
    g_autoptr(GstBuffer) frame = NULL;

    fail_unless_equals_int(gst_buffer_pool_acquire_buffer(pool, &frame, &at_once), GST_FLOW_OK);
    gst_buffer_memset(frame, 0, n + 1, stack->infos[0].size);
    stack_push(stack, 0, frame, tick(n));
  }
  for (int n = 0; n < 9; n++) {
    stack_push_digit(stack, 1, 1, tick(n));
    stack_expect(stack, tick(n), (char[]){(char)('1' + n), '1', 0});
  }
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

static void peek_at_samples(GstAggregator *stack, GstSegment *segment, guint64 pts, guint64 dts,
                            guint64 duration, GstStructure *info, GstSample **samples)
{
  for (const GList *pad = GST_ELEMENT(stack)->sinkpads; pad; pad = pad->next)
    *samples++ = gst_aggregator_peek_next_sample(stack, pad->data);
}

GST_START_TEST(selected_samples_can_be_seen)
{
  g_autoptr(Stack) stack = stack_new(2, "emit-signals=true");
  GstSample *samples[2] = {NULL};

  g_signal_connect(stack->element, "samples-selected", G_CALLBACK(peek_at_samples), samples);
  gst_buffer_unref(batch_of_two(stack, "GRAY8", 8));
  for (int i = 0; i < 2; i++) {
    fail_unless(samples[i] && gst_sample_get_caps(samples[i]));
    fail_unless_equals_uint64(GST_BUFFER_PTS(gst_sample_get_buffer(samples[i])), i * GST_MSECOND);
    gst_sample_unref(samples[i]);
  }
}
GST_END_TEST

#ifdef HAVE_ANALYTICS
GST_START_TEST(no_detection_reaches_another_slot)
{
  static const EkRect boxes[] = {{1, 1, 2, 2}, {2, 6, 4, 6}, {2, 10, 4, 4}};
  static const EkRect cut[] = {{1, 1, 2, 2}, {2, 6, 4, 2}, {2, 7, 0, 0}};
  g_autoptr(Stack) stack = stack_new(2, "scale=none height=8 valign=0");
  GstAnalyticsODMtd found;
  gpointer state = NULL;
  guint count = 0;

  for (int i = 0; i < 2; i++)
    stack_set_input(stack, i, "GRAY8", 8, 16 - 8 * i, NULL);
  g_autoptr(GstBuffer) frame = frame_new(&stack->infos[0], 1);
  GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta(frame);
  for (const EkRect *box = boxes; box < boxes + G_N_ELEMENTS(boxes); box++)
    gst_analytics_relation_meta_add_od_mtd(meta, 1, box->x, box->y, box->width, box->height, 1,
                                           &found);
  stack_push(stack, 0, frame, 0);
  stack_push_digit(stack, 1, 2, 0);

  g_autoptr(GstBuffer) batch = stack_pull(stack);
  meta = gst_buffer_get_analytics_relation_meta(batch);
  while (meta &&
         gst_analytics_relation_meta_iterate(meta, &state, GST_ANALYTICS_MTD_TYPE_ANY, &found)) {
    EkRect box;
    gfloat confidence;

    gst_analytics_od_mtd_get_location(&found, &box.x, &box.y, &box.width, &box.height, &confidence);
    assert_rect(box, cut[count++]);
  }
  fail_unless_equals_int(count, G_N_ELEMENTS(cut));
}
GST_END_TEST
#endif

#ifdef HAVE_TENSOR_META
GST_START_TEST(a_filter_passes_no_stale_tensor)
{
  static const char *const filters[] = {"nonlinearfilter", "cannyedge output=overlay",
                                        "padborder left=4"};
  g_autoptr(Stack) stack = stack_new(2, "");
  GstBuffer *batch = batch_of_two(stack, "RGB", 8);
  const GstVideoInfo info = rig_output_info(stack->out);
  GstHarness *rig = rig_new("%s", filters[__i__]);

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) filtered = rig_process_owned(rig, batch);
  fail_if(gst_buffer_get_tensor_meta(filtered));
  gst_harness_teardown(rig);
}
GST_END_TEST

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
  tcase_add_test(tests, slots_lead_back_to_their_frames);
  tcase_add_test(tests, attached_frames_are_asked_for_or_copied);
  tcase_add_test(tests, frames_that_wait_are_asked_for_or_copied);
  tcase_add_test(tests, selected_samples_can_be_seen);
#ifdef HAVE_ANALYTICS
  tcase_add_test(tests, no_detection_reaches_another_slot);
#endif
#ifdef HAVE_TENSOR_META
  tcase_add_loop_test(tests, a_filter_passes_no_stale_tensor, 0, 3);
  tcase_add_loop_test(tests, dense_packed_batches_are_tensors, 0, G_N_ELEMENTS(tensors));
#endif
  return tests;
}
