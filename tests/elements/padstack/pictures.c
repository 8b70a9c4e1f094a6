/* What the slots show: formats, border modes, placement, scaling and fields. */
#include <gst/controller/controller.h>

#include "stack.h"

#define RAW_COLOR "border-values=\"<11,22,33,44>\""

static EkImage slot_view(Stack *stack, GstBuffer *batch, int index)
{
  const GstVideoInfo info = rig_output_info(stack->out);
  EkImage view = frame_view(&info, batch);

  view.height /= batch_slot_count(batch);
  for (int p = 0; p < (int)GST_VIDEO_INFO_N_PLANES(&info); p++) {
    const int rows = view.height >> (p == 1 || p == 2 ? info.finfo->h_sub[1] : 0);
    view.planes[p].data = (guint8 *)view.planes[p].data + view.planes[p].stride * index * rows;
  }
  return view;
}

/* Compares a slot with the reference. `src` may be NULL. */
static void assert_slot(Stack *stack, GstBuffer *batch, int index, const EkImage *src, int left,
                        int top, EkBorderMode mode, int n_fields)
{
  const GstVideoInfo *input = &stack->infos[0];
  const EkImage actual = slot_view(stack, batch, index);
  const GstVideoInfo info =
      video_info(GST_VIDEO_INFO_NAME(input), actual.width, actual.height, NULL);
  g_autoptr(GstBuffer) buffer = frame_new(&info, 0);
  const EkImage expected = frame_view(&info, buffer);
  const guint32 alpha = GST_VIDEO_INFO_HAS_ALPHA(input) ? 44 : 255;
  const EkBorderParams params = {mode, {{11, 22, 33, alpha}}};

  for (int field = 0; n_fields == 2 && field < 2; field++) {
    const EkImage to = ref_field(&expected, field), from = ref_field(src, field);
    ref_copy_with_border(&to, &from, left, top / 2, &params);
  }
  if (n_fields == 1)
    ref_copy_with_border(&expected, src, left, top, &params);
  assert_views_equal(&actual, &expected);
}

/* Odd sizes, odd and negative offsets, a source past its slot, odd strides, and an ended input. */
GST_START_TEST(every_format_in_every_mode)
{
  static const EkRect rects[] = {{3, 1, 7, 5}, {-3, -1, 30, 13}, {8, 4, 1, 1}};
  g_autoptr(Stack) stack =
      stack_new(4, "scale=none width=21 height=10 halign=0 valign=0 " RAW_COLOR);

  stack_push_event(stack, 3, gst_event_new_eos());
  for (int i = 0; i < 3; i++) {
    stack_set_input(stack, i, format_name(__i__), rects[i].width, rects[i].height, NULL);
    stack_set_offsets(stack, i, rects[i].x, rects[i].y);
  }

  for (int mode = EK_BORDER_CONSTANT; mode <= EK_BORDER_REFLECT101; mode++) {
    GstBuffer *frames[3];

    g_object_set(stack->element, "border-mode", mode, NULL);
    for (int i = 0; i < 3; i++) {
      frames[i] = frame_new_random(&stack->infos[i], mode * 3 + i);
      g_autoptr(GstBuffer) restrided = frame_restride(&stack->infos[i], frames[i]);
      stack_push(stack, i, mode % 2 ? restrided : frames[i], tick(mode));
    }

    g_autoptr(GstBuffer) batch = stack_pull(stack);
    stack_expect_size(stack, 21, 40);
    for (int i = 0; i < 3; i++) {
      const EkImage src = frame_view(&stack->infos[i], frames[i]);
      assert_rect(batch_slot(batch, i).picture, rects[i]);
      assert_slot(stack, batch, i, &src, rects[i].x, rects[i].y, mode, 1);
      gst_buffer_unref(frames[i]);
    }
    assert_slot(stack, batch, 3, NULL, 0, 0, mode, 1);
  }
}
GST_END_TEST

GST_START_TEST(a_large_picture_is_cropped_with_one_warning)
{
  g_autoptr(Stack) stack =
      stack_new(1, "scale=none width=111 height=132 halign=0 valign=0 " RAW_COLOR);

  stack_set_input(stack, 0, "RGB", 212, 113, NULL);
  for (int n = 0; n < 2; n++) {
    g_autoptr(GstBuffer) frame = frame_new_random(&stack->infos[0], n);
    const EkImage src = frame_view(&stack->infos[0], frame);

    stack_push(stack, 0, frame, tick(n));
    g_autoptr(GstBuffer) batch = stack_pull(stack);
    stack_expect_size(stack, 111, 132);
    assert_slot(stack, batch, 0, &src, 0, 0, EK_BORDER_CONSTANT, 1);
  }
  rig_expect_warning(stack->out, "sink_0", "212x113", "111x132", "cropped");
  rig_expect_silence(stack->out);
}
GST_END_TEST

