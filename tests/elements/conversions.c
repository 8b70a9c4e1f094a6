/* What padborder, padstack and cropstack make of HDR, alpha, mosaics, ranges, fields and crops. */
#include "stack.h"

#define PQ "colorimetry=bt2100-pq"
#define HLG "colorimetry=bt2100-hlg"
#define LIMITED_RGB "colorimetry=2:1:7:1"

/* Each gives the whole picture at its own size, unless it is told another. */
static const char *const placers[] = {"padborder", "padstack", "cropstack regions=tiles"};

enum {
  N_PLACERS = G_N_ELEMENTS(placers)
};

static GstHarness *rig_for(int placer, const char *settings, const GstVideoInfo *info)
{
  GstHarness *rig = rig_new("%s %s", placers[placer], settings);

  gst_harness_use_systemclock(rig); /* for padstack's deadline */
  if (info)
    rig_set_input(rig, info);
  return rig;
}

/* A bin does not tell that it has an aggregator's thread. */
static GstBuffer *process(GstHarness *rig, GstBuffer *frame)
{
  fail_unless_equals_int(gst_harness_push(rig, frame), GST_FLOW_OK);
  return gst_harness_pull(rig);
}

static GstBuffer *flat_frame(const GstVideoInfo *info, const int samples[4])
{
  GstBuffer *frame = frame_new(info, 0);
  const EkImage view = frame_view(info, frame);

  for (int c = 0; c < view.format.n_components; c++)
    for (int y = 0; y < ref_height(&view, c); y++)
      for (int x = 0; x < ref_width(&view, c); x++)
        ref_set(&view, c, x, y, samples[c] << view.format.shift);
  return frame;
}

static void assert_pixel(GstHarness *rig, GstBuffer *output, int x, int y, const int expected[4],
                         int slack)
{
  const GstVideoInfo info = rig_output_info(rig);
  const EkImage view = frame_view(&info, output);

  for (int c = 0; c < view.format.n_components; c++) {
    const EkComponent *component = &view.format.components[c];
    const int found = (int)ref_get(&view, c, x >> component->shift_x, y >> component->shift_y);

    fail_unless(ABS(found - expected[c]) <= slack, "component %d is %d, not %d", c, found,
                expected[c]);
  }
}

/* Colours ====================================================================================== */

static const struct {
  const char *settings, *format, *fields;
  int input[4], output[4];
} pixels[] = {
    {"format=RGB", "P010_10LE", PQ, {573, 512, 512}, {225, 225, 225}},
    {"format=BGRP", "I420_10LE", HLG, {721, 512, 512}, {225, 225, 225}},
    {"format=GRAY8", "P010_10LE", PQ, {573, 512, 512}, {225}},
    {"format=RGB", "RGB", "colorimetry=1:1:14:7", {148, 148, 148}, {225, 225, 225}},
    {"format=RGB fill=white", "RGBA", NULL, {0, 255, 0, 0}, {255, 255, 255}},
    {"format=RGB fill=white border-mode=reflect", "RGBA", NULL, {0, 255, 0, 0}, {255, 255, 255}},
    {"format=BGRx fill=blue", "AYUV", NULL, {235, 128, 128, 51}, {51, 51, 255, 255}},
    {"format=BGRA fill=white", "RGBA", NULL, {0, 255, 0, 9}, {0, 255, 0, 9}},
    {"format=RGB", "RGB", LIMITED_RGB, {16, 235, 126}, {0, 255, 128}},
    {"format=BGR", "RGBx", LIMITED_RGB, {16, 235, 126}, {0, 255, 128}},
    {"", "RGB", LIMITED_RGB, {16, 235, 126}, {16, 235, 126}},
    {"format=RGB input-range=<7800,8440>", "GRAY16_LE", NULL, {8120}, {128, 128, 128}},
    {"format=auto input-range=<0,4095>", "GRAY16_BE", NULL, {4095}, {255}},
    {"format=GRAY8 input-range=<10,20>", "GRAY8", NULL, {12}, {51}},
};

