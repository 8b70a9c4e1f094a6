/* Where regions of interest end up. Frames are 200x100 unless a test says otherwise. */
#include <math.h>

#include "trip.h"

#define LETTERBOX "padborder width=100 height=100 scale=fit attach-frames=true"
#define CROPS "cropstack width=20 height=20 attach-frames=true"
#define TILES "cropstack regions=tiles width=120 height=100 attach-frames=true"

/* Where (20, 10, 40, 20) of the frame is seen. */
static const struct {
  const char *elements;
  EkRect seen;
} ways[] = {
    {LETTERBOX, {10, 30, 20, 10}},
    {LETTERBOX " format=RGBP ! totensor", {10, 30, 20, 10}},
    {LETTERBOX " ! padborder left=7", {17, 30, 20, 10}},
    {LETTERBOX " ! videoconvert ! capsfilter caps=video/x-raw,format=I420", {10, 30, 20, 10}},
    {LETTERBOX " ! videoscale ! capsfilter caps=video/x-raw,width=300,height=300",
     {30, 90, 60, 30}},
    {LETTERBOX " video-direction=90r", {60, 10, 10, 20}},
    {"totensor width=100 height=100 scale=fit attach-frames=true", {10, 30, 20, 10}},
    {"totensor attach-frames=true", {20, 10, 40, 20}},
    {"padborder attach-frames=true", {20, 10, 40, 20}},
    {"padborder format=BGR attach-frames=true", {20, 10, 40, 20}},
    {"padstack width=100 height=100 attach-frames=true", {10, 30, 20, 10}},
    {"identity ! padstack attach-frames=true video-direction=horiz ! totensor", {140, 10, 40, 20}},
    {"identity ! padstack attach-frames=true ! padborder top=4", {20, 14, 40, 20}},
    {TILES, {20, 10, 40, 20}},
    {TILES " video-direction=180", {60, 170, 40, 20}},
    {"cropstack regions=tiles tile-width=200 width=100 height=50 attach-frames=true",
     {10, 5, 20, 10}},
};

GST_START_TEST(the_frame_itself_comes_back_with_the_box_in_its_coordinates)
{
  g_autoptr(Trip) trip = trip_new(200, 100, ways[__i__].elements, "");
  GstBuffer *frame = trip_frame(trip, 3);
  const GstMemory *memory = gst_buffer_peek_memory(frame, 0);
  GstBuffer *result = gst_buffer_make_writable(trip_start(trip, frame));
  Region *seen = add_region(result, "cat", 7, ways[__i__].seen);

  set_number(seen, "detection", "confidence", 0.5);
  seen->parent_id = 4;

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  Region *found = expect_region(back, 0, "cat", 7, (EkRect){20, 10, 40, 20});
  const GstVideoInfo info = rig_output_info(trip->back);

  fail_unless(number_of(found, "detection", "confidence") == 0.5 && found->parent_id == 4);
  fail_unless(gst_buffer_peek_memory(back, 0) == memory && GST_BUFFER_PTS(back) == tick(3));
  fail_unless(gst_video_info_is_equal(&info, &trip->info));
  fail_unless_equals_int(count_regions(back), 1);
}
GST_END_TEST

/* All have the id 0, and the network finds one of them again. */
GST_START_TEST(the_frames_own_regions_are_there_once_and_unrounded)
{
  static const EkRect own[] = {{21, 11, 39, 19}, {-4, 33, 11, 7}, {21, 11, 39, 19}, {300, 0, 5, 5}};
  g_autoptr(Trip) trip = trip_new(200, 100, ways[__i__].elements, "");
  GstBuffer *frame = trip_frame(trip, 0);

  for (int i = 0; i < 4; i++)
    set_number(add_region(frame, "cat", 0, own[i]), "number", "value", i);

  GstBuffer *result = gst_buffer_make_writable(trip_start(trip, frame));
  add_region(result, "cat", 0, ways[__i__].seen);

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  for (int i = 0; i < 4; i++) {
    Region *region = expect_region(back, i, "cat", 0, own[i]);
    fail_unless(number_of(region, "number", "value") == i && g_list_length(region->params) == 1);
  }
  expect_region(back, 4, "cat", 0, (EkRect){20, 10, 40, 20});
  fail_unless_equals_int(count_regions(back), 5);
}
GST_END_TEST

