/* The rule that forms live batches, on a clock of the test's own, with seeded schedules. */
#include <gst/check/gstcheck.h>

#include "padstack/timeline.h"

#define MS ((gint64)GST_MSECOND)
#define PERIOD ((gint64)GST_SECOND / 30)

enum {
  MAX_CAMERAS = 64,
  QUEUE_FRAMES = 3, /* two in GstAggregator, and one at its door */
};

typedef struct {
  gint64 phase, period; /* 0 is 30 frames a second */
  gint64 drift;         /* added to each period, unknown to the caps */
  gint64 gain;          /* added to each period in the timestamps alone */
  gint64 jitter;        /* of the capture, either way */
  gint64 lag;           /* from capture to arrival */
  gint64 stall_start, stall_end;
  gboolean keeps_backlog; /* the frames of the stall come when it ends */
  int jump_frame;
  gint64 jump;
  gboolean jumps_once;
  gboolean is_held_back; /* frames wait upstream while the queue is full */
} Habits;

typedef struct {
  PadStackInput input;
  PadStackHead *frames;
  gboolean is_held_back;
  GstClockTime door_times[QUEUE_FRAMES]; /* when the frames in the queue got there */
  int count, n_arrived, n_offered, n_taken;
  int n_jumps, n_stalls, n_resumes, n_long_waits, n_ahead;
  GstClockTime longest_wait;
} Camera;

typedef struct {
  PadStackTimeline timeline;
  PadStackInput *inputs[MAX_CAMERAS];
  Camera cameras[MAX_CAMERAS];
  int n_batches, n_full;
} Run;

