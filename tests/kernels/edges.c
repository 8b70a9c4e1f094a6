/* What Canny finds in hard scenes. canny.c shows that every path finds the same. */
#include <string.h>

#include "scenes.h"

static const EkImage *edges_of(const Path *path, const EkImage *src, const EkCannyParams *params)
{
  const EkImage *edges = scene_of("GRAY8", src->width, src->height);
  CHECK_OK(path, ek_canny(path->context, edges, src, params, NULL));
  return edges;
}

typedef struct {
  double x, y, radius;
} Circle;

/* The share of a circle that has an edge pixel within `reach`, in steps of 2 pixels. */
static double share_found(const EkImage *edges, Circle circle, int reach)
{
  const int steps = (int)(M_PI * circle.radius);
  int found = 0;

  for (int i = 0; i < steps; i++) {
    const int x = (int)(circle.x + circle.radius * cos(2 * M_PI * i / steps));
    const int y = (int)(circle.y + circle.radius * sin(2 * M_PI * i / steps));
    bool near = false;

    for (int dy = -reach; dy <= reach; dy++)
      for (int dx = -reach; dx <= reach; dx++)
        near |= ref_get(edges, 0, x + dx, y + dy) != 0;
    found += near;
  }
  return (double)found / steps;
}

/* A thermal camera ============================================================================= */

enum {
  ROOM = 29000,
  PERSON = 300,
  STOVE = 6000,
  STOVE_RADIUS = 6,
};

static Circle person_in(const EkImage *image)
{
  return (Circle){image->width * 0.35, image->height * 0.5, image->height * 0.3};
}

static Circle stove_in(const EkImage *image)
{
  return (Circle){image->width * 0.8, image->height * 0.4, STOVE_RADIUS};
}

static double warmth(Circle circle, int x, int y)
{
  return soft_step(circle.radius - distance_to(x, y, circle.x, circle.y), 0.5);
}

static const EkImage *thermal_frame(int width, int height, double stove)
{
  const EkImage *frame = scene_of("GRAY16_LE", width, height);

  FOR_PIXELS (frame)
    set_level(frame, x, y,
              ROOM + PERSON * warmth(person_in(frame), x, y) +
                  stove * warmth(stove_in(frame), x, y) + 5 * random_noise());
  return frame;
}

static EkCannyParams thermal_recipe(EkCannyHistory *history)
{
  EkCannyParams params = EK_CANNY_PARAMS_INIT;

  params.automatic_range = true;
  params.smoothing = 0.9;
  params.history = history;
  return params;
}

static void a_shutter_leaves_no_trace(const Path *path)
{
  const EkImage *scene = thermal_frame(160, 120, 0), *shutter = scene_of("GRAY16_LE", 160, 120);

  FOR_PIXELS (shutter)
    set_level(shutter, x, y, 0);
  for (int variant = 0; variant < 3; variant++) {
    EkCannyHistory history = {{0}};
    EkCannyParams params = thermal_recipe(&history);

    params.automatic = variant > 0;
    params.sigma = variant >= 2;
    describe("automatic thresholds %d, sigma %g", params.automatic, params.sigma);

    const EkImage *before = edges_of(path, scene, &params);
    const EkCannyHistory remembered = history;
    CHECK(share_found(before, person_in(scene), 1) == 1);
    CHECK(share_found(edges_of(path, shutter, &params), person_in(scene), 1) == 0);
    CHECK(memcmp(&history, &remembered, sizeof history) == 0);

    const EkImage *after = edges_of(path, scene, &params);
    FOR_PIXELS (after)
      CHECK(ref_get(after, 0, x, y) == ref_get(before, 0, x, y));
  }
}

/* Such a frame is not blank, but its range lies far from the scene's. */
static void nor_does_a_noisy_shutter(const Path *path)
{
  const EkImage *scene = thermal_frame(160, 120, 0), *shutter = scene_of("GRAY16_LE", 160, 120);
  EkCannyHistory history = {{0}};
  const EkCannyParams params = thermal_recipe(&history);

  FOR_PIXELS (shutter)
    set_level(shutter, x, y, 8000 + 5 * random_noise());
  edges_of(path, scene, &params);
  edges_of(path, shutter, &params);
  CHECK(share_found(edges_of(path, scene, &params), person_in(scene), 1) == 1);
}