GST_START_TEST(a_flat_frame_gives_this_pixel)
{
  const GstVideoInfo info = video_info(pixels[__i__].format, 8, 4, pixels[__i__].fields);

  for (int placer = 0; placer < N_PLACERS; placer++) {
    GstHarness *rig = rig_for(placer, pixels[__i__].settings, &info);
    g_autoptr(GstBuffer) output = process(rig, flat_frame(&info, pixels[__i__].input));

    assert_pixel(rig, output, 3, 1, pixels[__i__].output, 0);
    if (*pixels[__i__].settings)
      fail_unless_equals_int(rig_output_info(rig).colorimetry.range, GST_VIDEO_COLOR_RANGE_0_255);
    rig_expect_silence(rig);
    gst_harness_teardown(rig);
  }
}
GST_END_TEST

GST_START_TEST(tone_mapped_video_is_labelled_and_filled_as_srgb)
{
  const GstVideoInfo info = video_info("P010_10LE", 8, 4, NULL);
  GstHarness *rig = rig_for(__i__, "format=RGB width=16 height=4 fill=114", NULL);

  gst_harness_set_src_caps_str(
      rig, "video/x-raw,format=P010_10LE,width=8,height=4,framerate=30/1," PQ
           ",content-light-level=(string)1000:400,mastering-display-info=(string)35400:14600:8500:"
           "39850:6550:2300:15635:16450:10000000:1");
  g_autoptr(GstBuffer) output = process(rig, frame_new(&info, 0));
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->sinkpad);
  const GstStructure *fields = gst_caps_get_structure(caps, 0);

  fail_unless_equals_string(gst_structure_get_string(fields, "colorimetry"), "sRGB");
  fail_if(gst_structure_has_field(fields, "content-light-level") ||
          gst_structure_has_field(fields, "mastering-display-info"));
  assert_pixel(rig, output, 0, 0, (int[4]){114, 114, 114}, 0);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* An input's label, downstream's caps, and the label that goes out with the samples unchanged. */
static const char *const labels[][3] = {
    {",colorimetry=1:0:0:0", "video/x-raw", "1:4:16:4"},
    {"", "video/x-raw,colorimetry=bt709", "bt709"},
};