GST_START_TEST(so_is_an_oriented_one)
{
  g_autoptr(Trip) trip = trip_new(200, 100, ways[__i__].elements, "");
  GstBuffer *frame = trip_frame(trip, 0);

  set_number(add_region(frame, "line", 3, (EkRect){21, 41, 60, 9}), "rotation", "angle", 0.8);

  g_autoptr(GstBuffer) back = trip_finish(trip, trip_start(trip, frame));
  Region *line = expect_region(back, 0, "line", 3, (EkRect){21, 41, 60, 9});
  fail_unless(number_of(line, "rotation", "angle") == 0.8 && count_regions(back) == 1);
}
GST_END_TEST

GST_START_TEST(an_overlay_can_draw_in_place)
{
  g_autoptr(Trip) trip = trip_new(200, 100, __i__ ? TILES : LETTERBOX, "");
  g_autoptr(GstBuffer) back = trip_finish(trip, trip_start(trip, trip_frame(trip, 0)));

  fail_unless(gst_buffer_is_writable(back) && gst_buffer_is_all_memory_writable(back));
}
GST_END_TEST

GST_START_TEST(a_frame_that_others_hold_is_left_alone)
{
  g_autoptr(Trip) trip = trip_new(200, 100, LETTERBOX, "");
  g_autoptr(GstBuffer) frame = trip_frame(trip, 0);
  GstBuffer *result = trip_start(trip, gst_buffer_ref(frame));

  add_region(result, "cat", 1, (EkRect){10, 30, 20, 10});
  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  fail_unless(count_regions(back) == 1 && count_regions(frame) == 0);
  fail_unless(gst_buffer_peek_memory(back, 0) == gst_buffer_peek_memory(frame, 0));
}
GST_END_TEST

GST_START_TEST(a_box_is_cut_to_the_picture_and_one_on_the_border_is_dropped)
{
  g_autoptr(Trip) trip = trip_new(200, 100, LETTERBOX, "");
  GstBuffer *result = trip_start(trip, trip_frame(trip, 0));

  add_region(result, "bar", 1, (EkRect){10, 5, 20, 20});
  add_region(result, "cat", 2, (EkRect){-5, 70, 20, 20});
  add_region(result, "far", 3, (EkRect){G_MAXINT, G_MAXINT, G_MAXINT, G_MAXINT});
  add_region(result, "all", 4, (EkRect){-9, -9, G_MAXINT, G_MAXINT});

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  expect_region(back, 0, "cat", 2, (EkRect){0, 90, 30, 10});
  expect_region(back, 1, "all", 4, (EkRect){0, 0, 200, 100});
  fail_unless_equals_int(count_regions(back), 2);
}
GST_END_TEST

GST_START_TEST(each_unpad_undoes_one_attachment)
{
  g_autoptr(Trip) trip = trip_new(200, 100, LETTERBOX " ! " CROPS, "! unpad");
  GstBuffer *frame = trip_frame(trip, 0);

  add_region(frame, "car", 5, (EkRect){40, 20, 40, 40});
  GstBuffer *result = trip_start(trip, frame);
  add_region(result, "plate", 9, (EkRect){5, 10, 10, 5});

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  expect_region(back, 0, "car", 5, (EkRect){40, 20, 40, 40});
  fail_unless_equals_int(expect_region(back, 1, "plate", 9, (EkRect){50, 40, 20, 10})->parent_id,
                         5);
  fail_unless_equals_int(count_regions(back), 2);
}
GST_END_TEST

/* Crops ======================================================================================== */

