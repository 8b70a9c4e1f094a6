/* What all elements do alike: limits, bad buffers, metas, back ends. */
#include <gst/base/gstaggregator.h>

#include "rig.h"

static const char *const filters[] = {
    "nonlinearfilter radius=0",
    "padborder",
    /* From here on they read the frame. */
    "cannyedge",
    "cannyedge output=overlay",
    "nonlinearfilter",
    "padborder top=4 border-mode=reflect",
    /* From here on the result is no single picture. */
    "padstack",
    "cropstack regions=tiles",
    "totensor",
};
enum {
  FIRST_READER = 2,
  FIRST_BATCHER = 6
};

static GstHarness *rig_of(int filter)
{
  GstHarness *rig = rig_new("%s", filters[filter]);

  gst_harness_use_systemclock(rig); /* for padstack's deadline */
  return rig;
}

static void assert_result(GstHarness *rig, GstBuffer *input, GstBuffer *expected)
{
  g_autoptr(GstBuffer) output = rig_process(rig, input);
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->sinkpad);

  assert_results_equal(caps, output, expected);
}

/* padstack looks at caps and buffers on its own thread. */
static void expect_error(GstHarness *rig, const char *cause, const char *detail)
{
  GstBus *bus = GST_ELEMENT_BUS(rig->element);
  GstMessage *error = gst_bus_timed_pop_filtered(bus, 20 * GST_SECOND, GST_MESSAGE_ERROR);

  fail_unless(error != NULL, "no error about %s", cause);
  gst_bus_set_flushing(bus, TRUE);
  gst_bus_set_flushing(bus, FALSE);
  gst_bus_post(bus, error);
  rig_expect_error(rig, cause, detail);
  fail_unless_equals_int(gst_harness_buffers_in_queue(rig), 0);
  gst_harness_teardown(rig);
}

static void push_bad(GstHarness *rig, GstBuffer *buffer)
{
  fail_if(gst_harness_push(rig, buffer) == GST_FLOW_OK && !GST_IS_AGGREGATOR(rig->element));
}

static GstHarness *rig_for(int filter, const GstVideoInfo *info)
{
  GstHarness *rig = rig_of(filter);
  rig_set_input(rig, info);
  return rig;
}

static void expect_refused_buffer(int filter, const GstVideoInfo *info, GstBuffer *buffer,
                                  const char *cause, const char *detail)
{
  GstHarness *rig = rig_for(filter, info);

  push_bad(rig, buffer);
  expect_error(rig, cause, detail);
}

GST_START_TEST(short_buffers_are_errors)
{
  const GstVideoInfo info = video_info("RGBP", 16, 8, NULL);

  expect_refused_buffer(__i__, &info, gst_buffer_new_allocate(NULL, 383, NULL), "383 bytes", "384");
  expect_refused_buffer(__i__, &info, gst_buffer_new(), "too small", "0 bytes");
}
GST_END_TEST

static GstBuffer *planes_with_meta(gsize size, gsize last_offset, int last_stride)
{
  GstBuffer *buffer = gst_buffer_new_wrapped(g_malloc0(size), size);
  gsize offsets[GST_VIDEO_MAX_PLANES] = {0, 128, last_offset};
  int strides[GST_VIDEO_MAX_PLANES] = {16, 16, last_stride};

  gst_buffer_add_video_meta_full(buffer, 0, GST_VIDEO_FORMAT_RGBP, 16, 8, 3, offsets, strides);
  return buffer;
}

GST_START_TEST(metas_that_do_not_fit_are_errors)
{
  const GstVideoInfo info = video_info("RGBP", 16, 8, NULL);
  const GstVideoInfo larger = video_info("RGBP", 16, 10, NULL);
  const GstVideoInfo other = video_info("GBR", 16, 8, NULL);

  expect_refused_buffer(__i__, &info, planes_with_meta(383, 256, 16), "too small", "plane 2");
  expect_refused_buffer(__i__, &info, planes_with_meta(384, 384, 16), "too small", "offset 384");
  expect_refused_buffer(__i__, &info, planes_with_meta(384, 500, 16), "too small", "offset 500");
  expect_refused_buffer(__i__, &info, planes_with_meta(384, 256, G_MAXINT), "too small", "plane 2");
  expect_refused_buffer(__i__, &info, planes_with_meta(384, 256, G_MININT), "too small", "plane 2");
  expect_refused_buffer(__i__, &info, planes_with_meta(384, 256, 15), "stride 15", "16 bytes");
  expect_refused_buffer(__i__, &larger, planes_with_meta(999, 256, 16), "16x8", "16x10");
  expect_refused_buffer(__i__, &other, planes_with_meta(384, 256, 16), "RGBP", "GBR");
}
GST_END_TEST

