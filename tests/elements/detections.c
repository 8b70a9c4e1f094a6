/* GstAnalyticsRelationMeta through every element, on each release that has it. */
#include <gst/analytics/analytics.h>

#include "stack.h"

static GstVideoInfo input_info(void)
{
  return video_info("RGB", 200, 100, NULL);
}

static GstBuffer *new_frame(GstAnalyticsRelationMeta **meta)
{
  const GstVideoInfo info = input_info();
  GstBuffer *frame = frame_new(&info, 0);

  *meta = gst_buffer_add_analytics_relation_meta(frame);
  return frame;
}

static GstBuffer *run(const char *element, GstBuffer *frame)
{
  const GstVideoInfo info = input_info();
  return rig_run_once(element, &info, frame, NULL);
}

static guint add_box(GstAnalyticsRelationMeta *meta, const char *label, EkRect box)
{
  GstAnalyticsODMtd added;

  gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_string(label), box.x, box.y, box.width,
                                         box.height, 0.75F, &added);
  return added.id;
}

static GstAnalyticsMtd entry_of(GstBuffer *result, guint id, GstAnalyticsMtdType type)
{
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta(result);
  GstAnalyticsMtd entry;

  fail_unless(meta && gst_analytics_relation_meta_get_mtd(meta, id, type, &entry),
              "entry %u is lost", id);
  return entry;
}

static void assert_box(GstBuffer *result, guint id, const char *label, EkRect expected)
{
  GstAnalyticsODMtd entry = entry_of(result, id, gst_analytics_od_mtd_get_mtd_type());
  gfloat confidence;
  EkRect box;

  gst_analytics_od_mtd_get_location(&entry, &box.x, &box.y, &box.width, &box.height, &confidence);
  assert_rect(box, expected);
  fail_unless(confidence == 0.75F);
  fail_unless_equals_string(g_quark_to_string(gst_analytics_od_mtd_get_obj_type(&entry)), label);
}

/* Where (-4, 10, 50, 50) ends up. */
static const struct {
  const char *element;
  EkRect to;
} moves[] = {
    {"padborder right=2", {0, 10, 46, 50}},
    {"padborder left=10 top=3", {6, 13, 50, 50}},
    {"padborder width=100 height=100 scale=fit", {0, 30, 23, 25}},
    {"padborder video-direction=90r top=10", {40, 6, 50, 50}},
    {"padstack video-direction=horiz", {154, 10, 46, 50}},
    {"cropstack width=50 height=46 video-direction=90l", {0, 0, 50, 46}},
    {"padborder format=BGR", {-4, 10, 50, 50}},
    {"padstack", {0, 10, 46, 50}},
    {"cropstack width=46 height=50", {0, 0, 46, 50}},
    {"nonlinearfilter", {-4, 10, 50, 50}},
    {"cannyedge", {-4, 10, 50, 50}},
    {"cannyedge output=overlay", {-4, 10, 50, 50}},
    {"totensor", {-4, 10, 50, 50}},
    {"totensor width=100 height=100 scale=fit", {0, 30, 23, 25}},
};

