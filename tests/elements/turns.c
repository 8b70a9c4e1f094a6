/* Pictures come out upright, and all that describes them follows. videoflip is the reference. */
#include "stack.h"

static const char *const tags[] = {"rotate-0",        "rotate-90",     "rotate-180",
                                   "rotate-270",      "flip-rotate-0", "flip-rotate-180",
                                   "flip-rotate-270", "flip-rotate-90"};

static GstEvent *tag_event(const char *orientation, GstTagScope scope)
{
  GstTagList *list = gst_tag_list_new(GST_TAG_TITLE, "clip", NULL);

  if (orientation)
    gst_tag_list_add(list, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, orientation, NULL);
  gst_tag_list_set_scope(list, scope);
  return gst_event_new_tag(list);
}

/* The tag comes after the caps, as from a demuxer. */
static GstHarness *tagged_rig(const char *element, const GstVideoInfo *info, const char *tag)
{
  GstHarness *rig = rig_new("%s", element);

  gst_harness_use_systemclock(rig); /* for padstack's deadline */
  rig_set_input(rig, info);
  gst_harness_push_event(rig, tag_event(tag, GST_TAG_SCOPE_STREAM));
  return rig;
}

/* It takes the frame. */
static void assert_output(GstHarness *rig, GstBuffer *frame, int width, int height)
{
  gst_buffer_unref(rig_process_owned(rig, frame));
  fail_unless_equals_int(rig_output_info(rig).width, width);
  fail_unless_equals_int(rig_output_info(rig).height, height);
}

/* A stream with no tag is upright. */
static void assert_tag(GstHarness *rig, const char *expected)
{
  g_autoptr(GstEvent) event = gst_pad_get_sticky_event(rig->sinkpad, GST_EVENT_TAG, 0);
  const char *found = "rotate-0";
  GstTagList *list = NULL;

  if (event) {
    gst_event_parse_tag(event, &list);
    gst_tag_list_peek_string_index(list, GST_TAG_IMAGE_ORIENTATION, 0, &found);
  }
  fail_unless_equals_string(found, expected);
}

static void assert_as_after_videoflip(const char *element, const char *format, const char *tag)
{
  const GstVideoInfo info = video_info(format, 48, 32, "pixel-aspect-ratio=4/3");
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 1);
  GstHarness *flip = tagged_rig("videoflip video-direction=auto", &info, tag);
  g_autoptr(GstBuffer) upright = rig_process(flip, frame);
  const GstVideoInfo upright_info = rig_output_info(flip);
  GstVideoInfo expected_info;
  g_autoptr(GstBuffer) expected = rig_run_once(element, &upright_info, upright, &expected_info);

  GstHarness *rig = tagged_rig(element, &info, tag);
  g_autoptr(GstBuffer) output = rig_process(rig, frame);
  const GstVideoInfo out_info = rig_output_info(rig);

  fail_unless(gst_video_info_is_equal(&out_info, &expected_info), "%s, %s", element, tag);
  assert_frames_equal(&out_info, output, expected);
  assert_tag(rig, "rotate-0");
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
  gst_harness_teardown(flip);
}