static void run_free(Run *run)
{
  for (int i = 0; i < run->timeline.count; i++)
    g_free(run->cameras[i].frames);
  g_free(run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

static void schedule(Camera *camera, const Habits *habits, gint64 length, GRand *random)
{
  const gint64 period = habits->period ? habits->period : PERIOD;
  gint64 arrival = 0;

  camera->input = (PadStackInput){.is_live = TRUE, .duration = period};
  pad_stack_input_restart(&camera->input);
  camera->frames = g_new(PadStackHead, length / period + 1);
  camera->is_held_back = habits->is_held_back;
  for (int n = 0; n * period < length; n++) {
    const gint64 time = GST_SECOND + habits->phase + n * (period + habits->drift) +
                        (gint64)(g_rand_double_range(random, -1, 1) * (double)habits->jitter);
    const gboolean is_stalled = n * period >= habits->stall_start && n * period < habits->stall_end;
    const gboolean has_jumped =
        habits->jumps_once ? n == habits->jump_frame : n >= habits->jump_frame;
    const GstClockTime stamp = MAX(time + n * habits->gain + (has_jumped ? habits->jump : 0), 0);

    if (is_stalled && !habits->keeps_backlog)
      continue;
    arrival = MAX(arrival, habits->lag + (is_stalled ? GST_SECOND + habits->stall_end : time));
    camera->frames[camera->count++] = (PadStackHead){stamp, stamp + period, arrival, FALSE, FALSE};
  }
}

/* Returns when the next frame arrives. */
static GstClockTime deliver(Run *run)
{
  GstClockTime next = GST_CLOCK_TIME_NONE;

  for (Camera *c = run->cameras; c < run->cameras + run->timeline.count; c++) {
    const int end = c->is_held_back ? MIN(c->n_taken + QUEUE_FRAMES, c->count) : c->count;

    while (c->n_arrived < end && c->frames[c->n_arrived].arrival <= run->timeline.now)
      c->door_times[c->n_arrived++ % QUEUE_FRAMES] = run->timeline.now;
    if (c->n_arrived < end)
      next = MIN(next, c->frames[c->n_arrived].arrival);
    c->input.has_head = c->n_arrived > c->n_taken;
    c->input.has_more = c->n_arrived > c->n_taken + 1;
    c->input.has_ended = c->n_taken == c->count;
    if (!c->input.has_head || c->n_offered > c->n_taken)
      continue;

    PadStackHead head = c->frames[c->n_offered++];
    if (c->is_held_back)
      head.arrival = c->door_times[c->n_taken % QUEUE_FRAMES];
    pad_stack_timeline_offer(&run->timeline, &c->input, head);
  }
  return next;
}

/* Returns how many frames the batch has. */
static int collect(Run *run)
{
  int taken = 0;

  for (Camera *c = run->cameras; c < run->cameras + run->timeline.count; c++) {
    const PadStackEvents events = c->input.events;

    c->input.events = 0;
    c->n_jumps += !!(events & PAD_STACK_JUMPED);
    c->n_ahead += !!(events & PAD_STACK_AHEAD);
    c->n_stalls += events & PAD_STACK_STALLED && !c->input.has_ended;
    c->n_resumes += !!(events & PAD_STACK_RESUMED);
    if (!(events & PAD_STACK_TAKEN))
      continue;
    g_assert_true(c->n_taken < c->n_arrived);
    const GstClockTime wait = run->timeline.now - c->frames[c->n_taken++].arrival;
    c->longest_wait = MAX(c->longest_wait, wait);
    c->n_long_waits += wait > PERIOD;
    taken++;
  }
  return taken;
}

/* Checks that every frame is in exactly one batch, and that time goes on. */
static Run *play(const Habits *habits, int count, gint64 length, gint64 latency, gint64 timeout,
                 guint32 seed)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Run *run = g_new0(Run, 1);
  PadStackTimeline *timeline = &run->timeline;
  GstClockTime last_start = 0;

  *timeline =
      (PadStackTimeline){run->inputs, count, TRUE, TRUE, .latency = latency, .timeout = timeout};
  for (int i = 0; i < count; i++) {
    schedule(&run->cameras[i], &habits[i], length, random);
    run->inputs[i] = &run->cameras[i].input;
  }
  for (PadStackPick pick = PAD_STACK_PICK_WAIT; pick != PAD_STACK_PICK_END;) {
    const GstClockTime next = deliver(run);

    pick = pad_stack_timeline_pick(timeline);
    const int taken = collect(run);
    g_assert_true((taken > 0) == (pick == PAD_STACK_PICK_FRAMES));
    if (taken) {
      g_assert_true(timeline->start > last_start && timeline->start < timeline->now + GST_SECOND);
      last_start = timeline->start;
      run->n_batches++;
      run->n_full += taken == count;
    } else if (pick == PAD_STACK_PICK_WAIT) {
      const GstClockTime wake = MIN(next, pad_stack_timeline_due(timeline));
      g_assert_true(wake > timeline->now && GST_CLOCK_TIME_IS_VALID(wake));
      timeline->now = wake;
    }
  }
  for (int i = 0; i < count; i++)
    fail_unless_equals_int(run->cameras[i].n_taken, run->cameras[i].count);
  return run;
}

/* Three seconds, with no latency but the element's own. */
static Run *play_briefly(const Habits *habits, int count, guint32 seed)
{
  return play(habits, count, 90 * PERIOD, PERIOD, 0, seed);
}

static void assert_nearly_all_full(const Run *run, int percent)
{
  fail_unless(run->n_batches <= 90 * 100 / percent && run->n_full * 100 >= run->n_batches * percent,
              "%d of %d batches are full", run->n_full, run->n_batches);
}

static void scatter(Habits *habits, int count, GRand *random)
{
  for (int i = 0; i < count; i++)
    habits[i].phase = g_rand_int_range(random, 0, PERIOD);
}

GST_START_TEST(jittery_cameras_in_any_phase_fill_their_batches)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(__i__);
  Habits habits[16] = {0};

  scatter(habits, 16, random);
  for (int i = 0; i < 16; i++)
    habits[i].jitter = 5 * MS;
  g_autoptr(Run) run = play_briefly(habits, 16, __i__);
  assert_nearly_all_full(run, 90);
}
GST_END_TEST