/* Several frames, since a buffer from a pool keeps its meta. */
GST_START_TEST(a_detection_keeps_its_class_and_track)
{
  const GstVideoInfo info = input_info();
  GstHarness *rig = rig_new("%s", moves[__i__].element);

  gst_harness_use_systemclock(rig); /* for padstack's deadline */
  rig_set_input(rig, &info);
  for (int n = 0; n < 4; n++) {
    GstAnalyticsRelationMeta *meta;
    g_autoptr(GstBuffer) frame = new_frame(&meta);
    GstAnalyticsMtd class, track;
    guint64 track_id;
    GstClockTime first_seen, last_seen;
    gboolean is_lost;

    add_box(meta, "cat", (EkRect){-4, 10, 50, 50});
    gst_analytics_relation_meta_add_one_cls_mtd(meta, 1, g_quark_from_string("tabby"), &class);
    gst_analytics_relation_meta_add_tracking_mtd(meta, 40 + n, 0, &track);
    gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, 0, class.id);
    gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_CONTAIN, 0, track.id);
    gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_IS_PART_OF, track.id, 0);

    g_autoptr(GstBuffer) result = rig_process(rig, frame);
    assert_box(result, 0, "cat", moves[__i__].to);
    class = entry_of(result, 1, gst_analytics_cls_mtd_get_mtd_type());
    track = entry_of(result, 2, gst_analytics_tracking_mtd_get_mtd_type());
    fail_unless_equals_string(g_quark_to_string(gst_analytics_cls_mtd_get_quark(&class, 0)),
                              "tabby");
    gst_analytics_tracking_mtd_get_info(&track, &track_id, &first_seen, &last_seen, &is_lost);
    fail_unless_equals_int(track_id, 40 + n);

    meta = class.meta;
    fail_unless_equals_int(gst_analytics_relation_get_length(meta), 3);
    fail_unless(
        gst_analytics_relation_meta_get_relation(meta, 0, 1) == GST_ANALYTICS_REL_TYPE_RELATE_TO &&
        gst_analytics_relation_meta_get_relation(meta, 1, 0) == GST_ANALYTICS_REL_TYPE_NONE &&
        gst_analytics_relation_meta_get_relation(meta, 0, 2) == GST_ANALYTICS_REL_TYPE_CONTAIN &&
        gst_analytics_relation_meta_get_relation(meta, 2, 0) == GST_ANALYTICS_REL_TYPE_IS_PART_OF);
  }
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(a_track_that_points_to_its_detection_goes_into_its_slot)
{
  GstAnalyticsRelationMeta *meta;
  g_autoptr(GstBuffer) frame = new_frame(&meta);
  GstAnalyticsMtd track;

  gst_analytics_relation_meta_add_tracking_mtd(meta, 40, 0, &track);
  gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, track.id,
                                           add_box(meta, "cat", (EkRect){4, 10, 50, 50}));

  g_autoptr(GstBuffer) result = run("cropstack", frame);
  track = entry_of(result, 1, gst_analytics_tracking_mtd_get_mtd_type());
  fail_unless_equals_int(gst_analytics_relation_meta_get_relation(track.meta, 1, 0),
                         GST_ANALYTICS_REL_TYPE_RELATE_TO);
}
GST_END_TEST

GST_START_TEST(the_detections_of_two_slots_keep_their_own_relations)
{
  g_autoptr(Stack) stack = stack_new(2, "");
  GstAnalyticsRelationMeta *meta;

  for (int input = 0; input < 2; input++) {
    g_autoptr(GstBuffer) frame = new_frame(&meta);

    add_box(meta, "car", (EkRect){10, 60, 50, 50});
    add_box(meta, "plate", (EkRect){20, 70, 10, 5});
    gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_CONTAIN, 0, 1);
    stack_set_input(stack, input, "RGB", 200, 100, NULL);
    stack_push(stack, input, frame, 0);
  }

  g_autoptr(GstBuffer) batch = stack_pull(stack);
  for (guint slot = 0; slot < 2; slot++) {
    assert_box(batch, 2 * slot, "car", (EkRect){10, 60 + 100 * (int)slot, 50, 40});
    assert_box(batch, 2 * slot + 1, "plate", (EkRect){20, 70 + 100 * (int)slot, 10, 5});
  }
  meta = gst_buffer_get_analytics_relation_meta(batch);
  for (guint pair = 0; pair < 16; pair++)
    fail_unless_equals_int(gst_analytics_relation_meta_get_relation(meta, pair / 4, pair % 4) != 0,
                           pair == 0 * 4 + 1 || pair == 2 * 4 + 3);
}
GST_END_TEST