GST_START_TEST(a_tagged_stream_is_placed_as_after_videoflip)
{
  static const char *const cases[][2] = {
      {"padborder", "I420"},
      {"padborder left=4 top=2 border-mode=reflect no-copy=true", "GRAY16_LE"},
      {"padborder width=64 height=64 scale=fit format=RGB halign=0.2", "NV12"},
      {"padborder width=20 height=20 scale=cover valign=1", "RGBA"},
      {"padborder aspect-ratio=4/1 backdrop=true", "RGB"},
      {"padstack", "NV12"},
      {"padstack width=40 height=40 format=BGRP", "I420"},
      {"cropstack regions=tiles width=20 height=12 overlap=0.25", "I420"},
      {"cropstack regions=tiles width=15 height=13 format=RGB", "NV12"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_as_after_videoflip(cases[i][0], cases[i][1], tags[__i__]);
}
GST_END_TEST

GST_START_TEST(every_format_is_turned_there_and_back)
{
  const GstVideoInfo info = video_info(format_name(__i__), 16, 8, NULL);
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 1);
  g_autoptr(GstBuffer) output =
      rig_run_once("padborder video-direction=180 ! padborder video-direction=horiz ! padborder "
                   "video-direction=vert",
                   &info, frame, NULL);
  GstVideoInfo turned;

  assert_frames_equal(&info, output, frame);
  gst_buffer_unref(rig_run_once("padborder video-direction=90l left=1", &info, frame, &turned));
  fail_unless_equals_int(turned.height, 16);
}
GST_END_TEST

/* What a frame of 16x8 that is tagged rotate-90 becomes. */
static const struct {
  const char *elements;
  int width, height;
  const char *tag;
} chains[] = {
    {"padborder video-direction=identity", 16, 8, "rotate-90"},
    {"padborder video-direction=horiz", 16, 8, "rotate-0"},
    {"padborder ! padborder", 8, 16, "rotate-0"},
    {"padborder video-direction=identity ! padborder", 8, 16, "rotate-0"},
    {"videoflip video-direction=auto ! padborder", 8, 16, "rotate-0"},
    {"videoflip video-direction=90r ! padborder", 8, 16, "rotate-0"},
    {"videoflip method=automatic ! videoconvert ! nonlinearfilter ! cropstack regions=tiles", 8, 16,
     "rotate-0"},
    {"videoflip ! padborder", 8, 16, "rotate-0"},
    {"padborder width=8 height=16", 8, 16, "rotate-0"},
    {"padborder ! capsfilter caps=video/x-raw,width=8,height=16", 8, 16, "rotate-0"},
    {"padborder right=2 ! padborder width=10 height=16", 10, 16, "rotate-0"},
};

GST_START_TEST(a_picture_is_turned_once)
{
  const GstVideoInfo info = video_info("I420", 16, 8, NULL);
  GstHarness *rig = tagged_rig(chains[__i__].elements, &info, "rotate-90");

  assert_output(rig, frame_new(&info, 0), chains[__i__].width, chains[__i__].height);
  assert_tag(rig, chains[__i__].tag);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(an_untagged_stream_that_only_fits_on_its_side_gets_its_error)
{
  const GstVideoInfo info = video_info("I420", 16, 8, NULL);
  GstHarness *rig = tagged_rig("padborder width=8 height=16", &info, NULL);

  rig_expect_refusal(rig, frame_new(&info, 0));
  rig_expect_error(rig, "do not fit into width=8");
  gst_harness_teardown(rig);
}
GST_END_TEST

static const char *const placers[] = {"padborder", "padstack", "cropstack regions=tiles"};

GST_START_TEST(tags_count_by_their_scope_until_the_next_stream)
{
  const GstVideoInfo info = video_info("GRAY8", 16, 8, NULL);
  GstHarness *rig = tagged_rig(placers[__i__], &info, NULL);

  gst_harness_push_event(rig, tag_event("rotate-270", GST_TAG_SCOPE_GLOBAL));
  assert_output(rig, frame_new(&info, 0), 8, 16);
  gst_harness_push_event(rig, tag_event("rotate-180", GST_TAG_SCOPE_STREAM));
  gst_harness_push_event(rig, tag_event("rotate-90", GST_TAG_SCOPE_GLOBAL));
  assert_output(rig, frame_new(&info, 0), 16, 8);
  gst_harness_push_event(rig, tag_event(NULL, GST_TAG_SCOPE_STREAM));
  assert_output(rig, frame_new(&info, 0), 8, 16);
  gst_harness_push_event(rig, gst_event_new_stream_start("another"));
  assert_output(rig, frame_new(&info, 0), 16, 8);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(the_direction_changes_while_playing)
{
  const GstVideoInfo info = video_info("GRAY8", 16, 8, NULL);
  GstHarness *rig = tagged_rig(placers[__i__], &info, "rotate-90");

  fail_unless(GST_IS_VIDEO_DIRECTION(rig->element));
  assert_output(rig, frame_new(&info, 0), 8, 16);
  rig_set(rig, "video-direction=identity");
  assert_output(rig, frame_new(&info, 0), 16, 8);
  assert_tag(rig, __i__ == 1 ? "rotate-0" : "rotate-90"); /* padstack sends no tags */
  rig_set(rig, "video-direction=ul-lr");
  assert_output(rig, frame_new(&info, 0), 8, 16);
  assert_tag(rig, "rotate-0");
  rig_expect_silence(rig);
  rig_set(rig, "video-direction=custom");
  assert_output(rig, frame_new(&info, 0), 8, 16);
  rig_expect_warning(rig, "video-direction=custom");
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(each_input_of_a_batch_has_its_own_turn)
{
  g_autoptr(Stack) stack = stack_new(2, "");

  for (int input = 0; input < 2; input++)
    stack_set_input(stack, input, "GRAY8", 16, 8, NULL);
  stack_push_event(stack, 1, tag_event("rotate-90", GST_TAG_SCOPE_STREAM));
  for (int input = 0; input < 2; input++)
    stack_push_digit(stack, input, 1, 0);

  g_autoptr(GstBuffer) batch = stack_pull(stack);
  stack_expect_size(stack, 16, 32);
  assert_rect(batch_slot(batch, 0).picture, (EkRect){0, 4, 16, 8});
  assert_rect(batch_slot(batch, 1).picture, (EkRect){4, 0, 8, 16});
  rig_expect_silence(stack->out);
}
GST_END_TEST

GST_START_TEST(a_mosaic_is_turned_only_if_it_is_converted)
{
  static const char *const elements[] = {"padborder right=2", "padborder format=auto",
                                         "padborder video-direction=90r"};
  GstHarness *rig = rig_new("%s", elements[__i__]);
  GstBuffer *mosaic = gst_buffer_new_wrapped(g_malloc0((gsize)16 * 8), (gsize)16 * 8);

  gst_harness_set_src_caps_str(rig, "video/x-bayer,format=rggb,width=16,height=8,framerate=30/1");
  gst_harness_push_event(rig, tag_event("rotate-90", GST_TAG_SCOPE_STREAM));
  if (__i__ == 2) {
    rig_expect_refusal(rig, mosaic);
    rig_expect_error(rig, "`video-direction`", "`format`");
  } else {
    assert_output(rig, mosaic, __i__ ? 8 : 18, __i__ ? 16 : 8);
    assert_tag(rig, __i__ ? "rotate-0" : "rotate-90");
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(fields_follow_the_turn)
{
  static const struct {
    const char *tag;
    gboolean is_interlaced, top_is_first;
  } cases[] = {{"rotate-90", FALSE, FALSE},
               {"flip-rotate-0", TRUE, TRUE},
               {"rotate-180", TRUE, FALSE},
               {"flip-rotate-180", TRUE, FALSE}};
  const int i = __i__ % 4;
  const GstVideoInfo info =
      video_info("GRAY8", 16, 8, "interlace-mode=interleaved,field-order=top-field-first");
  GstHarness *rig = tagged_rig(placers[__i__ / 4], &info, cases[i].tag);
  GstBuffer *frame = frame_new(&info, 0);

  GST_BUFFER_FLAG_SET(frame, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, frame);
  const GstVideoInfo out = rig_output_info(rig);

  fail_unless_equals_int(GST_VIDEO_INFO_IS_INTERLACED(&out), cases[i].is_interlaced);
  fail_unless_equals_int(GST_BUFFER_FLAG_IS_SET(output, GST_VIDEO_BUFFER_FLAG_INTERLACED),
                         cases[i].is_interlaced);
  fail_unless_equals_int(GST_BUFFER_FLAG_IS_SET(output, GST_VIDEO_BUFFER_FLAG_TFF),
                         cases[i].top_is_first);
  fail_unless_equals_int(GST_VIDEO_INFO_FIELD_ORDER(&out) == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST,
                         cases[i].top_is_first);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* The way back ================================================================================= */

static const EkRect mark = {20, 8, 12, 4};

static guint marked(int x, int y)
{
  return x >= mark.x && x < mark.x + mark.width && y >= mark.y && y < mark.y + mark.height ? 255
                                                                                           : 0;
}

/* The box around what is white. */
static EkRect find_mark(const EkImage *view)
{
  int left = G_MAXINT, top = G_MAXINT, right = 0, bottom = 0;

  for (int y = 0; y < view->height; y++)
    for (int x = 0; x < view->width; x++)
      if (ref_get(view, 0, x, y) == 255) {
        left = MIN(left, x), right = MAX(right, x + 1);
        top = MIN(top, y), bottom = MAX(bottom, y + 1);
      }
  return (EkRect){left, top, right - left, bottom - top};
}

static EkRect through_matrix(GstBuffer *result, EkRect rect)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta(result, "GstPadBorderMeta");
  const GValue *matrix = gst_structure_get_value(
      meta ? gst_custom_meta_get_structure(meta) : batch_slot_fields(result, 0), "matrix");
  double m[6];

  for (int i = 0; i < 6; i++)
    m[i] = g_value_get_double(gst_value_array_get_value(matrix, i));

  const double x = m[0] * rect.x + m[1] * rect.y + m[2], y = m[3] * rect.x + m[4] * rect.y + m[5];
  const double across = m[0] * rect.width + m[1] * rect.height;
  const double down = m[3] * rect.width + m[4] * rect.height;
  return (EkRect){(int)MIN(x, x + across), (int)MIN(y, y + down), (int)ABS(across), (int)ABS(down)};
}

static void assert_click_lands(GstHarness *rig, double x, double y, double source_x,
                               double source_y)
{
  g_autoptr(GstEvent) last = NULL;

  gst_harness_push_upstream_event(
      rig, gst_navigation_event_new_mouse_button_press(1, x, y, GST_NAVIGATION_MODIFIER_NONE));
  for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(rig));)
    gst_event_take(&last, event);
  fail_unless(gst_navigation_event_get_coordinates(last, &x, &y));
  fail_unless(x == source_x && y == source_y, "the click lands at (%g, %g)", x, y);
}

#define DOUBLED "width=96 height=96 scale=fit scale-method=nearest"

GST_START_TEST(regions_the_matrix_and_clicks_agree_with_the_pixels)
{
  static const char *const elements[] = {
      "padborder left=3 top=5",
      "padborder " DOUBLED,
      "padborder left=3 ! padborder video-direction=90l top=7",
      "padstack " DOUBLED,
      "cropstack slots=2 margin=0.5 width=48 height=48 scale-method=nearest",
      "padborder left=4 ! cropstack video-direction=ur-ll width=30 height=30 scale=none",
  };
  const GstVideoInfo info = video_info("GRAY8", 48, 32, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(elements); i++) {
    GstHarness *rig = tagged_rig(elements[i], &info, tags[__i__]);
    GstBuffer *frame = frame_new_drawn(&info, marked);

    gst_buffer_add_video_region_of_interest_meta(frame, "mark", mark.x, mark.y, mark.width,
                                                 mark.height);
    g_autoptr(GstBuffer) output = rig_process_owned(rig, frame);
    const GstVideoInfo out_info = rig_output_info(rig);
    const EkImage view = frame_view(&out_info, output);
    const EkRect found = find_mark(&view);
    const GstVideoRegionOfInterestMeta *region =
        gst_buffer_get_video_region_of_interest_meta_id(output, 0);

    assert_rect((EkRect){(int)region->x, (int)region->y, (int)region->w, (int)region->h}, found);
    assert_rect(through_matrix(output, found), mark);
    assert_click_lands(rig, found.x + found.width / 2.0, found.y + found.height / 2.0, 26, 10);
    rig_expect_silence(rig);
    gst_harness_teardown(rig);
  }
}
GST_END_TEST

GST_START_TEST(the_other_fields_describe_the_upright_picture)
{
  const GstVideoInfo info = video_info("GRAY8", 48, 32, NULL);
  GstHarness *rig = tagged_rig("cropstack width=8 height=24", &info, "rotate-90");
  GstBuffer *frame = frame_new(&info, 0);
  EkRect part;

  gst_buffer_add_video_region_of_interest_meta(frame, "mark", mark.x, mark.y, mark.width,
                                               mark.height);
  g_autoptr(GstBuffer) batch = rig_process_owned(rig, frame);
  gst_structure_get(batch_slot_fields(batch, 0), "source-x", G_TYPE_INT, &part.x, "source-y",
                    G_TYPE_INT, &part.y, "source-width", G_TYPE_INT, &part.width, "source-height",
                    G_TYPE_INT, &part.height, NULL);
  assert_rect(part, (EkRect){20, 20, 4, 12});
  assert_rect(batch_slot(batch, 0).picture, (EkRect){0, 0, 8, 24});
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(an_overlay_turns_with_its_picture)
{
  static const guint32 stored[] = {1, 2, 3, 4, 5, 0xff000006},
                       upright[] = {4, 1, 5, 2, 0xff000006, 3};
  const GstVideoInfo info = video_info("GRAY8", 48, 32, NULL);
  GstHarness *rig = tagged_rig(placers[__i__], &info, "rotate-90");
  g_autoptr(GstBuffer) pixels = gst_buffer_new_memdup(stored, sizeof stored);
  GstBuffer *frame = frame_new(&info, 0);
  int x, y;
  guint width, height;

  gst_buffer_add_video_meta(pixels, 0, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 3, 2);
  g_autoptr(GstVideoOverlayRectangle) rectangle =
      gst_video_overlay_rectangle_new_raw(pixels, mark.x, mark.y, mark.width, mark.height, 0);
  g_autoptr(GstVideoOverlayComposition) overlay = gst_video_overlay_composition_new(rectangle);
  gst_buffer_add_video_overlay_composition_meta(frame, overlay);

  g_autoptr(GstBuffer) output = rig_process_owned(rig, frame);
  GstVideoOverlayRectangle *turned = gst_video_overlay_composition_get_rectangle(
      gst_buffer_get_video_overlay_composition_meta(output)->overlay, 0);
  gst_video_overlay_rectangle_get_render_rectangle(turned, &x, &y, &width, &height);
  assert_rect((EkRect){x, y, (int)width, (int)height}, (EkRect){20, 20, 4, 12});
  fail_unless(gst_buffer_memcmp(gst_video_overlay_rectangle_get_pixels_unscaled_raw(turned, 0), 0,
                                upright, sizeof upright) == 0);
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *turns_suite(void)
{
  Suite *suite = suite_create("turns");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, a_tagged_stream_is_placed_as_after_videoflip, 0, G_N_ELEMENTS(tags));
  tcase_add_loop_test(tests, every_format_is_turned_there_and_back, 0, N_FORMATS);
  tcase_add_loop_test(tests, a_picture_is_turned_once, 0, G_N_ELEMENTS(chains));
  tcase_add_test(tests, an_untagged_stream_that_only_fits_on_its_side_gets_its_error);
  tcase_add_loop_test(tests, tags_count_by_their_scope_until_the_next_stream, 0, 3);
  tcase_add_loop_test(tests, the_direction_changes_while_playing, 0, 3);
  tcase_add_test(tests, each_input_of_a_batch_has_its_own_turn);
  tcase_add_loop_test(tests, a_mosaic_is_turned_only_if_it_is_converted, 0, 3);
  tcase_add_loop_test(tests, fields_follow_the_turn, 0, 12);
  tcase_add_loop_test(tests, regions_the_matrix_and_clicks_agree_with_the_pixels, 0,
                      G_N_ELEMENTS(tags));
  tcase_add_test(tests, the_other_fields_describe_the_upright_picture);
  tcase_add_loop_test(tests, an_overlay_turns_with_its_picture, 0, 2);
  return suite;
}

GST_CHECK_MAIN(turns)
