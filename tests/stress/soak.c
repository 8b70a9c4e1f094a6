/* Plays short streams through six elements while caps, properties, position and state change,
 * and checks that no frame is lost, reordered or wrong, and that nothing leaks.
 *
 * EDGEKIT_SOAK_FRAMES and EDGEKIT_SOAK_SEED set the length and the seed. The seed fixes every
 * choice; where the other threads are at that moment is left to chance. */
#include "oracle.h"
#include "process.h"

enum {
  DEFAULT_FRAMES = 1500,
  MAX_ROUND_FRAMES = 100,
  N_MEMORY_REPORTS = 10,
};

/* Far above what caches and the allocator's arenas settle at. */
#define MAX_MEMORY_GROWTH (8 << 20)
#define FRAMES_TO_SETTLE 100000

typedef struct {
  GRand *random;
  Chain *chain;
  int frames; /* checked so far */
  gboolean may_stop, is_stopped;

  /* A round is one stream, up to its end or to its damaged frame. */
  Variants variants;
  gboolean interlaced;
  int length, damaged_frame, next_frame;
  GThread *meddler;
  char *change; /* the meddler's */
  Record *newest[N_STAGES][MAX_ROUND_FRAMES];
} Soak;

/* gst-check would log each check that passes to a file, which grows without bound. */
void _mark_point(const char *file, int line)
{
}

static int pick(Soak *soak, int first, int last)
{
  return g_rand_int_range(soak->random, first, last + 1);
}

/* Interlaced heights go in steps of 4 rows, which suit the fields of every format. */
static int pick_rows(Soak *soak, int first, int last)
{
  const int rows = pick(soak, first, last);

  return soak->interlaced ? GST_ROUND_UP_4(rows) : rows;
}

/* Changes ====================================================================================== */

static void change_caps(Soak *soak)
{
  const char *format = format_name(pick(soak, 0, N_FORMATS - 1));
  const int width = pick(soak, 1, 12), height = pick_rows(soak, 1, 5);

  chain_set(soak->chain,
            "caps::caps=video/x-raw,format=%s,width=%d,height=%d,framerate=25/1,interlace-mode=%s",
            format, width, height, soak->interlaced ? "interleaved" : "progressive");
}

static char *pick_borders(Soak *soak)
{
  const int most = pick(soak, 0, 3) ? 3 : 0;
  const int left = pick(soak, 0, most), top = pick_rows(soak, 0, most);
  const int right = pick(soak, 0, most), bottom = pick_rows(soak, 0, most);

  return g_strdup_printf("border::borders=<%d,%d,%d,%d>", left, top, right, bottom);
}

static char *describe_variant(const Variants *variants, int variant)
{
  return g_strdup_printf("border::border-mode=%d rank::percentile=%d canny::norm=%d "
                         "stack::border-mode=%d",
                         variants->border_modes[variant], (int)variants->ranks[variant].percentile,
                         variants->cannies[variant].norm, variants->stack_modes[variant]);
}

static char *pick_change(Soak *soak)
{
  const int value = pick(soak, 0, 1);

  switch (pick(soak, 0, 3)) {
  case 0:
    return pick_borders(soak);
  case 1:
    return describe_variant(&soak->variants, value);
  case 2:
    return g_strdup_printf("stack::halign=%d stack::multiple=%d", value, 2 << value);
  default:
    return g_strdup_printf("border::n-threads=%d rank::n-threads=%d canny::n-threads=%d "
                           "stack::n-threads=%d crop::n-threads=%d tensor::n-threads=%d",
                           value, value, value, value, value, value);
  }
}

static gpointer meddle(gpointer data)
{
  const Soak *soak = data;

  chain_set(soak->chain, "%s", soak->change);
  return NULL;
}

static void finish_change(Soak *soak)
{
  g_clear_pointer(&soak->meddler, g_thread_join);
  g_clear_pointer(&soak->change, g_free);
}

/* Takes `change`, and leaves it to another thread. */
static void start_change(Soak *soak, char *change)
{
  finish_change(soak);
  soak->change = change;
  soak->meddler = g_thread_new("meddler", meddle, soak);
}

static void pick_variants(Soak *soak)
{
  Variants *variants = &soak->variants;
  EkRankParams rank = EK_RANK_PARAMS_INIT;
  EkCannyParams canny = EK_CANNY_PARAMS_INIT;

  rank.radius = pick(soak, 0, 3) ? 1 : 2;
  rank.pattern = pick(soak, EK_PATTERN_BOX, EK_PATTERN_DISK);
  rank.border_mode = pick(soak, 0, N_MODES - 1);
  rank.border_color = border_params(EK_BORDER_CONSTANT).color;
  canny.output = EK_CANNY_OVERLAY;
  canny.aperture = 3 + 2 * pick(soak, 0, 2);
  canny.blur = 3 * pick(soak, 0, 1);
  canny.border_mode = pick(soak, 0, N_MODES - 1);
  variants->scale_method = scale_methods[pick(soak, 0, G_N_ELEMENTS(scale_methods) - 1)];

  for (int variant = 0; variant < 2; variant++) {
    rank.percentile = 25 * pick(soak, 0, 4);
    canny.norm = variant;
    variants->ranks[variant] = rank;
    variants->cannies[variant] = canny;
    variants->border_modes[variant] = pick(soak, 0, N_MODES - 1);
    variants->stack_modes[variant] = pick(soak, 0, N_MODES - 1);
  }
}

