/* Points and contours follow their picture. Each is checked against the pixels that it comes with,
 * or against a shape that is known. */
#include <math.h>

#include "stack.h"

#define FINDER "cannyedge edge-points=true contours=true output=overlay edge-opacity=0"

#define DISC_X 50.3
#define DISC_Y 29.8
#define DISC_RADIUS 20.4

typedef struct {
  float x, y;
} Point;

typedef struct {
  const EkEdgePoint *points;
  const Point *corners;
  const EkContour *contours;
  gsize n_points, n_corners, n_contours;
} Edges;

static gconstpointer items_of(GstBuffer *buffer, const char *name, gsize size, gsize *count)
{
  GBytes *bytes = edge_field(buffer, name);
  fail_unless(bytes != NULL, "there are no %s", name);

  gconstpointer items = g_bytes_get_data(bytes, count);
  *count /= size;
  return items;
}

static Edges edges_of(GstBuffer *buffer)
{
  Edges edges;
  gsize next = 0;

  edges.points = items_of(buffer, "points", sizeof(EkEdgePoint), &edges.n_points);
  edges.corners = items_of(buffer, "contour-points", sizeof(Point), &edges.n_corners);
  edges.contours = items_of(buffer, "contours", sizeof(EkContour), &edges.n_contours);
  for (gsize i = 0; i < edges.n_contours; i++) {
    fail_unless((gsize)edges.contours[i].first == next && edges.contours[i].count > 0);
    next += edges.contours[i].count;
  }
  fail_unless_equals_uint64(next, edges.n_corners);
  return edges;
}

/* It goes from 30 to 230 over a few pixels, and is 130 on the rim. */
static guint disc(int x, int y)
{
  return (guint)lround(130 +
                       100 * erf((DISC_RADIUS - hypot(x + 0.5 - DISC_X, y + 0.5 - DISC_Y)) / 2));
}

static GstVideoInfo disc_info(void)
{
  return video_info("GRAY8", 120, 80, NULL);
}

/* Elements that are separated by | run one after the other, as padstack needs. */
static GstBuffer *disc_through(const char *chain, GstVideoInfo *out_info)
{
  g_auto(GStrv) stages = g_strsplit(chain, "|", -1);
  GstVideoInfo info = disc_info();
  GstBuffer *frame = frame_new_drawn(&info, disc);

  for (char **stage = stages; *stage; stage++) {
    g_autoptr(GstBuffer) input = frame;
    const GstVideoInfo in_info = info;

    frame = rig_run_once(g_strstrip(*stage), &in_info, input, &info);
  }
  if (out_info)
    *out_info = info;
  return frame;
}

/* Between pixels, and NAN where the picture ends too near. */
static double brightness_at(const EkImage *view, double x, double y)
{
  const int left = (int)floor(x - 0.5), top = (int)floor(y - 0.5);
  const double across = x - 0.5 - left, down = y - 0.5 - top;
  double sum = 0;

  for (int i = 0; i < 4; i++) {
    const int column = left + i % 2, row = top + i / 2;

    if (column < 0 || row < 0 || column >= view->width || row >= view->height ||
        ref_get(view, 0, column, row) == 0)
      return NAN;
    sum += (double)ref_get(view, 0, column, row) * (i % 2 ? across : 1 - across) *
           (i / 2 ? down : 1 - down);
  }
  return sum;
}

/* A quarter of a source pixel is 14 levels. NAN passes. */
static void assert_on_the_rim(const EkImage *view, double x, double y)
{
  fail_unless(x >= 0 && y >= 0 && x <= view->width && y <= view->height);
  fail_if(fabs(brightness_at(view, x, y) - 130) > 10, "%g at (%g, %g)", brightness_at(view, x, y),
          x, y);
}

/* Returns how many points could be checked. */
static int assert_edges_fit_the_picture(GstBuffer *buffer, const GstVideoInfo *info)
{
  const EkImage view = frame_view(info, buffer);
  const Edges edges = edges_of(buffer);
  int n_checked = 0;

  for (const EkEdgePoint *p = edges.points; p < edges.points + edges.n_points; p++) {
    const double gx = brightness_at(&view, p->x + 1, p->y) - brightness_at(&view, p->x - 1, p->y);
    const double gy = brightness_at(&view, p->x, p->y + 1) - brightness_at(&view, p->x, p->y - 1);
    const double length = hypotf(p->gx, p->gy);

    assert_on_the_rim(&view, p->x, p->y);
    fail_if(gx * p->gx + gy * p->gy < 0.99 * hypot(gx, gy) * length, "at (%g, %g)", p->x, p->y);
    fail_unless(length > 350 && length < 450, "a gradient of %g", length);
    n_checked += !isnan(gx + gy);
  }
  for (gsize i = 0; i < edges.n_corners; i++)
    assert_on_the_rim(&view, edges.corners[i].x, edges.corners[i].y);
  return n_checked;
}