/* The frame is from a pool of one, so it is attached as a copy. */
GST_START_TEST(an_attached_copy_keeps_its_detections)
{
  const GstVideoInfo info = input_info();
  g_autoptr(GstBufferPool) pool = gst_buffer_pool_new();
  GstStructure *config = gst_buffer_pool_get_config(pool);
  g_autoptr(GstBuffer) frame = NULL;
  g_autoptr(GstSample) sample = NULL;

  gst_buffer_pool_config_set_params(config, NULL, info.size, 1, 1);
  fail_unless(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));
  gst_buffer_pool_acquire_buffer(pool, &frame, NULL);
  add_box(gst_buffer_add_analytics_relation_meta(frame), "cat", (EkRect){1, 2, 3, 4});

  g_autoptr(GstBuffer) batch = run("padstack attach-frames=true", frame);
  gst_structure_get(batch_slot_fields(batch, 0), "sample", GST_TYPE_SAMPLE, &sample, NULL);
  fail_unless(gst_sample_get_buffer(sample) != frame);
  assert_box(gst_sample_get_buffer(sample), 0, "cat", (EkRect){1, 2, 3, 4});
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

static const struct {
  const char *label;
  EkRect box;
  int n_crops;
} regions[] = {
    {"cat", {10, 10, 20, 20}, 1},
    {"cat", {11, 10, 19, 20}, 1},
    {"face", {10, 10, 20, 20}, 2},
    {"cat", {50, 10, 20, 20}, 2},
};

GST_START_TEST(a_region_that_is_also_a_detection_is_cropped_once)
{
  const EkRect box = regions[__i__].box;
  GstAnalyticsRelationMeta *meta;
  g_autoptr(GstBuffer) frame = new_frame(&meta);

  gst_buffer_add_video_region_of_interest_meta(frame, regions[__i__].label, box.x, box.y, box.width,
                                               box.height)
      ->id = (int)add_box(meta, "cat", (EkRect){10, 10, 20, 20});
  g_autoptr(GstBuffer) batch = run("cropstack width=20 height=20", frame);

  for (int i = 0; i < 8; i++)
    fail_unless_equals_int(batch_slot(batch, i).valid, i < regions[__i__].n_crops);
  fail_unless(gst_buffer_get_video_region_of_interest_meta_id(batch, 0));
  entry_of(batch, 0, gst_analytics_od_mtd_get_mtd_type());
}
GST_END_TEST

static void assert_twins(GstBuffer *batch, int count)
{
  for (int id = 0; id < count; id++) {
    const GstVideoRegionOfInterestMeta *region =
        gst_buffer_get_video_region_of_interest_meta_id(batch, id);

    fail_unless(region != NULL, "no region has the id %d", id);
    assert_box(batch, id, "cat",
               (EkRect){(int)region->x, (int)region->y, (int)region->w, (int)region->h});
  }
}

static GstBuffer *frame_with_twins(void)
{
  GstAnalyticsRelationMeta *meta;
  GstBuffer *frame = new_frame(&meta);

  for (int x = 10; x < 100; x += 50)
    gst_buffer_add_video_region_of_interest_meta(frame, "cat", x, 10, 20, 20)->id =
        (int)add_box(meta, "cat", (EkRect){x, 10, 20, 20});
  return frame;
}

GST_START_TEST(such_twins_still_share_an_id_in_a_batch)
{
  const GstVideoInfo info = input_info();
  g_autoptr(Stack) stack = stack_new(2, "");
  g_autoptr(GstBuffer) frame = frame_with_twins();
  GstHarness *rig = rig_new("cropstack width=20 height=20 slots=1");

  for (int input = 0; input < 2; input++) {
    stack_set_input(stack, input, "RGB", info.width, info.height, NULL);
    stack_push(stack, input, frame, 0);
  }
  g_autoptr(GstBuffer) batch = stack_pull(stack);
  assert_twins(batch, 4);

  rig_set_input(rig, &info);
  gst_buffer_unref(rig_process(rig, frame));
  g_autoptr(GstBuffer) second = gst_harness_pull(rig);
  assert_twins(second, 1);
  gst_harness_teardown(rig);
}
GST_END_TEST

