#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#include "stack.h"

static void add_box(GstBuffer *frame, const char *label, int id, EkRect box)
{
  gst_buffer_add_video_region_of_interest_meta(frame, label, box.x, box.y, box.width, box.height)
      ->id = id;
}

static int slot_int(GstBuffer *batch, int index, const char *field)
{
  int value = 0;

  fail_unless(gst_structure_get_int(batch_slot_fields(batch, index), field, &value));
  return value;
}

static void assert_source(GstBuffer *batch, int index, int id, EkRect box)
{
  const Slot slot = batch_slot(batch, index);

  fail_unless_equals_int(slot_int(batch, index, "region-id"), id);
  fail_unless_equals_int(slot.valid, box.width > 0);
  assert_rect((EkRect){slot_int(batch, index, "source-x"), slot_int(batch, index, "source-y"),
                       slot.source_width, slot.source_height},
              box);
}

static void assert_place_among_batches(GstBuffer *batch, int index, int count)
{
  const GstStructure *fields =
      gst_custom_meta_get_structure(gst_buffer_get_custom_meta(batch, "GstPadStackMeta"));
  int own_index = -1, own_count = -1;

  gst_structure_get(fields, "batch-index", G_TYPE_INT, &own_index, "batch-count", G_TYPE_INT,
                    &own_count, NULL);
  fail_unless_equals_int(own_index, index);
  fail_unless_equals_int(own_count, count);
}

static GstBuffer *timed_frame(const GstVideoInfo *info)
{
  GstBuffer *frame = frame_new_random(info, 0);

  GST_BUFFER_PTS(frame) = GST_SECOND;
  GST_BUFFER_DURATION(frame) = tick(1);
  return frame;
}

/* As it is or converted, progressive or interlaced. The boxes are on every grid. */
GST_START_TEST(each_box_is_scaled_as_a_picture_of_its_own)
{
  static const EkRect boxes[] = {{4, 8, 32, 16}, {12, 4, 8, 16}, {40, 20, 16, 16}};
  static const EkRect places[] = {{0, 4, 16, 8}, {4, 0, 8, 16}, {0, 0, 16, 16}};
  const gboolean converts = __i__ & 1;
  const GstVideoInfo info =
      video_info(format_name(__i__ / 4), 56, 36, __i__ & 2 ? "interlace-mode=interleaved" : NULL);
  g_autoptr(GstBuffer) frame = timed_frame(&info);
  GstHarness *rig = rig_new("cropstack width=16 height=16 slots=3 border-mode=replicate %s",
                            converts ? "format=RGBP" : "");
  EkScaleParams params = EK_SCALE_PARAMS_INIT;

  for (int i = 0; i < 3; i++)
    add_box(frame, "thing", 10 + i, boxes[i]);
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) batch = rig_process(rig, frame);
  const GstVideoInfo stacked = rig_output_info(rig);
  g_autoptr(GstBuffer) expected = frame_new(&stacked, 0);
  const EkImage view = frame_view(&stacked, expected);

  params.border_mode = EK_BORDER_REPLICATE;
  for (int i = 0; i < 3; i++) {
    const EkImage slot = ref_crop(&view, (EkRect){0, 16 * i, 16, 16});

    reference_placing(&slot, &stacked, &info, frame, (EkPicture){.from = boxes[i], .to = places[i]},
                      &params);
    assert_source(batch, i, 10 + i, boxes[i]);
    assert_rect(batch_slot(batch, i).picture, places[i]);
  }
  assert_frames_equal(&stacked, batch, expected);
  fail_unless(GST_BUFFER_PTS(batch) == GST_SECOND && GST_BUFFER_DURATION(batch) == tick(1));
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

static const struct {
  const char *format, *settings;
  EkRect box, cut;
} cuts[] = {
    {"RGB", "", {-5, -3, 10, 10}, {0, 0, 5, 7}},
    {"RGB", "", {35, 25, G_MAXINT, G_MAXINT}, {35, 25, 5, 5}},
    {"RGB", "margin=0.25", {10, 10, 8, 4}, {8, 9, 12, 6}},
    {"RGB", "margin=100", {10, 10, 8, 4}, {0, 0, 40, 30}},
    {"I420", "", {3, 5, 4, 4}, {2, 4, 5, 5}},
    {"I420", "format=RGB", {3, 5, 1, 1}, {3, 5, 1, 1}},
    {"RGB", "", {40, 0, 5, 5}, {0}},
    {"RGB", "", {G_MININT, 0, 5, 5}, {0}},
    {"RGB", "margin=1", {3, 3, 0, 5}, {0}},
    {"RGB", "", {3, 3, 5, -1}, {0}},
};

