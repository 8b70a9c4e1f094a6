/* n-threads, and elements and properties that are used from several threads. */
#include "rig.h"

static const guint thread_counts[] = {2, 3, 7, 64, 0};

/* Each is large enough for a few bands, and radius=12 for dozens. */
static const struct {
  const char *element, *format;
  int width, height;
} jobs[] = {
    {"cannyedge low-threshold=300 high-threshold=900", "GRAY8", 1280, 722},
    {"cannyedge output=overlay threshold-mode=auto blur=3", "NV12", 1280, 722},
    {"nonlinearfilter radius=2", "I420", 1280, 722},
    {"nonlinearfilter function=max pattern=disk radius=3", "GRAY16_LE", 1280, 722},
    {"nonlinearfilter radius=12", "GRAY8", 1024, 512},
    {"padborder width=960 height=960 scale=fit format=RGB", "NV12", 1280, 722},
    {"padstack width=960 height=960 scale=fit format=RGB", "NV12", 1280, 722},
    {"cropstack regions=tiles width=320 height=320 format=RGBP", "NV12", 1280, 722},
    {"totensor", "RGB", 1280, 722},
};

static int count_threads(void)
{
  g_autoptr(GDir) tasks = g_dir_open("/proc/self/task", 0, NULL);
  int count = 0;

  while (g_dir_read_name(tasks))
    count++;
  return count;
}

static GstBuffer *process_with_threads(GstHarness *rig, GstBuffer *input, guint n_threads)
{
  g_object_set(rig->element, "n-threads", n_threads, NULL);
  return rig_process(rig, input);
}

static gboolean equals(GstBuffer *a, GstBuffer *b)
{
  GstMapInfo map;
  gboolean equal = gst_buffer_map(b, &map, GST_MAP_READ);

  equal = equal && gst_buffer_memcmp(a, 0, map.data, map.size) == 0;
  gst_buffer_unmap(b, &map);
  return equal;
}

