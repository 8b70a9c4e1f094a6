/* Where crops come from: through turns, rotations and earlier batches. */
#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif
#include <math.h>

#include "stack.h"

#define DEGREES_35 (35 * G_PI / 180)

/* Each pixel tells its place: red is its column, and green its row. */
static GstBuffer *ramps(const GstVideoInfo *info, int blue)
{
  GstBuffer *frame = frame_new(info, 0);
  const EkImage view = frame_view(info, frame);

  for (int y = 0; y < info->height; y++) {
    for (int x = 0; x < info->width; x++) {
      ref_set(&view, 0, x, y, x);
      ref_set(&view, 1, x, y, y);
      ref_set(&view, 2, x, y, blue);
    }
  }
  return frame;
}

static void add_box(GstBuffer *frame, const char *label, EkRect box, double angle)
{
  GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta(
      frame, label, box.x, box.y, box.width, box.height);

  if (angle != 0)
    gst_video_region_of_interest_meta_add_param(
        region, gst_structure_new("rotation", "angle", G_TYPE_DOUBLE, angle, NULL));
}

static double by_matrix(const GstStructure *fields, int row, double x, double y)
{
  const GValue *matrix = gst_structure_get_value(fields, "matrix");
  const double point[] = {x, y, 1};
  double sum = 0;

  for (int i = 0; i < 3; i++)
    sum += point[i] * g_value_get_double(gst_value_array_get_value(matrix, 3 * row + i));
  return sum;
}

static EkRect source_of(GstBuffer *batch, int index)
{
  const Slot slot = batch_slot(batch, index);
  EkRect source = {0, 0, slot.source_width, slot.source_height};

  gst_structure_get(batch_slot_fields(batch, index), "source-x", G_TYPE_INT, &source.x, "source-y",
                    G_TYPE_INT, &source.y, NULL);
  return source;
}

#define CROP "cropstack width=48 height=32 slots=1 label=car "

static const char *const chains[] = {
    CROP,
    CROP "grow=true margin=2 video-direction=90l",
    CROP "video-direction=horiz scale=cover",
    CROP "scale=none border-mode=replicate",
    "padborder video-direction=90r left=5 width=200 height=200 scale=fit ! " CROP,
    "identity ! padstack video-direction=vert width=300 height=300 scale=fit ! " CROP "grow=true",
    "cropstack slots=1 width=200 height=200 margin=0.5 label=car ! " CROP,
    CROP "! padborder video-direction=180 top=3",
    CROP "! padstack video-direction=90r",
    "cropstack regions=tiles width=200 height=200 ! " CROP "margin=0.2",
};

GST_START_TEST(the_matrix_leads_each_pixel_to_where_it_came_from)
{
  const GstVideoInfo info = video_info("RGB", 250, 200, NULL);
  g_autoptr(GstBuffer) frame = ramps(&info, 255);
  GstHarness *rig = rig_new("%s", chains[__i__ / 2]);
  int n_checked = 0;

  add_box(frame, "car", (EkRect){30, 70, 60, 36}, __i__ % 2 ? -1.1 : 0);
  gst_harness_use_systemclock(rig); /* for padstack's deadline */
  rig_set_input(rig, &info);

  fail_unless_equals_int(gst_harness_push(rig, gst_buffer_ref(frame)), GST_FLOW_OK);
  g_autoptr(GstBuffer) result = gst_harness_pull(rig);
  const GstVideoInfo out = rig_output_info(rig);
  const EkImage view = frame_view(&out, result);
  GstCustomMeta *single = gst_buffer_get_custom_meta(result, "GstPadBorderMeta");
  const GstStructure *fields =
      single ? gst_custom_meta_get_structure(single) : batch_slot_fields(result, 0);

  /* A filter that smooths pulls the outermost pixels inwards. */
  for (int y = 2; y < out.height - 2; y++) {
    for (int x = 2; x < out.width - 2; x++) {
      if (ref_get(&view, 2, x, y) != 255)
        continue;
      for (int c = 0; c < 2; c++)
        fail_unless(fabs(ref_get(&view, c, x, y) + 0.5 - by_matrix(fields, c, x + 0.5, y + 0.5)) <
                        2,
                    "component %d of (%d, %d)", c, x, y);
      n_checked++;
    }
  }
  fail_unless(n_checked > 400, "%d pixels", n_checked);
  gst_harness_teardown(rig);
}
GST_END_TEST