static void configure_round(Soak *soak)
{
  const Variants *variants = &soak->variants;
  const EkRankParams *rank = &variants->ranks[0];
  const EkCannyParams *canny = &variants->cannies[0];

  soak->length = pick(soak, 1, MAX_ROUND_FRAMES);
  soak->damaged_frame =
      soak->may_stop && pick(soak, 0, 2) == 0 ? pick(soak, 0, soak->length - 1) : NO_FRAME;
  g_atomic_int_set(&soak->chain->length, soak->length);
  g_atomic_int_set(&soak->chain->damaged_frame, soak->damaged_frame);
  g_atomic_int_set(&soak->chain->seed, pick(soak, 0, 1 << 30));
  soak->interlaced = pick(soak, 0, 3) == 0;
  const gboolean letterbox = !soak->interlaced && pick(soak, 0, 3) == 0;

  pick_variants(soak);
  change_caps(soak);
  start_change(soak, pick_borders(soak));
  start_change(soak, describe_variant(variants, 0));
  finish_change(soak);
  chain_set(soak->chain,
            "border::scale=%s border::width=%d border::height=%d border::scale-method=%d "
            "rank::function=percentile rank::radius=%d rank::pattern=%d rank::border-mode=%d "
            "canny::aperture=%d canny::blur=%d canny::border-mode=%d",
            letterbox ? "fit" : "none", 12 * letterbox, 10 * letterbox, variants->scale_method,
            rank->radius, rank->pattern, rank->border_mode, canny->aperture, canny->blur,
            canny->border_mode);
}

/* Checking ===================================================================================== */

static void check_records(Soak *soak)
{
  for (Record *record; (record = g_async_queue_try_pop(soak->chain->records));) {
    const int number = frame_number(record->output.buffer);

    check_record(&soak->variants, record);
    g_clear_pointer(&soak->newest[record->stage][number], record_free);
    soak->newest[record->stage][number] = record;
  }
}

static void forget_records(Soak *soak)
{
  check_records(soak);
  for (Stage stage = 0; stage < N_STAGES; stage++)
    for (int number = 0; number < MAX_ROUND_FRAMES; number++)
      g_clear_pointer(&soak->newest[stage][number], record_free);
}

static void check_sample(Soak *soak, GstSample *sample)
{
  check_records(soak);
  fail_unless(soak->next_frame < soak->length, "a frame came after the last");

  const Record *edges = soak->newest[STAGE_CANNY][soak->next_frame];
  const Record *smooth = soak->newest[STAGE_RANK][soak->next_frame];
  const Record *crop = soak->newest[STAGE_CROP][soak->next_frame];
  fail_unless(edges && smooth && crop, "frame %d was lost", soak->next_frame);
  check_batch(&soak->variants, &crop->input, (const Frame *[]){&edges->output, &smooth->output});
  check_tensor(gst_sample_get_buffer(sample), &crop->output);
  soak->next_frame++;
  soak->frames++;
}

/* Playing ====================================================================================== */

static void set_state(Soak *soak, GstState state)
{
  fail_if(gst_element_set_state(soak->chain->pipeline, state) == GST_STATE_CHANGE_FAILURE);
}

static void seek(Soak *soak, int frame)
{
  fail_unless(gst_element_seek(soak->chain->pipeline, 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                               GST_SEEK_TYPE_SET, frame * FRAME_DURATION, GST_SEEK_TYPE_NONE, 0));
  soak->next_frame = frame;
}

static void flush(Soak *soak)
{
  gst_element_send_event(soak->chain->source, gst_event_new_flush_start());
  gst_element_send_event(soak->chain->source, gst_event_new_flush_stop(TRUE));
}

static void stop(Soak *soak)
{
  set_state(soak, pick(soak, GST_STATE_NULL, GST_STATE_READY));
  gst_element_set_state(soak->chain->sink, GST_STATE_NULL); /* in READY it keeps its queue */
  soak->is_stopped = TRUE;
}

static void play_from_the_start(Soak *soak)
{
  if (soak->is_stopped)
    set_state(soak, GST_STATE_PLAYING);
  else
    seek(soak, 0);
  soak->is_stopped = FALSE;
  soak->next_frame = 0;
}