GST_START_TEST(what_is_found_in_a_crop_has_its_region_as_parent)
{
  g_autoptr(Trip) trip = trip_new(200, 100, CROPS " slots=2 label=car", "");
  GstBuffer *frame = trip_frame(trip, 0);

  for (int i = 0; i < 3; i++)
    add_region(frame, "car", 10 + i, (EkRect){50 * i, 20, 40, 20});
  add_region(frame, "driver", 20, (EkRect){55, 22, 10, 10});

  /* A crop lies at (0, 5) of its slot, at half its size. */
  GstBuffer *earlier = trip_start(trip, frame), *later = trip_next(trip);
  add_region(earlier, "bar", 1, (EkRect){0, 20, 20, 5});
  add_region(earlier, "plate", 2, (EkRect){4, 30, 10, 10});
  add_region(earlier, "digit", 3, (EkRect){4, 31, 2, 2})->parent_id = 2;
  add_region(later, "plate", 2, (EkRect){0, 5, 2, 2});
  set_number(gst_buffer_get_video_region_of_interest_meta_id(later, 12), "colour", "hue", 3);
  trip_return(trip, earlier);

  g_autoptr(GstBuffer) back = trip_finish(trip, later);
  fail_unless(number_of(expect_region(back, 2, "car", 12, (EkRect){100, 20, 40, 20}), "colour",
                        "hue") == 3);
  expect_region(back, 3, "driver", 20, (EkRect){55, 22, 10, 10});
  fail_unless_equals_int(expect_region(back, 4, "plate", 2, (EkRect){58, 30, 20, 10})->parent_id,
                         11);
  fail_unless_equals_int(expect_region(back, 5, "digit", 3, (EkRect){58, 32, 4, 4})->parent_id, 2);
  fail_unless_equals_int(expect_region(back, 6, "plate", 2, (EkRect){100, 20, 4, 4})->parent_id,
                         12);
  fail_unless_equals_int(count_regions(back), 7);
}
GST_END_TEST

GST_START_TEST(a_frame_with_no_region_to_cut_comes_back)
{
  g_autoptr(Trip) trip = trip_new(200, 100, CROPS, "");
  GstBuffer *frame = trip_frame(trip, 0);

  if (__i__)
    add_region(frame, "car", 1, (EkRect){500, 0, 10, 10});
  GstBuffer *result = trip_start(trip, frame);
  fail_if(batch_slot(result, 0).valid);
  fail_unless_equals_int(GST_BUFFER_FLAG_IS_SET(result, GST_BUFFER_FLAG_GAP), !__i__);
  add_region(result, "ghost", 2, (EkRect){0, 0, 10, 10});

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  fail_unless(back == frame && !GST_BUFFER_FLAG_IS_SET(back, GST_BUFFER_FLAG_GAP));
  fail_unless_equals_int(count_regions(back), __i__);
}
GST_END_TEST

/* The word's centre is 20 along the line from the line's: (16, 12) at this angle. */
GST_START_TEST(a_box_in_an_oriented_crop_comes_back_oriented)
{
  const double angle = atan2(3, 4);
  g_autoptr(Trip) trip = trip_new(200, 100, "cropstack width=80 height=20 attach-frames=true", "");
  GstBuffer *frame = trip_frame(trip, 0);

  set_number(add_region(frame, "line", 1, (EkRect){60, 40, 80, 20}), "rotation", "angle", angle);
  GstBuffer *result = trip_start(trip, frame);
  add_region(result, "word", 2, (EkRect){50, 5, 20, 10});

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  Region *line = expect_region(back, 0, "line", 1, (EkRect){60, 40, 80, 20});
  Region *word = expect_region(back, 1, "word", 2, (EkRect){106, 57, 20, 10});
  fail_unless(number_of(line, "rotation", "angle") == angle && count_regions(back) == 2);
  fail_unless(fabs(number_of(word, "rotation", "angle") - angle) < 1e-9);
}
GST_END_TEST

/* Tiles ======================================================================================== */