static void assert_line_is_upright(const char *elements, GstBuffer *frame, const GstVideoInfo *info,
                                   int sign)
{
  GstVideoInfo out;
  g_autoptr(GstBuffer) batch = rig_run_once(elements, info, frame, &out);
  const EkImage view = frame_view(&out, batch);

  for (int y = 0; y < 20; y++) {
    for (int x = 0; x < 120; x++) {
      const double along = x + 0.5 - 60, down = sign * (y + 0.5 - 10);
      const double column = 120 + along * cos(DEGREES_35) - down * sin(DEGREES_35) - 0.5;
      const double row = 100 + along * sin(DEGREES_35) + down * cos(DEGREES_35) - 0.5;

      fail_unless(fabs(ref_get(&view, 0, x, y) - column) <= 1 &&
                      fabs(ref_get(&view, 1, x, y) - row) <= 1,
                  "at (%d, %d)", x, y);
    }
  }
}

#define LINE "cropstack width=120 height=20 slots=1"

/* A line says itself which way is up, so only a mirror changes it. */
static const struct {
  const char *elements;
  int sign;
} lines[] = {
    {LINE, 1},
    {LINE " video-direction=90r", 1},
    {"padborder video-direction=90l ! " LINE, 1},
    {LINE " video-direction=horiz", -1},
    {"padborder video-direction=horiz ! " LINE, -1},
};

GST_START_TEST(a_line_of_text_turned_by_35_degrees_comes_out_upright)
{
  const GstVideoInfo info = video_info("RGB", 250, 200, NULL);
  g_autoptr(GstBuffer) frame = ramps(&info, 0);

  add_box(frame, "line", (EkRect){60, 90, 120, 20}, DEGREES_35);
  assert_line_is_upright(lines[__i__].elements, frame, &info, lines[__i__].sign);
#ifdef HAVE_TENSOR_META
  g_autoptr(GstBuffer) detected = ramps(&info, 0);
  GstAnalyticsMtd entry;

  gst_analytics_relation_meta_add_oriented_od_mtd(gst_buffer_add_analytics_relation_meta(detected),
                                                  1, 60, 90, 120, 20, DEGREES_35, 1, &entry);
  assert_line_is_upright(lines[__i__].elements, detected, &info, lines[__i__].sign);
#endif
}
GST_END_TEST

/* As it is or converted, progressive or interlaced, inside the frame or across its corner. */
GST_START_TEST(oriented_and_grown_boxes_are_cut_from_any_format)
{
  const GstVideoInfo info =
      video_info(format_name(__i__ / 2), 57, 36, __i__ & 1 ? "interlace-mode=interleaved" : NULL);
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 0);

  add_box(frame, "line", (EkRect){11, 9, 31, 7}, 0.3);
  add_box(frame, "line", (EkRect){-9, -3, 31, 7}, 2);
  add_box(frame, "box", (EkRect){51, 1, 5, 15}, 0);
  add_box(frame, "box", (EkRect){1, 33, 17, 3}, 0);
  for (int variant = 0; variant < 4; variant++) {
    GstHarness *rig =
        rig_new("cropstack width=16 height=16 slots=4 grow=true border-mode=reflect %s %s",
                variant & 1 ? "format=RGB" : "", variant & 2 ? "video-direction=ur-ll" : "");

    rig_set_input(rig, &info);
    g_autoptr(GstBuffer) batch = rig_process(rig, frame);
    for (int i = 0; i < 4; i++)
      fail_unless(batch_slot(batch, i).valid);
    rig_expect_silence(rig);
    gst_harness_teardown(rig);
  }
}
GST_END_TEST

/* Earlier batches ============================================================================== */

/* The first has no blue and the second has all, and each has a box at the edge that they share. */
static GstBuffer *two_cameras(GstVideoInfo *stacked, double angle)
{
  g_autoptr(Stack) stack = stack_new(2, "");

  for (int input = 0; input < 2; input++) {
    stack_set_input(stack, input, "RGB", 100, 60, NULL);

    g_autoptr(GstBuffer) frame = ramps(&stack->infos[input], 255 * input);
    add_box(frame, "thing", (EkRect){40, input ? 0 : 40, 20, 20}, angle);
    stack_push(stack, input, frame, input * GST_MSECOND);
  }

  GstBuffer *batch = stack_pull(stack);
  *stacked = rig_output_info(stack->out);
  return batch;
}

static void assert_from_camera(GstBuffer *batch, const GstVideoInfo *info, int index, int camera)
{
  const EkImage all = frame_view(info, batch);
  const int height = info->height / batch_slot_count(batch);
  const EkImage slot = ref_crop(&all, (EkRect){0, index * height, info->width, height});

  fail_unless_equals_string(batch_slot(batch, index).pad, camera ? "sink_1" : "sink_0");
  fail_unless_equals_uint64(batch_slot(batch, index).pts, camera * GST_MSECOND);
  fail_unless_equals_int(count_samples(&slot, 2, 255 * camera), info->width * height);
}