/* It runs first, while the process has no idle threads that a pool could take. */
GST_START_TEST(only_large_frames_start_threads)
{
  const GstVideoInfo small = video_info("GRAY8", 64, 48, NULL);
  const GstVideoInfo large = video_info("GRAY8", 1280, 720, NULL);
  GstHarness *rig = rig_new("cannyedge n-threads=4");
  const int before = count_threads();

  rig_set_input(rig, &small);
  gst_buffer_unref(rig_process_owned(rig, frame_new(&small, 0)));
  fail_unless_equals_int(count_threads(), before);

  rig_set_input(rig, &large);
  gst_buffer_unref(rig_process_owned(rig, frame_new(&large, 0)));
  fail_unless(count_threads() > before);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(any_thread_count_gives_the_same_bytes)
{
  const GstVideoInfo info =
      video_info(jobs[__i__].format, jobs[__i__].width, jobs[__i__].height, NULL);
  GstHarness *rig = rig_new("%s", jobs[__i__].element);
  g_autoptr(GstBuffer) input = frame_new_random(&info, __i__);

  gst_harness_use_systemclock(rig); /* for padstack's deadline */
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) expected = rig_process(rig, input);
  /* The results are kept, so that none is written into a buffer that already holds one. */
  g_autoptr(GstBufferList) results = gst_buffer_list_new();
  for (guint i = 0; i < G_N_ELEMENTS(thread_counts); i++) {
    gst_buffer_list_add(results, process_with_threads(rig, input, thread_counts[i]));
    fail_unless(equals(gst_buffer_list_get(results, i), expected));
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

enum {
  SPIRAL_SIDE = 1024,
  SPIRAL_PITCH = 8
};

/* One band, 4 wide, that winds from the top left corner to the middle. */
static guint weak_spiral(int x, int y)
{
  const int last = SPIRAL_SIDE - 1;
  const int depth = MIN(y < x + SPIRAL_PITCH ? y : x, MIN(last - x, last - y));
  return depth % SPIRAL_PITCH >= SPIRAL_PITCH / 2 ? 120 : 100;
}

GST_START_TEST(one_strong_pixel_lights_a_spiral_across_all_bands)
{
  const GstVideoInfo info = video_info("GRAY8", SPIRAL_SIDE, SPIRAL_SIDE, NULL);
  GstHarness *rig = rig_new("cannyedge");
  g_autoptr(GstBuffer) input = frame_new_drawn(&info, weak_spiral);
  g_autoptr(GstBuffer) expected = frame_new(&info, 0);
  const EkImage in_view = frame_view(&info, input), expected_view = frame_view(&info, expected);
  const EkCannyParams params = EK_CANNY_PARAMS_INIT;

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) unlit = rig_process(rig, input);
  fail_unless(equals(unlit, expected));

  ref_set(&in_view, 0, 20, SPIRAL_PITCH / 2, 170);
  const EkCannyStats stats = ref_canny(&expected_view, &in_view, &params);
  fail_unless(stats.edge_pixels > SPIRAL_SIDE * SPIRAL_SIDE / (SPIRAL_PITCH + 1),
              "only %d pixels are lit", (int)stats.edge_pixels);

  g_autoptr(GstBufferList) results = gst_buffer_list_new();
  for (guint i = 0; i <= G_N_ELEMENTS(thread_counts); i++) {
    gst_buffer_list_add(results, process_with_threads(rig, input, i ? thread_counts[i - 1] : 1));
    fail_unless(equals(gst_buffer_list_get(results, i), expected));
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(a_weak_edge_crosses_64_bands)
{
  const GstVideoInfo info = video_info("GRAY8", 4096, 4096, NULL);
  GstHarness *rig = rig_new("cannyedge n-threads=64");
  GstBuffer *input = frame_new(&info, 100);

  /* A step at column 9 that grows strong only in the last rows. */
  for (int y = 0; y < info.height; y++)
    gst_buffer_memset(input, (gsize)y * info.width, MAX(120, 150 + y - info.height), 10);
  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, input);
  const EkImage edges = frame_view(&info, output);

  for (int y = 0; y < info.height; y++)
    if (ref_get(&edges, 0, 9, y) != 255)
      ck_abort_msg("the edge is lost in row %d", y);
  gst_harness_teardown(rig);
}
GST_END_TEST

enum {
  N_FRAMES = 100
};

typedef struct {
  GstHarness *rig;
  GstBuffer *input;
  GstBuffer *allowed[2]; /* each output must be one of these */
} Stream;

/* Returns how many frames were wrong. */
static gpointer run_stream(gpointer data)
{
  const Stream *stream = data;
  int wrong = 0;

  for (int i = 0; i < N_FRAMES; i++) {
    g_autoptr(GstBuffer) output =
        gst_harness_push(stream->rig, gst_buffer_ref(stream->input)) == GST_FLOW_OK
            ? gst_harness_pull(stream->rig)
            : NULL;
    wrong += !output || !(equals(output, stream->allowed[0]) || equals(output, stream->allowed[1]));
  }
  return GINT_TO_POINTER(wrong);
}

GST_START_TEST(two_elements_at_once_are_each_as_when_alone)
{
  static const char *const elements[] = {"cannyedge low-threshold=100 high-threshold=200",
                                         "cannyedge low-threshold=500 high-threshold=700"};
  const GstVideoInfo info = video_info("GRAY8", 128, 96, NULL);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  Stream streams[2];
  GThread *threads[2];

  for (int i = 0; i < 2; i++) {
    GstBuffer *alone = rig_run_once(elements[i], &info, input, NULL);
    streams[i] = (Stream){rig_new("%s", elements[i]), input, {alone, alone}};
    rig_set_input(streams[i].rig, &info);
  }
  fail_if(equals(streams[0].allowed[0], streams[1].allowed[0]));
  for (int i = 0; i < 2; i++)
    threads[i] = g_thread_new("stream", run_stream, &streams[i]);
  for (int i = 0; i < 2; i++) {
    fail_unless_equals_int(GPOINTER_TO_INT(g_thread_join(threads[i])), 0);
    gst_harness_teardown(streams[i].rig);
    gst_buffer_unref(streams[i].allowed[0]);
  }
}
GST_END_TEST

static const char *const changes[][3] = {
    {"cannyedge", "high-threshold=200", "high-threshold=900"},
    {"cannyedge", "output=overlay", "output=direction"},
    {"nonlinearfilter", "mask=111", "mask=10001/00100/10001"},
    {"nonlinearfilter", "radius=0", "radius=2"},
    {"padborder width=160", "halign=0", "halign=1"},
    {"padborder", "borders=<4,0,4,0>", "borders=<0,2,0,2>"},
    {"padstack", "width=160", "width=192"},
    {"cropstack regions=tiles width=64 height=64", "overlap=0", "overlap=0.5"},
    {"totensor", "type=float32", "type=float16"},
};

/* Interleaved, so that a change between the two fields would show. */
GST_START_TEST(changes_from_another_thread_apply_to_whole_frames)
{
  const GstVideoInfo info = video_info("GRAY8", 128, 96, "interlace-mode=interleaved");
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  Stream stream = {rig_new("%s", changes[__i__][0]), input, {NULL}};

  gst_harness_use_systemclock(stream.rig); /* for padstack's deadline */
  rig_set_input(stream.rig, &info);
  for (int i = 0; i < 2; i++) {
    rig_set(stream.rig, "%s", changes[__i__][1 + i]);
    stream.allowed[i] = rig_process(stream.rig, input);
  }
  fail_if(equals(stream.allowed[0], stream.allowed[1]));

  GThread *thread = g_thread_new("stream", run_stream, &stream);
  for (int i = 0; i < 10 * N_FRAMES; i++)
    rig_set(stream.rig, "%s n-threads=%d", changes[__i__][1 + i % 2], i % 3);
  fail_unless_equals_int(GPOINTER_TO_INT(g_thread_join(thread)), 0);

  rig_expect_silence(stream.rig);
  gst_harness_teardown(stream.rig);
  gst_buffer_unref(stream.allowed[0]);
  gst_buffer_unref(stream.allowed[1]);
}
GST_END_TEST

static Suite *threads_suite(void)
{
  Suite *suite = suite_create("threads");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_test(tests, only_large_frames_start_threads);
  tcase_add_loop_test(tests, any_thread_count_gives_the_same_bytes, 0, G_N_ELEMENTS(jobs));
  tcase_add_test(tests, one_strong_pixel_lights_a_spiral_across_all_bands);
  tcase_add_test(tests, a_weak_edge_crosses_64_bands);
  tcase_add_test(tests, two_elements_at_once_are_each_as_when_alone);
  tcase_add_loop_test(tests, changes_from_another_thread_apply_to_whole_frames, 0,
                      G_N_ELEMENTS(changes));
  return suite;
}

GST_CHECK_MAIN(threads)