/* The tiles start at x = 0 and x = 80. The first has a cat at (90, 10, 30, 20). */
static const struct {
  const char *settings, *label;
  EkRect other;  /* in the second tile */
  EkRect merged; /* empty if there are two */
} merges[] = {
    {"", "cat", {10, 10, 50, 22}, {90, 10, 50, 22}},
    {"", "cat", {24, 10, 50, 20}, {90, 10, 64, 20}},
    {"", "cat", {25, 10, 50, 20}, {0}},
    {"", "dog", {10, 10, 30, 20}, {0}},
    {"merge-overlap=0.2", "cat", {33, 10, 50, 20}, {90, 10, 73, 20}},
    {"merge-overlap=0", "cat", {40, 10, 50, 20}, {0}},
    {"merge-overlap=1", "cat", {10, 10, 30, 20}, {0}},
};

GST_START_TEST(boxes_of_one_label_from_different_tiles_are_merged)
{
  const guint row = __i__ / 2;
  const gboolean in_one_batch = __i__ % 2;
  g_autoptr(Trip) trip =
      trip_new(200, 100, in_one_batch ? TILES : TILES " slots=1", merges[row].settings);
  GstBuffer *result = trip_start(trip, trip_frame(trip, 0));
  EkRect other = merges[row].other;

  set_number(add_region(result, "cat", 1, (EkRect){90, 10, 30, 20}), "detection", "confidence",
             0.9);
  if (!in_one_batch) {
    trip_return(trip, result);
    result = trip_next(trip);
  }
  other.y += in_one_batch ? 100 : 0;
  set_number(add_region(result, merges[row].label, 2, other), "detection", "confidence", 0.4);

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  const gboolean is_merged = merges[row].merged.width > 0;
  Region *cat =
      expect_region(back, 0, "cat", 1, is_merged ? merges[row].merged : (EkRect){90, 10, 30, 20});
  fail_unless(number_of(cat, "detection", "confidence") == 0.9);
  fail_unless_equals_int(count_regions(back), is_merged ? 1 : 2);
}
GST_END_TEST

GST_START_TEST(what_one_tile_tells_apart_stays_apart)
{
  g_autoptr(Trip) trip = trip_new(200, 100, TILES, "");
  GstBuffer *result = trip_start(trip, trip_frame(trip, 0));

  add_region(result, "person", 1, (EkRect){85, 10, 30, 80});
  add_region(result, "person", 2, (EkRect){90, 50, 20, 40});
  add_region(result, "person", 3, (EkRect){10, 151, 20, 39});
  add_region(result, "person", 4, (EkRect){5, 110, 32, 80});
  add_region(result, "hat", 5, (EkRect){10, 110, 9, 9})->parent_id = 3;

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  expect_region(back, 0, "person", 2, (EkRect){90, 50, 20, 40});
  expect_region(back, 1, "person", 4, (EkRect){85, 10, 32, 80});
  fail_unless_equals_int(expect_region(back, 2, "hat", 5, (EkRect){90, 10, 9, 9})->parent_id, 2);
  fail_unless_equals_int(count_regions(back), 3);
}
GST_END_TEST

/* Their upright bounds overlap by far more than half. */
GST_START_TEST(two_slanting_lines_side_by_side_stay_apart)
{
  g_autoptr(Trip) trip = trip_new(200, 100, TILES, "");
  GstBuffer *result = trip_start(trip, trip_frame(trip, 0));

  set_number(add_region(result, "line", 1, (EkRect){80, 40, 40, 6}), "rotation", "angle", 0.7);
  set_number(add_region(result, "line", 2, (EkRect){0, 140 + 8 * __i__, 40, 6}), "rotation",
             "angle", 0.7);

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  expect_region(back, 0, "line", 1, (EkRect){80, 40, 40, 6});
  fail_unless_equals_int(count_regions(back), 1 + __i__);
}
GST_END_TEST

GST_START_TEST(boxes_in_overlapping_crops_are_not_merged)
{
  g_autoptr(Trip) trip = trip_new(200, 100, CROPS, "");
  GstBuffer *frame = trip_frame(trip, 0);

  add_region(frame, "car", 1, (EkRect){0, 0, 20, 20});
  add_region(frame, "car", 2, (EkRect){0, 0, 20, 20});
  GstBuffer *result = trip_start(trip, frame);
  add_region(result, "plate", 3, (EkRect){5, 5, 9, 9});
  add_region(result, "plate", 4, (EkRect){5, 25, 9, 9});

  g_autoptr(GstBuffer) back = trip_finish(trip, result);
  fail_unless_equals_int(count_regions(back), 4);
}
GST_END_TEST