GST_START_TEST(a_crop_of_a_batch_is_cut_to_its_own_camera)
{
  GstVideoInfo stacked, out;
  g_autoptr(GstBuffer) cameras = two_cameras(&stacked, __i__ ? 0.5 : 0);
  g_autoptr(GstBuffer) batch =
      rig_run_once("cropstack margin=0.5 width=40 height=40 slots=2 border-mode=replicate",
                   &stacked, cameras, &out);

  for (int camera = 0; camera < 2; camera++)
    assert_from_camera(batch, &out, camera, camera);
  assert_rect(source_of(batch, 0), (EkRect){30, 30, 40, __i__ ? 40 : 30});
  assert_rect(source_of(batch, 1), __i__ ? (EkRect){30, -10, 40, 40} : (EkRect){30, 0, 40, 30});
}
GST_END_TEST

GST_START_TEST(each_camera_of_a_batch_is_tiled_by_itself)
{
  GstVideoInfo stacked, out;
  g_autoptr(GstBuffer) cameras = two_cameras(&stacked, 0);
  g_autoptr(GstBuffer) batch =
      rig_run_once("cropstack regions=tiles width=100 height=40 slots=4", &stacked, cameras, &out);

  for (int i = 0; i < 4; i++) {
    assert_from_camera(batch, &out, i, i / 2);
    assert_rect(source_of(batch, i), (EkRect){0, i % 2 * 20, 100, 40});
  }
}
GST_END_TEST

GST_START_TEST(a_plate_goes_along_with_its_car_and_keeps_the_cameras_coordinates)
{
  const GstVideoInfo info = video_info("GRAY8", 640, 480, NULL);
  g_autoptr(GstBuffer) frame = frame_new(&info, 0);

  add_box(frame, "car", (EkRect){400, 0, 100, 100}, 0);
  add_box(frame, "car", (EkRect){100, 100, 200, 200}, 0);
  add_box(frame, "plate", (EkRect){180, 260, 60, 20}, 0);
  add_box(frame, "plate", (EkRect){280, 260, 60, 20}, 0); /* mostly outside */

  g_autoptr(GstBuffer) batch = rig_run_once(
      "cropstack label=car width=100 height=100 ! cropstack label=plate width=30 height=10", &info,
      frame, NULL);
  assert_rect(source_of(batch, 0), (EkRect){180, 260, 60, 20});
  fail_unless(by_matrix(batch_slot_fields(batch, 0), 0, 30, 10) == 240 &&
              by_matrix(batch_slot_fields(batch, 0), 1, 30, 10) == 280);
  fail_if(batch_slot(batch, 1).valid);
}
GST_END_TEST

GST_START_TEST(behind_totensor_the_matrix_still_leads_to_the_source)
{
  const GstVideoInfo info = video_info("I420", 1280, 720, NULL);
  g_autoptr(GstBuffer) frame = frame_new(&info, 0);
  g_autoptr(GstBuffer) tensor =
      rig_run_once(__i__ ? "totensor width=640 height=640 scale=fit"
                         : "padborder width=640 height=640 scale=fit format=RGBP ! totensor",
                   &info, frame, NULL);
  const GstStructure *fields =
      gst_custom_meta_get_structure(gst_buffer_get_custom_meta(tensor, "GstPadBorderMeta"));

  fail_unless(by_matrix(fields, 0, 320, 320) == 640 && by_matrix(fields, 1, 320, 320) == 360);
}
GST_END_TEST

static Suite *sources_suite(void)
{
  Suite *suite = suite_create("sources");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, the_matrix_leads_each_pixel_to_where_it_came_from, 0,
                      2 * G_N_ELEMENTS(chains));
  tcase_add_loop_test(tests, a_line_of_text_turned_by_35_degrees_comes_out_upright, 0,
                      G_N_ELEMENTS(lines));
  tcase_add_loop_test(tests, oriented_and_grown_boxes_are_cut_from_any_format, 0, 2 * N_FORMATS);
  tcase_add_loop_test(tests, a_crop_of_a_batch_is_cut_to_its_own_camera, 0, 2);
  tcase_add_loop_test(tests, behind_totensor_the_matrix_still_leads_to_the_source, 0, 2);
  tcase_add_test(tests, each_camera_of_a_batch_is_tiled_by_itself);
  tcase_add_test(tests, a_plate_goes_along_with_its_car_and_keeps_the_cameras_coordinates);
  return suite;
}

GST_CHECK_MAIN(sources)