#ifdef HAVE_TENSOR_META
/* Where (0, 0, 100, 20) at 0.5 rad ends up. */
static const struct {
  const char *element;
  EkRect to;
  double angle;
} turns[] = {
    {"padborder left=10", {10, 0, 100, 20}, 0.5},
    {"padborder width=100 height=100 scale=fit", {0, 25, 50, 10}, 0.5},
    {"padstack width=220", {10, 0, 100, 20}, 0.5},
    {"nonlinearfilter", {0, 0, 100, 20}, 0.5},
    {"padborder video-direction=90r", {40, 40, 100, 20}, 0.5 + G_PI / 2},
    {"padborder video-direction=vert", {0, 80, 100, 20}, -0.5},
    /* Its long axis, (87.8, 47.9), becomes (175.5, 47.9), about the centre (100, 10). */
    {"padborder width=400 height=100 scale=stretch", {9, -1, 182, 22}, 0.266647},
};

GST_START_TEST(an_oriented_detection_keeps_its_shape)
{
  GstAnalyticsRelationMeta *meta;
  g_autoptr(GstBuffer) frame = new_frame(&meta);
  GstAnalyticsODMtd entry;
  gfloat angle, confidence;
  EkRect box;

  gst_analytics_relation_meta_add_oriented_od_mtd(meta, 1, 0, 0, 100, 20, 0.5F, 1, &entry);
  g_autoptr(GstBuffer) result = run(turns[__i__].element, frame);
  entry = entry_of(result, 0, gst_analytics_od_mtd_get_mtd_type());
  gst_analytics_od_mtd_get_oriented_location(&entry, &box.x, &box.y, &box.width, &box.height,
                                             &angle, &confidence);
  assert_rect(box, turns[__i__].to);
  fail_unless(ABS(angle - turns[__i__].angle) < 1e-5, "%f rad", angle);
}
GST_END_TEST

GST_START_TEST(a_detections_mask_moves_with_it)
{
  const GstVideoInfo mask_info = video_info("GRAY8", 4, 4, NULL);
  g_autoptr(GstBuffer) mask = frame_new(&mask_info, 3);
  GstAnalyticsRelationMeta *meta;
  g_autoptr(GstBuffer) frame = new_frame(&meta);
  GstAnalyticsSegmentationMtd entry;
  guint ids[] = {3, 9}, width, height;
  int x, y;

  gst_buffer_add_video_meta(mask, 0, GST_VIDEO_FORMAT_GRAY8, 4, 4);
  gst_analytics_relation_meta_add_segmentation_mtd(
      meta, gst_buffer_ref(mask), GST_SEGMENTATION_TYPE_INSTANCE, 2, ids, 20, 10, 40, 30, &entry);
  GstBuffer *result = run("padborder width=100 height=100 scale=fit", frame);
  entry = entry_of(result, 0, gst_analytics_segmentation_mtd_get_mtd_type());

  GstBuffer *moved = gst_analytics_segmentation_mtd_get_mask(&entry, &x, &y, &width, &height);
  fail_unless(moved == mask && gst_analytics_segmentation_mtd_get_region_id(&entry, 1) == 9);
  assert_rect((EkRect){x, y, (int)width, (int)height}, (EkRect){10, 30, 20, 15});
  gst_buffer_unref(moved);
  ASSERT_BUFFER_REFCOUNT(mask, "the mask", 3);
  gst_buffer_unref(result);
}
GST_END_TEST