static void a_stove_leaves_the_person(const Path *path)
{
  for (int width = 80; width <= by_effort(path, 160, 640, 640); width *= 2) {
    const EkImage *scene = thermal_frame(width, width * 3 / 4, STOVE);
    const EkCannyParams params = thermal_recipe(NULL);

    for (int cold = 0; cold < 2; cold++) {
      const EkImage *edges = edges_of(path, scene, &params);

      describe("%d wide, %s than the room", width, cold ? "colder" : "warmer");
      CHECK(share_found(edges, person_in(scene), 1) == 1);
      CHECK(share_found(edges, stove_in(scene), 2) == 1);
      FOR_PIXELS (scene)
        set_level(scene, x, y, 2.0 * ROOM - ref_get(scene, 0, x, y));
    }
    pictures_free();
  }
}

static void the_picture_shows_through_the_range(const Path *path)
{
  const EkImage *scene = thermal_frame(160, 120, 0), *shown = scene_of("GRAY16_LE", 160, 120);
  const Circle person = person_in(scene);
  const int x = (int)person.x, y = (int)person.y, rim = (int)(person.x + person.radius);
  EkCannyParams params = thermal_recipe(NULL);

  params.output = EK_CANNY_OVERLAY;
  CHECK_OK(path, ek_canny(path->context, shown, scene, &params, NULL));
  CHECK(ref_get(shown, 0, 150, 110) < 65535 / 4 && ref_get(shown, 0, x, y) > 65535 * 3 / 4);

  params.output = EK_CANNY_MASK;
  params.edge_width = 9;
  CHECK_OK(path, ek_canny(path->context, shown, scene, &params, NULL));
  CHECK(ref_get(shown, 0, rim + 2, y) < 65535 / 4 && ref_get(shown, 0, rim - 3, y) > 65535 * 3 / 4);
  CHECK(ref_get(shown, 0, x, y) == 0);
}

/* Faint and noisy edges ======================================================================== */

/* The step is 3 in the thresholds' units, the ramp a quarter, and the noise a fifth. */
static void a_faint_step_in_12_bits(const Path *path)
{
  enum {
    WIDTH = 320,
    HEIGHT = 200
  };
  EkImage scene = *scene_of("GRAY16_LE", WIDTH, HEIGHT);

  scene.format.depth = 12;
  FOR_PIXELS (&scene)
    set_level(&scene, x, y, 1000 + x / 2.0 + 12 * (x >= WIDTH / 2) + random_noise());
  for (int automatic = 0; automatic < 2; automatic++) {
    EkCannyParams params = EK_CANNY_PARAMS_INIT;
    int rows_found = 0, false_pixels = 0;

    params.precision = EK_PRECISION_FULL;
    params.automatic = automatic;
    params.low = 1.5;
    params.high = 2.5;

    const EkImage *edges = edges_of(path, &scene, &params);
    FOR_PIXELS (edges) {
      rows_found += x == WIDTH / 2 && (ref_get(edges, 0, x - 1, y) || ref_get(edges, 0, x, y));
      false_pixels += x != WIDTH / 2 && x != WIDTH / 2 - 1 && ref_get(edges, 0, x, y);
    }
    describe("automatic %d: %d rows, %d false pixels", automatic, rows_found, false_pixels);
    CHECK(rows_found == HEIGHT && false_pixels < HEIGHT / 100);
  }
}