/* Inputs of 100x50 and 31x61. */
static const struct {
  const char *format, *properties;
  int width, height;
  EkRect pictures[2];
} layouts[] = {
    /* clang-format off */
    {"RGB", "", 100, 61, {{0, 5, 100, 50}, {34, 0, 31, 61}}},
    {"I420", "", 100, 62, {{0, 6, 100, 50}, {34, 0, 31, 61}}},
    {"I420", "height=65 halign=1 valign=1", 100, 66, {{0, 16, 100, 50}, {68, 4, 31, 61}}},
    {"RGB", "multiple=32", 128, 64, {{14, 7, 100, 50}, {48, 1, 31, 61}}},
    {"NV12", "multiple=7", 105, 70, {{2, 10, 100, 50}, {36, 4, 31, 61}}},
    {"RGB", "width=101 multiple=32", 101, 64, {{0, 7, 100, 50}, {35, 1, 31, 61}}},
    {"RGB", "scale=fit width=200 height=122", 200, 122, {{0, 11, 200, 100}, {69, 0, 62, 122}}},
    {"RGB", "scale=down width=64 height=64", 64, 64, {{0, 16, 64, 32}, {16, 1, 31, 61}}},
    {"RGB", "scale=fit height=122 multiple=32", 256, 122, {{6, 0, 244, 122}, {97, 0, 62, 122}}},
    {"NV12", "scale=fit width=32 height=32", 32, 32, {{0, 8, 32, 16}, {8, 0, 16, 32}}},
    /* clang-format on */
};

GST_START_TEST(slots_and_pictures_follow_the_properties)
{
  g_autofree char *properties = g_strconcat("border-value=9 ", layouts[__i__].properties, NULL);
  g_autoptr(Stack) stack = stack_new(2, properties);

  stack_set_input(stack, 0, layouts[__i__].format, 100, 50, NULL);
  stack_set_input(stack, 1, layouts[__i__].format, 31, 61, NULL);
  stack_push_digit(stack, 0, 1, 0);
  stack_push_digit(stack, 1, 2, 0);

  g_autoptr(GstBuffer) batch = stack_pull(stack);
  stack_expect_size(stack, layouts[__i__].width, 2 * layouts[__i__].height);
  for (int i = 0; i < 2; i++) {
    const EkRect rect = layouts[__i__].pictures[i];
    const EkImage view = slot_view(stack, batch, i);
    const int area = rect.width * rect.height;

    assert_rect(batch_slot(batch, i).picture, rect);
    fail_unless_equals_int(batch_slot(batch, i).source_width, stack->infos[i].width);
    fail_unless_equals_int(batch_slot(batch, i).source_height, stack->infos[i].height);
    fail_unless_equals_int(ref_get(&view, 0, rect.x, rect.y), i + 1);
    fail_unless_equals_int(count_samples(&view, 0, i + 1), area);
    fail_unless_equals_int(count_samples(&view, 0, 9), view.width * view.height - area);
  }
  rig_expect_silence(stack->out);
}
GST_END_TEST

/* Doubling by the nearest sample has only one right result. */
GST_START_TEST(inputs_of_any_format_matrix_and_range_are_converted)
{
  static const char *const inputs[][2] = {{"NV12", "colorimetry=bt709"},
                                          {"YUY2", "colorimetry=1:4:0:0"},
                                          {"BGRA", NULL},
                                          {"P010_10LE", NULL},
                                          {"GRAY8", NULL}};
  static const char *const settings[] = {"", "scale=fit", "scale=stretch", "scale=cover"};
  g_autofree char *properties =
      g_strdup_printf("width=35 height=25 format=rgb %s " RAW_COLOR, settings[__i__]);
  g_autoptr(Stack) stack = stack_new(G_N_ELEMENTS(inputs), properties);
  const GstVideoInfo slot_info = video_info("RGB", 35, 25, NULL);
  const EkScaleParams params = {EK_FILTER_LINEAR, .border_color = {{11, 22, 33}}};
  GstBuffer *frames[G_N_ELEMENTS(inputs)];

  for (int i = 0; i < (int)G_N_ELEMENTS(inputs); i++) {
    stack_set_input(stack, i, inputs[i][0], 30 - 5 * i, 11 + 3 * i, inputs[i][1]);
    frames[i] = frame_new_random(&stack->infos[i], i);
    stack_push(stack, i, frames[i], 0);
  }
  g_autoptr(GstBuffer) batch = stack_pull(stack);
  for (int i = 0; i < (int)G_N_ELEMENTS(inputs); i++) {
    g_autoptr(GstBuffer) right = frame_new(&slot_info, 0);
    const EkImage actual = slot_view(stack, batch, i), expected = frame_view(&slot_info, right);
    const EkRect to = batch_slot(batch, i).picture;

    fail_unless(__i__ < 2 ||
                (to.x <= 0 && to.y <= 0 && to.x + to.width >= 35 && to.y + to.height >= 25));
    reference_placing(&expected, &slot_info, &stack->infos[i], frames[i], (EkPicture){.to = to},
                      &params);
    assert_views_equal(&actual, &expected);
    gst_buffer_unref(frames[i]);
  }
  rig_expect_silence(stack->out);
}
GST_END_TEST