/* Each tile reports its share of objects that touch no other. One may lie across many tiles. */
GST_START_TEST(objects_that_tiles_have_cut_up_come_back_whole)
{
  g_autoptr(Trip) trip = trip_new(
      400, 320,
      "cropstack regions=tiles width=40 height=40 overlap=0.75 slots=50 attach-frames=true", "");
  g_autoptr(GRand) random = g_rand_new_with_seed(__i__);
  EkRect objects[20];

  for (int i = 0; i < 20; i++)
    objects[i] = (EkRect){i % 5 * 80 + g_rand_int_range(random, 0, 10),
                          i / 5 * 80 + g_rand_int_range(random, 0, 10),
                          g_rand_int_range(random, 1, 70), g_rand_int_range(random, 1, 70)};
  for (GstBuffer *result = trip_start(trip, trip_frame(trip, 0)); result;
       result = gst_harness_try_pull(trip->there)) {
    for (int slot = 0; slot < 50 && batch_slot(result, slot).valid; slot++) {
      int x = 0, y = 0;

      gst_structure_get(batch_slot_fields(result, slot), "source-x", G_TYPE_INT, &x, "source-y",
                        G_TYPE_INT, &y, NULL);
      for (int i = 0; i < 20; i++) {
        const int left = MAX(objects[i].x - x, 0), top = MAX(objects[i].y - y, 0);
        const int right = MIN(objects[i].x + objects[i].width - x, 40);
        const int bottom = MIN(objects[i].y + objects[i].height - y, 40);

        if (right > left && bottom > top)
          add_region(result, "thing", i,
                     (EkRect){left, 40 * slot + top, right - left, bottom - top});
      }
    }
    trip_return(trip, result);
  }

  g_autoptr(GstBuffer) back = gst_harness_pull(trip->back);
  fail_unless_equals_int(count_regions(back), 20);
  for (int i = 0; i < 20; i++) {
    const Region *found = gst_buffer_get_video_region_of_interest_meta_id(back, i);
    assert_rect((EkRect){(int)found->x, (int)found->y, (int)found->w, (int)found->h}, objects[i]);
  }
}
GST_END_TEST

TCase *box_tests(void)
{
  TCase *tests = tcase_create("boxes");

  tcase_add_loop_test(tests, the_frame_itself_comes_back_with_the_box_in_its_coordinates, 0,
                      G_N_ELEMENTS(ways));
  tcase_add_loop_test(tests, the_frames_own_regions_are_there_once_and_unrounded, 0,
                      G_N_ELEMENTS(ways));
  tcase_add_loop_test(tests, so_is_an_oriented_one, 0, G_N_ELEMENTS(ways));
  tcase_add_loop_test(tests, an_overlay_can_draw_in_place, 0, 2);
  tcase_add_test(tests, a_frame_that_others_hold_is_left_alone);
  tcase_add_test(tests, a_box_is_cut_to_the_picture_and_one_on_the_border_is_dropped);
  tcase_add_test(tests, each_unpad_undoes_one_attachment);
  tcase_add_test(tests, what_is_found_in_a_crop_has_its_region_as_parent);
  tcase_add_loop_test(tests, a_frame_with_no_region_to_cut_comes_back, 0, 2);
  tcase_add_test(tests, a_box_in_an_oriented_crop_comes_back_oriented);
  tcase_add_loop_test(tests, boxes_of_one_label_from_different_tiles_are_merged, 0,
                      2 * G_N_ELEMENTS(merges));
  tcase_add_test(tests, what_one_tile_tells_apart_stays_apart);
  tcase_add_loop_test(tests, two_slanting_lines_side_by_side_stay_apart, 0, 2);
  tcase_add_test(tests, boxes_in_overlapping_crops_are_not_merged);
  tcase_add_loop_test(tests, objects_that_tiles_have_cut_up_come_back_whole, 0, 3);
  return tests;
}
