/* Bayer mosaics in nonlinearfilter and padborder: each site against the reference on its own. */
#include "rig.h"

static const char *const formats[] = {"bggr",     "rggb",     "grbg",     "gbrg",
                                      "rggb10le", "bggr12be", "gbrg14le", "grbg16be"};

typedef struct {
  const char *format;
  int width, height;
  GstBuffer *buffer;
} Mosaic;

static int depth_of(const Mosaic *mosaic)
{
  return mosaic->format[4] ? (int)g_ascii_strtoll(mosaic->format + 4, NULL, 10) : 8;
}

static int stride_of(const Mosaic *mosaic)
{
  return GST_ROUND_UP_4(mosaic->width) * (depth_of(mosaic) > 8 ? 2 : 1);
}

/* Valid while the buffer lives. */
static EkImage site_of(const Mosaic *mosaic, int site)
{
  const int size = depth_of(mosaic) > 8 ? 2 : 1, stride = stride_of(mosaic);
  const gboolean swapped =
      g_str_has_suffix(mosaic->format, G_BYTE_ORDER == G_LITTLE_ENDIAN ? "be" : "le");
  GstMapInfo map;

  gst_buffer_map(mosaic->buffer, &map, GST_MAP_READ);
  fail_unless_equals_int(map.size, stride * mosaic->height);
  const EkImage view = {
      .format = {.type = size == 1 ? EK_SAMPLE_U8
                         : swapped ? EK_SAMPLE_U16_SWAPPED
                                   : EK_SAMPLE_U16,
                 .depth = depth_of(mosaic),
                 .n_components = 1,
                 .components = {{.step = 2}}},
      .width = mosaic->width / 2,
      .height = (mosaic->height + 1 - site / 2) / 2,
      .planes = {{map.data + site / 2 * stride + site % 2 * size, 2 * stride}},
  };
  gst_buffer_unmap(mosaic->buffer, &map);
  return view;
}

static Mosaic mosaic_new(const char *format, int width, int height)
{
  Mosaic mosaic = {format, width, height, NULL};
  g_autoptr(GRand) random = g_rand_new_with_seed(width);

  mosaic.buffer = gst_buffer_new_allocate(NULL, (gsize)stride_of(&mosaic) * height, NULL);
  for (int site = 0; site < 4; site++) {
    const EkImage view = site_of(&mosaic, site);
    for (int y = 0; y < view.height; y++)
      for (int x = 0; x < view.width; x++)
        ref_set(&view, 0, x, y, g_rand_int_range(random, 0, 1 << depth_of(&mosaic)));
  }
  return mosaic;
}

static GstHarness *rig_for(const char *element, const Mosaic *input)
{
  GstHarness *rig = rig_new("%s", element);
  g_autofree char *caps =
      g_strdup_printf("video/x-bayer,format=%s,width=%d,height=%d,framerate=30/1", input->format,
                      input->width, input->height);
  gst_harness_set_src_caps_str(rig, caps);
  return rig;
}

static Mosaic run(const char *element, const Mosaic *input)
{
  GstHarness *rig = rig_for(element, input);
  Mosaic output = {input->format, .buffer = rig_process(rig, input->buffer)};
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->sinkpad);
  const GstStructure *fields = gst_caps_get_structure(caps, 0);

  fail_unless(gst_structure_has_name(fields, "video/x-bayer"));
  fail_unless_equals_string(gst_structure_get_string(fields, "format"), input->format);
  gst_structure_get(fields, "width", G_TYPE_INT, &output.width, "height", G_TYPE_INT,
                    &output.height, NULL);
  rig_expect_no_fault(rig);
  gst_harness_teardown(rig);
  return output;
}

/* Of fill=red. */
static EkColor red_at(const Mosaic *mosaic, int site)
{
  return (EkColor){{mosaic->format[site] == 'r' ? 65535 : 0}};
}

GST_START_TEST(each_site_is_filtered_alone)
{
  const Mosaic input = mosaic_new(formats[__i__], 42 + 2 * (__i__ % 2), 10 + __i__ % 3);
  g_autofree char *element =
      g_strdup_printf("nonlinearfilter threshold=9 fill=red border-mode=%d function=%s", __i__ % 5,
                      __i__ % 2 ? "tophat" : "median");
  const Mosaic output = run(element, &input),
               expected = mosaic_new(input.format, input.width, input.height);
  EkRankParams params = EK_RANK_PARAMS_INIT;

  params.threshold = 9;
  params.border_mode = __i__ % 5;
  params.morphology = __i__ % 2 ? EK_MORPHOLOGY_TOPHAT : EK_MORPHOLOGY_NONE;
  for (int site = 0; site < 4; site++) {
    const EkImage views[] = {site_of(&output, site), site_of(&expected, site),
                             site_of(&input, site)};
    params.border_color = red_at(&input, site);
    ref_rank_filter(&views[1], &views[2], &params);
    assert_views_equal(&views[0], &views[1]);
  }
  gst_buffer_unref(input.buffer);
  gst_buffer_unref(output.buffer);
  gst_buffer_unref(expected.buffer);
}
GST_END_TEST