/* Its sign tells which way the contour goes round. */
static double area_of(const Edges *edges, int index)
{
  const Point *points = edges->corners + edges->contours[index].first;
  const int count = edges->contours[index].count;
  double sum = 0;

  for (int i = 0; i < count; i++)
    sum += (double)points[i].x * points[(i + 1) % count].y -
           (double)points[i].y * points[(i + 1) % count].x;
  return sum / 2;
}

static const struct {
  const char *chain;
  double area_factor;
} whole_moves[] = {
    {"padborder left=7 top=3", 1},
    {"padborder video-direction=90r", 1},
    {"padborder video-direction=180", 1},
    {"padborder video-direction=horiz left=2", 1},
    {"padborder video-direction=ul-lr", 1},
    {"padborder width=240 height=240 scale=fit", 4},
    {"padborder width=240 height=80 scale=stretch video-direction=vert", 2},
    {"padstack width=200 height=200 video-direction=90l", 1},
    {"padborder left=5 ! nonlinearfilter radius=0 ! padborder top=9 video-direction=ur-ll", 1},
};

GST_START_TEST(edges_stay_on_a_picture_that_moves)
{
  g_autofree char *chain = g_strconcat(FINDER " | ", whole_moves[__i__].chain, NULL);
  GstVideoInfo info;
  g_autoptr(GstBuffer) found = disc_through(FINDER, NULL);
  g_autoptr(GstBuffer) moved = disc_through(chain, &info);
  const Edges before = edges_of(found), after = edges_of(moved);

  fail_unless_equals_int(assert_edges_fit_the_picture(moved, &info), before.n_points);
  fail_unless(after.n_contours == 1 && after.contours[0].closed);
  fail_unless_equals_int(after.n_corners, before.n_corners);
  fail_unless(fabs(area_of(&after, 0) / area_of(&before, 0) - whole_moves[__i__].area_factor) <
              1e-4);
}
GST_END_TEST

GST_START_TEST(a_tensor_has_the_edges_of_its_picture)
{
  const GstVideoInfo info = disc_info();
  g_autoptr(GstBuffer) picture =
      disc_through(FINDER " ! padborder width=64 height=64 scale=fit", NULL);
  GstHarness *rig = rig_new(FINDER " ! totensor width=64 height=64 scale=fit");

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) tensor = rig_process_owned(rig, frame_new_drawn(&info, disc));
  fail_unless(edges_of(tensor).n_points > 100);
  fail_unless(g_bytes_equal(edge_field(tensor, "points"), edge_field(picture, "points")));
  gst_harness_teardown(rig);
}
GST_END_TEST

static GstBuffer *crops_of_disc(const char *finder, const char *rest, const EkRect *boxes,
                                int count, double angle, GstVideoInfo *out_info)
{
  const GstVideoInfo info = disc_info();
  g_autoptr(GstBuffer) input = frame_new_drawn(&info, disc);
  g_autofree char *chain = g_strdup_printf("%s ! cropstack slots=%d %s", finder, count, rest);

  for (const EkRect *box = boxes; box < boxes + count; box++) {
    GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta(
        input, "part", box->x, box->y, box->width, box->height);

    if (angle != 0)
      gst_video_region_of_interest_meta_add_param(
          region, gst_structure_new("rotation", "angle", G_TYPE_DOUBLE, angle, NULL));
  }
  return rig_run_once(chain, &info, input, out_info);
}

/* The first crop has the disc's right half, the second a band across it, and the third nothing. A
 * polygon is cut between its corners. */
GST_START_TEST(a_crop_cuts_contours_at_its_sides)
{
  static const EkRect boxes[] = {{50, 0, 60, 60}, {20, 20, 60, 20}, {90, 60, 20, 20}};
  GstVideoInfo info;
  g_autoptr(GstBuffer) batch = crops_of_disc(__i__ ? FINDER " contour-tolerance=0.1" : FINDER,
                                             "width=64 height=64 scale=none", boxes, 3, 0, &info);
  const Edges edges = edges_of(batch);

  fail_unless(assert_edges_fit_the_picture(batch, &info) > 80);
  fail_unless_equals_int(edges.n_contours, 3);
  for (int i = 0; i < 3; i++) {
    const EkContour contour = edges.contours[i];
    const Point a = edges.corners[contour.first],
                b = edges.corners[contour.first + contour.count - 1];

    fail_if(contour.closed);
    if (i == 0)
      fail_unless(a.x == 2 && b.x == 2 && fabs(fabsf(a.y - b.y) - 2 * DISC_RADIUS) < 0.3);
    else
      fail_unless(MIN(a.y, b.y) == 64 + 22 && MAX(a.y, b.y) == 64 + 42);
  }
}
GST_END_TEST

