/* Contours have no plain reference. They are checked by the promises of edgekit.h, against the
 * reference's points, and on shapes whose outlines are known. */
#include <stdlib.h>
#include <string.h>

#include "canny/chains.h"
#include "scenes.h"

/* A copy, since the next call on the context takes the arrays back. */
typedef struct {
  EkContour *chains;
  EkChainPoint *points;
  size_t n_chains, n_points;
} Contours;

static void *copy_of(const void *from, size_t size)
{
  void *copy = keep_points(&(EdgePoints){0}, size / sizeof(EkEdgePoint) + 1);
  return memcpy(copy, from, size);
}

static Contours contours_of(const Path *path, Picture *src, EkCannyParams params)
{
  const EkImage *host = picture_host(src);
  Picture *dst = picture_new(video_format("GRAY8"), host->width, host->height);
  EkContours found;

  params.contours = &found;
  CHECK_OK(path, ek_canny(path->context, picture_send(path, dst), picture_send(path, src), &params,
                          NULL));
  return (Contours){copy_of(found.chains, found.n_chains * sizeof *found.chains),
                    copy_of(found.points, found.n_points * sizeof(EkChainPoint)), found.n_chains,
                    found.n_points};
}

static Picture *grey_new(int width, int height)
{
  return picture_new(video_format("GRAY8"), width, height);
}

static double area_of(const EkChainPoint *points, int count)
{
  double area = 0;
  for (int i = 0; i < count; i++) {
    const EkChainPoint a = points[i], b = points[(i + 1) % count];
    area += ((double)a.x * b.y - (double)b.x * a.y) / 2;
  }
  return area;
}

/* Any picture ================================================================================== */

static int compare_pixels(const void *first, const void *second)
{
  const EkChainPoint *a = first, *b = second;
  return (int)a->y != (int)b->y ? (int)a->y - (int)b->y : (int)a->x - (int)b->x;
}

static void expect_chains_of(const Contours *found, const EdgePoints *right)
{
  EkChainPoint *sorted = copy_of(found->points, found->n_points * sizeof *sorted);
  size_t next = 0;

  CHECK(found->n_points == right->count);
  qsort(sorted, found->n_points, sizeof *sorted, compare_pixels);
  for (size_t i = 0; i < right->count; i++)
    CHECK(sorted[i].x == right->points[i].x && sorted[i].y == right->points[i].y);

  for (const EkContour *chain = found->chains; chain < found->chains + found->n_chains; chain++) {
    const EkChainPoint *points = found->points + chain->first;

    CHECK((size_t)chain->first == next && chain->count >= (chain->closed ? 4 : 1));
    next += chain->count;
    for (int i = 0; i < chain->count - !chain->closed; i++) {
      const EkChainPoint a = points[i], b = points[(i + 1) % chain->count];
      CHECK(abs((int)a.x - (int)b.x) <= 1 && abs((int)a.y - (int)b.y) <= 1);
    }
    CHECK(!chain->closed || area_of(points, chain->count) > 0);
  }
  CHECK(next == found->n_points);
}