static void a_step_under_heavy_noise(const Path *path)
{
  const Circle ring = {128, 128, 90};
  const EkImage *scene = scene_of("GRAY8", 256, 256);

  FOR_PIXELS (scene)
    set_level(scene, x, y, 110 + 30 * warmth(ring, x, y) + 25 * random_noise());
  for (int automatic = 0; automatic < 2; automatic++) {
    EkCannyParams params = EK_CANNY_PARAMS_INIT;
    int false_pixels = 0;

    params.sigma = 4;
    params.automatic = automatic;
    params.low = 10;
    params.high = 20;

    const EkImage *edges = edges_of(path, scene, &params);
    FOR_PIXELS (edges)
      false_pixels +=
          ref_get(edges, 0, x, y) && fabs(distance_to(x, y, ring.x, ring.y) - ring.radius) > 4;
    describe("automatic %d: %d false pixels", automatic, false_pixels);
    CHECK(share_found(edges, ring, 2) >= 0.95 && false_pixels < 30);
  }
}

/* With whole thresholds and 8 bits, there is nothing for OpenCV to round. */
static void full_precision_keeps_the_units(const Path *path)
{
  const EkImage *bytes = scene_of("GRAY8", 90, 60), *deep = scene_of("GRAY16_LE", 90, 60);

  FOR_PIXELS (deep)
    ref_set(deep, 0, x, y, 257 * ref_get(bytes, 0, x, y));
  for (int aperture = 3; aperture <= 5; aperture += 2) {
    EkCannyParams params = EK_CANNY_PARAMS_INIT;
    double sharpness[2];

    params.aperture = aperture;
    params.output = aperture == 3 ? EK_CANNY_EDGES : EK_CANNY_MAGNITUDE;
    params.low = 300;
    params.high = 700;
    params.sharpness = &sharpness[0];
    const EkImage *plain = edges_of(path, bytes, &params);

    params.precision = EK_PRECISION_FULL;
    params.sharpness = &sharpness[1];
    const EkImage *precise = edges_of(path, deep, &params);

    FOR_PIXELS (plain)
      CHECK(ref_get(precise, 0, x, y) == ref_get(plain, 0, x, y));
    CHECK(fabs(sharpness[1] / sharpness[0] - 1) < 1e-5);
  }
}

/* Interlaced video ============================================================================= */

static void points_of_fields_are_the_frames(const Path *path)
{
  const Circle disc = {64.2, 63.7, 40};
  EkImage scene = *scene_of("GRAY8", 128, 128);
  EkCannyParams params = EK_CANNY_PARAMS_INIT;
  EdgePoints found = {0};

  FOR_PIXELS (&scene)
    set_level(&scene, x, y,
              20 + 220 * soft_step(disc.radius - distance_to(x, y, disc.x, disc.y), 2));
  scene.meaning.fields = EK_FIELDS_INTERLEAVED;
  params.reserve_points = keep_points;
  params.user = &found;

  const EkImage *edges = edges_of(path, &scene, &params);
  const EkEdgePoint *point = found.points;

  CHECK(found.count > 200);
  FOR_PIXELS (edges) {
    if (!ref_get(edges, 0, x, y))
      continue;
    CHECK(point < found.points + found.count);

    const double dx = disc.x - point->x, dy = disc.y - point->y;
    const double error = atan2(dx * point->gy - dy * point->gx, dx * point->gx + dy * point->gy);

    describe("pixel (%d, %d) is %g degrees off", x, y, error * 180 / M_PI);
    CHECK((int)point->x == x && fabs(point->y - (y + 0.5)) < 1);
    CHECK(fabs(error) < 3 * M_PI / 180 && fabs(hypot(dx, dy) - disc.radius) < 0.4);
    point++;
  }
  CHECK(point == found.points + found.count);
}

const Test edge_tests[] = {
    {"a shutter leaves no trace", a_shutter_leaves_no_trace, true},
    {"nor does a noisy shutter", nor_does_a_noisy_shutter, true},
    {"a stove leaves the person", a_stove_leaves_the_person, true},
    {"the picture shows through the range", the_picture_shows_through_the_range, true},
    {"a faint step in 12 bits", a_faint_step_in_12_bits, true},
    {"a step under heavy noise", a_step_under_heavy_noise, true},
    {"full precision keeps the units", full_precision_keeps_the_units, false},
    {"points of fields are the frame's", points_of_fields_are_the_frames, false},
    {0},
};