static double length_of_contours(const Edges *edges)
{
  double sum = 0;

  for (const EkContour *c = edges->contours; c < edges->contours + edges->n_contours; c++) {
    const Point *points = edges->corners + c->first;

    for (int i = 0; i < c->count - !c->closed; i++)
      sum += hypotf(points[(i + 1) % c->count].x - points[i].x,
                    points[(i + 1) % c->count].y - points[i].y);
  }
  return sum;
}

/* Most of these crops are near to only a part of the contour, which the region makes an open one.
 */
GST_START_TEST(crops_that_cover_a_frame_have_each_edge_once)
{
  const char *finder = __i__ ? FINDER " region=\"<0,0,66,80>\"" : FINDER;
  EkRect boxes[6 * 6];

  for (int i = 0; i < 6 * 6; i++)
    boxes[i] = (EkRect){26 + i % 6 * 8, 6 + i / 6 * 8, 8, 8};

  g_autoptr(GstBuffer) frame = disc_through(finder, NULL);
  g_autoptr(GstBuffer) batch =
      crops_of_disc(finder, "width=8 height=8", boxes, G_N_ELEMENTS(boxes), 0, NULL);
  const Edges whole = edges_of(frame), cut = edges_of(batch);

  fail_unless(whole.n_contours == 1 && whole.n_corners > 90 && whole.contours[0].closed == !__i__);
  fail_unless_equals_int(cut.n_points, whole.n_points);
  fail_unless(fabs(length_of_contours(&cut) - length_of_contours(&whole)) < 0.01);
}
GST_END_TEST

GST_START_TEST(edges_stay_on_an_oriented_crop)
{
  static const EkRect box = {24, 18, 60, 24};
  GstVideoInfo info;
  g_autoptr(GstBuffer) batch = crops_of_disc(FINDER, "width=90 height=90", &box, 1, 0.9, &info);

  fail_unless(assert_edges_fit_the_picture(batch, &info) > 40);
  fail_unless_equals_int(edges_of(batch).n_contours, 2);
}
GST_END_TEST

GST_START_TEST(a_batch_has_the_edges_of_every_input)
{
  g_autoptr(Stack) stack = stack_new(2, "width=128 height=128");

  for (int i = 0; i < 2; i++) {
    GstVideoInfo size;
    g_autoptr(GstBuffer) frame =
        disc_through(i ? FINDER " ! padborder video-direction=90r" : FINDER, &size);

    stack_set_input(stack, i, "GRAY8", size.width, size.height, NULL);
    stack_push(stack, i, frame, 0);
  }

  g_autoptr(GstBuffer) batch = stack_pull(stack);
  const GstVideoInfo info = rig_output_info(stack->out);
  const Edges edges = edges_of(batch);

  fail_unless(assert_edges_fit_the_picture(batch, &info) > 220);
  fail_unless(edges.n_contours == 2 && edges.contours[0].closed && edges.contours[1].closed);
}
GST_END_TEST

GST_START_TEST(unpad_brings_edges_back_to_the_frame)
{
  static const char *const ways[] = {
      "padborder width=160 height=160 scale=fit video-direction=ul-lr border-mode=replicate",
      "padstack width=128 height=128 video-direction=90r border-mode=reflect",
      "cannyedge edge-points=true high-threshold=9999 output=overlay ! padborder left=4 fill=30",
      "cropstack regions=tiles width=120 height=40 slots=1"};
  g_autofree char *chain = g_strconcat(ways[__i__], " attach-frames=true ", __i__ == 1 ? "|" : "!",
                                       " " FINDER " ! unpad", NULL);
  GstVideoInfo info;
  g_autoptr(GstBuffer) frame = disc_through(chain, &info);
  const Edges edges = edges_of(frame);

  fail_unless(info.width == 120 && edges.n_points > 110);
  fail_unless(__i__ == 3 ? edges.n_contours >= 2
                         : edges.n_contours == 1 && edges.contours[0].closed);
  for (gsize i = 0; i < edges.n_corners; i++)
    fail_unless(fabs(hypot(edges.corners[i].x - DISC_X, edges.corners[i].y - DISC_Y) -
                     DISC_RADIUS) < (__i__ == 3 ? 0.8 : 0.25));
  for (const EkEdgePoint *p = edges.points; p < edges.points + edges.n_points; p++)
    fail_unless((DISC_X - p->x) * p->gx + (DISC_Y - p->y) * p->gy >
                0.9 * DISC_RADIUS * hypotf(p->gx, p->gy));
}
GST_END_TEST

