/* totensor places a picture as padborder does, and leaves those of a batch where they are. */
#include "rig.h"

#define LETTERBOX "width=32 height=32 scale=fit fill=114"
#define TILES "cropstack regions=tiles width=12 height=8 slots=6"

static void push_tag(GstHarness *rig, const char *orientation)
{
  gst_harness_push_event(
      rig, gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, orientation, NULL)));
}

/* Beside padborder ============================================================================= */

/* All that comes with a tensor and says where its picture lies. */
static char *describe(GstHarness *rig, GstBuffer *tensor)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->sinkpad);
  g_autoptr(GstEvent) tags = gst_pad_get_sticky_event(rig->sinkpad, GST_EVENT_TAG, 0);
  GstCustomMeta *meta = gst_buffer_get_custom_meta(tensor, "GstPadBorderMeta");
  const GstVideoRegionOfInterestMeta *box = gst_buffer_get_video_region_of_interest_meta(tensor);
  GstTagList *list = NULL;

  if (tags)
    gst_event_parse_tag(tags, &list);
  return gst_info_strdup_printf(
      "%" GST_PTR_FORMAT " %" GST_PTR_FORMAT " %" GST_PTR_FORMAT " box %ux%u+%u+%u", caps,
      meta ? gst_custom_meta_get_structure(meta) : NULL, list, box ? box->w : 0, box ? box->h : 0,
      box ? box->x : 0, box ? box->y : 0);
}

typedef struct {
  const char *before, *placement, *format, *numbers, *tag;
} Job;

/* The frames are pushed in turn, so that a later tensor is written over an earlier one. */
static void assert_as_two_elements(const Job *job, GstCaps *caps, GstBuffer *const frames[2])
{
  const char *before = job->before ? job->before : "identity";
  GstHarness *const rigs[] = {
      rig_new("%s ! totensor %s %s", before, job->placement, job->numbers),
      rig_new("%s ! padborder %s format=\"%s\" ! totensor video-direction=identity %s", before,
              job->placement, job->format, job->numbers)};
  g_autofree char *input = gst_caps_to_string(caps);

  for (int r = 0; r < 2; r++) {
    gst_harness_set_src_caps(rigs[r], gst_caps_ref(caps));
    if (job->tag)
      push_tag(rigs[r], job->tag);
  }
  for (int i = 0; i < 2; i++) {
    g_autoptr(GstBuffer) one = rig_process(rigs[0], frames[i]);
    g_autoptr(GstBuffer) two = rig_process(rigs[1], frames[i]);
    g_autoptr(GBytes) actual = bytes_of(one), expected = bytes_of(two);
    g_autofree char *found = describe(rigs[0], one), *wanted = describe(rigs[1], two);

    fail_unless(g_bytes_equal(actual, expected), "frame %d differs with %s %s on %s", i,
                job->placement, job->numbers, input);
    fail_unless_equals_string(found, wanted);
  }
  rig_expect_no_fault(rigs[0]);
  gst_harness_teardown(rigs[0]);
  gst_harness_teardown(rigs[1]);
}

static const char *const geometries[] = {
    "",
    "width=48 height=48 scale=fit",
    "width=21 height=17 scale=down halign=0.2 valign=1",
    "width=20 height=20 scale=cover zoom=1.143",
    "width=24 height=30 scale=cover zoom=0.7 left=3",
    "width=19 height=40 scale=stretch top=1 bottom=2",
    "width=64 height=64 scale=fit trim=true multiple=8",
    "borders=<3,1,0,5>",
    "aspect-ratio=2/1 right=1",
};
static const char *const filters[] = {
    "",
    "scale-method=nearest",
    "scale-method=cubic",
    "scale-method=lanczos",
    "scale-like=opencv",
    "scale-like=opencv scale-method=nearest",
};
static const char *const borders[] = {
    "fill=114",
    "fill=#ff8010",
    "border-values=<1,200,30>",
    "border-mode=replicate fill=white",
    "border-mode=reflect",
    "border-mode=wrap",
    "border-mode=reflect101",
    "backdrop=true",
};
static const char *const ranges[] = {"", "", "", "input-range=<20,200>", "auto-range=true"};
static const char *const directions[] = {"auto", "auto",  "identity", "90r",   "180",
                                         "90l",  "horiz", "vert",     "ul-lr", "ur-ll"};
