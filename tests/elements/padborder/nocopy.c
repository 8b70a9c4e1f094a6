/* Padding in upstream's own memory, and when that must not happen. */
#include <glib/gstdio.h>

#include "checks.h"

typedef struct {
  GstVideoInfo info;
  GstHarness *rig;
  GstBufferPool *pool;
  GstBuffer *picture; /* what upstream draws, in the default layout */
} Upstream;

typedef enum {
  READS_VIDEO_META,
  IGNORES_VIDEO_META,
  WANTS_ALIGNMENT
} Habit;

static GstBufferPool *take_offered_pool(GstHarness *rig, Habit habit)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->srcpad);
  g_autoptr(GstQuery) query = gst_query_new_allocation(caps, TRUE);
  const GstVideoAlignment alignment = {.padding_right = 32, .padding_bottom = 32};
  GstBufferPool *pool = NULL;
  guint size = 0;

  fail_unless(gst_pad_peer_query(rig->srcpad, query));
  fail_unless(gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL));
  gst_query_parse_nth_allocation_pool(query, 0, &pool, &size, NULL, NULL);

  GstStructure *config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(config, caps, size, 0, 0);
  if (habit != IGNORES_VIDEO_META)
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (habit == WANTS_ALIGNMENT) {
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
    gst_buffer_pool_config_set_video_alignment(config, &alignment);
  }
  fail_unless(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));
  return pool;
}

static Upstream upstream_new(GstVideoInfo info, const char *settings, Habit habit)
{
  GstHarness *rig = rig_new("padborder no-copy=true " SOME_VALUES " %s", settings);

  rig_set_input(rig, &info);
  return (Upstream){info, rig, take_offered_pool(rig, habit), frame_new_random(&info, 1)};
}

static void upstream_free(Upstream *upstream)
{
  rig_expect_no_fault(upstream->rig);
  gst_harness_teardown(upstream->rig);
  gst_buffer_pool_set_active(upstream->pool, FALSE);
  gst_object_unref(upstream->pool);
  gst_buffer_unref(upstream->picture);
}

static GstBuffer *draw(const Upstream *upstream)
{
  GstBuffer *buffer = NULL;

  fail_unless_equals_int(gst_buffer_pool_acquire_buffer(upstream->pool, &buffer, NULL),
                         GST_FLOW_OK);
  /* gamma and videobalance would write past the end. */
  const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
  fail_if(meta && meta->offset[0] != 0);
  gst_buffer_memset(buffer, 0, 99, gst_buffer_get_size(buffer));

  const EkImage dst = frame_view(&upstream->info, buffer);
  const EkImage src = frame_view(&upstream->info, upstream->picture);
  ref_copy_with_border(&dst, &src, 0, 0, &(EkBorderParams)EK_BORDER_PARAMS_INIT);
  return buffer;
}

static const guint8 *address_of(GstBuffer *buffer)
{
  GstMapInfo map;

  fail_unless(gst_buffer_map(buffer, &map, GST_MAP_READ));
  const guint8 *address = map.data;
  gst_buffer_unmap(buffer, &map);
  return address;
}

static gboolean holds(GstBuffer *buffer, const guint8 *address)
{
  return (guintptr)address - (guintptr)address_of(buffer) < gst_buffer_get_size(buffer);
}

/* Gives the input away and checks the result. TRUE if it lies in the input's memory. */
static gboolean pads_in_place(const Upstream *upstream, GstBuffer *input, int left, int top,
                              int mode)
{
  const guint8 *address = address_of(input);
  g_autoptr(GstBuffer) output = rig_process_owned(upstream->rig, input);
  const GstVideoInfo out_info = rig_output_info(upstream->rig);

  /* Downstream has not said that it reads video metas. */
  const GstVideoMeta *meta = gst_buffer_get_video_meta(output);
  fail_unless(!meta || (meta->offset[0] == 0 && meta->stride[0] == out_info.stride[0]));
  assert_padded(upstream->rig, output, &upstream->info, upstream->picture, left, top, mode);
  return holds(output, address);
}

static void check_all_modes(GstVideoInfo info, int left, int top, gboolean in_place)
{
  g_autofree char *settings = g_strdup_printf("borders=<%d,%d,5,3>", left, top);
  Upstream upstream = upstream_new(info, settings, READS_VIDEO_META);

  for (int mode = 0; mode < N_MODES; mode++) {
    rig_set(upstream.rig, "border-mode=%d", mode);
    fail_unless_equals_int(pads_in_place(&upstream, draw(&upstream), left, top, mode), in_place);
  }
  upstream_free(&upstream);
}

GST_START_TEST(every_format_is_padded_in_upstreams_memory)
{
  const char *format = format_name(__i__);
  const gboolean packed_422 = format_layout(format).components[0].step == 2;

  check_all_modes(video_info(format, 7, 5, NULL), 12, 6, TRUE);
  check_all_modes(video_info(format, 8, 6, NULL), 3, 1, !packed_422);
  check_all_modes(video_info(format, 8, 8, "interlace-mode=interleaved"), 4, 4, TRUE);
}
GST_END_TEST