/* Six rows take four chroma rows as fields. A layout made for progressive video has three. */
static void check_missing_chroma_row(const char *filter, const char *format)
{
  const GstVideoInfo info = video_info(format, 16, 6, "interlace-mode=interleaved");
  const GstVideoInfo tight = video_info(format, 16, 6, NULL),
                     tall = video_info(format, 16, 8, NULL);
  const int n_planes = (int)GST_VIDEO_INFO_N_PLANES(&info);
  GstBuffer *without = frame_new_random(&tight, 1);
  g_autoptr(GstBuffer) with = frame_new(&tall, 0);
  const EkImage from = frame_view(&tight, without), to = frame_view(&tall, with);
  GstHarness *rig = rig_new("%s", filter);

  for (int c = 0; c < to.format.n_components; c++)
    for (int y = 0; y < ref_height(&to, c); y++)
      for (int x = 0; x < ref_width(&to, c); x++)
        ref_set(&to, c, x, y, ref_get(&from, c, x, y < ref_height(&from, c) ? y : y - 2));
  gst_buffer_add_video_meta_full(without, 0, GST_VIDEO_INFO_FORMAT(&info), 16, 6, n_planes,
                                 (gsize *)tight.offset, (int *)tight.stride);
  gst_buffer_add_video_meta_full(with, 0, GST_VIDEO_INFO_FORMAT(&info), 16, 6, n_planes,
                                 (gsize *)tall.offset, (int *)tall.stride);

  gst_harness_add_propose_allocation_meta(rig, GST_VIDEO_META_API_TYPE, NULL);
  rig_set_input(rig, &info);
  const GstVideoInfo out_info = rig_output_info(rig);
  g_autoptr(GstBuffer) expected = rig_process_owned(rig, g_steal_pointer(&with));
  g_autoptr(GstBuffer) output = rig_process_owned(rig, without);
  assert_frames_equal(&out_info, output, expected);
  gst_harness_teardown(rig);
}

GST_START_TEST(a_field_without_its_last_chroma_row_repeats_the_one_before)
{
  check_missing_chroma_row(filters[__i__], "I420");
  check_missing_chroma_row(filters[__i__], "A420");
  check_missing_chroma_row(filters[__i__], "P010_10LE");
}
GST_END_TEST

static gboolean refuse_to_map(GstVideoMeta *meta, guint plane, GstMapInfo *info, gpointer *data,
                              int *stride, GstMapFlags flags)
{
  return FALSE;
}

GST_START_TEST(unmappable_buffers_are_errors)
{
  const GstVideoInfo info = video_info("RGBP", 16, 8, NULL);
  GstBuffer *buffer = planes_with_meta(384, 256, 16);

  gst_buffer_get_video_meta(buffer)->map = refuse_to_map;
  expect_refused_buffer(__i__, &info, buffer, "cannot be mapped", NULL);
}
GST_END_TEST