static const char *const tags[] = {NULL, "rotate-90", "flip-rotate-180"};
static const char *const numbers[] = {
    "",
    "layout=nhwc channels=bgr mean=0.4 std=0.3",
    "type=float16 channels=bgr",
    "type=int8 quant-scale=0.02 zero-point=-3 mean=0.5 std=0.25",
    "type=uint8 quant-scale=0.005 zero-point=20 layout=nhwc",
};
static const char *const labels[] = {
    NULL,
    NULL,
    "interlace-mode=interleaved",
    "interlace-mode=mixed,pixel-aspect-ratio=4/3",
    "pixel-aspect-ratio=10/11",
};
static const char *const yuv_colors[] = {"colorimetry=bt709", "colorimetry=bt2100-pq",
                                         "colorimetry=bt2100-hlg", "colorimetry=1:4:0:0"};
static const char *const rgb_colors[] = {"colorimetry=2:1:7:1", "colorimetry=1:1:14:7"};

#define PICK(list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]

static char *pick_placement(GRand *random, const char *range)
{
  const char *geometry = PICK(geometries);
  const char *filter = PICK(filters);
  const char *border = PICK(borders);

  return g_strdup_printf("%s %s %s %s video-direction=%s", geometry, filter, border, range,
                         PICK(directions));
}

static GstVideoInfo pick_info(GRand *random, const char *format)
{
  const GstVideoInfo plain = video_info(format, 37, 23, NULL);
  const char *label = PICK(labels);

  if (label)
    return video_info(format, 36, 24, label);
  if (GST_VIDEO_INFO_IS_GRAY(&plain) || g_rand_boolean(random))
    return plain;
  return video_info(format, 37, 23,
                    GST_VIDEO_INFO_IS_YUV(&plain) ? PICK(yuv_colors) : PICK(rgb_colors));
}

static GstBuffer *pick_frame(GRand *random, const GstVideoInfo *info)
{
  g_autoptr(GstBuffer) plain = frame_new_random(info, g_rand_int(random));
  GstBuffer *frame = frame_restride(info, plain);

  gst_buffer_add_video_region_of_interest_meta(frame, "face", 10, 8, 9, 7);
  if (GST_VIDEO_INFO_IS_INTERLACED(info))
    GST_BUFFER_FLAG_SET(frame, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  if (g_rand_int_range(random, 0, 6) == 0) {
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(frame);
    *crop = (GstVideoCropMeta){crop->meta, 3, 5, 27, 16};
  }
  return frame;
}

GST_START_TEST(every_format_gives_the_tensor_of_two_elements)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(__i__);

  for (int trial = 0; trial < 8; trial++) {
    const GstVideoInfo info = pick_info(random, format_name(__i__));
    const char *range = PICK(ranges);
    const char *grey = info.finfo->bits == 8 || *range ? "GRAY8" : "";
    g_autofree char *placement = pick_placement(random, range);
    g_autoptr(GstCaps) caps = gst_video_info_to_caps(&info);
    g_autoptr(GstBuffer) first = pick_frame(random, &info);
    g_autoptr(GstBuffer) second = pick_frame(random, &info);
    Job job = {NULL, placement, GST_VIDEO_INFO_IS_GRAY(&info) ? grey : "RGB", .tag = PICK(tags)};

    job.numbers = PICK(numbers);
    assert_as_two_elements(&job, caps, (GstBuffer *[]){first, second});
  }
}
GST_END_TEST

GST_START_TEST(a_mosaic_gives_the_tensor_of_two_elements)
{
  static const char *const formats[] = {"rggb", "gbrg", "bggr16le", "grbg16be"};
  const GstVideoInfo info = video_info(__i__ < 2 ? "GRAY8" : "GRAY16_LE", 36, 24, NULL);
  g_autoptr(GRand) random = g_rand_new_with_seed(__i__);
  g_autoptr(GstCaps) caps = gst_caps_from_string("video/x-bayer,width=36,height=24,framerate=30/1");
  g_autoptr(GstBuffer) first = frame_new_random(&info, 1);
  g_autoptr(GstBuffer) second = frame_new_random(&info, 2);

  gst_caps_set_simple(caps, "format", G_TYPE_STRING, formats[__i__], NULL);
  for (int trial = 0; trial < 8; trial++) {
    g_autofree char *placement = pick_placement(random, PICK(ranges));
    const Job job = {NULL, trial ? placement : "", "RGB", .numbers = PICK(numbers)};

    assert_as_two_elements(&job, caps, (GstBuffer *[]){first, second});
  }
}
GST_END_TEST