static Upstream usual_upstream(Habit habit)
{
  return upstream_new(video_info("NV12", 16, 12, NULL), "borders=<4,2,4,2>", habit);
}

GST_START_TEST(buffers_are_recycled_and_outputs_are_writable)
{
  Upstream upstream = usual_upstream(READS_VIDEO_META);
  GstBuffer *drawn = draw(&upstream);
  const GQuark mark = g_quark_from_static_string("seen");

  gst_mini_object_set_qdata(GST_MINI_OBJECT(drawn), mark, &upstream, NULL);
  gst_buffer_add_video_region_of_interest_meta(drawn, "box", 1, 1, 2, 2);
  GstBuffer *output = rig_process_owned(upstream.rig, drawn);
  assert_rect(meta_picture(output), 4, 2, 16, 12);
  fail_unless_equals_int(gst_buffer_get_video_region_of_interest_meta_id(output, 0)->x, 5);
  fail_unless(gst_buffer_is_writable(output) && gst_buffer_is_all_memory_writable(output));

  /* A copy of the output shares its memory, and must keep upstream from drawing there. */
  GstBuffer *copy = gst_buffer_copy(output);
  gst_buffer_unref(output);
  g_autoptr(GstBuffer) other = draw(&upstream);
  fail_if(other == drawn);
  gst_buffer_unref(copy);

  for (int i = 0; i < 3; i++) {
    GstBuffer *again = draw(&upstream);

    fail_unless(gst_mini_object_get_qdata(GST_MINI_OBJECT(again), mark) == &upstream);
    fail_unless(pads_in_place(&upstream, again, 4, 2, EK_BORDER_CONSTANT));
  }
  upstream_free(&upstream);
}
GST_END_TEST

/* A decoder keeps a reference to the buffer, or to its memory. */
GST_START_TEST(held_frames_are_copied_and_left_alone)
{
  Upstream upstream = usual_upstream(READS_VIDEO_META);
  GstBuffer *input = draw(&upstream);
  g_autoptr(GstBuffer) before = gst_buffer_copy_deep(input);
  g_autoptr(GstBuffer) held = __i__ ? gst_buffer_ref(input) : gst_buffer_copy(input);

  fail_if(pads_in_place(&upstream, input, 4, 2, EK_BORDER_CONSTANT));
  gst_check_buffer_data(held, address_of(before), gst_buffer_get_size(before));
  upstream_free(&upstream);
}
GST_END_TEST

GST_START_TEST(other_layouts_are_copied)
{
  Upstream upstream = usual_upstream(__i__);
  GstBuffer *input = draw(&upstream);
  const GstVideoMeta *meta = gst_buffer_get_video_meta(input);

  if (__i__ == WANTS_ALIGNMENT)
    fail_unless(meta->stride[0] >= 16 + 32);
  else
    fail_if(meta);
  fail_if(pads_in_place(&upstream, input, 4, 2, EK_BORDER_CONSTANT));
  upstream_free(&upstream);
}
GST_END_TEST

GST_START_TEST(old_pool_serves_a_new_geometry_by_copying)
{
  Upstream upstream = usual_upstream(READS_VIDEO_META);

  rig_set(upstream.rig, "borders=<8,0,0,4>");
  fail_if(pads_in_place(&upstream, draw(&upstream), 8, 0, EK_BORDER_CONSTANT));
  rig_set(upstream.rig, "borders=<4,2,4,20>");
  fail_if(pads_in_place(&upstream, draw(&upstream), 4, 2, EK_BORDER_CONSTANT));
  rig_set(upstream.rig, "borders=<0,0,0,0>");
  fail_if(pads_in_place(&upstream, draw(&upstream), 0, 0, EK_BORDER_CONSTANT));
  fail_unless(pads_in_place(&upstream, gst_buffer_ref(upstream.picture), 0, 0, EK_BORDER_CONSTANT));
  rig_set(upstream.rig, "borders=<4,2,4,2>");
  fail_unless(pads_in_place(&upstream, draw(&upstream), 4, 2, EK_BORDER_CONSTANT));
  upstream_free(&upstream);
}
GST_END_TEST

static GstPadProbeReturn note_address(GstPad *pad, GstPadProbeInfo *probe, gpointer address)
{
  *(const guint8 **)address = address_of(GST_PAD_PROBE_INFO_BUFFER(probe));
  return GST_PAD_PROBE_OK;
}