GST_START_TEST(borders_and_seams_bring_no_edges_to_the_frame)
{
  static const char *const ways[] = {
      "padborder left=5 top=4 right=3 bottom=6", "padborder width=100 height=100 scale=fit",
      "cropstack regions=tiles width=64 height=30", /* the disc reaches across the seams */
  };
  g_autofree char *chain = g_strconcat(ways[__i__], " attach-frames=true ! " FINDER,
                                       " low-threshold=20 high-threshold=60 ! unpad", NULL);
  g_autoptr(GstBuffer) frame = disc_through(chain, NULL);
  const Edges edges = edges_of(frame);

  fail_unless(edges.n_points > 90);
  for (const EkEdgePoint *p = edges.points; p < edges.points + edges.n_points; p++)
    fail_unless(fabs(hypot(p->x - DISC_X, p->y - DISC_Y) - DISC_RADIUS) < 1, "(%g, %g)", p->x,
                p->y);
  for (const Point *p = edges.corners; p < edges.corners + edges.n_corners; p++)
    fail_unless(fabs(hypot(p->x - DISC_X, p->y - DISC_Y) - DISC_RADIUS) < 1, "(%g, %g)", p->x,
                p->y);
}
GST_END_TEST

GST_START_TEST(edges_that_only_came_along_come_back_as_they_were)
{
  g_autoptr(GstBuffer) found = disc_through(FINDER, NULL);
  g_autoptr(GstBuffer) back = disc_through(
      FINDER " ! cropstack regions=tiles width=50 height=50 attach-frames=true ! unpad", NULL);

  fail_unless(g_bytes_equal(edge_field(back, "points"), edge_field(found, "points")));
  fail_unless(g_bytes_equal(edge_field(back, "contours"), edge_field(found, "contours")));
}
GST_END_TEST

GST_START_TEST(contours_that_reach_past_their_points_are_dropped)
{
  static const EkContour faulty[] = {{0, 3, 0}, {-1, 1, 0}, {0, 0, 0}, {G_MAXINT, G_MAXINT, 1}};
  static const float points[] = {1, 1, 2, 2};
  const GstVideoInfo info = disc_info();
  g_autoptr(GstBuffer) input = disc_through(FINDER, NULL);
  g_autoptr(GBytes) contours = g_bytes_new_static(&faulty[__i__], sizeof *faulty);
  g_autoptr(GBytes) corners = g_bytes_new_static(points, sizeof points);

  gst_structure_set(
      gst_custom_meta_get_structure(gst_buffer_get_custom_meta(input, "GstCannyEdgeMeta")),
      "contours", G_TYPE_BYTES, contours, "contour-points", G_TYPE_BYTES, corners, NULL);

  g_autoptr(GstBuffer) output = rig_run_once("padborder left=2", &info, input, NULL);
  fail_unless(edge_field(output, "points") && !edge_field(output, "contours"));
}
GST_END_TEST

static Suite *edges_suite(void)
{
  Suite *suite = suite_create("edges");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, edges_stay_on_a_picture_that_moves, 0, G_N_ELEMENTS(whole_moves));
  tcase_add_test(tests, a_tensor_has_the_edges_of_its_picture);
  tcase_add_loop_test(tests, a_crop_cuts_contours_at_its_sides, 0, 2);
  tcase_add_loop_test(tests, crops_that_cover_a_frame_have_each_edge_once, 0, 2);
  tcase_add_test(tests, edges_stay_on_an_oriented_crop);
  tcase_add_test(tests, a_batch_has_the_edges_of_every_input);
  tcase_add_loop_test(tests, unpad_brings_edges_back_to_the_frame, 0, 4);
  tcase_add_loop_test(tests, borders_and_seams_bring_no_edges_to_the_frame, 0, 3);
  tcase_add_test(tests, edges_that_only_came_along_come_back_as_they_were);
  tcase_add_loop_test(tests, contours_that_reach_past_their_points_are_dropped, 0, 4);
  return suite;
}

GST_CHECK_MAIN(edges)