GST_START_TEST(the_meta_goes_on_from_an_earlier_padborder)
{
  const GstVideoInfo info = video_info("NV12", 36, 24, NULL);
  const Job job = {"padborder left=6 top=2", LETTERBOX, "RGB", "", "rotate-270"};
  g_autoptr(GstCaps) caps = gst_video_info_to_caps(&info);
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 1);

  assert_as_two_elements(&job, caps, (GstBuffer *[]){frame, frame});
}
GST_END_TEST

/* Beside the reference ========================================================================= */

static const struct {
  const char *format, *settings;
  EkRect to;
  EkScaleParams scale;
} letterboxes[] = {
    {"NV12",
     "scale-like=opencv",
     {0, 7, 32, 18},
     {EK_FILTER_OPENCV_LINEAR, .border_color = {{114, 114, 114}}}},
    {"YUY2",
     "scale-method=cubic valign=0",
     {0, 0, 32, 18},
     {EK_FILTER_CUBIC, .border_color = {{114, 114, 114}}}},
    {"BGRA",
     "left=8 right=8 fill=#102030",
     {8, 11, 16, 9},
     {EK_FILTER_LINEAR, .border_color = {{16, 32, 48}}}},
    {"I420",
     "border-mode=reflect scale-method=lanczos",
     {0, 7, 32, 18},
     {EK_FILTER_LANCZOS, .border_mode = EK_BORDER_REFLECT}},
    {"GRAY8", "scale-method=nearest", {0, 7, 32, 18}, {EK_FILTER_NEAREST, .border_color = {{114}}}},
    {"GRAY16_BE",
     "scale-method=nearest",
     {0, 7, 32, 18},
     {EK_FILTER_NEAREST, .border_color = {{114 * 257}}}},
};

GST_START_TEST(a_letterbox_equals_the_reference)
{
  const GstVideoInfo info = video_info(letterboxes[__i__].format, 80, 45, NULL);
  const GstVideoInfo slot =
      video_info(GST_VIDEO_INFO_IS_GRAY(&info) ? info.finfo->name : "RGB", 32, 32, NULL);
  g_autofree char *element =
      g_strconcat("totensor mean=0.4 std=0.3 " LETTERBOX " ", letterboxes[__i__].settings, NULL);
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 3);
  g_autoptr(GstBuffer) placed = frame_new(&slot, 0);
  g_autoptr(GstBuffer) tensor = rig_run_once(element, &info, frame, NULL);
  const EkImage view = frame_view(&slot, placed);
  const EkTensorParams params = {EK_SAMPLE_F32,
                                 .divisor = slot.finfo->bits == 8 ? 255 : 65535,
                                 {0.4F, 0.4F, 0.4F},
                                 {0.3F, 0.3F, 0.3F}};
  const size_t size = ref_tensor_size(&view, &params);
  g_autofree guint8 *expected = g_malloc(size);

  reference_placing(&view, &slot, &info, frame, (EkPicture){.to = letterboxes[__i__].to},
                    &letterboxes[__i__].scale);
  ref_to_tensor(expected, &view, 1, &params);
  fail_unless(gst_buffer_get_size(tensor) == size &&
              gst_buffer_memcmp(tensor, 0, expected, size) == 0);
}
GST_END_TEST

/* Values ======================================================================================= */

/* A pixel of 200, 200, 200 with a border on its left, in NHWC. */
static const struct {
  const char *settings;
  int border[3], picture;
} bytes[] = {
    {"type=uint8 fill=114", {114, 114, 114}, 200},
    {"type=int8 fill=114", {-14, -14, -14}, 72},
    {"type=int8 zero-point=-128", {-128, -128, -128}, 72},
    {"type=int8 pad-value=0", {0, 0, 0}, 72},
    {"type=uint8 pad-value=<1,2,300> channels=bgr", {1, 2, 255}, 200},
    {"type=int8 quant-scale=0.01 zero-point=5", {5, 5, 5}, 83},
    {"type=int8 quant-scale=0.001 pad-value=-1", {-128, -128, -128}, 127},
    {"type=uint8 quant-scale=0.02 zero-point=128 mean=0.5 std=0.5", {78, 78, 78}, 156},
    {"type=uint8 quant-scale=0.02 zero-point=128 mean=0.5 std=0.5 pad-value=0",
     {128, 128, 128},
     156},
    {"type=int8 divisor=1 quant-scale=16 fill=24", {2, 2, 2}, 12}, /* halves go to even */
};