static GstBuffer *pad_behind(const char *upstream, gboolean *in_place)
{
  g_autofree char *description = g_strdup_printf(
      "videotestsrc num-buffers=1 ! video/x-raw,format=I420,width=64,height=48 ! %s ! padborder "
      "name=pad no-copy=true borders=<6,2,4,8> border-mode=reflect ! fakesink name=sink "
      "async=false",
      upstream);
  GstElement *pipeline = gst_object_ref_sink(gst_parse_launch(description, NULL));
  g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(pipeline), "pad");
  const guint8 *address = NULL;
  g_autoptr(GstSample) sample = NULL;

  gst_pad_add_probe(element->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, note_address, &address,
                    NULL);
  gst_message_unref(play_pipeline(pipeline));
  gst_child_proxy_get(GST_CHILD_PROXY(pipeline), "sink::last-sample", &sample, NULL);
  stop_and_free(pipeline);
  *in_place = holds(gst_sample_get_buffer(sample), address);
  return gst_buffer_ref(gst_sample_get_buffer(sample));
}

GST_START_TEST(real_sources_draw_in_place_unless_there_is_a_tee)
{
  const GstVideoInfo info = video_info("I420", 74, 58, NULL);
  gboolean in_place;

  g_autoptr(GstBuffer) direct = pad_behind("queue", &in_place);
  fail_unless(in_place);
  g_autoptr(GstBuffer) shared = pad_behind("tee name=t ! fakesink async=false t.", &in_place);
  fail_if(in_place);
  assert_frames_equal(&info, direct, shared);
  gst_buffer_unref(pad_behind("videoconvert ! video/x-raw,format=RGB", &in_place));
  fail_unless(in_place);
  gst_buffer_unref(pad_behind("nonlinearfilter", &in_place));
  fail_unless(in_place);
}
GST_END_TEST

GST_START_TEST(padded_buffers_are_offered_only_on_request)
{
  Upstream upstream = usual_upstream(READS_VIDEO_META);

  rig_set(upstream.rig, "no-copy=false");
  fail_if(pads_in_place(&upstream, draw(&upstream), 4, 2, EK_BORDER_CONSTANT));
  gst_buffer_pool_set_active(upstream.pool, FALSE);
  gst_object_unref(upstream.pool);

  upstream.pool = take_offered_pool(upstream.rig, READS_VIDEO_META);
  g_autoptr(GstBuffer) plain = draw(&upstream);
  fail_unless_equals_int(gst_buffer_get_video_meta(plain)->stride[0], upstream.info.stride[0]);
  upstream_free(&upstream);
}
GST_END_TEST

/* In a file, since jpegenc reads the padding of its rows and so never gives the same bytes twice.
 */
static char *write_jpeg(void)
{
  g_autoptr(GstSample) sample =
      play_to_sample("videotestsrc num-buffers=1 pattern=white ! "
                     "video/x-raw,format=I420,width=90,height=48 ! jpegenc ! fakesink name=sink");
  GstBuffer *jpeg = gst_sample_get_buffer(sample);
  g_autofree gpointer bytes = NULL;
  gsize size = 0;
  char *path = NULL;

  gst_buffer_extract_dup(jpeg, 0, gst_buffer_get_size(jpeg), &bytes, &size);
  fail_unless(g_close(g_file_open_tmp(NULL, &path, NULL), NULL));
  fail_unless(g_file_set_contents(path, bytes, (gssize)size, NULL));
  return path;
}

GST_START_TEST(a_decoder_that_writes_whole_strides_spoils_no_plane)
{
  const GstVideoInfo info = video_info("I420", 122, 48, NULL);
  g_autofree char *path = write_jpeg();
  GstBuffer *results[2];

  for (int copy = 0; copy < 2; copy++) {
    g_autofree char *description =
        g_strdup_printf("filesrc location=\"%s\" ! jpegdec ! identity drop-allocation=%d ! "
                        "padborder no-copy=true left=24 right=8 ! fakesink name=sink",
                        path, copy);
    g_autoptr(GstSample) sample = play_to_sample(description);
    results[copy] = gst_buffer_ref(gst_sample_get_buffer(sample));
  }
  g_unlink(path);
  assert_frames_equal(&info, results[0], results[1]);
  gst_buffer_unref(results[0]);
  gst_buffer_unref(results[1]);
}
GST_END_TEST

static Suite *nocopy_suite(void)
{
  Suite *suite = suite_create("padborder-nocopy");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, every_format_is_padded_in_upstreams_memory, 0, N_FORMATS);
  tcase_add_test(tests, buffers_are_recycled_and_outputs_are_writable);
  tcase_add_loop_test(tests, held_frames_are_copied_and_left_alone, 0, 2);
  tcase_add_loop_test(tests, other_layouts_are_copied, IGNORES_VIDEO_META, WANTS_ALIGNMENT + 1);
  tcase_add_test(tests, old_pool_serves_a_new_geometry_by_copying);
  tcase_add_test(tests, real_sources_draw_in_place_unless_there_is_a_tee);
  tcase_add_test(tests, padded_buffers_are_offered_only_on_request);
  tcase_add_test(tests, a_decoder_that_writes_whole_strides_spoils_no_plane);
  return suite;
}

GST_CHECK_MAIN(nocopy)