GST_START_TEST(boxes_grow_and_are_cut_and_none_is_lost)
{
  const GstVideoInfo info = video_info(cuts[__i__].format, 40, 30, NULL);
  g_autoptr(GstBuffer) frame = timed_frame(&info);
  GstHarness *rig = rig_new("cropstack width=8 height=8 %s", cuts[__i__].settings);

  add_box(frame, "thing", 7, cuts[__i__].box);
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) batch = rig_process(rig, frame);
  fail_unless_equals_int(batch_slot_count(batch), 8);
  assert_source(batch, 0, 7, cuts[__i__].cut);
  assert_source(batch, 7, -1, (EkRect){0});
  if (!cuts[__i__].cut.width)
    rig_expect_warning(rig, "Region 7");
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(thousands_of_boxes_of_one_label_come_in_order)
{
  const GstVideoInfo info = video_info("GRAY8", 64, 64, NULL);
  g_autoptr(GstBuffer) frame = timed_frame(&info);
  GstHarness *rig = rig_new("cropstack width=4 height=4 slots=7 label=face");
  const int count = 3000;

  for (int i = 0; i < 2 * count; i++)
    add_box(frame, i % 2 ? "car" : "face", i / 2,
            (EkRect){i / 2 % 60, i % 2 * 20, 1 + i / 2 % 4, 9});
  gst_buffer_add_reference_timestamp_meta(frame, GST_CAPS_ANY, 5, 5);
  rig_set_input(rig, &info);
  fail_unless_equals_int(gst_harness_push(rig, gst_buffer_ref(frame)), GST_FLOW_OK);
  for (int start = 0; start < count; start += 7) {
    g_autoptr(GstBuffer) batch = gst_harness_try_pull(rig);

    for (int i = start; i < MIN(start + 7, count); i++) {
      const GstVideoRegionOfInterestMeta *moved =
          gst_buffer_get_video_region_of_interest_meta_id(batch, i);
      assert_source(batch, i - start, i, (EkRect){i % 60, 0, 1 + i % 4, 9});
      fail_unless(moved && (int)moved->y == 4 * (i - start) && moved->h == 4);
    }
    fail_unless_equals_string(gst_structure_get_string(batch_slot_fields(batch, 0), "label"),
                              "face");
    assert_place_among_batches(batch, start / 7, (count + 6) / 7);
    fail_unless(GST_BUFFER_PTS(batch) == GST_SECOND &&
                gst_buffer_get_reference_timestamp_meta(batch, NULL));
  }
  fail_unless_equals_int(gst_harness_buffers_in_queue(rig), 0);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(a_frame_with_no_region_gives_a_gap)
{
  const GstVideoInfo info = video_info("GRAY8", 8, 8, NULL);
  const GstEventType order[] = {GST_EVENT_STREAM_START, GST_EVENT_CAPS, GST_EVENT_SEGMENT,
                                GST_EVENT_GAP};
  GstHarness *rig = rig_new("cropstack");
  GstClockTime start = 0, duration = 0;

  rig_set_input(rig, &info);
  fail_unless_equals_int(gst_harness_push(rig, timed_frame(&info)), GST_FLOW_OK);
  for (guint i = 0; i < G_N_ELEMENTS(order); i++) {
    g_autoptr(GstEvent) event = gst_harness_try_pull_event(rig);

    fail_unless(event && GST_EVENT_TYPE(event) == order[i]);
    if (order[i] == GST_EVENT_GAP)
      gst_event_parse_gap(event, &start, &duration);
  }
  fail_unless(start == GST_SECOND && duration == tick(1) && !gst_harness_buffers_in_queue(rig));
  gst_harness_teardown(rig);
}
GST_END_TEST

static const struct {
  const char *format;
  int width;
  double overlap;
  int starts[4], count, last_width;
} tilings[] = {
    {"RGB", 48, 0, {0, 16, 32}, 3, 16},
    {"RGB", 41, 0, {0, 16, 25}, 3, 16},
    {"RGB", 41, 0.25, {0, 12, 24, 25}, 4, 16},
    {"RGB", 16, 0.5, {0}, 1, 16},
    {"RGB", 10, 0, {0}, 1, 10},
    {"I420", 41, 0.2, {0, 12, 24}, 3, 17},
};

GST_START_TEST(tiles_cover_the_frame_row_by_row)
{
  const int count = tilings[__i__].count, *starts = tilings[__i__].starts;
  const GstVideoInfo info = video_info(tilings[__i__].format, tilings[__i__].width, 20, NULL);
  GstHarness *rig = rig_new("cropstack regions=tiles width=16 height=16 slots=9 overlap=%g",
                            tilings[__i__].overlap);

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) batch = rig_process_owned(rig, timed_frame(&info));
  for (int i = 0; i < 2 * count; i++)
    assert_source(batch, i, i,
                  (EkRect){starts[i % count], i < count ? 0 : 4,
                           i % count == count - 1 ? tilings[__i__].last_width : 16, 16});
  assert_source(batch, 2 * count, -1, (EkRect){0});
  gst_harness_teardown(rig);
}
GST_END_TEST