GST_START_TEST(bytes_are_quantised_or_are_the_samples)
{
  const GstVideoInfo info = video_info("RGB", 1, 1, NULL);
  const gboolean is_signed = strstr(bytes[__i__].settings, "=int8") != NULL;
  GstHarness *rig = rig_new("totensor left=1 layout=nhwc %s", bytes[__i__].settings);
  guint8 values[6];

  gst_harness_set_sink_caps_str(rig, is_signed ? "other/tensors,types=int8,dimensions=3:2:1:1"
                                               : "other/tensors,types=uint8,dimensions=3:2:1:1");
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) tensor = rig_process_owned(rig, frame_new(&info, 200));
  fail_unless_equals_int(gst_buffer_extract(tensor, 0, values, sizeof values), sizeof values);
  for (int i = 0; i < 6; i++)
    fail_unless_equals_int(is_signed ? (gint8)values[i] : values[i],
                           i < 3 ? bytes[__i__].border[i] : bytes[__i__].picture);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Batches ====================================================================================== */

static GBytes *tensor_of(const char *chain, const char *format, const char *tag)
{
  const GstVideoInfo info = video_info(format, 36, 16, NULL);
  GstHarness *rig = rig_new("%s", chain);

  rig_set_input(rig, &info);
  if (tag)
    push_tag(rig, tag);
  g_autoptr(GstBuffer) tensor = rig_process_owned(rig, frame_new_random(&info, 1));
  fail_unless(gst_buffer_get_custom_meta(tensor, "GstPadStackMeta"));
  fail_if(gst_buffer_get_custom_meta(tensor, "GstPadBorderMeta"));
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
  return bytes_of(tensor);
}

GST_START_TEST(a_batch_is_converted_slot_by_slot)
{
  static const char *const formats[] = {"NV12", "I420_10LE", "YUY2", "RGBA"};
  g_autoptr(GBytes) expected = tensor_of(TILES " format=RGB ! totensor", formats[__i__], NULL);
  g_autoptr(GBytes) converted = tensor_of(TILES " ! totensor", formats[__i__], NULL);
  g_autoptr(GBytes) sized =
      tensor_of(TILES " ! totensor width=12 height=8 scale=fit", formats[__i__], NULL);

  fail_unless(g_bytes_equal(converted, expected) && g_bytes_equal(sized, expected));
}
GST_END_TEST

GST_START_TEST(a_batch_is_not_turned_by_a_tag)
{
  g_autofree char *chain = g_strdup_printf(
      TILES " slots=%d video-direction=identity width=36 height=16 ! totensor", __i__ + 1);
  g_autoptr(GBytes) expected = tensor_of(chain, "RGB", NULL);
  g_autoptr(GBytes) tagged = tensor_of(chain, "RGB", "rotate-90");

  fail_unless(g_bytes_equal(tagged, expected));
}
GST_END_TEST

/* The frame is 36x16, and so has two rows above and below it. The second slot is empty. */
GST_START_TEST(a_batchs_borders_and_empty_slots_take_the_pad_value)
{
  const char *stack = TILES " width=36 height=20 slots=2 format=RGBP ! totensor mean=0.3";
  g_autofree char *padding = g_strconcat(stack, " pad-value=<7,8,9>", NULL);
  g_autoptr(GBytes) plain = tensor_of(stack, "NV12", NULL);
  g_autoptr(GBytes) padded = tensor_of(padding, "NV12", NULL);
  const float(*before)[3][20][36] = g_bytes_get_data(plain, NULL);
  const float(*after)[3][20][36] = g_bytes_get_data(padded, NULL);

  fail_unless_equals_int(g_bytes_get_size(padded), 2 * sizeof *after);
  for (int n = 0; n < 2; n++)
    for (int c = 0; c < 3; c++)
      for (int y = 0; y < 20; y++)
        for (int x = 0; x < 36; x++)
          fail_unless(after[n][c][y][x] ==
                      (n == 0 && y >= 2 && y < 18 ? before[n][c][y][x] : (float)(7 + c)));
}
GST_END_TEST