GST_START_TEST(settings_that_cannot_be_used_leave_the_old_ones)
{
  g_autoptr(Stack) stack = stack_new(1, "scale=fit width=8 height=8 scale-like=opencv format=RGB");

  gst_harness_set_sink_caps_str(stack->out, "video/x-raw,format=RGB");
  stack_set_rate(stack, 0, 30);
  for (int n = 0; n < 3; n++) {
    stack_push_digit(stack, 0, 1, tick(n));
    gst_buffer_unref(stack_pull(stack));
    stack_expect_size(stack, 8, 8);
    if (n == 0)
      set_properties(stack->element, __i__ ? "format=BGR" : "scale-method=cubic");
  }
  rig_expect_warning(stack->out, "old value stays", __i__ ? "BGR" : "nearest or linear");
  rig_expect_silence(stack->out);
}
GST_END_TEST

GST_START_TEST(a_scaled_picture_is_moved_cropped_and_padded)
{
  g_autoptr(Stack) stack =
      stack_new(1, "scale=fit scale-method=nearest width=16 height=16 border-mode=reflect");
  const GstVideoInfo doubled_info = video_info("RGB", 16, 8, NULL);
  g_autoptr(GstBuffer) doubled = frame_new(&doubled_info, 0);
  const EkImage large = frame_view(&doubled_info, doubled);

  stack_set_input(stack, 0, "RGB", 8, 4, NULL);
  stack_set_offsets(stack, 0, -3, 1);
  g_autoptr(GstBuffer) frame = frame_new(&stack->infos[0], 0);
  const EkImage small = frame_view(&stack->infos[0], frame);
  for (int i = 0; i < 3 * 16 * 8; i++) {
    const int c = i % 3, x = i / 3 % 16, y = i / 48;
    const guint value = 80 * c + 8 * (y / 2) + x / 2;
    ref_set(&large, c, x, y, value);
    ref_set(&small, c, x / 2, y / 2, value);
  }
  stack_push(stack, 0, frame, 0);

  g_autoptr(GstBuffer) batch = stack_pull(stack);
  assert_slot(stack, batch, 0, &large, -3, 5, EK_BORDER_REFLECT, 1);
}
GST_END_TEST

GST_START_TEST(fields_stay_apart_beside_a_progressive_input)
{
  g_autoptr(Stack) stack = stack_new(2, "height=18 valign=0 border-mode=replicate");

  stack_set_input(stack, 0, "I420", 6, 8, "interlace-mode=interleaved");
  stack_set_input(stack, 1, "I420", 6, 8, NULL);
  stack_set_offsets(stack, 0, 0, 5);
  g_autoptr(GstBuffer) frame = frame_new_random(&stack->infos[0], 1);
  const EkImage src = frame_view(&stack->infos[0], frame);
  GST_BUFFER_FLAG_SET(frame, GST_VIDEO_BUFFER_FLAG_TFF);
  g_autoptr(GstBuffer) twin = gst_buffer_copy(frame);
  stack_push(stack, 0, frame, 0);
  stack_push(stack, 1, twin, 0);

  g_autoptr(GstBuffer) batch = stack_pull(stack);
  stack_expect_size(stack, 6, 40);
  fail_unless(GST_BUFFER_FLAG_IS_SET(batch, GST_VIDEO_BUFFER_FLAG_TFF));
  assert_slot(stack, batch, 0, &src, 0, 4, EK_BORDER_REPLICATE, 2);
  assert_slot(stack, batch, 1, &src, 0, 0, EK_BORDER_REPLICATE, 1);
  rig_expect_warning(stack->out, "top=5", "sink_0", "multiple of 4");
}
GST_END_TEST

