/* Sends frames through two stages and back, while batches are dropped and caps and positions
 * change. No frame may come twice or stay behind, and nothing may leak.
 *
 * EDGEKIT_SOAK_FRAMES sets the length. */
#include "process.h"
#include "rig.h"

enum {
  DEFAULT_FRAMES = 1000,
  N_MEMORY_REPORTS = 10,
  FRAMES_TO_SETTLE = 10000,
  MAX_MEMORY_GROWTH = 1 << 20,
};

typedef struct {
  GRand *random;
  GstHarness *rig;
  GstVideoInfo info;
  int n_frames;
  GstClockTime earliest;    /* that the next frame to come out may have */
  GstClockTime last_passed; /* of the last batch that was not dropped */
  int n_owed;               /* frames that have had such a batch, and are yet to come out */
} Run;

/* gst-check would log each check that passes to a file, which grows without bound. */
void _mark_point(const char *file, int line)
{
}

static GstPadProbeReturn find_boxes(GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  GstBuffer *result = gst_buffer_make_writable(GST_PAD_PROBE_INFO_BUFFER(probe));
  GRand *random = data;

  for (int n = g_rand_int_range(random, 0, 5); n > 0; n--) {
    GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta(
        result, "thing", g_rand_int_range(random, 0, 6), g_rand_int_range(random, 0, 14), 3, 3);

    gst_video_region_of_interest_meta_add_param(
        region, gst_structure_new("rotation", "angle", G_TYPE_DOUBLE, n == 1 ? 0.5 : 0.0, NULL));
  }
  GST_PAD_PROBE_INFO_DATA(probe) = result;
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn drop_some(GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Run *run = data;
  const GstClockTime pts = GST_BUFFER_PTS(GST_PAD_PROBE_INFO_BUFFER(probe));

  if (g_rand_int_range(run->random, 0, 5) == 0)
    return GST_PAD_PROBE_DROP;
  run->n_owed += pts != run->last_passed;
  run->last_passed = pts;
  return GST_PAD_PROBE_OK;
}

static void add_probe(Run *run, const char *name, GstPadProbeCallback callback, gpointer data)
{
  g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(run->rig->element), name);

  gst_pad_add_probe(element->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, callback, data, NULL);
}

static void change_caps(Run *run)
{
  run->info = video_info(g_rand_boolean(run->random) ? "I420" : "RGB",
                         g_rand_int_range(run->random, 10, 17), 12, NULL);
  rig_set_input(run->rig, &run->info);
}

static void flush(Run *run)
{
  GstSegment segment;

  gst_segment_init(&segment, GST_FORMAT_TIME);
  gst_harness_push_event(run->rig, gst_event_new_flush_start());
  gst_harness_push_event(run->rig, gst_event_new_flush_stop(TRUE));
  gst_harness_push_event(run->rig, gst_event_new_segment(&segment));
  run->n_owed = 0;
}

/* Only the last frame may still wait for a batch. */
static void take_output(Run *run)
{
  for (GstBuffer *frame; (frame = gst_harness_try_pull(run->rig)); gst_buffer_unref(frame)) {
    fail_unless(GST_BUFFER_PTS(frame) >= run->earliest);
    run->earliest = GST_BUFFER_PTS(frame) + 1;
    run->n_owed--;
  }
  fail_unless(run->n_owed == 0 || run->n_owed == 1, "%d frames are owed", run->n_owed);
  for (GstEvent *event; (event = gst_harness_try_pull_event(run->rig));)
    gst_event_unref(event);
  for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(run->rig));)
    gst_event_unref(event);
}

static void play_frame(Run *run)
{
  const int dice = g_rand_int_range(run->random, 0, 100);

  if (dice == 0)
    change_caps(run);
  else if (dice < 4)
    flush(run);

  GstBuffer *frame = frame_new(&run->info, 0);
  GST_BUFFER_PTS(frame) = run->n_frames++ * GST_SECOND;
  fail_unless_equals_int(gst_harness_push(run->rig, frame), GST_FLOW_OK);
  take_output(run);
}

GST_START_TEST(frames_come_back_and_memory_stays_flat)
{
  const char *length = g_getenv("EDGEKIT_SOAK_FRAMES");
  const gint64 frames = length ? g_ascii_strtoll(length, NULL, 10) : DEFAULT_FRAMES;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Run run = {random, .last_passed = GST_CLOCK_TIME_NONE};
  gsize settled = 0;

  run.rig = rig_new("cropstack regions=tiles width=8 height=8 slots=2 format=RGB attach-frames=true"
                    " ! totensor ! unpad name=tiles"
                    " ! cropstack width=8 height=8 slots=2 format=RGB attach-frames=true"
                    " ! unpad name=crops ! padborder left=2 attach-frames=true ! unpad");
  add_probe(&run, "tiles", find_boxes, random);
  add_probe(&run, "crops", find_boxes, random);
  add_probe(&run, "crops", drop_some, &run);
  change_caps(&run);
  for (int part = 1; part <= N_MEMORY_REPORTS; part++) {
    while (run.n_frames < frames * part / N_MEMORY_REPORTS)
      play_frame(&run);

    const gsize resident = resident_bytes();
    g_print("%d frames, %zu KiB resident\n", run.n_frames, resident >> 10);
    if (!settled && run.n_frames >= FRAMES_TO_SETTLE)
      settled = resident;
    fail_if(settled && resident > settled + MAX_MEMORY_GROWTH, "memory grows");
  }
  gst_harness_push_event(run.rig, gst_event_new_eos());
  take_output(&run);
  fail_unless_equals_int(run.n_owed, 0);
  gst_harness_teardown(run.rig);
  assert_no_leaks();
}
GST_END_TEST

static Suite *returns_suite(void)
{
  Suite *suite = suite_create("returns");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_set_timeout(tests, 0);
  tcase_add_test(tests, frames_come_back_and_memory_stays_flat);
  return suite;
}

int main(int argc, char **argv)
{
  start_gstreamer(&argc, &argv);
  return gst_check_run_suite(returns_suite(), "returns", __FILE__);
}