static const char *const not_for_batches[][2] = {
    {"width=16", "placed already"},          {"top=2", "placed already"},
    {"width=6 scale=fit", "placed already"}, {"video-direction=180", "placed already"},
    {"auto-range=true", "one range"},
};

GST_START_TEST(placing_a_batch_is_an_error_at_the_start_and_a_warning_later)
{
  const GstVideoInfo info = video_info("RGB", 12, 8, NULL);
  const char *const *bad = not_for_batches[__i__ / 2];
  g_autoptr(GstBuffer) frame = frame_new(&info, 0);
  GstVideoInfo stacked;
  g_autoptr(GstBuffer) batch =
      rig_run_once(__i__ % 2 ? TILES : TILES " slots=1", &info, frame, &stacked);
  GstHarness *rig = rig_new("totensor %s", bad[0]);

  rig_set_input(rig, &stacked);
  rig_expect_refusal(rig, gst_buffer_ref(batch));
  rig_expect_error(rig, bad[1], "padstack or cropstack");
  gst_harness_teardown(rig);

  rig = rig_new("totensor");
  rig_set_input(rig, &stacked);
  g_autoptr(GstBuffer) before = rig_process(rig, batch);
  rig_set(rig, "%s", bad[0]);
  g_autoptr(GstBuffer) after = rig_process(rig, batch);
  rig_expect_warning(rig, bad[1], "old value stays");
  fail_unless_equals_int(gst_buffer_get_size(after), gst_buffer_get_size(before));
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Neighbours =================================================================================== */

GST_START_TEST(a_converter_in_front_has_no_work_when_totensor_scales)
{
  const GstVideoInfo info = video_info("NV12", 36, 24, NULL);
  g_autoptr(GstBuffer) frame = frame_new_random(&info, 1);
  g_autoptr(GstBuffer) alone = rig_run_once("totensor " LETTERBOX, &info, frame, NULL);
  g_autoptr(GstBuffer) behind =
      rig_run_once("videoconvert ! totensor " LETTERBOX, &info, frame, NULL);
  g_autoptr(GBytes) expected = bytes_of(alone), actual = bytes_of(behind);

  fail_unless(g_bytes_equal(actual, expected));
}
GST_END_TEST

GST_START_TEST(a_shape_that_fits_only_when_turned_waits_for_its_tag)
{
  const GstVideoInfo info = video_info("NV12", 36, 24, NULL);
  GstHarness *rig = rig_new("totensor");

  gst_harness_set_sink_caps_str(rig, "other/tensors,dimensions=24:36:3:1");
  rig_set_input(rig, &info);
  push_tag(rig, "rotate-90");
  gst_buffer_unref(rig_process_owned(rig, frame_new(&info, 0)));
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *placing_suite(void)
{
  Suite *suite = suite_create("totensor-placing");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, every_format_gives_the_tensor_of_two_elements, 0, N_FORMATS);
  tcase_add_loop_test(tests, a_mosaic_gives_the_tensor_of_two_elements, 0, 4);
  tcase_add_test(tests, the_meta_goes_on_from_an_earlier_padborder);
  tcase_add_loop_test(tests, a_letterbox_equals_the_reference, 0, G_N_ELEMENTS(letterboxes));
  tcase_add_loop_test(tests, bytes_are_quantised_or_are_the_samples, 0, G_N_ELEMENTS(bytes));
  tcase_add_loop_test(tests, a_batch_is_converted_slot_by_slot, 0, 4);
  tcase_add_loop_test(tests, a_batch_is_not_turned_by_a_tag, 0, 2);
  tcase_add_test(tests, a_batchs_borders_and_empty_slots_take_the_pad_value);
  tcase_add_loop_test(tests, placing_a_batch_is_an_error_at_the_start_and_a_warning_later, 0,
                      2 * G_N_ELEMENTS(not_for_batches));
  tcase_add_test(tests, a_converter_in_front_has_no_work_when_totensor_scales);
  tcase_add_test(tests, a_shape_that_fits_only_when_turned_waits_for_its_tag);
  return suite;
}

GST_CHECK_MAIN(placing)