static double distance_to_side(EkChainPoint point, EkChainPoint a, EkChainPoint b)
{
  const double dx = b.x - a.x, dy = b.y - a.y, x = point.x - a.x, y = point.y - a.y;
  const double along = fmin(fmax((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1);
  return hypot(x - along * dx, y - along * dy);
}

static bool is_same_point(EkChainPoint a, EkChainPoint b)
{
  return a.x == b.x && a.y == b.y;
}

static void expect_polygons_of(const Contours *polygons, const Contours *chains, double tolerance)
{
  CHECK(polygons->n_chains == chains->n_chains);
  for (size_t k = 0; k < chains->n_chains; k++) {
    const EkContour chain = chains->chains[k], polygon = polygons->chains[k];
    const EkChainPoint *points = chains->points + chain.first;
    const EkChainPoint *vertices = polygons->points + polygon.first;
    int n_vertices = 0;

    CHECK(polygon.closed >= chain.closed && polygon.count > polygon.closed);
    CHECK(polygon.closed || (is_same_point(vertices[0], points[0]) &&
                             is_same_point(vertices[polygon.count - 1], points[chain.count - 1])));
    for (int i = 0; i < chain.count; i++) {
      double nearest = chain.count == 1 ? 0 : INFINITY;

      for (int v = 0; v < polygon.count; v++)
        n_vertices += is_same_point(vertices[v], points[i]);
      for (int v = 0; v < polygon.count - !polygon.closed; v++)
        nearest = fmin(nearest,
                       distance_to_side(points[i], vertices[v], vertices[(v + 1) % polygon.count]));
      CHECK(nearest <= tolerance + 1e-4);
    }
    CHECK(n_vertices == polygon.count);
  }
}

static void expect_same_bytes(const Contours *a, const Contours *b)
{
  CHECK(a->n_chains == b->n_chains && a->n_points == b->n_points);
  CHECK(memcmp(a->chains, b->chains, a->n_chains * sizeof *a->chains) == 0);
  CHECK(memcmp(a->points, b->points, a->n_points * sizeof *a->points) == 0);
}

/* Noise is full of junctions, and a blur gives it long chains and loops. */
static void promises_on_noise(const Path *path)
{
  const Path plain = {.context = ek_context_new()};
  size_t n_points = 0;

  for (int i = 0; i < by_effort(path, 6, 40, 200); i++) {
    const int width = i % 3 ? random_in(1, 200) : 64 * random_in(1, 2), height = random_in(1, 50);
    Picture *src = grey_new(width, height);
    EkCannyParams params = EK_CANNY_PARAMS_INIT;
    EdgePoints right = {0}, points = {0};

    params.sigma = i % 2 * random_in(5, 25) / 10.0;
    params.low = params.high = random_in(0, 10);
    params.min_length = random_in(0, 1) * random_in(0, 20);
    params.region = (EkRect){random_in(0, 70), random_in(0, 9), i % 4 ? 0 : width, height};
    params.reserve_points = keep_points;
    params.user = &right;
    describe("%dx%d, sigma %g", width, height, params.sigma);
    ref_canny(picture_host(grey_new(width, height)), picture_host(src), &params);

    params.reserve_points = random_in(0, 1) ? keep_points : NULL;
    params.user = &points;
    const Contours chains = contours_of(path, src, params);
    expect_chains_of(&chains, &right);
    CHECK(points.count == (params.reserve_points ? right.count : 0));

    params.reserve_points = NULL;
    const Contours plain_chains = contours_of(&plain, src, params);
    expect_same_bytes(&chains, &plain_chains);

    params.contour_tolerance = i == 5 ? INFINITY : pow(10, random_in(-15, 10) / 10.0);
    const Contours polygons = contours_of(path, src, params);
    expect_polygons_of(&polygons, &chains, params.contour_tolerance);
    n_points += chains.n_points;
    pictures_free();
  }
  ek_context_free(plain.context);
  CHECK(n_points > 100);
}

/* Junctions ==================================================================================== */

/* Each letter is a pixel, and the pixels of one letter must be one chain. A capital's is closed. */
static void expect_drawn_chains(const Path *path, const char *drawing)
{
  const int pitch = (int)(strchr(drawing, '/') - drawing) + 1, size = (int)strlen(drawing);
  EkEdgePoint points[200];
  EkChains found = {(EkContour[200]){{0}}, (EkChainPoint[200]){{0}}, 0, 0};
  int count = 0, sizes[128] = {0};

  describe("%s", drawing);
  for (int i = 0; i < size; i++)
    if (drawing[i] >= 'A') {
      const div_t place = div(i, pitch);
      points[count++] = (EkEdgePoint){.x = (float)place.rem + 0.5F, .y = (float)place.quot + 0.5F};
      sizes[(int)drawing[i]]++;
    }
  CHECK_OK(path, ek_link_points(path->context, &found, points, count,
                                (EkRect){0, 0, pitch, size / pitch}));
  CHECK(found.n_points == (size_t)count);
  for (const EkContour *chain = found.chains; chain < found.chains + found.n_chains; chain++)
    for (int i = 0, letter = 0; i < chain->count; i++) {
      const EkChainPoint point = found.points[chain->first + i];
      const int own = (uint8_t)drawing[(int)point.y * pitch + (int)point.x];

      letter = i ? letter : own;
      CHECK(own == letter && chain->count == sizes[letter] && chain->closed == (letter < 'a'));
    }
}

static void junctions_keep_the_straightest_line(const Path *path)
{
  /* clang-format off */
  static const char *const drawings[] = {
      "aa..../"
      ".aa.../"
      "..aa../"
      "...aaa/",

      "......b....../"
      "......b....../"
      "......b....../"
      "......b....../"
      "......b....../"
      "......b....../"
      "aaaaaaaaaaaaa/",

      "aaaaaaaaaaaaaa/"
      ".......b....../"
      "........b...../"
      ".........b..../"
      "..........b.../"
      "...........b../"
      "............b./",

      /* A spur does not lead a line astray, though it goes straight on. */
      "aaaaaaabb/"
      "......a../"
      "......a../"
      "......a../"
      "......a../"
      "......a../"
      "......a../",

      "......bb....../"
      "aaaaaaaaaaaaaa/",

      "...b.../"
      ".AAAAA./"
      "A.....A/"
      "A.....A/"
      ".AAAAA./",
  };
  /* clang-format on */
  for (int i = 0; i < EK_COUNT(drawings); i++)
    expect_drawn_chains(path, drawings[i]);
}

/* Known shapes ================================================================================= */

static double random_fraction(void)
{
  return random_in(0, 999) / 1000.0;
}

static Picture *disc_new(double x0, double y0, double radius)
{
  Picture *disc = grey_new(128, 128);
  const EkImage *image = picture_host(disc);

  FOR_PIXELS (image)
    set_level(image, x, y,
              50 + 150 * soft_step(radius - distance_to(x, y, x0, y0), 0.8) + 2 * random_noise());
  return disc;
}

static double diameter_of(const Contours *found, int index)
{
  const EkContour chain = found->chains[index];

  CHECK(chain.closed);
  return 2 * sqrt(area_of(found->points + chain.first, chain.count) / M_PI);
}

static void a_disc_is_one_closed_contour(const Path *path)
{
  for (int i = 0; i < by_effort(path, 4, 40, 400); i++) {
    const double radius = random_in(12, 58) + random_fraction();
    Picture *disc = disc_new(63.5 + random_fraction(), 63.5 + random_fraction(), radius);
    EkCannyParams params = EK_CANNY_PARAMS_INIT;

    params.norm = (EkNorm)(i % 2);
    params.precision = (EkPrecision)(i / 2 % 2);

    const Contours found = contours_of(path, disc, params);
    describe("radius %g: %zu chains", radius, found.n_chains);
    CHECK(found.n_chains == 1 && fabs(diameter_of(&found, 0) - 2 * radius) < 0.1);
    pictures_free();
  }
}

static void each_field_has_its_contour(const Path *path)
{
  Picture *disc = disc_new(64.3, 63.8, 40);

  picture_meaning(disc)->fields = EK_FIELDS_INTERLEAVED;

  const Contours found = contours_of(path, disc, (EkCannyParams)EK_CANNY_PARAMS_INIT);
  int n_loops = 0;

  for (size_t i = 0; i < found.n_chains; i++)
    if (found.chains[i].count > 4) {
      CHECK(fabs(diameter_of(&found, (int)i) - 80) < 0.2);
      n_loops++;
    }
  CHECK(n_loops == 2);
  for (size_t i = 0; i < found.n_points; i++)
    CHECK(fabs(hypot(found.points[i].x - 64.3, found.points[i].y - 63.8) - 40) < 1);
}

/* A soft and noisy page in perspective. Its corners run clockwise. */
static Picture *page_new(EkChainPoint corners[4], double angle)
{
  Picture *page = grey_new(200, 200);
  const EkImage *image = picture_host(page);

  for (int i = 0; i < 4; i++) {
    const double x = (i == 1 || i == 2 ? 60 : -60) + 12 * random_fraction() - 6;
    const double y = (i >= 2 ? 45 : -45) + 12 * random_fraction() - 6;
    corners[i] = (EkChainPoint){(float)(100 + x * cos(angle) - y * sin(angle)),
                                (float)(100 + x * sin(angle) + y * cos(angle))};
  }
  FOR_PIXELS (image) {
    double inside = 1;

    for (int i = 0; i < 4 && inside > 0; i++) {
      const EkChainPoint a = corners[i], b = corners[(i + 1) % 4];
      const double dx = b.x - a.x, dy = b.y - a.y;
      inside *=
          soft_step(((y + 0.5 - a.y) * dx - (x + 0.5 - a.x) * dy) / sqrt(dx * dx + dy * dy), 1);
    }
    set_level(image, x, y, 50 + 150 * inside + 3 * random_noise());
  }
  return page;
}

static void a_page_gives_its_corners(const Path *path)
{
  for (int degrees = 0; degrees < 180; degrees += by_effort(path, 45, 5, 1)) {
    EkChainPoint corners[4];
    Picture *page = page_new(corners, degrees * M_PI / 180);
    EkCannyParams params = EK_CANNY_PARAMS_INIT;

    params.norm = (EkNorm)(degrees / 5 % 2);
    params.contour_tolerance = 3;

    const Contours found = contours_of(path, page, params);
    int n_pages = 0, n_corners = 0;

    describe("%d degrees", degrees);
    for (const EkContour *chain = found.chains; chain < found.chains + found.n_chains; chain++) {
      const EkChainPoint *vertices = found.points + chain->first;

      if (chain->count <= 2)
        continue;
      CHECK(chain->count == 4 && chain->closed && area_of(vertices, 4) > 0);
      n_pages++;
      for (int i = 0; i < 4 * 4; i++)
        n_corners += hypotf(vertices[i / 4].x - corners[i % 4].x,
                            vertices[i / 4].y - corners[i % 4].y) < 2.5F;
    }
    CHECK(n_pages == 1 && n_corners == 4);
    pictures_free();
  }
}

/* The worst patterns =========================================================================== */

static void draw_pattern(const EkImage *image, int pattern)
{
  if (pattern == 0)
    draw_spiral(image, 4, 200);
  else if (pattern == 1)
    FOR_PIXELS (image)
      ref_set(image, 0, x, y, (x / 3 + y / 3) % 2 ? 200 : 0);
}

/* Linking visits each pixel once, so it is the simplifying whose work is counted. */
static void work_and_memory_stay_linear(const Path *path)
{
  const int width = by_effort(path, 320, 1280, 7680), height = width * 9 / 16;

  for (int pattern = 0; pattern < 3; pattern++) {
    const EkImage *src = picture_host(grey_new(width, height));
    const Path own = {.context = ek_context_new()};
    EkCannyParams params = EK_CANNY_PARAMS_INIT;
    EkContours found;
    uint64_t work = 0, bytes = 0;

    draw_pattern(src, pattern);
    params.min_length = 2;
    params.contours = &found;
    CHECK_OK(&own,
             ek_canny(own.context, picture_host(grey_new(width, height)), src, &params, NULL));

    EkChains chains = {(EkContour *)found.chains, (EkChainPoint *)found.points, found.n_chains,
                       found.n_points};
    CHECK_OK(&own, ek_simplify_chains(own.context, &chains, 1, &work));
    for (int area = 0; area < EK_SCRATCH_AREAS; area++)
      bytes += own.context->scratch[area].size;
    ek_context_free(own.context);

    describe("pattern %d: %zu points in %zu chains, %g distances and %g bytes for each", pattern,
             found.n_points, found.n_chains, (double)work / (double)found.n_points,
             (double)bytes / (double)found.n_points);
    CHECK(found.n_points > (size_t)width * height / 5);
    CHECK(work < 32 * (uint64_t)found.n_points && bytes < 128 * (uint64_t)found.n_points);
    pictures_free();
  }
}

const Test contour_tests[] = {
    {"promises on noise", promises_on_noise, false},
    {"junctions keep the straightest line", junctions_keep_the_straightest_line, true},
    {"a disc is one closed contour", a_disc_is_one_closed_contour, true},
    {"each field has its contour", each_field_has_its_contour, false},
    {"a page gives its corners", a_page_gives_its_corners, true},
    {"work and memory stay linear", work_and_memory_stay_linear, true},
    {0},
};