static const struct {
  const char *settings;
  int n_slots, n_batches;
} shares[] = {
    {"width=40 height=40", 15, 1},
    {"width=40 height=40 overlap=0.5", 45, 1},
    {"width=4 height=4", 1500, 1},
    {"width=40 height=40 ! totensor", 15, 1},
    {"width=40 height=40 slots=8 ! totensor", 8, 2},
    {"width=40 height=40 ! capsfilter caps=video/x-raw,height=160", 4, 4},
    {"! capsfilter caps=video/x-raw,width=40,height=320", 8, 2},
    {"width=40 height=40 ! totensor ! capsfilter caps=other/tensors,dimensions=40:40:3:8", 8, 2},
    {"width=40 height=40 overlap=0.9 ! nonlinearfilter radius=0", 431, 2},
    {"width=40 height=40 overlap=0.9 ! capsfilter caps=video/x-raw,height=[1,32767]", 431, 2},
};

GST_START_TEST(one_batch_holds_all_tiles_unless_its_size_is_given)
{
  const GstVideoInfo info = video_info("RGB", 200, 120, NULL);
  GstHarness *rig = rig_new("cropstack regions=tiles %s", shares[__i__].settings);

  rig_set_input(rig, &info);
  fail_unless_equals_int(gst_harness_push(rig, timed_frame(&info)), GST_FLOW_OK);
  fail_unless_equals_int(gst_harness_buffers_in_queue(rig), shares[__i__].n_batches);
  for (int i = 0; i < shares[__i__].n_batches; i++) {
    g_autoptr(GstBuffer) batch = gst_harness_pull(rig);

    fail_unless_equals_int(batch_slot_count(batch), shares[__i__].n_slots);
    assert_place_among_batches(batch, i, shares[__i__].n_batches);
  }
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(the_batch_follows_the_number_of_tiles)
{
  GstHarness *rig = rig_new("cropstack regions=tiles width=8 height=8");

  for (int columns = 1; columns < 4; columns++) {
    const GstVideoInfo info = video_info("I420", 8 * columns, 16, NULL);

    rig_set_input(rig, &info);
    gst_buffer_unref(rig_process_owned(rig, timed_frame(&info)));
    fail_unless_equals_int(rig_output_info(rig).height, 2 * columns * 8);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

/* A batch takes at most 128 of these 272 tiles. The caps tell it, with no frame. */
GST_START_TEST(tiles_that_no_tensor_could_hold_are_shared_out_evenly)
{
  const GstVideoInfo info = video_info("GRAY8", 16384, 17408, NULL);
  GstHarness *rig = rig_new("cropstack regions=tiles width=1024 height=1024");

  rig_set_input(rig, &info);
  fail_unless_equals_int(rig_output_info(rig).height, 91 * 1024);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(too_many_tiles_are_refused_before_any_frame)
{
  const GstVideoInfo info = video_info("I420", 1920, 1080, NULL);
  GstHarness *rig =
      rig_new("cropstack regions=tiles width=64 height=64 overlap=0.99 slots=%d", 8 * __i__);

  rig_set_input(rig, &info);
  rig_expect_error(rig, "overlap=0.99", "the limit is 32768");
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(a_frame_that_is_smaller_than_a_tile_is_padded)
{
  const GstVideoInfo info = video_info("RGB", 320, 240, NULL);
  g_autoptr(GstBuffer) frame = timed_frame(&info);
  GstVideoInfo stacked;
  g_autoptr(GstBuffer) batch =
      rig_run_once("cropstack regions=tiles width=640 height=640", &info, frame, &stacked);
  const EkImage all = frame_view(&stacked, batch), source = frame_view(&info, frame);
  const EkImage picture = ref_crop(&all, (EkRect){160, 200, 320, 240});

  assert_rect(batch_slot(batch, 0).picture, (EkRect){160, 200, 320, 240});
  assert_views_equal(&picture, &source);
}
GST_END_TEST

/* For a frame of 200x120. */
static const struct {
  const char *settings;
  EkSize slot;
  int count;
  EkRect last, last_picture;
} tile_sizes[] = {
    {"width=40", {40, 120}, 5, {160, 0, 40, 120}, {0, 0, 40, 120}},
    {"height=40", {200, 40}, 3, {0, 80, 200, 40}, {0, 0, 200, 40}},
    {"width=40 video-direction=90r", {40, 200}, 3, {80, 0, 40, 200}, {0, 0, 40, 200}},
    {"tile-width=50 tile-height=60", {50, 60}, 8, {150, 60, 50, 60}, {0, 0, 50, 60}},
    {"width=20 height=10 tile-width=100", {20, 10}, 6, {100, 70, 100, 50}, {0, 0, 20, 10}},
    {"width=80 height=80 tile-height=40", {80, 80}, 15, {160, 80, 40, 40}, {0, 0, 80, 80}},
    {"width=20 tile-width=100 tile-height=60", {20, 12}, 4, {100, 60, 100, 60}, {0, 0, 20, 12}},
    {"width=40 height=40 full-frame=true", {40, 40}, 16, {0, 0, 200, 120}, {0, 8, 40, 24}},
    {"width=200 height=200 full-frame=true", {200, 200}, 1, {0, 0, 200, 120}, {0, 40, 200, 120}},
};

GST_START_TEST(tiles_have_their_own_size_and_the_full_frame_comes_last)
{
  const GstVideoInfo info = video_info("RGB", 200, 120, NULL);
  const int count = tile_sizes[__i__].count;
  GstHarness *rig = rig_new("cropstack regions=tiles %s", tile_sizes[__i__].settings);

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) batch = rig_process_owned(rig, timed_frame(&info));
  fail_unless_equals_int(batch_slot_count(batch), count);
  fail_unless_equals_int(rig_output_info(rig).width, tile_sizes[__i__].slot.width);
  fail_unless_equals_int(rig_output_info(rig).height, count * tile_sizes[__i__].slot.height);
  assert_source(batch, count - 1, count - 1, tile_sizes[__i__].last);
  assert_rect(batch_slot(batch, count - 1).picture, tile_sizes[__i__].last_picture);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Which of a car, a small truck, a doubtful truck and a "tabby, cat" get slots. All ids are 0. */
static const char *const choices[][2] = {
    {"", "0123"},
    {"label=car,truck", "012"},
    {"label=\" truck , bus\"", "12"},
    {"label=\"tabby, cat\"", "3"},
    {"min-size=5", "023"},
    {"min-confidence=0.5", "013"},
    {"label=truck min-size=4 min-confidence=0.35", "12"},
};

GST_START_TEST(labels_sizes_and_confidences_choose_the_boxes)
{
  const GstVideoInfo info = video_info("RGB", 40, 30, NULL);
  g_autoptr(GstBuffer) frame = timed_frame(&info);
  g_autofree char *element = g_strconcat("cropstack ", choices[__i__][0], NULL);
  const char *wanted = choices[__i__][1];

  add_box(frame, "car", 0, (EkRect){0, 0, 5, 5});
  add_box(frame, "truck", 0, (EkRect){10, 0, 9, 4});
  gst_video_region_of_interest_meta_add_param(
      gst_buffer_add_video_region_of_interest_meta(frame, "truck", 20, 0, 9, 9),
      gst_structure_new("detection", "confidence", G_TYPE_FLOAT, 0.35F, NULL));
  add_box(frame, "tabby, cat", 0, (EkRect){30, 0, 9, 9});

  g_autoptr(GstBuffer) batch = rig_run_once(element, &info, frame, NULL);
  for (int i = 0; i <= (int)strlen(wanted); i++)
    fail_unless_equals_int(slot_int(batch, i, "region-index"), wanted[i] ? wanted[i] - '0' : -1);
}
GST_END_TEST

/* In a frame of 40x30, for slots of 16x8. */
static const struct {
  const char *settings;
  EkRect box, cut, picture;
} growths[] = {
    {"", {16, 10, 4, 8}, {10, 10, 16, 8}, {0, 0, 16, 8}},
    {"", {4, 10, 32, 2}, {4, 3, 32, 16}, {0, 0, 16, 8}},
    {"", {0, 10, 4, 8}, {0, 10, 10, 8}, {6, 0, 10, 8}},
    {"", {36, 28, 8, 2}, {36, 27, 4, 3}, {0, 0, 8, 6}},
    {"margin=0.5", {0, 0, 4, 4}, {0, 0, 10, 6}, {6, 2, 10, 6}},
    {"video-direction=90r", {0, 0, 8, 4}, {20, 0, 10, 8}, {0, 0, 10, 8}},
};

GST_START_TEST(a_grown_box_stays_centred_and_has_the_border_past_the_frame)
{
  const GstVideoInfo info = video_info("GRAY8", 40, 30, NULL);
  g_autoptr(GstBuffer) frame = frame_new(&info, 200);
  g_autofree char *element =
      g_strconcat("cropstack width=16 height=8 slots=1 grow=true ", growths[__i__].settings, NULL);
  const EkRect picture = growths[__i__].picture;
  GstVideoInfo stacked;

  add_box(frame, "thing", 1, growths[__i__].box);
  g_autoptr(GstBuffer) batch = rig_run_once(element, &info, frame, &stacked);
  const EkImage slot = frame_view(&stacked, batch);

  assert_source(batch, 0, 1, growths[__i__].cut);
  assert_rect(batch_slot(batch, 0).picture, picture);
  fail_unless_equals_int(count_samples(&slot, 0, 200), picture.width * picture.height);
}
GST_END_TEST

static guint64 track_of(GstBuffer *batch, int index)
{
  guint64 track = G_MAXUINT64;

  gst_structure_get_uint64(batch_slot_fields(batch, index), "track-id", &track);
  return track;
}

GST_START_TEST(a_slot_has_its_regions_track)
{
  const GstVideoInfo info = video_info("RGB", 40, 30, NULL);
  g_autoptr(GstBuffer) frame = timed_frame(&info);

  add_box(frame, "new", 1, (EkRect){0, 0, 5, 5});
  gst_video_region_of_interest_meta_add_param(
      gst_buffer_add_video_region_of_interest_meta(frame, "known", 10, 0, 9, 9),
      gst_structure_new("object_id", "id", G_TYPE_INT, 77, NULL));
#ifdef HAVE_ANALYTICS
  GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta(frame);
  GstAnalyticsMtd found, track;

  gst_analytics_relation_meta_add_tracking_mtd(meta, G_MAXINT64, 0, &track);
  gst_analytics_relation_meta_add_od_mtd(meta, 1, 20, 0, 5, 5, 1, &found);
  gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, found.id,
                                           track.id);
#endif

  g_autoptr(GstBuffer) batch = rig_run_once("cropstack", &info, frame, NULL);
  fail_unless(track_of(batch, 0) == G_MAXUINT64 && track_of(batch, 1) == 77);
#ifdef HAVE_ANALYTICS
  fail_unless(track_of(batch, 2) == G_MAXINT64);
#endif
}
GST_END_TEST

GST_START_TEST(overlap_without_tiles_gets_a_warning)
{
  const GstVideoInfo info = video_info("RGB", 8, 8, NULL);
  GstHarness *rig = rig_new("cropstack overlap=0.2");

  rig_set_input(rig, &info);
  rig_expect_warning(rig, "overlap has no effect", "regions=tiles");
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(sources_are_those_before_a_letterbox)
{
  const GstVideoInfo info = video_info("RGB", 128, 64, NULL);
  g_autoptr(GstBuffer) frame = timed_frame(&info);
  GstHarness *rig = rig_new("padborder width=64 height=64 scale=fit ! cropstack width=8 height=8");

  add_box(frame, "thing", 1, (EkRect){20, 10, 40, 30});
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) batch = rig_process(rig, frame);
  assert_source(batch, 0, 1, (EkRect){20, 10, 40, 30});
  fail_if(gst_buffer_get_custom_meta(batch, "GstPadBorderMeta"));
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(sizes_change_while_playing_as_far_as_downstream_lets_them)
{
  const GstVideoInfo info = video_info("RGB", 16, 16, NULL);
  GstHarness *rig = rig_new("cropstack regions=tiles width=16 height=16 slots=1");

  gst_harness_set_sink_caps_str(rig, "video/x-raw,width=[1,20]");
  rig_set_input(rig, &info);
  rig_set(rig, "width=20 slots=2");
  gst_buffer_unref(rig_process_owned(rig, timed_frame(&info)));
  rig_set(rig, "width=24");
  gst_buffer_unref(rig_process_owned(rig, timed_frame(&info)));
  fail_unless(rig_output_info(rig).width == 20 && rig_output_info(rig).height == 32);
  rig_expect_warning(rig, "old value stays");
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

#ifdef HAVE_ANALYTICS
GST_START_TEST(detections_are_cut_out)
{
  const GstVideoInfo info = video_info("GRAY8", 40, 30, NULL);
  g_autoptr(GstBuffer) frame = timed_frame(&info);
  GstHarness *rig = rig_new("cropstack width=8 height=8 label=face");
  GstAnalyticsMtd found;

  add_box(frame, "face", 9, (EkRect){0, 0, 4, 4});
  GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta(frame);
  gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_string("car"), 21, 1, 5, 5, 1, &found);
  gst_analytics_relation_meta_add_one_cls_mtd(meta, 1, g_quark_from_string("face"), &found);
  gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_string("face"), -2, 3, 9, 7, 1, &found);
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) batch = rig_process(rig, frame);
  assert_source(batch, 0, 9, (EkRect){0, 0, 4, 4});
  assert_source(batch, 1, (int)found.id, (EkRect){0, 3, 7, 7});
  fail_unless_equals_int(
      gst_analytics_relation_get_length(gst_buffer_get_analytics_relation_meta(batch)), 1);
  gst_harness_teardown(rig);
}
GST_END_TEST
#endif

static Suite *cropstack_suite(void)
{
  Suite *suite = suite_create("cropstack");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, each_box_is_scaled_as_a_picture_of_its_own, 0, 4 * N_FORMATS);
  tcase_add_loop_test(tests, boxes_grow_and_are_cut_and_none_is_lost, 0, G_N_ELEMENTS(cuts));
  tcase_add_test(tests, thousands_of_boxes_of_one_label_come_in_order);
  tcase_add_test(tests, a_frame_with_no_region_gives_a_gap);
  tcase_add_loop_test(tests, tiles_cover_the_frame_row_by_row, 0, G_N_ELEMENTS(tilings));
  tcase_add_loop_test(tests, one_batch_holds_all_tiles_unless_its_size_is_given, 0,
                      G_N_ELEMENTS(shares));
  tcase_add_test(tests, the_batch_follows_the_number_of_tiles);
  tcase_add_test(tests, tiles_that_no_tensor_could_hold_are_shared_out_evenly);
  tcase_add_loop_test(tests, too_many_tiles_are_refused_before_any_frame, 0, 2);
  tcase_add_test(tests, a_frame_that_is_smaller_than_a_tile_is_padded);
  tcase_add_loop_test(tests, tiles_have_their_own_size_and_the_full_frame_comes_last, 0,
                      G_N_ELEMENTS(tile_sizes));
  tcase_add_loop_test(tests, labels_sizes_and_confidences_choose_the_boxes, 0,
                      G_N_ELEMENTS(choices));
  tcase_add_loop_test(tests, a_grown_box_stays_centred_and_has_the_border_past_the_frame, 0,
                      G_N_ELEMENTS(growths));
  tcase_add_test(tests, a_slot_has_its_regions_track);
  tcase_add_test(tests, overlap_without_tiles_gets_a_warning);
  tcase_add_test(tests, sources_are_those_before_a_letterbox);
  tcase_add_test(tests, sizes_change_while_playing_as_far_as_downstream_lets_them);
#ifdef HAVE_ANALYTICS
  tcase_add_test(tests, detections_are_cut_out);
#endif
  return suite;
}

GST_CHECK_MAIN(cropstack)