/* Centring in 26x17 would put the picture at (3, 3), which goes to the grid. */
GST_START_TEST(each_site_is_padded_alone)
{
  const Mosaic input = mosaic_new(formats[__i__], 20, 11);
  g_autofree char *element =
      g_strdup_printf("padborder no-copy=true fill=red border-mode=%d %s", __i__ % 5,
                      __i__ % 2 ? "borders=<2,2,4,4>" : "width=26 height=17");
  const Mosaic output = run(element, &input), expected = mosaic_new(input.format, 26, 17);
  EkBorderParams params = EK_BORDER_PARAMS_INIT;

  fail_unless(output.width == 26 && output.height == 17);
  params.mode = __i__ % 5;
  for (int site = 0; site < 4; site++) {
    const EkImage views[] = {site_of(&output, site), site_of(&expected, site),
                             site_of(&input, site)};
    params.color = red_at(&input, site);
    ref_copy_with_border(&views[1], &views[2], 1, 1, &params);
    assert_views_equal(&views[0], &views[1]);
  }
  gst_buffer_unref(input.buffer);
  gst_buffer_unref(output.buffer);
  gst_buffer_unref(expected.buffer);
}
GST_END_TEST

/* As v4l2src gives it, with no GstVideoMeta. */
static GstBuffer *with_stride(const Mosaic *mosaic, int stride)
{
  GstBuffer *buffer = gst_buffer_new_allocate(NULL, (gsize)stride * mosaic->height, NULL);
  g_autoptr(GBytes) bytes = bytes_of(mosaic->buffer);
  const guint8 *rows = g_bytes_get_data(bytes, NULL);

  gst_buffer_memset(buffer, 0, 250, -1);
  for (gsize y = 0; y < (gsize)mosaic->height; y++)
    gst_buffer_fill(buffer, y * stride, rows + y * stride_of(mosaic),
                    MIN(stride, stride_of(mosaic)));
  return buffer;
}

/* Rows are padded, or closer together than GStreamer's own. */
GST_START_TEST(the_size_of_a_buffer_tells_its_stride)
{
  static const char *const elements[] = {"nonlinearfilter", "nonlinearfilter radius=0",
                                         "padborder left=2"};
  const Mosaic plain = mosaic_new(__i__ & 1 ? "rggb" : "bggr12be", 42, 10);
  Mosaic camera = plain;

  camera.buffer = with_stride(&plain, (__i__ & 2 ? 64 : 42) * (__i__ & 1 ? 1 : 2));
  const Mosaic output = run(elements[__i__ / 4], &camera),
               expected = run(elements[__i__ / 4], &plain);
  for (int site = 0; site < 4; site++) {
    const EkImage views[] = {site_of(&output, site), site_of(&expected, site)};
    assert_views_equal(&views[0], &views[1]);
  }
  gst_buffer_unref(plain.buffer);
  gst_buffer_unref(camera.buffer);
  gst_buffer_unref(output.buffer);
  gst_buffer_unref(expected.buffer);
}
GST_END_TEST

GST_START_TEST(a_size_that_is_no_number_of_rows_is_an_error)
{
  GstHarness *rig = rig_for("nonlinearfilter", &(Mosaic){"rggb", 16, 10, NULL});

  rig_expect_refusal(rig, gst_buffer_new_allocate(NULL, __i__ ? 205 : 150, NULL));
  rig_expect_error(rig, __i__ ? "205 bytes, which are not 10 rows" : "too small");
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(what_would_break_the_pattern_says_why)
{
  static const char *const cases[][2] = {{"padborder left=1 right=1", "swap its colours"},
                                         {"padborder top=3", "swap its colours"},
                                         {"padborder right=1", "even width"},
                                         {"padborder width=8 scale=fit", "`scale` would mix"},
                                         {"padborder backdrop=true left=2", "set `format`"},
                                         {"nonlinearfilter", "even width"}};
  const Mosaic input = mosaic_new("rggb", __i__ < 5 ? 16 : 15, 8);
  GstHarness *rig = rig_for(cases[__i__][0], &input);

  rig_expect_refusal(rig, input.buffer);
  rig_expect_error(rig, cases[__i__][1]);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(a_camera_with_a_choice_is_not_asked_for_a_mosaic_to_scale)
{
  GstHarness *rig = rig_new("padborder width=64 height=64 scale=fit");
  g_autoptr(GstCaps) camera = gst_caps_from_string(
      "video/x-bayer,format=rggb,width=64,height=48;video/x-raw,format=YUY2,width=64,height=48");
  g_autoptr(GstCaps) offers = gst_pad_peer_query_caps(rig->srcpad, camera);

  fail_if(gst_caps_is_empty(offers));
  for (guint i = 0; i < gst_caps_get_size(offers); i++)
    fail_unless(gst_structure_has_name(gst_caps_get_structure(offers, i), "video/x-raw"));
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *bayer_suite(void)
{
  Suite *suite = suite_create("bayer");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, each_site_is_filtered_alone, 0, G_N_ELEMENTS(formats));
  tcase_add_loop_test(tests, each_site_is_padded_alone, 0, G_N_ELEMENTS(formats));
  tcase_add_loop_test(tests, the_size_of_a_buffer_tells_its_stride, 0, 12);
  tcase_add_loop_test(tests, a_size_that_is_no_number_of_rows_is_an_error, 0, 2);
  tcase_add_loop_test(tests, what_would_break_the_pattern_says_why, 0, 6);
  tcase_add_test(tests, a_camera_with_a_choice_is_not_asked_for_a_mosaic_to_scale);
  return suite;
}

GST_CHECK_MAIN(bayer)
