/* The manual's recipes and the presets, as they are typed, on scenes that are hard. */
#include <math.h>

#include "scenes.h"

static char *manual(void)
{
  g_autoptr(GMappedFile) file = g_mapped_file_new(MANUAL_PAGE, FALSE, NULL);

  fail_unless(file != NULL);
  return g_strndup(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

/* The first cannyedge under a heading of the manual. */
static char *recipe(const char *heading)
{
  g_autofree char *page = manual();
  g_autofree char *title = g_strdup_printf("### %s\n", heading);

  fail_unless(strstr(page, title) != NULL, "%s", heading);
  const char *start = strstr(strstr(strstr(page, title), "```sh"), " cannyedge ");
  return g_strndup(start, strstr(start, " !") - start);
}

/* How far a place is from the outline that there is to find. */
typedef double (*Distance)(double x, double y);

typedef struct {
  int near, far; /* edge pixels */
} Tally;

static Tally tally(GstHarness *rig, GstBuffer *input, Distance distance, double reach)
{
  g_autoptr(GstBuffer) output = rig_process_owned(rig, input);
  gsize size;
  const EkEdgePoint *points = g_bytes_get_data(edge_field(output, "points"), &size);
  Tally found = {0};

  for (gsize i = 0; i < size / sizeof *points; i++)
    *(distance(points[i].x, points[i].y) <= reach ? &found.near : &found.far) += 1;
  rig_expect_silence(rig);
  return found;
}

static GstHarness *rig_for(const char *element, const GstVideoInfo *info)
{
  GstHarness *rig = rig_new("%s edge-points=true", element);

  rig_set_input(rig, info);
  return rig;
}

/* A thermal camera ============================================================================= */

#define THERMAL "A thermal camera"

enum {
  ROOM = 29000,
  PERSON_OUTLINE = 2 * (30 + 70),
  STOVE_OUTLINE = 4 * 12
};

static double from_box(double x, double y, EkRect box)
{
  return MAX(fabs(x - box.x - box.width / 2.0) - box.width / 2.0,
             fabs(y - box.y - box.height / 2.0) - box.height / 2.0);
}

static const EkRect person = {40, 30, 30, 70}, stove = {110, 60, 12, 12};

static double from_person(double x, double y)
{
  return fabs(from_box(x, y, person));
}

static double from_stove(double x, double y)
{
  return fabs(from_box(x, y, stove));
}

static double room(int x, int y, gconstpointer has_stove)
{
  return ROOM + 0.2 * x + 300 * (from_box(x + 0.5, y + 0.5, person) < 0) +
         6000 * (has_stove && from_box(x + 0.5, y + 0.5, stove) < 0);
}

GST_START_TEST(edges_are_back_right_after_a_shutter_has_closed)
{
  const GstVideoInfo info = video_info("GRAY16_LE", 160, 120, NULL);
  g_autofree char *element = recipe(THERMAL);
  GstHarness *rig = rig_for(element, &info);

  const Tally before = tally(rig, expose(&info, room, NULL, 5, 1), from_person, 1);
  const Tally closed = tally(rig, frame_new(&info, 0), from_person, 1);
  const Tally after = tally(rig, expose(&info, room, NULL, 5, 1), from_person, 1);

  fail_unless(before.near >= PERSON_OUTLINE * 9 / 10 && before.far == 0);
  fail_unless_equals_int(closed.near + closed.far, 0);
  fail_unless(after.near == before.near && after.far == 0);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* It is there from the start, or is lit later. */
GST_START_TEST(a_stove_does_not_hide_a_person)
{
  const GstVideoInfo info = video_info("GRAY16_LE", 160 << __i__ / 2, 120 << __i__ / 2, NULL);
  g_autofree char *element = recipe(THERMAL);
  g_autoptr(GstBuffer) frame = expose(&info, room, &stove, 5, 1);
  GstHarness *rig = rig_for(element, &info);

  if (__i__ % 2)
    tally(rig, expose(&info, room, NULL, 5, 2), from_person, 1);
  for (int i = 0; i < 20; i++) {
    const Tally body = tally(rig, gst_buffer_ref(frame), from_person, 1);
    const Tally heat = tally(rig, gst_buffer_ref(frame), from_stove, 1);

    fail_unless(body.near >= PERSON_OUTLINE * 9 / 10 && heat.near >= STOVE_OUTLINE * 8 / 10,
                "%d and %d", body.near, heat.near);
    fail_unless_equals_int(body.far, heat.near);
  }
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(the_picture_is_shown_through_the_range)
{
  const GstVideoInfo info = video_info("GRAY16_LE", 160, 120, NULL);
  g_autofree char *element = recipe(THERMAL);
  g_autofree char *painter =
      g_strconcat(element, __i__ ? " output=mask edge-width=5" : " output=overlay", NULL);
  g_autoptr(GstBuffer) input = expose(&info, room, NULL, 5, 1);
  g_autoptr(GstBuffer) output = rig_run_once(painter, &info, input, NULL);
  const EkImage view = frame_view(&info, output);

  /* On both sides of the person's left edge. */
  const gint64 wall = (gint64)ref_get(&view, 0, 38, 60), body = (gint64)ref_get(&view, 0, 41, 60);
  fail_unless(body - wall > 65535 / 2, "%d and %d", (int)wall, (int)body);
}
GST_END_TEST

/* Faint edges ================================================================================== */

enum {
  STEP_X = 160
};

static double from_step(double x, double y)
{
  return fabs(x - STEP_X);
}

static double ramp_with_step(int x, int y, gconstpointer unused)
{
  return 500 + x + 0.3 * y + 12 * (x >= STEP_X);
}

GST_START_TEST(a_faint_step_in_deep_video_is_found)
{
  const GstVideoInfo info = video_info("I420_12LE", 320, 240, NULL);
  g_autofree char *typed = recipe("Faint edges in deep video");
  GstHarness *rig =
      rig_for(__i__ ? "cannyedge precision=full low-threshold=2 high-threshold=3" : typed, &info);
  const Tally found = tally(rig, expose(&info, ramp_with_step, NULL, 1, 1), from_step, 1);

  fail_unless(found.near >= info.height && found.far * 100 < found.near, "%d and %d", found.near,
              found.far);
  gst_harness_teardown(rig);
}
GST_END_TEST

#define RING_RADIUS 80

static double from_ring(double x, double y)
{
  return fabs(hypot(x - 160, y - 120) - RING_RADIUS);
}

static double faint_disc(int x, int y, gconstpointer unused)
{
  return 110 + 30 * (hypot(x + 0.5 - 160, y + 0.5 - 120) < RING_RADIUS);
}

/* Of the ring's 360 degrees, how many have an edge within 3 pixels. */
static int degrees_found(GstBuffer *output, int *n_others)
{
  gsize size;
  const EkEdgePoint *points = g_bytes_get_data(edge_field(output, "points"), &size);
  gboolean is_found[360] = {0};
  int count = 0;

  for (const EkEdgePoint *p = points; p < points + size / sizeof *points; p++) {
    const double degree = atan2(p->y - 120.0, p->x - 160.0) * 180 / G_PI + 360;

    if (from_ring(p->x, p->y) > 3)
      ++*n_others;
    else
      is_found[(int)(degree - 0.4) % 360] = is_found[(int)(degree + 0.4) % 360] = TRUE;
  }
  for (int i = 0; i < 360; i++)
    count += is_found[i];
  return count;
}

GST_START_TEST(a_step_under_heavy_noise_is_found)
{
  const GstVideoInfo info = video_info("NV12", 320, 240, NULL);
  g_autofree char *typed = recipe("Edges under heavy noise");
  const char *const elements[] = {typed, "cannyedge sigma=4 threshold-mode=auto",
                                  "cannyedge sigma=4 low-threshold=10 high-threshold=20"};
  GstHarness *rig = rig_for(elements[__i__ % 3], &info);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, expose(&info, faint_disc, NULL, 25, __i__));
  int n_others = 0;
  const int degrees = degrees_found(output, &n_others);

  fail_unless(degrees >= 360 * 95 / 100 && n_others <= 25, "%d degrees, and %d other pixels",
              degrees, n_others);
  gst_harness_teardown(rig);
}
GST_END_TEST

/* Measuring ==================================================================================== */

static double sharp_disc(int x, int y, gconstpointer unused)
{
  return 130 + 100 * erf((RING_RADIUS - hypot(x + 0.5 - 160, y + 0.5 - 120)) / 3);
}

GST_START_TEST(points_of_fields_have_the_frames_geometry)
{
  const GstVideoInfo info = video_info("GRAY8", 320, 240, "interlace-mode=interleaved");
  GstHarness *rig = rig_for("cannyedge", &info);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, expose(&info, sharp_disc, NULL, 0, 0));
  gsize size;
  const EkEdgePoint *points = g_bytes_get_data(edge_field(output, "points"), &size);
  const GstVideoInfo out_info = rig_output_info(rig);
  const EkImage edges = frame_view(&out_info, output);
  const EkEdgePoint *p = points;

  for (int y = 0; y < info.height; y++)
    for (int x = 0; x < info.width; x++)
      if (ref_get(&edges, 0, x, y)) {
        const double dx = 160.0 - p->x, dy = 120.0 - p->y;
        const double off = atan2(fabs(dx * p->gy - dy * p->gx), dx * p->gx + dy * p->gy);

        fail_unless((int)p->x == x && fabs(p->y - (y + 0.5)) <= 1);
        fail_unless(off < 3 * G_PI / 180, "%g degrees at (%d, %d)", off * 180 / G_PI, x, y);
        p++;
      }
  fail_unless(p == points + size / sizeof *points && p - points > 450);
  gst_harness_teardown(rig);
}
GST_END_TEST

typedef struct {
  double left, width, lens; /* the last is the sigma of its blur */
} Wire;

/* Each pixel takes the light of all its area. */
static double wire(int x, int y, gconstpointer data)
{
  const Wire *w = data;
  const double scale = w->lens * G_SQRT2;
  double shade = 0;

  for (int i = 0; i < 8; i++) {
    const double at = x + (i + 0.5) / 8 - w->left;
    shade += (erf(at / scale) - erf((at - w->width) / scale)) / 16;
  }
  return 230 - 200 * shade;
}

static double worst_error(const char *settings, double width, double lens)
{
  const GstVideoInfo info = video_info("GRAY8", 96, 1, NULL);
  g_autofree char *element = g_strconcat("cannyedge high-threshold=50 ", settings, NULL);
  GstHarness *rig = rig_for(element, &info);
  double worst = 0;

  for (int i = 0; i < 8; i++) {
    const Wire w = {40 + i / 8.0, width, lens};
    g_autoptr(GstBuffer) output = rig_process_owned(rig, expose(&info, wire, &w, 0, 0));
    gsize size;
    const EkEdgePoint *points = g_bytes_get_data(edge_field(output, "points"), &size);

    fail_unless_equals_int(size / sizeof *points, 2);
    worst = MAX(worst, fabs(points[1].x - points[0].x - width));
  }
  gst_harness_teardown(rig);
  return worst;
}

/* The manual's table. */
GST_START_TEST(wires_are_measured_from_the_least_width_on)
{
  static const struct {
    const char *settings;
    double width;
  } least[] = {{"", 4}, {"blur=3", 5}, {"blur=5", 6}, {"sigma=2", 8}, {"sigma=4", 15}};
  const char *settings = least[__i__].settings;
  g_autofree char *row =
      g_strdup_printf("%s%s | %g pixels |", settings, __i__ ? "`" : "", least[__i__].width);
  g_autofree char *page = manual();

  fail_unless(strstr(page, row) != NULL, "%s", row);
  for (int more = 0; more < 8; more++)
    for (int lens = 1; lens <= 2; lens++)
      fail_unless(worst_error(settings, least[__i__].width + more / 3.0, lens / 2.0) < 0.1);
  fail_unless(worst_error(settings, least[__i__].width - 1, 1) > 0.1);
}
GST_END_TEST

/* Presets ====================================================================================== */

/* A dark desk, with a bright sheet on it. */
static const EkRect sheet = {90, 60, 140, 110};

static double from_sheet(double x, double y)
{
  return fabs(from_box(x, y, sheet));
}

static double desk(int x, int y, gconstpointer unused)
{
  return from_box(x + 0.5, y + 0.5, sheet) < 0 ? 210 : 70;
}

GST_START_TEST(each_preset_finds_a_sheet_and_undoes_the_last_one)
{
  static const char *const presets[] = {"opencv", "camera", "focus-peaking", "outlines",
                                        "fine-detail"};
  const GstVideoInfo info = video_info("NV12", 320, 240, NULL);
  g_autoptr(GstBuffer) frame = expose(&info, desk, NULL, 2, 1);
  GstHarness *fresh = rig_for("cannyedge", &info);
  GstHarness *used = rig_for(
      __i__ ? "cannyedge blur=7 low-threshold=1" : "cannyedge sigma=9 precision=full", &info);

  fail_unless(gst_preset_load_preset(GST_PRESET(fresh->element), presets[__i__]) &&
              gst_preset_load_preset(GST_PRESET(used->element), presets[__i__]));

  const Tally found = tally(fresh, gst_buffer_ref(frame), from_sheet, 1.5);
  const Tally again = tally(used, gst_buffer_ref(frame), from_sheet, 1.5);
  fail_unless(found.near >= 2 * (sheet.width + sheet.height) * 95 / 100 && found.far < 5,
              "%d and %d", found.near, found.far);
  fail_unless(again.near == found.near && again.far == found.far);
  gst_harness_teardown(fresh);
  gst_harness_teardown(used);
}
GST_END_TEST

static Suite *cannyedge_recipes_suite(void)
{
  Suite *suite = suite_create("cannyedge-recipes");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_test(tests, edges_are_back_right_after_a_shutter_has_closed);
  tcase_add_loop_test(tests, a_stove_does_not_hide_a_person, 0, 4);
  tcase_add_loop_test(tests, the_picture_is_shown_through_the_range, 0, 2);
  tcase_add_loop_test(tests, a_faint_step_in_deep_video_is_found, 0, 2);
  tcase_add_loop_test(tests, a_step_under_heavy_noise_is_found, 0, 9);
  tcase_add_test(tests, points_of_fields_have_the_frames_geometry);
  tcase_add_loop_test(tests, wires_are_measured_from_the_least_width_on, 0, 5);
  tcase_add_loop_test(tests, each_preset_finds_a_sheet_and_undoes_the_last_one, 0, 5);
  return suite;
}

GST_CHECK_MAIN(cannyedge_recipes)