GST_START_TEST(late_cameras_fill_their_batches)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(__i__);
  Habits habits[8] = {0};
  const int n_late = __i__ % 2 ? 8 : 1;

  scatter(habits, __i__ < 4 ? 0 : 8, random);
  for (int i = 0; i < n_late; i++)
    habits[i].lag = 100 * MS;
  g_autoptr(Run) run = play(habits, 8, 90 * PERIOD, PERIOD, __i__ % 4 < 2 ? 0 : 50 * MS, __i__);
  assert_nearly_all_full(run, n_late == 8 ? 97 : 90);
}
GST_END_TEST

/* Forwards or back, once or for good, on one camera or on all. */
GST_START_TEST(a_jump_costs_no_place)
{
  static const gint64 jumps[] = {3000000 * MS, 500 * MS, -500 * MS, -2000 * MS};
  const int n_jumping = __i__ & 1 ? 4 : 1;
  Habits habits[4] = {0};

  for (int i = 0; i < n_jumping; i++)
    habits[i] = (Habits){.jump_frame = 31, .jump = jumps[__i__ / 4], .jumps_once = __i__ & 2};
  for (int i = 0; i < 4; i++) {
    habits[i].phase = 7 * MS * i;
    habits[i].jitter = MS;
  }
  g_autoptr(Run) run = play_briefly(habits, 4, __i__);
  assert_nearly_all_full(run, 100);
  for (int i = 0; i < 4; i++)
    fail_unless_equals_int(run->cameras[i].n_jumps, i < n_jumping);
  fail_unless(ABS(GST_CLOCK_DIFF(run->timeline.start, GST_SECOND + 89 * PERIOD)) < 10 * MS);
}
GST_END_TEST

GST_START_TEST(after_a_stall_the_others_are_as_fresh_as_before)
{
  const Habits habits[4] = {{.stall_start = 1000 * MS, .stall_end = 7990 * MS}, {.phase = 5 * MS}};
  g_autoptr(Run) run = play(habits, 4, 8000 * MS, 2000 * MS + PERIOD, 0, 0);

  /* The first to wait does so for the whole latency, and those behind it go with it. */
  fail_unless_equals_int(run->cameras[0].n_stalls, 1);
  fail_unless(run->cameras[2].n_long_waits <= 2100 * MS / PERIOD);
}
GST_END_TEST

/* Its frames come at the right pace and their timestamps gain, or the other way round. */
static Habits gaining_camera(gint64 gain, gboolean hurries, gint64 phase)
{
  return (Habits){.phase = phase,
                  .gain = gain,
                  .drift = hurries ? -gain : 0,
                  .jitter = MS,
                  .is_held_back = TRUE};
}

static void assert_all_fresh(const Run *run, gint64 limit)
{
  for (int i = 0; i < run->timeline.count; i++) {
    fail_unless(run->cameras[i].longest_wait <= (GstClockTime)limit,
                "a frame of camera %d waited for %" GST_TIME_FORMAT, i,
                GST_TIME_ARGS(run->cameras[i].longest_wait));
    fail_unless_equals_int(run->cameras[i].n_ahead > 0, i == 0);
  }
}

GST_START_TEST(a_clock_that_gains_100_ppm_for_six_hours_leaves_no_frame_stale)
{
  const Habits habits[] = {gaining_camera(PERIOD / 10000, __i__, 0), {.phase = 20 * MS}};
  g_autoptr(Run) run = play(habits, 2, (gint64)GST_SECOND * 6 * 3600, PERIOD, 0, __i__);

  assert_all_fresh(run, 100 * MS);
  fail_unless(run->n_full > run->n_batches * 0.99);
}
GST_END_TEST

/* Alone or not, in any phase, with a timeout or none, beside cameras that take a while to deliver.
 */
GST_START_TEST(nor_does_a_faster_one)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(__i__);
  const gint64 lag = g_rand_int_range(random, 0, PERIOD);
  Habits habits[] = {gaining_camera(PERIOD / 100, __i__ & 1, 0), {.lag = lag}, {.lag = lag}};

  scatter(habits, 3, random);
  g_autoptr(Run) run =
      play(habits, 1 + __i__ % 3, 3000 * PERIOD, PERIOD + lag, __i__ & 2 ? 50 * MS : 0, __i__);
  assert_all_fresh(run, 100 * MS);
}
GST_END_TEST