GST_START_TEST(a_label_that_is_left_open_changes_no_sample)
{
  const GstVideoInfo info = video_info("I420", 8, 4, NULL);
  GstHarness *rig = rig_for(0, "left=1 bottom=600", NULL);
  g_autofree char *input =
      g_strconcat("video/x-raw,format=I420,width=8,height=4", labels[__i__][0], NULL);

  gst_harness_set_caps_str(rig, input, labels[__i__][1]);
  g_autoptr(GstBuffer) output = process(rig, flat_frame(&info, (int[4]){81, 90, 240}));
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->sinkpad);

  assert_pixel(rig, output, 4, 2, (int[4]){81, 90, 240}, 0);
  fail_unless_equals_string(
      gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry"), labels[__i__][2]);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Red, as each camera codes it. The batch is the first one's. */
static const struct {
  const char *fields;
  int red[4];
} cameras[] = {
    {"colorimetry=bt601", {81, 90, 240}},
    {"colorimetry=bt709", {63, 102, 240}},
    {"colorimetry=1:4:0:0", {76, 85, 255}},
};

GST_START_TEST(cameras_that_differ_are_converted_to_the_batchs_colours)
{
  g_autoptr(Stack) stack = stack_new(3, "");

  stack_set_offsets(stack, 1, 1, 0);
  for (int input = 0; input < 3; input++) {
    const int camera = (input + __i__) % 3;

    stack_set_input(stack, input, "NV12", input ? 4 : 8, 4, cameras[camera].fields);
    g_autoptr(GstBuffer) frame = flat_frame(&stack->infos[input], cameras[camera].red);
    stack_push(stack, input, frame, 0);
  }

  g_autoptr(GstBuffer) batch = stack_pull(stack);
  for (int slot = 0; slot < 3; slot++)
    assert_pixel(stack->out, batch, 4, 4 * slot, cameras[__i__].red, 2);
  rig_expect_silence(stack->out);
}
GST_END_TEST

GST_START_TEST(hdr_beside_other_video_needs_a_format)
{
  g_autoptr(Stack) stack = stack_new(2, __i__ ? "format=auto" : "");

  for (int input = 0; input < 2; input++) {
    stack_set_input(stack, input, "P010_10LE", 8, 4, input ? PQ : "colorimetry=bt709");
    g_autoptr(GstBuffer) frame = flat_frame(&stack->infos[input], (int[4]){573, 512, 512});
    stack_push(stack, input, frame, 0);
  }
  if (__i__) {
    g_autoptr(GstBuffer) batch = stack_pull(stack);

    assert_pixel(stack->out, batch, 0, 0, (int[4]){148, 148, 148}, 0);
    assert_pixel(stack->out, batch, 0, 4, (int[4]){225, 225, 225}, 0);
  } else {
    gst_event_unref(stack_pull_event(stack, GST_EVENT_EOS));
    rig_expect_error(stack->out, "sink_1", "with PQ", "format=RGB");
  }
}
GST_END_TEST

GST_START_TEST(a_grey_camera_takes_no_colour_from_the_others)
{
  g_autoptr(Stack) stack = stack_new(2, "format=auto");

  for (int input = 0; input < 2; input++) {
    stack_set_input(stack, input, input == __i__ ? "GRAY8" : "BGR", 8, 4, NULL);
    g_autoptr(GstBuffer) frame = flat_frame(&stack->infos[input], (int[4]){200, 100, 50});
    stack_push(stack, input, frame, 0);
  }
  g_autoptr(GstBuffer) batch = stack_pull(stack);

  fail_unless_equals_string(rig_output_info(stack->out).finfo->name, "RGB");
  assert_pixel(stack->out, batch, 0, 4 * __i__, (int[4]){200, 200, 200}, 0);
  assert_pixel(stack->out, batch, 0, 4 * !__i__, (int[4]){200, 100, 50}, 0);
}
GST_END_TEST

/* Mosaics ====================================================================================== */

/* A flat (204, 102, 51), which every depth holds exactly or nearly so. */
static GstBuffer *push_mosaic_caps(GstHarness *rig, const char *order, const char *depth)
{
  const int largest = *depth ? (1 << g_ascii_strtoull(depth, NULL, 10)) - 1 : 255;
  g_autofree char *caps =
      g_strdup_printf("video/x-bayer,format=%s%s,width=8,height=6,framerate=30/1", order, depth);
  GByteArray *bytes = g_byte_array_new();

  for (int i = 0; i < 8 * 6; i++) {
    const char site = order[i / 8 % 2 * 2 + i % 2];
    const int sample = largest * (site == 'r' ? 4 : site == 'g' ? 2 : 1) / 5;
    const guint8 pair[] = {sample & 0xff, sample >> 8, sample & 0xff};

    g_byte_array_append(bytes, pair + g_str_has_suffix(depth, "be"), *depth ? 2 : 1);
  }
  gst_harness_set_src_caps_str(rig, caps);

  g_autoptr(GBytes) samples = g_byte_array_free_to_bytes(bytes);
  return gst_buffer_new_wrapped_bytes(samples);
}

GST_START_TEST(a_mosaic_of_any_depth_is_demosaiced)
{
  static const char *const orders[] = {"bggr", "rggb", "grbg", "gbrg"};
  static const char *const depths[] = {"",     "10le", "10be", "12le", "12be",
                                       "14le", "14be", "16le", "16be"};
  GstHarness *rig = rig_for(__i__, "format=RGB width=16 height=12 scale=stretch", NULL);

  for (gsize i = 0; i < 4 * G_N_ELEMENTS(depths); i++) {
    g_autoptr(GstBuffer) output = process(rig, push_mosaic_caps(rig, orders[i % 4], depths[i / 4]));

    assert_pixel(rig, output, 0, 0, (int[4]){204, 102, 51}, 0);
    assert_pixel(rig, output, 9, 5, (int[4]){204, 102, 51}, 0);
  }
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(auto_demosaics_for_a_border_that_would_cut_the_pattern)
{
  static const char *const borders[] = {"left=1 right=1", "top=1", "right=1", "width=11"};
  GstHarness *rig = rig_new("padborder format=auto %s", borders[__i__]);
  g_autoptr(GstBuffer) output = process(rig, push_mosaic_caps(rig, "rggb", ""));

  assert_pixel(rig, output, 4, 3, (int[4]){204, 102, 51}, 0);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(a_batch_of_mosaics_needs_a_format)
{
  GstHarness *rig = rig_for(__i__, "", NULL);

  gst_harness_push(rig, push_mosaic_caps(rig, "rggb", ""));
  g_autoptr(GstMessage) message =
      gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(rig->element), 60 * GST_SECOND, GST_MESSAGE_ERROR);
  gst_bus_post(GST_ELEMENT_BUS(rig->element), g_steal_pointer(&message));
  rig_expect_error(rig, "Bayer", "`format`");
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(a_camera_is_asked_for_a_mosaic_only_if_it_has_nothing_else)
{
  GstHarness *rig = rig_for(__i__ / 2, "format=RGB", NULL);
  g_autoptr(GstCaps) mosaic = gst_caps_from_string("video/x-bayer,format=rggb");

  gst_harness_set_src_caps_str(rig, __i__ % 2 ? "video/x-bayer,format=rggb,width=8,height=6"
                                              : "video/x-raw,format=YUY2,width=8,height=6");
  g_autoptr(GstCaps) offers = gst_pad_peer_query_caps(rig->srcpad, NULL);
  fail_unless_equals_int(gst_caps_can_intersect(offers, mosaic), __i__ % 2);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* format=auto ================================================================================== */

GST_START_TEST(auto_converts_only_what_downstream_does_not_take)
{
  static const char *const cases[][3] = {
      {"NV12", "video/x-raw", "NV12"},
      {"NV12", "video/x-raw,format={BGRx,NV12}", "NV12"},
      {"NV12", "video/x-raw,format={I420,GRAY8,BGRx}", "BGRx"},
      {"P010_10LE", "video/x-raw,format=GRAY8", "GRAY8"},
      {"GRAY16_LE", "video/x-raw,format={RGB,GRAY8}", "GRAY8"},
  };
  const GstVideoInfo info = video_info(cases[__i__][0], 8, 4, NULL);

  for (int placer = 0; placer < N_PLACERS; placer++) {
    GstHarness *rig = rig_for(placer, "format=auto", NULL);

    gst_harness_set_sink_caps_str(rig, cases[__i__][1]);
    rig_set_input(rig, &info);
    gst_buffer_unref(process(rig, frame_new(&info, 0)));
    fail_unless_equals_string(rig_output_info(rig).finfo->name, cases[__i__][2]);
    rig_expect_silence(rig);
    gst_harness_teardown(rig);
  }
}
GST_END_TEST

GST_START_TEST(a_refused_format_gets_advice_that_works)
{
  static const char *const cases[][3] = {
      {"format=auto", "video/x-raw,format=I420", "videoconvert"},
      {"format=RGB", "video/x-raw,format=I420", "videoconvert"},
      {"format=RGB", "video/x-raw,format={I420,BGRx}", "format=auto"},
  };
  const GstVideoInfo info = video_info("YUY2", 8, 4, NULL);
  GstHarness *rig = rig_for(0, cases[__i__][0], NULL);

  gst_harness_set_sink_caps_str(rig, cases[__i__][1]);
  rig_set_input(rig, &info);
  rig_expect_refusal(rig, frame_new(&info, 0));
  rig_expect_error(rig, "Downstream does not take format=", cases[__i__][2]);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Fields and crops ============================================================================= */

/* A bar that has moved between the fields. */
static guint moving_bar(int x, int y)
{
  return ABS(x - 20 - y % 2 * 16) < 6 ? 235 : 16;
}

static GBytes *tensor_of(int placer, const char *format, const char *fields)
{
  const GstVideoInfo info = video_info("I420", 72, 48, fields);
  GstHarness *rig = rig_new("identity ! %s width=64 height=64 scale=fit format=%s ! totensor",
                            placers[placer], format);
  GstBuffer *frame = frame_new_drawn(&info, moving_bar);

  gst_harness_use_systemclock(rig);
  rig_set_input(rig, &info);
  if (fields)
    GST_BUFFER_FLAG_SET(frame, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  g_autoptr(GstBuffer) tensor = process(rig, frame);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
  return bytes_of(tensor);
}

GST_START_TEST(interlaced_video_reaches_a_tensor_as_if_it_were_progressive)
{
  g_autoptr(GBytes) expected = tensor_of(__i__, "RGB", NULL);
  g_autoptr(GBytes) interleaved = tensor_of(__i__, "RGBP", "interlace-mode=interleaved");
  g_autoptr(GBytes) mixed = tensor_of(__i__, "auto", "interlace-mode=mixed");

  fail_unless(g_bytes_equal(interleaved, expected) && g_bytes_equal(mixed, expected));
}
GST_END_TEST

static guint position(int x, int y)
{
  return 10 * y + x;
}

GST_START_TEST(a_crop_meta_within_the_caps_is_the_picture)
{
  /* The meta, and the picture that it gives. They come in one stream. */
  static const EkRect crops[][2] = {
      {{2, 4, 6, 8}, {2, 4, 6, 8}},   {{4, 2, 6, 8}, {4, 2, 6, 8}},
      {{1, 3, 5, 7}, {2, 4, 4, 6}},   {{6, 10, 50, 50}, {6, 10, 4, 6}},
      {{0, 0, 0, 0}, {0, 0, 10, 16}}, {{-4, 0, 8, 8}, {0, 0, 10, 16}},
  };
  const GstVideoInfo info = video_info("I420", 10, 16, NULL);
  GstHarness *rig = rig_for(__i__, "", &info);

  for (gsize i = 0; i < G_N_ELEMENTS(crops); i++) {
    const EkRect given = crops[i][0], shown = crops[i][1];
    GstBuffer *frame = frame_new_drawn(&info, position);
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(frame);

    crop->x = given.x, crop->y = given.y, crop->width = given.width, crop->height = given.height;
    gst_buffer_add_video_region_of_interest_meta(frame, "dot", shown.x + 1, shown.y + 2, 1, 1);
    g_autoptr(GstBuffer) output = process(rig, frame);
    const GstVideoInfo out = rig_output_info(rig);
    const GstVideoRegionOfInterestMeta *dot =
        gst_buffer_get_video_region_of_interest_meta_id(output, 0);

    fail_unless(out.width == shown.width && out.height == shown.height, "%dx%d", out.width,
                out.height);
    assert_pixel(rig, output, 1, 2, (int[4]){(int)position(shown.x + 1, shown.y + 2)}, 0);
    fail_unless(__i__ == 2 || (dot->x == 1 && dot->y == 2)); /* tiles have no regions */
    fail_if(shown.x && gst_buffer_get_video_crop_meta(output));
  }
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Ranges ======================================================================================= */

/* From 7800 to 8440. */
static guint thermal(int x, int y)
{
  return 7800 + CLAMP(x - 16, 0, 640);
}

static guint warmer(int x, int y)
{
  return thermal(x, y) + 512;
}

static int count_levels(GstHarness *rig, GstBuffer *output)
{
  const GstVideoInfo info = rig_output_info(rig);
  const EkImage view = frame_view(&info, output);
  gboolean is_used[256] = {0};
  int count = 0;

  for (int y = 0; y < view.height; y++)
    for (int x = 0; x < view.width; x++)
      count += !is_used[ref_get(&view, 0, x, y)]++;
  return count;
}

GST_START_TEST(a_thermal_camera_gets_all_levels_or_one_warning)
{
  static const char *const settings[] = {"format=RGB input-range=<7800,8440>",
                                         "format=RGB auto-range=true", "format=RGB"};
  const GstVideoInfo info = video_info("GRAY16_LE", 672, 4, NULL);
  const gboolean has_range = __i__ % 3 < 2;
  GstHarness *rig = rig_for(__i__ / 3, settings[__i__ % 3], &info);

  for (int n = 0; n < 2; n++) {
    g_autoptr(GstBuffer) output = process(rig, frame_new_drawn(&info, thermal));
    fail_unless_equals_int(count_levels(rig, output), has_range ? 256 : 4);
  }
  if (!has_range)
    rig_expect_warning(rig, "input-range=\"<7800,8440>\"", "auto-range=true");
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* The range goes halfway, to <8056, 8696>. With a range for each tile, or a step for each batch, it
 * would be another. */
GST_START_TEST(a_smoothed_range_takes_one_step_for_each_frame)
{
  const GstVideoInfo info = video_info("GRAY16_LE", 672, 4, NULL);
  GstHarness *rig =
      rig_for(__i__,
              __i__ == 2 ? "format=GRAY8 auto-range=true smoothing=0.5 width=400 height=4 slots=1"
                         : "format=GRAY8 auto-range=true smoothing=0.5",
              &info);

  gst_buffer_unref(process(rig, frame_new_drawn(&info, thermal)));
  if (__i__ == 2)
    gst_buffer_unref(gst_harness_pull(rig));

  g_autoptr(GstBuffer) first = process(rig, frame_new_drawn(&info, warmer));
  assert_pixel(rig, first, 0, 0, (int[4]){102}, 0);
  if (__i__ == 2) {
    g_autoptr(GstBuffer) second = gst_harness_pull(rig);
    assert_pixel(rig, second, 0, 0, (int[4]){204}, 0); /* 8312 + 256 */
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(each_input_of_a_batch_has_its_own_range)
{
  g_autoptr(Stack) stack = stack_new(2, "format=GRAY8 auto-range=true smoothing=0.9");

  for (int input = 0; input < 2; input++)
    stack_set_input(stack, input, "GRAY16_LE", 672, 4, NULL);
  for (int n = 0; n < 2; n++) {
    for (int input = 0; input < 2; input++) {
      g_autoptr(GstBuffer) frame = frame_new_drawn(&stack->infos[0], input ? warmer : thermal);
      stack_push(stack, input, frame, tick(n));
    }
    g_autoptr(GstBuffer) batch = stack_pull(stack);
    for (int slot = 0; slot < 2; slot++)
      assert_pixel(stack->out, batch, 336, 4 * slot, (int[4]){128}, 0);
  }
}
GST_END_TEST

/* Changes ====================================================================================== */

GST_START_TEST(a_change_that_a_batchs_consumer_cannot_follow_is_undone)
{
  const GstVideoInfo info = video_info("RGB", 8, 4, NULL);
  GstHarness *rig =
      rig_new("padborder name=first ! %s ! capsfilter caps=video/x-raw,format=RGB", placers[__i__]);

  gst_harness_use_systemclock(rig);
  rig_set_input(rig, &info);
  gst_buffer_unref(process(rig, frame_new(&info, 0)));
  rig_set(rig, "first::format=BGR");
  gst_buffer_unref(process(rig, frame_new(&info, 0)));
  rig_expect_warning(rig, "format=BGR", "The old value stays");
  rig_set(rig, "first::left=4");
  gst_buffer_unref(process(rig, frame_new(&info, 0)));
  fail_unless_equals_int(rig_output_info(rig).width, 12);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *conversions_suite(void)
{
  Suite *suite = suite_create("conversions");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, a_flat_frame_gives_this_pixel, 0, G_N_ELEMENTS(pixels));
  tcase_add_loop_test(tests, tone_mapped_video_is_labelled_and_filled_as_srgb, 0, N_PLACERS);
  tcase_add_loop_test(tests, a_label_that_is_left_open_changes_no_sample, 0, G_N_ELEMENTS(labels));
  tcase_add_loop_test(tests, cameras_that_differ_are_converted_to_the_batchs_colours, 0, 3);
  tcase_add_loop_test(tests, hdr_beside_other_video_needs_a_format, 0, 2);
  tcase_add_loop_test(tests, a_grey_camera_takes_no_colour_from_the_others, 0, 2);
  tcase_add_loop_test(tests, a_mosaic_of_any_depth_is_demosaiced, 0, N_PLACERS);
  tcase_add_loop_test(tests, auto_demosaics_for_a_border_that_would_cut_the_pattern, 0, 4);
  tcase_add_loop_test(tests, a_batch_of_mosaics_needs_a_format, 1, N_PLACERS);
  tcase_add_loop_test(tests, a_camera_is_asked_for_a_mosaic_only_if_it_has_nothing_else, 0,
                      2 * N_PLACERS);
  tcase_add_loop_test(tests, auto_converts_only_what_downstream_does_not_take, 0, 5);
  tcase_add_loop_test(tests, a_refused_format_gets_advice_that_works, 0, 3);
  tcase_add_loop_test(tests, interlaced_video_reaches_a_tensor_as_if_it_were_progressive, 0,
                      N_PLACERS);
  tcase_add_loop_test(tests, a_crop_meta_within_the_caps_is_the_picture, 0, N_PLACERS);
  tcase_add_loop_test(tests, a_thermal_camera_gets_all_levels_or_one_warning, 0, 3 * N_PLACERS);
  tcase_add_loop_test(tests, a_smoothed_range_takes_one_step_for_each_frame, 0, N_PLACERS);
  tcase_add_test(tests, each_input_of_a_batch_has_its_own_range);
  tcase_add_loop_test(tests, a_change_that_a_batchs_consumer_cannot_follow_is_undone, 1, N_PLACERS);
  return suite;
}

GST_CHECK_MAIN(conversions)