GST_START_TEST(threads_give_the_same_batch)
{
  g_autoptr(Stack) stack = stack_new(3, "width=1280 height=640 border-mode=wrap");
  GstBuffer *batches[2];

  for (int i = 0; i < 3; i++)
    stack_set_input(stack, i, "RGB", 50 + i, 30, NULL);
  for (int n = 0; n < 2; n++) {
    g_object_set(stack->element, "n-threads", n ? 64 : 1, NULL);
    for (int i = 0; i < 3; i++) {
      g_autoptr(GstBuffer) frame = frame_new_random(&stack->infos[i], i);
      stack_push(stack, i, frame, tick(n));
    }
    batches[n] = stack_pull(stack);
  }

  GstMapInfo map;
  fail_unless(gst_buffer_map(batches[0], &map, GST_MAP_READ));
  fail_unless_equals_int(gst_buffer_memcmp(batches[1], 0, map.data, map.size), 0);
  gst_buffer_unmap(batches[0], &map);
  gst_buffer_unref(batches[0]);
  gst_buffer_unref(batches[1]);
}
GST_END_TEST

static void add_ramp(gpointer object, const char *property, double from, double to)
{
  g_autoptr(GstControlSource) source = gst_interpolation_control_source_new();

  g_object_set(source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 0, from);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 4 * GST_SECOND, to);
  gst_object_add_control_binding(object,
                                 gst_direct_control_binding_new_absolute(object, property, source));
}

GST_START_TEST(curves_move_the_picture)
{
  g_autoptr(Stack) stack = stack_new(1, "width=20 height=10 halign=0");
  g_autoptr(GstPad) pad = gst_element_get_static_pad(stack->element, "sink_0");

  add_ramp(pad, "left", 0, 12);
  add_ramp(stack->element, "valign", 0, 1);
  stack_set_rate(stack, 0, 1);
  for (int n = 0; n <= 4; n++) {
    stack_push_digit(stack, 0, 1, n * GST_SECOND);
    g_autoptr(GstBuffer) batch = stack_pull(stack);
    assert_rect(batch_slot(batch, 0).picture, (EkRect){3 * n, 2 * n, 4, 2});
  }
}
GST_END_TEST

/* NTSC at 40:33 is 16:9, and at 10:11 it is 4:3. */
GST_START_TEST(pixel_shapes_are_corrected_as_in_padborder)
{
  static const char *const shapes[] = {"pixel-aspect-ratio=40/33", "pixel-aspect-ratio=10/11"};
  static const EkRect places[] = {{0, 140, 640, 360}, {0, 80, 640, 480}};
  g_autoptr(Stack) stack = stack_new(1, "width=640 height=640 scale=fit");

  gst_harness_set_sink_caps_str(stack->out, "video/x-raw,pixel-aspect-ratio=1/1");
  for (int i = 0; i < 2; i++) {
    stack_set_input(stack, 0, "I420", 704, 480, shapes[i]);
    g_autoptr(GstBuffer) frame = frame_new_random(&stack->infos[0], i);
    stack_push(stack, 0, frame, tick(i));

    GstVideoInfo info;
    g_autoptr(GstBuffer) batch = stack_pull(stack);
    g_autoptr(GstBuffer) expected =
        rig_run_once("padborder width=640 height=640 scale=fit ! capsfilter "
                     "caps=video/x-raw,pixel-aspect-ratio=1/1",
                     &stack->infos[0], frame, &info);
    assert_rect(batch_slot(batch, 0).picture, places[i]);
    assert_frames_equal(&info, batch, expected);
  }
  rig_expect_silence(stack->out);
}
GST_END_TEST

TCase *picture_tests(void)
{
  TCase *tests = tcase_create("pictures");

  tcase_add_loop_test(tests, every_format_in_every_mode, 0, N_FORMATS);
  tcase_add_test(tests, a_large_picture_is_cropped_with_one_warning);
  tcase_add_loop_test(tests, slots_and_pictures_follow_the_properties, 0, G_N_ELEMENTS(layouts));
  tcase_add_loop_test(tests, inputs_of_any_format_matrix_and_range_are_converted, 0, 4);
  tcase_add_loop_test(tests, settings_that_cannot_be_used_leave_the_old_ones, 0, 2);
  tcase_add_test(tests, a_scaled_picture_is_moved_cropped_and_padded);
  tcase_add_test(tests, fields_stay_apart_beside_a_progressive_input);
  tcase_add_test(tests, threads_give_the_same_batch);
  tcase_add_test(tests, curves_move_the_picture);
  tcase_add_test(tests, pixel_shapes_are_corrected_as_in_padborder);
  return tests;
}