GST_START_TEST(caps_past_the_limits_are_errors)
{
  static const char *const cases[][3] = {
      {"format=GRAY8,width=32769,height=1", "32769x1", "32768"},
      {"format=GRAY8,width=1,height=2147483647", "1x2147483647", "32768"},
      {"format=RGB,width=32768,height=21846", "32768x21846", "2 GiB"},
      {"format=ARGB64,width=32768,height=32768", "ARGB64", "2 GiB"},
      {"format=I420,width=8,height=8,interlace-mode=fields", "fields", "interleaved"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    GstHarness *rig = rig_of(__i__);
    g_autofree char *caps = g_strconcat("video/x-raw,framerate=30/1,", cases[i][0], NULL);

    gst_harness_set_src_caps_str(rig, caps);
    push_bad(rig, gst_buffer_new());
    expect_error(rig, cases[i][1], cases[i][2]);
  }
}
GST_END_TEST

GST_START_TEST(sizes_may_change_in_a_stream)
{
  static const int sizes[][2] = {
      {64, 48}, {32, 24}, {1, 1}, {EK_MAX_SIDE, 1}, {1, EK_MAX_SIDE - 4}};
  GstHarness *rig = rig_of(__i__);

  for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
    static const char *const formats[][2] = {{"YUY2", "NV12"}, {"RGB", "GRAY8"}};
    const GstVideoInfo info =
        video_info(formats[__i__ >= FIRST_BATCHER][i % 2], sizes[i][0], sizes[i][1], NULL);
    g_autoptr(GstBuffer) input = frame_new_random(&info, i);
    g_autoptr(GstBuffer) alone = rig_run_once(filters[__i__], &info, input, NULL);

    rig_set_input(rig, &info);
    assert_result(rig, input, alone);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(bottom_up_and_oversized_frames_are_read_by_their_meta)
{
  const GstVideoInfo info = video_info("GRAY8", 20, 9, NULL);
  const GstVideoInfo stored = video_info("GRAY8", 24, 12, NULL);
  g_autoptr(GstBuffer) odd = frame_new_random(&stored, 1);
  g_autoptr(GstBuffer) plain = frame_new(&info, 0);
  gsize offsets[GST_VIDEO_MAX_PLANES] = {24 * 11};
  int strides[GST_VIDEO_MAX_PLANES] = {-24};
  const EkBorderParams no_border = EK_BORDER_PARAMS_INIT;

  gst_buffer_add_video_meta_full(odd, 0, GST_VIDEO_FORMAT_GRAY8, 24, 12, 1, offsets, strides);
  const EkImage odd_view = frame_view(&info, odd), plain_view = frame_view(&info, plain);
  ref_copy_with_border(&plain_view, &odd_view, 0, 0, &no_border);

  g_autoptr(GstBuffer) expected = rig_run_once(filters[__i__], &info, plain, NULL);
  GstHarness *rig = rig_for(__i__, &info);

  assert_result(rig, odd, expected);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(metas_times_and_flags_pass_through)
{
  const GstVideoInfo info =
      video_info("NV12", 16, 8, "interlace-mode=interleaved,field-order=bottom-field-first");
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  GstVideoInfo out_info;

  GST_BUFFER_PTS(input) = 3 * GST_SECOND;
  GST_BUFFER_FLAG_SET(input, GST_VIDEO_BUFFER_FLAG_RFF);
  gst_video_region_of_interest_meta_add_param(
      gst_buffer_add_video_region_of_interest_meta(input, "face", 1, 2, 3, 4),
      gst_structure_new_empty("detection"));

  g_autoptr(GstBuffer) output = rig_run_once(filters[__i__], &info, input, &out_info);
  GstVideoRegionOfInterestMeta *region = gst_buffer_get_video_region_of_interest_meta(output);
  fail_unless(region && region->x == 1 && region->y == (guint)(2 + out_info.height - info.height) &&
              region->w == 3 && region->h == 4);
  fail_unless(gst_video_region_of_interest_meta_get_param(region, "detection") != NULL);
  fail_unless_equals_uint64(GST_BUFFER_PTS(output), 3 * GST_SECOND);
  fail_unless(GST_BUFFER_FLAG_IS_SET(output, GST_VIDEO_BUFFER_FLAG_RFF));
  fail_unless_equals_int(GST_VIDEO_INFO_FIELD_ORDER(&out_info), GST_VIDEO_INFO_FIELD_ORDER(&info));
}
GST_END_TEST

GST_START_TEST(upstream_is_offered_a_pool_and_video_meta)
{
  const GstVideoInfo info = video_info("NV12", 16, 8, NULL);
  GstHarness *rig = rig_for(__i__, &info);
  g_autoptr(GstCaps) caps = gst_video_info_to_caps(&info);
  g_autoptr(GstQuery) query = gst_query_new_allocation(caps, TRUE);

  fail_unless(gst_pad_peer_query(rig->srcpad, query));
  fail_unless_equals_int(gst_query_get_n_allocation_pools(query), 1);
  fail_unless(gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL));
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(upstream_is_told_what_downstream_holds)
{
  const GstVideoInfo info = video_info("NV12", 16, 8, NULL);
  GstHarness *rig = rig_of(__i__);

  pad_hold_buffers(rig->sinkpad, 7);
  rig_set_input(rig, &info);
  fail_unless_equals_int(rig_buffers_asked_for(rig), 7);
  gst_harness_teardown(rig);
}
GST_END_TEST

static void expect_active_backend(GstHarness *rig, const char *expected)
{
  g_autofree char *name = NULL;
  g_object_get(rig->element, "active-backend", &name, NULL);
  fail_unless_equals_string(name, expected);
}

GST_START_TEST(active_backend_follows_the_cap_while_running)
{
  const GstVideoInfo info = video_info("GRAY8", 8, 8, NULL);
  g_autofree char *cap = g_strdup(g_getenv("EDGEKIT_CPU"));
  GstHarness *rig = rig_of(__i__);

  expect_active_backend(rig, NULL);
  g_setenv("EDGEKIT_CPU", "scalar", TRUE);
  rig_set_input(rig, &info);
  gst_buffer_unref(rig_process_owned(rig, frame_new(&info, 0)));
  if (cap)
    g_setenv("EDGEKIT_CPU", cap, TRUE);
  else
    g_unsetenv("EDGEKIT_CPU");
  expect_active_backend(rig, "scalar");

  gst_element_set_state(rig->element, GST_STATE_READY);
  expect_active_backend(rig, NULL);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(cuda_memory_is_declared_but_not_offered_on_the_cpu)
{
  GstHarness *rig = rig_new("%s backend=cpu", filters[__i__]);
  g_autoptr(GstPad) pad = gst_pad_get_peer(rig->srcpad);
  g_autoptr(GstCaps) declared = gst_pad_get_pad_template_caps(pad);
  g_autoptr(GstCaps) offered = gst_pad_query_caps(pad, NULL);
  g_autoptr(GstCaps) cuda = gst_caps_from_string(
      "video/x-raw(memory:CUDAMemory),format=NV12,width=8,height=8,framerate=30/1");

  fail_unless(gst_caps_can_intersect(declared, cuda));
  fail_if(gst_caps_can_intersect(offered, cuda));
  fail_if(gst_pad_query_accept_caps(pad, cuda));
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *filters_suite(void)
{
  Suite *suite = suite_create("filters");
  TCase *tests = tcase_create("general");
  const int all = G_N_ELEMENTS(filters);

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, short_buffers_are_errors, 0, all);
  tcase_add_loop_test(tests, metas_that_do_not_fit_are_errors, 0, all);
  tcase_add_loop_test(tests, caps_past_the_limits_are_errors, 0, all);
  tcase_add_loop_test(tests, active_backend_follows_the_cap_while_running, 0, all);
  tcase_add_loop_test(tests, cuda_memory_is_declared_but_not_offered_on_the_cpu, 0, all);
  tcase_add_loop_test(tests, unmappable_buffers_are_errors, FIRST_READER, all);
  tcase_add_loop_test(tests, sizes_may_change_in_a_stream, FIRST_READER, all);
  tcase_add_loop_test(tests, bottom_up_and_oversized_frames_are_read_by_their_meta, FIRST_READER,
                      all);
  tcase_add_loop_test(tests, a_field_without_its_last_chroma_row_repeats_the_one_before,
                      FIRST_READER, FIRST_BATCHER);
  tcase_add_loop_test(tests, metas_times_and_flags_pass_through, FIRST_READER, FIRST_BATCHER);
  tcase_add_loop_test(tests, upstream_is_offered_a_pool_and_video_meta, FIRST_READER,
                      FIRST_BATCHER);
  tcase_add_loop_test(tests, upstream_is_told_what_downstream_holds, 0, FIRST_BATCHER);
  return suite;
}

GST_CHECK_MAIN(filters)