static void interrupt(Soak *soak)
{
  const int dice = pick(soak, 0, 9);

  if (dice < 3) {
    set_state(soak, GST_STATE_PAUSED);
    set_state(soak, GST_STATE_PLAYING);
  } else if (dice < 8 || !soak->may_stop) {
    if (dice == 3)
      flush(soak);
    seek(soak, pick(soak, 0, soak->length - 1));
  } else {
    stop(soak);
    play_from_the_start(soak);
  }
}

/* A stream that is about to fail may refuse a seek or a state, so it gets none. */
static void disturb(Soak *soak)
{
  const int dice = pick(soak, 0, 99);

  if (dice < 20)
    start_change(soak, pick_change(soak));
  else if (dice < 25)
    change_caps(soak);
  else if (dice < 29 && soak->damaged_frame == NO_FRAME)
    interrupt(soak);
}

/* Whether the damaged frame has been reported. Any other error or warning fails the test. */
static gboolean has_failed(Soak *soak)
{
  GstBus *bus = GST_ELEMENT_BUS(soak->chain->pipeline);

  for (GstMessage *next;
       (next = gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING));) {
    g_autoptr(GstMessage) message = next;
    g_autoptr(GError) error = NULL;

    gst_structure_get(gst_message_get_structure(message), "gerror", G_TYPE_ERROR, &error, NULL);
    /* GstBaseTransform says this when a flush cuts into a negotiation, which it then repeats.
     * And a small frame of deep grey may happen to have a narrow range. */
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_WARNING &&
        (strcmp(error->message, "not negotiated") == 0 || strstr(error->message, "input-range") ||
         strstr(error->message, "has no effect")))
      continue;
    fail_unless(soak->damaged_frame != NO_FRAME &&
                    (strstr(error->message, "too small") || strstr(error->message, "GstVideoMeta")),
                "%s: %s", GST_MESSAGE_SRC_NAME(message), error->message);
    return TRUE;
  }
  return FALSE;
}

/* TRUE at the end of the stream, FALSE after an error. */
static gboolean play_stream(Soak *soak)
{
  for (gboolean ended = FALSE; !has_failed(soak);) {
    GstSample *sample = NULL;

    if (ended)
      return TRUE;
    g_signal_emit_by_name(soak->chain->sink, "try-pull-sample", 10 * GST_MSECOND, &sample);
    if (sample) {
      check_sample(soak, sample);
      gst_sample_unref(sample); /* appsink changes it on a flush */
      disturb(soak);
    } else {
      g_object_get(soak->chain->sink, "eos", &ended, NULL);
    }
  }
  return FALSE;
}

static void play_round(Soak *soak)
{
  configure_round(soak);
  play_from_the_start(soak);
  if (play_stream(soak)) {
    fail_unless_equals_int(soak->damaged_frame, NO_FRAME);
    fail_unless_equals_int(soak->next_frame, soak->length);
  } else {
    stop(soak);
    gst_bus_set_flushing(GST_ELEMENT_BUS(soak->chain->pipeline), TRUE);
    gst_bus_set_flushing(GST_ELEMENT_BUS(soak->chain->pipeline), FALSE);
  }
  finish_change(soak);
  forget_records(soak);
}

static int number_from_environment(const char *name, int fallback)
{
  const char *text = g_getenv(name);

  return text ? (int)g_ascii_strtoll(text, NULL, 10) : fallback;
}

GST_START_TEST(chain_stays_up)
{
  const int frames = number_from_environment("EDGEKIT_SOAK_FRAMES", DEFAULT_FRAMES);
  g_autoptr(GRand) random = g_rand_new_with_seed(number_from_environment("EDGEKIT_SOAK_SEED", 1));
  Soak soak = {.random = random, .chain = chain_new(), .is_stopped = TRUE};
  gsize settled = 0;

  for (int part = 1; part <= N_MEMORY_REPORTS; part++) {
    /* The second half is one life, so that memory which only stopping frees shows too. */
    soak.may_stop = part <= N_MEMORY_REPORTS / 2;
    while (soak.frames < (gint64)frames * part / N_MEMORY_REPORTS)
      play_round(&soak);

    const gsize resident = resident_bytes();
    g_print("%d frames, %zu KiB resident\n", soak.frames, resident >> 10);
    if (!settled && soak.frames >= FRAMES_TO_SETTLE)
      settled = resident;
    fail_if(settled && resident > settled + MAX_MEMORY_GROWTH, "memory grows");
  }
  chain_free(soak.chain);
  assert_no_leaks();
}
GST_END_TEST

static Suite *soak_suite(void)
{
  Suite *suite = suite_create("soak");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_set_timeout(tests, 0);
  tcase_add_test(tests, chain_stays_up);
  return suite;
}

int main(int argc, char **argv)
{
  start_gstreamer(&argc, &argv);
  return gst_check_run_suite(soak_suite(), "soak", __FILE__);
}