GST_START_TEST(a_detections_mask_turns_with_it)
{
  static const guint8 stored[] = {1, 2, 3, 4, 5, 6, 7, 8}, upright[] = {8, 7, 6, 5, 4, 3, 2, 1};
  GstBuffer *mask = gst_buffer_new_memdup(stored, sizeof stored);
  GstAnalyticsRelationMeta *meta;
  g_autoptr(GstBuffer) frame = new_frame(&meta);
  GstAnalyticsSegmentationMtd entry;
  guint ids[] = {3}, width, height;
  int x, y;

  gst_buffer_add_video_meta(mask, 0, GST_VIDEO_FORMAT_GRAY8, 4, 2);
  gst_analytics_relation_meta_add_segmentation_mtd(meta, mask, GST_SEGMENTATION_TYPE_INSTANCE, 1,
                                                   ids, 20, 10, 40, 30, &entry);
  g_autoptr(GstBuffer) result = run("padborder video-direction=180", frame);
  entry = entry_of(result, 0, gst_analytics_segmentation_mtd_get_mtd_type());

  g_autoptr(GstBuffer) turned =
      gst_analytics_segmentation_mtd_get_mask(&entry, &x, &y, &width, &height);
  assert_rect((EkRect){x, y, (int)width, (int)height}, (EkRect){140, 60, 40, 30});
  fail_unless(gst_buffer_memcmp(turned, 0, upright, sizeof upright) == 0);
}
GST_END_TEST

/* An element, and the id of the one tensor that its result has. */
static const char *const second_stages[][2] = {
    {"cropstack regions=tiles", "padstack-batch"},
    {"padstack", "padstack-batch"},
    {"totensor", "images"},
    {"cropstack regions=tiles ! totensor", "images"},
};

GST_START_TEST(an_earlier_detections_tensor_stays_behind)
{
  const GstVideoInfo info = input_info();
  GstCaps *caps = gst_video_info_to_caps(&info);
  GstHarness *rig = rig_new("%s", second_stages[__i__][0]);
  GstBuffer *frame = frame_new(&info, 0);
  GstTensor **tensors = g_new(GstTensor *, 1);

  tensors[0] = gst_tensor_new_simple(g_quark_from_string("earlier"), GST_TENSOR_DATA_TYPE_UINT8,
                                     gst_buffer_new_allocate(NULL, 4, NULL),
                                     GST_TENSOR_DIM_ORDER_ROW_MAJOR, 1, (gsize[]){4});
  gst_tensor_meta_set(gst_buffer_add_tensor_meta(frame), 1, tensors);
  gst_caps_set_simple(caps, "tensors", G_TYPE_STRING, "earlier", NULL);
  gst_harness_set_src_caps(rig, caps);

  g_autoptr(GstBuffer) result = rig_process_owned(rig, frame);
  g_autoptr(GstCaps) result_caps = gst_pad_get_current_caps(rig->sinkpad);
  fail_if(gst_structure_has_field(gst_caps_get_structure(result_caps, 0), "tensors"));
  fail_unless_equals_int(gst_buffer_get_n_meta(result, GST_TENSOR_META_API_TYPE), 1);
  fail_unless_equals_string(g_quark_to_string(gst_buffer_get_tensor_meta(result)->tensors[0]->id),
                            second_stages[__i__][1]);
  gst_harness_teardown(rig);
}
GST_END_TEST
#endif

static Suite *detections_suite(void)
{
  Suite *suite = suite_create("detections");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, a_detection_keeps_its_class_and_track, 0, G_N_ELEMENTS(moves));
  tcase_add_test(tests, a_track_that_points_to_its_detection_goes_into_its_slot);
  tcase_add_test(tests, the_detections_of_two_slots_keep_their_own_relations);
  tcase_add_test(tests, an_attached_copy_keeps_its_detections);
  tcase_add_loop_test(tests, a_region_that_is_also_a_detection_is_cropped_once, 0,
                      G_N_ELEMENTS(regions));
  tcase_add_test(tests, such_twins_still_share_an_id_in_a_batch);
#ifdef HAVE_TENSOR_META
  tcase_add_loop_test(tests, an_oriented_detection_keeps_its_shape, 0, G_N_ELEMENTS(turns));
  tcase_add_test(tests, a_detections_mask_moves_with_it);
  tcase_add_test(tests, a_detections_mask_turns_with_it);
  tcase_add_loop_test(tests, an_earlier_detections_tensor_stays_behind, 0,
                      G_N_ELEMENTS(second_stages));
#endif
  return suite;
}

GST_CHECK_MAIN(detections)