static Habits random_habits(GRand *random, gboolean has_own_rate)
{
  Habits habits = {.phase = g_rand_int_range(random, 0, PERIOD),
                   .period =
                       has_own_rate ? (gint64)GST_SECOND / g_rand_int_range(random, 5, 31) : 0,
                   .drift = g_rand_int_range(random, -30000, 30000),
                   .jitter = g_rand_int_range(random, 0, 4 * MS),
                   .lag = g_rand_int_range(random, 0, 10 * MS)};

  if (g_rand_int_range(random, 0, 8) == 0) {
    habits.stall_start = g_rand_int_range(random, 1, 6000) * MS;
    habits.stall_end = habits.stall_start + g_rand_int_range(random, 50, 3000) * MS;
    habits.keeps_backlog = g_rand_boolean(random);
  } else if (g_rand_int_range(random, 0, 8) == 0) {
    habits.jump_frame = g_rand_int_range(random, 5, 40);
    habits.jump =
        g_rand_boolean(random) ? g_rand_int_range(random, 1, 9000) * (1000 * MS) : -1000 * MS;
    habits.jumps_once = g_rand_boolean(random);
  }
  return habits;
}

GST_START_TEST(random_schedules_keep_every_promise)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(__i__);
  const int count = 1 + __i__ % MAX_CAMERAS;
  const gint64 timeout = g_rand_boolean(random) ? 50 * MS : 0;
  const gint64 latency = PERIOD + g_rand_int_range(random, 10, 200) * MS;
  Habits habits[MAX_CAMERAS] = {0};
  int backlog = 0;

  for (int i = 0; i < count; i++) {
    habits[i] = random_habits(random, i > 0 && __i__ % 3 == 0);
    if (habits[i].keeps_backlog)
      backlog += (int)((habits[i].stall_end - habits[i].stall_start) / PERIOD) + 1;
  }
  g_autoptr(Run) run = play(habits, count, 300 * PERIOD, latency, timeout, __i__);

  /* A backlog goes in batches of its own. Each camera may slip once by drift or a fault. */
  fail_unless(run->n_batches <= 300 + backlog + 6 + count / 4,
              "%d batches of %d cameras, with a backlog of %d", run->n_batches, count, backlog);
  for (int i = 0; i < count; i++) {
    const Camera *camera = &run->cameras[i];
    const gint64 stall = habits[i].stall_end - habits[i].stall_start;

    fail_unless(camera->longest_wait <= (GstClockTime)(timeout ? timeout : latency + 2 * PERIOD),
                "a frame of camera %d waited for %" GST_TIME_FORMAT, i,
                GST_TIME_ARGS(camera->longest_wait));
    fail_unless_equals_int(camera->n_jumps, habits[i].jump != 0);
    fail_unless_equals_int(camera->n_resumes, camera->n_stalls);
    fail_unless(camera->n_stalls <= (stall > 0) && camera->n_stalls >= (stall > 1200 * MS));
  }
}
GST_END_TEST

static Suite *schedules_suite(void)
{
  Suite *suite = suite_create("schedules");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, jittery_cameras_in_any_phase_fill_their_batches, 0, 40);
  tcase_add_loop_test(tests, late_cameras_fill_their_batches, 0, 24);
  tcase_add_loop_test(tests, a_jump_costs_no_place, 0, 16);
  tcase_add_test(tests, after_a_stall_the_others_are_as_fresh_as_before);
  tcase_add_loop_test(tests, a_clock_that_gains_100_ppm_for_six_hours_leaves_no_frame_stale, 0, 2);
  tcase_add_loop_test(tests, nor_does_a_faster_one, 0, 60);
  tcase_add_loop_test(tests, random_schedules_keep_every_promise, 0, 2 * MAX_CAMERAS);
  return suite;
}

GST_CHECK_MAIN(schedules)
