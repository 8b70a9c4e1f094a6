#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes.h"

#define GRAY8 video_format("GRAY8")

/* Blocks of few levels give the ties and the long weak edges that noise lacks. */
static void draw_scene(const EkImage *image)
{
  const int kind = random_in(0, 3), block = random_in(1, 9), levels = random_in(2, 6);
  const uint32_t salt = random_bits(), most = (1U << ref_depth(&image->format)) - 1;

  for (int c = 0; kind > 0 && c < image->format.n_components; c++)
    for (int y = 0; y < ref_height(image, c); y++)
      for (int x = 0; x < ref_width(image, c); x++) {
        const uint32_t cell = ((x + y / 3) / block * 73 + y / block * 151 + c + salt) * 2654435761U;
        uint32_t value = (cell >> 16) % levels * most / (levels - 1);
        if (kind == 2)
          value = value / 8 + random_bits() % (most / 32);
        if (kind == 3)
          value = random_bits() % 2 * most;
        ref_set(image, c, x, y, value << image->format.shift);
      }
}

static Picture *scene_new(const EkFormat *format, int width, int height)
{
  Picture *scene = picture_new(format, width, height);
  draw_scene(picture_host(scene));
  return scene;
}

static EkCannyParams random_params(void)
{
  static const double gains[] = {1, 10, 150};
  EkCannyParams params = EK_CANNY_PARAMS_INIT;
  params.aperture = 3 + 2 * random_in(0, 2);
  params.norm = (EkNorm)random_in(0, 1);
  params.blur = random_in(0, 1) ? 0 : 3 + 2 * random_in(0, 2);
  params.border_mode = (EkBorderMode)random_in(0, 4);
  params.border_value = (uint8_t)random_bits();
  params.low = random_in(0, 300) / 4.0 * gains[params.aperture / 2 - 1];
  params.high = random_in(0, random_in(0, 1) ? 600 : 4000) / 4.0 * gains[params.aperture / 2 - 1];
  params.automatic = random_in(0, 4) == 0;
  return params;
}

/* A wide blur leaves weak gradients, so the thresholds come down with it. */
static void make_precise(EkCannyParams *params)
{
  params->precision = (EkPrecision)random_in(0, 1);
  if (params->precision == EK_PRECISION_FULL && random_in(0, 1))
    return;
  params->sigma = random_in(1, random_in(0, 7) ? 30 : 160) / 10.0;
  params->low /= 1 + 2 * params->sigma;
  params->high /= 1 + 2 * params->sigma;
}

/* Each is set now and then, so that they come alone and together. */
static void add_extras(EkCannyParams *params, const EkImage *src)
{
  const int most = (1 << ref_depth(&src->format)) - 1;

  if (random_in(0, 3) == 0) {
    params->range.low = random_in(0, most / random_in(1, 16) - 1);
    params->range.high = random_in(params->range.low + 1, random_in(0, 7) ? most : 65535);
  }
  params->automatic_range = random_in(0, 4) == 0;
  params->sensitivity = random_in(0, 1) ? 1 : pow(10, random_in(-200, 200) / 100.0);
  params->smoothing = random_in(0, 10) / 10.0;
  if (random_in(0, 2) == 0)
    params->region = (EkRect){random_in(-2, src->width), random_in(-1, src->height / 2),
                              random_in(1, src->width), random_in(1, src->height + 1)};
  params->edge_width = random_in(0, 1) ? 1 : 1 + 2 * random_in(1, 7);
  params->opacity = random_in(0, 1) ? 1 : random_in(0, 100) / 100.0;
  params->min_length = random_in(0, 2) ? 0 : random_in(1, 30);
  if (random_in(0, 2) == 0)
    make_precise(params);
}

/* All that a call tells besides the picture. */
typedef struct {
  EkCannyHistory history;
  EkRange range;
  double sharpness;
  EdgePoints edges;
} Findings;

static EkCannyParams asking_for(const EkCannyParams *given, Findings *findings, unsigned wishes)
{
  EkCannyParams params = *given;
  params.history = wishes & 1 ? &findings->history : NULL;
  params.range_used = wishes & 2 ? &findings->range : NULL;
  params.sharpness = wishes & 4 ? &findings->sharpness : NULL;
  params.reserve_points = wishes & 8 ? keep_points : NULL;
  params.user = &findings->edges;
  return params;
}

static void compare_findings(const Findings *found, const Findings *right)
{
  CHECK(found->range.low == right->range.low && found->range.high == right->range.high);
  CHECK(found->sharpness == right->sharpness);
  CHECK(found->edges.count == right->edges.count);
  CHECK(!found->edges.count || memcmp(found->edges.points, right->edges.points,
                                      right->edges.count * sizeof(EkEdgePoint)) == 0);
}

/* The path's and the reference's. On CUDA, ours may only refer to values on the device. */
typedef struct {
  EkCannyHistory ours, right;
} Histories;

/* Runs the path and the reference, into a new picture or, with no format, in place. */
static EkCannyStats compare_after(const Path *path, Picture *src, const EkFormat *format,
                                  const EkCannyParams *p, Histories *histories)
{
  const EkImage *in = picture_host(src);
  Picture *dst = format ? picture_new(format, in->width, in->height) : src;
  Picture *expected = picture_clone(dst);
  const bool counted = random_in(0, 1);
  const unsigned wishes = (random_in(0, 1) ? random_in(0, 15) : 0) | (histories != NULL);
  const bool waits =
      strcmp(ek_context_backend(path->context), "cuda") != 0 || counted || wishes > 1;
  const Histories before = histories ? *histories : (Histories){0};
  Findings found = {.history = before.ours}, right = {.history = before.right};
  const EkCannyParams ours = asking_for(p, &found, wishes), theirs = asking_for(p, &right, wishes);

  describe(
      "%dx%d, %d components of type %d to %d of %d%s, output %d, aperture %d, norm %d, blur %d, "
      "colour %d, border %d, thresholds %g %g %d, range %d %d %d, region %d %d %d %d, width %d, "
      "opacity %g, precision %d, sigma %g, least length %d",
      in->width, in->height, in->format.n_components, in->format.type,
      picture_host(dst)->format.n_components, picture_host(dst)->format.type,
      format ? "" : " in place", p->output, p->aperture, p->norm, p->blur, p->color, p->border_mode,
      p->low, p->high, p->automatic, p->range.low, p->range.high, p->automatic_range, p->region.x,
      p->region.y, p->region.width, p->region.height, p->edge_width, p->opacity, p->precision,
      p->sigma, p->min_length);
  const EkCannyStats right_stats = ref_canny(picture_host(expected), in, &theirs);
  EkCannyStats stats = {0};
  CHECK_OK(path, ek_canny(path->context, picture_send(path, dst), picture_send(path, src), &ours,
                          counted ? &stats : NULL));
  picture_expect(path, dst, expected);
  CHECK(!counted || (stats.edge_pixels == right_stats.edge_pixels && stats.low == right_stats.low &&
                     stats.high == right_stats.high));
  compare_findings(&found, &right);
  CHECK(!waits || memcmp(&found.history, &right.history, sizeof found.history) == 0);
  if (histories)
    *histories = (Histories){found.history, right.history};
  return right_stats;
}

static EkCannyStats compare(const Path *path, Picture *src, const EkFormat *format,
                            const EkCannyParams *params)
{
  return compare_after(path, src, format, params, NULL);
}

static void every_width(const Path *path)
{
  uint64_t edges = 0;
  for (int width = 1; width <= by_effort(path, 70, 200, 300); width++)
    for (int variant = 0; variant < 6; variant += by_effort(path, 6, 1, 1)) {
      EkCannyParams params = random_params();
      params.aperture = 3 + 2 * ((variant + width) % 3);
      params.norm = (EkNorm)((variant + width) % 2);
      edges += compare(path, scene_new(GRAY8, width, random_in(1, 10)), GRAY8, &params).edge_pixels;
      pictures_free();
    }
  CHECK(edges > 1000);
}

static void every_width_at_full_precision(const Path *path)
{
  uint64_t edges = 0;
  for (int width = 1; width <= by_effort(path, 70, 200, 300); width += by_effort(path, 3, 1, 1)) {
    const EkFormat *format = width % 2 ? GRAY8 : video_format("GRAY16_LE");
    const int height = random_in(1, width % 16 == 1 ? 150 : 10);
    EkCannyParams params = random_params();

    make_precise(&params);
    edges += compare(path, scene_new(format, width, height), GRAY8, &params).edge_pixels;
    pictures_free();
  }
  CHECK(edges > 200);
}

/* The largest lengths keep only groups that wind through many words and tiles. */
static void least_lengths(const Path *path)
{
  uint64_t edges = 0;
  for (int i = 0; i < by_effort(path, 6, 40, 100); i++) {
    const int width = i % 4 ? random_in(1, 300) : 64 * random_in(1, 4);
    EkCannyParams params = EK_CANNY_PARAMS_INIT;

    params.min_length = i == 5 ? INT32_MAX : random_in(2, 4 << i % 8);
    edges += compare(path, scene_new(GRAY8, width, random_in(1, 80)), GRAY8, &params).edge_pixels;
    pictures_free();
  }
  CHECK(edges > 200);
}

static void compare_output(const Path *path, const EkFormat *format, EkCannyOutput output,
                           int width, int height)
{
  EkCannyParams params = random_params();
  const EkFormat *to = &video_formats[random_in(0, n_video_formats - 1)].format;

  params.output = output;
  params.color = format->rgb && random_in(0, 1);
  params.foreground = random_color();
  params.background = random_color();
  if (output == EK_CANNY_OVERLAY || output == EK_CANNY_MASK)
    to = random_in(0, 1) ? format : NULL;
  else if (random_in(0, 2) == 0)
    to = video_format(random_in(0, 2) ? "GRAY8" : "GRAY16_LE");
  for (int c = 1; output >= EK_CANNY_CANDIDATES && !to->rgb && c < 3; c++)
    params.foreground.u[c] = params.background.u[c];

  Picture *src = scene_new(format, width, height);
  if (random_in(0, 1))
    add_extras(&params, picture_host(src));
  compare(path, src, to, &params);
  pictures_free();
}

static void every_format_and_output(const Path *path)
{
  for (int round = 0; round < by_effort(path, 1, 8, 20); round++)
    for (int f = 0; f < n_video_formats; f++)
      for (EkCannyOutput output = 0; output <= EK_CANNY_DIRECTION; output++)
        compare_output(path, &video_formats[f].format, output,
                       random_in(1, by_effort(path, 70, 150, 300)), random_in(1, 9));
}

/* Each kind of row kernel at each width, with the outputs taking turns. */
static void every_width_of_each_layout(const Path *path)
{
  static const char *const names[] = {"I420", "Y41B",      "YUY2",     "RGB",
                                      "ABGR", "GRAY16_BE", "RGBA64_LE"};
  for (size_t f = 0; f < sizeof names / sizeof *names; f++)
    for (int width = 1; width <= 140; width += by_effort(path, 23, 1, 1))
      compare_output(path, video_format(names[f]), (EkCannyOutput)random_in(0, 5), width, 3);
}

static void large_frames(const Path *path)
{
  const int sizes[][2] = {{by_effort(path, 300, 4200, 32768), 5},
                          {3, by_effort(path, 150, 2000, 32768)},
                          {by_effort(path, 270, 531, 1920), by_effort(path, 70, 203, 1080)},
                          {by_effort(path, 129, 320, 3841), by_effort(path, 67, 240, 2161)}};
  for (int i = 0; i < 4; i++) {
    const EkCannyParams params = random_params();
    compare(path, scene_new(GRAY8, sizes[i][0], sizes[i][1]), GRAY8, &params);
    compare_output(path, video_format(i % 2 ? "NV12" : "RGB"), EK_CANNY_OVERLAY, sizes[i][0],
                   sizes[i][1]);
  }
}

/* Noise of a few levels under bars, clipped patches and lines, so that pieces of all kinds count.
 */
static Picture *wall_new(const EkFormat *format, int width, int height)
{
  Picture *wall = picture_new(format, width, height);
  const EkImage *image = picture_host(wall);
  const int most = (1 << ref_depth(format)) - 1, noise = random_in(0, 12),
            bar = random_in(0, height / 2);
  const int level = random_in(0, most - 60), patch = random_in(1, 40);

  for (int c = 0; c < format->n_components; c++)
    for (int y = 0; y < ref_height(image, c); y++)
      for (int x = 0; x < ref_width(image, c); x++) {
        const bool flat = y < bar || (x / patch + y / patch) % 5 == 0;
        ref_set(image, c, x, y, (level + (flat ? 60 : random_in(0, noise))) << format->shift);
      }
  return wall;
}

static void automatic_values_over_frames(const Path *path)
{
  for (int i = 0; i < by_effort(path, 6, 60, 200); i++) {
    const EkFormat *format = &video_formats[random_in(0, n_video_formats - 1)].format;
    const int width = random_in(1, i ? 150 : by_effort(path, 700, 700, 4000)),
              height = random_in(1, 70);
    EkCannyParams params = random_params();
    Histories histories = {0};

    if (i % 3 == 2)
      make_precise(&params);
    params.smoothing = random_in(0, 10) / 10.0;
    params.sensitivity = random_in(2, 30) / 10.0;
    for (int frame = 0; frame < 3; frame++) {
      Picture *src = (random_in(0, 2) ? wall_new : scene_new)(format, width, height);
      const EkRange right = ref_canny_survey(picture_host(src));
      EkRange found;

      CHECK_OK(path, ek_canny_survey(path->context, &found, picture_send(path, src)));
      CHECK(found.low == right.low && found.high == right.high);
      params.automatic = random_in(0, 5);
      params.automatic_range = random_in(0, 3);
      compare_after(path, src, GRAY8, &params, &histories);
      pictures_free();
    }
  }
}

/* Without its detector, the range is the one that the reference detector takes for that region. */
static void the_automatic_range_alone(const Path *path)
{
  for (int i = 0; i < by_effort(path, 4, 30, 100); i++) {
    const EkFormat *format = &video_formats[random_in(0, n_video_formats - 1)].format;
    const int width = random_in(9, 150), height = random_in(5, 70);
    EkCannyHistory history = {{0}}, right_history = {{0}};
    EkCannyParams params = EK_CANNY_PARAMS_INIT;
    EkRange found, right;

    params.automatic_range = true;
    params.smoothing = random_in(0, 10) / 10.0;
    params.region = (EkRect){4 * random_in(0, 1), 2 * random_in(0, 1), random_in(1, width - 4),
                             random_in(1, height - 2)};
    params.history = &right_history;
    params.range_used = &right;
    for (int frame = 0; frame < 3; frame++) {
      Picture *src = (random_in(0, 2) ? wall_new : scene_new)(format, width, height);

      ref_canny(picture_host(picture_new(GRAY8, width, height)), picture_host(src), &params);
      CHECK_OK(path, ek_auto_range(path->context, &found, picture_send(path, src), params.region,
                                   params.smoothing, &history));
      CHECK(found.low == right.low && found.high == right.high);
      CHECK(ek_auto_range(path->context, &found, picture_send(path, src), (EkRect){1, 0, width, 1},
                          0, NULL) == EK_ERROR_ARGUMENT);
      pictures_free();
    }
  }
}

/* In a scrambled order, so that a level that is off by one changes the magnitudes around it. */
static void stretching_every_sample(const Path *path)
{
  static const EkRange ranges[] = {
      {0, 65535}, {1, 65535}, {29500, 29650}, {65534, 65535}, {0, 1023}};
  Picture *src = picture_new(video_format("GRAY16_LE"), 4096, 16);
  EkCannyParams params = EK_CANNY_PARAMS_INIT;

  for (int i = 0; i < 65536; i++)
    ref_set(picture_host(src), 0, i % 4096, i / 4096, (uint16_t)(i * 40503U));
  params.output = EK_CANNY_MAGNITUDE;
  for (int i = 0; i < by_effort(path, 1, 12, 200); i++) {
    params.range = i < 5 ? ranges[i] : (EkRange){random_in(0, 9999), random_in(10000, 65535)};
    compare(path, src, video_format("GRAY16_LE"), &params);
  }
}

/* CUDA has a short way to paint rows of whole aligned eights, which random strides seldom give. */
static void aligned_rows(const Path *path)
{
  for (int i = 0; i < by_effort(path, 4, 20, 20); i++) {
    const int width = 8 * random_in(1, 70), height = random_in(1, 40);
    Picture *src = scene_new(GRAY8, width, height);
    Picture *room = picture_new(GRAY8, width * height + 7, 1), *expected = picture_clone(room);
    EkCannyParams params = random_params();
    const EkImage *sent = picture_send(path, room);
    const size_t skip = -(uintptr_t)sent->planes[0].data % 8;
    EkImage views[] = {*sent, *picture_host(expected)};

    for (int v = 0; v < 2; v++) {
      views[v].width = width;
      views[v].height = height;
      views[v].planes[0] = (EkPlane){(void *)((uintptr_t)views[v].planes[0].data + skip), width};
    }
    params.foreground = random_color();
    params.background = random_color();
    ref_canny(&views[1], picture_host(src), &params);
    CHECK_OK(path, ek_canny(path->context, &views[0], picture_send(path, src), &params, NULL));
    picture_expect(path, room, expected);
    pictures_free();
  }
}

/* That way also takes a source and pairs of chroma. Images in host memory reach CUDA aligned. */
static void aligned_planes(const Path *path)
{
  static const char *const names[] = {"NV12", "NV61", "I420", "GBR"};
  for (int i = 0; i < 12; i++) {
    const EkFormat *format = video_format(names[i / 3]);
    const int width = 8 * random_in(1, 40), height = random_in(1, 20);
    Picture *src = scene_new(format, width, height), *dst = picture_new(format, width, height);
    Picture *expected = picture_clone(dst);
    EkCannyParams params = EK_CANNY_PARAMS_INIT;

    describe("%s %dx%d, output %d", names[i / 3], width, height, i % 3);
    params.output = (EkCannyOutput)(i % 3);
    params.foreground = random_color();
    params.background = random_color();
    ref_canny(picture_host(expected), picture_host(src), &params);
    CHECK_OK(path, ek_canny(path->context, picture_host(dst), picture_host(src), &params, NULL));
    picture_expect(path, dst, expected);
    pictures_free();
  }
}

static void regions_and_widths_across_words(const Path *path)
{
  for (int i = 0; i < by_effort(path, 12, 200, 600); i++) {
    const EkFormat *format = video_format(i % 2 ? "I420" : "YUY2");
    const int width = random_in(1, 300), height = random_in(1, 40);
    Picture *src = wall_new(format, width, height);
    EkCannyParams params = EK_CANNY_PARAMS_INIT;

    params.output = (EkCannyOutput)random_in(0, 2);
    params.edge_width = 1 + 2 * random_in(0, 7);
    params.region = (EkRect){random_in(0, width - 1), random_in(0, height - 1), random_in(0, 200),
                             i % 8 ? random_in(1, 40) : INT32_MAX};
    compare(path, src, params.output != EK_CANNY_EDGES && i % 3 ? NULL : format, &params);
    pictures_free();
  }

  /* Random bytes, so the spare luma outside the region is no copy yet. */
  EkCannyParams overlay = EK_CANNY_PARAMS_INIT;
  overlay.output = EK_CANNY_OVERLAY;
  overlay.region = (EkRect){2, 1, 8, 2};
  compare(path, picture_new(video_format("YUY2"), 21, 4), NULL, &overlay);
}

/* Black and white give the largest sums; thresholds near them show any overflow. */
static void extreme_values(const Path *path)
{
  static const double thresholds[] = {0, 1400, 12000, 32767, 200000, 1e6, INFINITY};
  for (int i = 0; i < by_effort(path, 12, 120, 240); i++) {
    EkCannyParams params = random_params();
    Picture *src = picture_new(GRAY8, 40, 16);
    const int slope_x = random_in(-3, 3), slope_y = random_in(-3, 3);
    for (int y = 0; y < 16; y++)
      for (int x = 0; x < 40; x++)
        ref_set(picture_host(src), 0, x, y, (x - 20) * slope_x + (y - 8) * slope_y > 0 ? 255 : 0);
    params.blur = 0;
    params.low = thresholds[random_in(0, 6)];
    params.high = thresholds[random_in(0, 6)];
    params.output = i % 2 ? EK_CANNY_MAGNITUDE : EK_CANNY_CANDIDATES;
    compare(path, src, video_format("GRAY16_LE"), &params);
    pictures_free();
  }
}

/* Draws 3x3 pixels whose middle has this gradient, if any do. The parts along the two diagonals are
 * made of the differences across the middle, and of those between opposite corners. */
static bool draw_gradient(const EkImage *image, int x, int y, int gx, int gy)
{
  const int across = (int)fmax(-255, fmin(gx >> 1, 255)),
            down = (int)fmax(-255, fmin(gy >> 1, 255));
  const int steps[4][3] = {{1, 0, across},
                           {0, 1, down},
                           {1, 1, (gx + gy) / 2 - across - down},
                           {1, -1, (gx - gy) / 2 - across + down}};

  for (int i = 0; i < 4; i++) {
    const int dx = steps[i][0], dy = steps[i][1], rise = steps[i][2];
    if (abs(rise) > 255)
      return false;
    ref_set(image, 0, x + dx, y + dy, rise > 0 ? rise : 0);
    ref_set(image, 0, x - dx, y - dy, rise > 0 ? 0 : -rise);
  }
  return true;
}

/* All gradients of aperture 3 that lie beside a line between two directions. */
static void nearly_tied_directions(const Path *path)
{
  enum {
    SIDE = 3 * 130
  };
  Picture *src = picture_new(GRAY8, SIDE, SIDE);
  int count = 0;

  for (int larger = 0; larger <= 1020; larger++)
    for (int near = 0; near < 2; near++)
      for (int turn = 0; turn < 8; turn++) {
        const int below = (int)(larger * (M_SQRT2 - 1)),
                  lesser = below - (below + larger) % 2 + 2 * near;
        const int gx = turn & 4 ? lesser : larger, gy = turn & 4 ? larger : lesser;
        count += draw_gradient(picture_host(src), 3 * count % SIDE + 1, 3 * count / SIDE * 3 + 1,
                               turn & 1 ? -gx : gx, turn & 2 ? -gy : gy);
      }
  CHECK(count > 14000);

  for (EkNorm norm = EK_NORM_L1; norm <= EK_NORM_L2; norm++) {
    EkCannyParams params = EK_CANNY_PARAMS_INIT;
    params.norm = norm;
    params.output = EK_CANNY_DIRECTION;
    compare(path, src, GRAY8, &params);
  }
}

static Picture *map_new(EkSampleType type, int width, int height)
{
  const EkFormat format = packed_format(1, type);
  return picture_new(&format, width, height);
}

static void compare_trace(const Path *path, Picture *map)
{
  const EkImage *host = picture_host(map);
  Picture *edges = random_in(0, 1) ? map : map_new(EK_SAMPLE_U8, host->width, host->height);
  Picture *expected = picture_clone(edges);
  ref_canny_trace(picture_host(expected), host);
  CHECK_OK(path, ek_canny_trace(path->context, picture_send(path, edges), picture_send(path, map)));
  picture_expect(path, edges, expected);
}

/* Near 41% of pixels, 8-connected clusters are at their most winding. */
static void tracing_any_map(const Path *path)
{
  for (int i = 0; i < by_effort(path, 10, 150, 300); i++) {
    const int width = random_in(1, by_effort(path, 300, 300, 1500));
    const int height = random_in(1, by_effort(path, 80, 80, 400));
    const int density = random_in(0, 2) ? random_in(35, 55) : random_in(5, 100);
    const int rarity = random_in(10, 5000);
    Picture *map = map_new(EK_SAMPLE_U8, width, height);
    describe("%dx%d, %d%% set", width, height, density);
    for (int y = 0; y < height; y++)
      for (int x = 0; x < width; x++) {
        const int set = random_in(0, rarity) ? 127 : 255, other = random_in(0, 126) * 2;
        ref_set(picture_host(map), 0, x, y, random_in(1, 100) <= density ? set : other);
      }
    compare_trace(path, map);
    pictures_free();
  }
}

static void weak_spiral(const Path *path)
{
  const int width = by_effort(path, 280, 640, 1920), height = by_effort(path, 72, 360, 1080);
  const EkCannyParams params = EK_CANNY_PARAMS_INIT;

  Picture *map = map_new(EK_SAMPLE_U8, width, height);
  draw_spiral(picture_host(map), 1, 127);
  ref_set(picture_host(map), 0, 0, 0, 255);
  compare_trace(path, map);

  Picture *src = picture_new(GRAY8, width, height);
  draw_spiral(picture_host(src), 4, 20);
  CHECK(compare(path, src, GRAY8, &params).edge_pixels == 0);
  ref_set(picture_host(src), 0, 20, 3, 90);
  CHECK(compare(path, src, GRAY8, &params).edge_pixels > (uint64_t)width * height / 10);
}

typedef struct {
  Picture *gx, *gy, *magnitude, *direction, *candidates;
} Stages;

static Stages stages_new(bool wide, int width, int height)
{
  const EkSampleType gradient = wide ? EK_SAMPLE_S32 : EK_SAMPLE_S16;
  Stages s;
  s.gx = map_new(gradient, width, height);
  s.gy = map_new(gradient, width, height);
  s.magnitude = map_new(wide ? EK_SAMPLE_U64 : EK_SAMPLE_U32, width, height);
  s.direction = map_new(EK_SAMPLE_U8, width, height);
  s.candidates = map_new(EK_SAMPLE_U8, width, height);
  return s;
}

/* The first two stages, each against its reference. */
static void compare_stages(const Path *path, const Stages *s, EkNorm norm, uint64_t low,
                           uint64_t high)
{
  Picture *magnitude = picture_clone(s->magnitude), *direction = picture_clone(s->direction);
  Picture *candidates = picture_clone(s->candidates);
  ref_canny_polar(picture_host(magnitude), picture_host(direction), picture_host(s->gx),
                  picture_host(s->gy), norm);
  ref_canny_suppress(picture_host(candidates), picture_host(magnitude), picture_host(direction),
                     low, high);

  CHECK_OK(path, ek_canny_polar(path->context, picture_send(path, s->magnitude),
                                picture_send(path, s->direction), picture_send(path, s->gx),
                                picture_send(path, s->gy), norm));
  picture_expect(path, s->magnitude, magnitude);
  picture_expect(path, s->direction, direction);
  CHECK_OK(path, ek_canny_suppress(path->context, picture_send(path, s->candidates),
                                   picture_send(path, s->magnitude),
                                   picture_send(path, s->direction), low, high));
  picture_expect(path, s->candidates, candidates);
}

static void stages_on_any_gradient(const Path *path)
{
  for (int i = 0; i < by_effort(path, 4, 40, 80); i++) {
    const bool wide = i % 2;
    const Stages s = stages_new(wide, random_in(1, 70), random_in(1, 12));
    const uint64_t most_negative = wide ? 1U << 31 : 1U << 15;
    const uint64_t low = i / 2 % 2 ? most_negative * most_negative / 4 : most_negative / 2;
    ref_set(picture_host(s.gx), 0, 0, 0, most_negative);
    ref_set(picture_host(s.gy), 0, 0, 0, most_negative);
    compare_stages(path, &s, (EkNorm)(i / 2 % 2), low, 3 * low);
    pictures_free();
  }
}

static void chained_stages_equal_the_detector(const Path *path)
{
  for (int i = 0; i < by_effort(path, 4, 40, 80); i++) {
    const int width = random_in(1, 150), height = random_in(1, 30);
    const Stages s = stages_new(i % 2, width, height);
    Picture *src = scene_new(GRAY8, width, height);
    EkCannyParams params = random_params();
    const uint64_t low = random_in(0, 200), high = low + random_in(0, 900);
    const bool l2 = params.norm == EK_NORM_L2;

    params.automatic = false;
    params.low = (double)low * (params.aperture == 7 ? 16 : 1);
    params.high = (double)high * (params.aperture == 7 ? 16 : 1);
    ref_canny_gradients(picture_host(s.gx), picture_host(s.gy), picture_host(src), &params);
    compare_stages(path, &s, params.norm, l2 ? low * low : low, l2 ? high * high : high);

    Picture *fused = picture_clone(s.candidates);
    CHECK_OK(path, ek_canny(path->context, picture_send(path, fused), picture_send(path, src),
                            &params, NULL));
    picture_fetch(path, fused);
    const EkImage *map = picture_send(path, s.candidates);
    CHECK_OK(path, ek_canny_trace(path->context, map, map));
    picture_expect(path, s.candidates, fused);
    pictures_free();
  }
}

static void chosen_thresholds_work_by_hand(const Path *path)
{
  for (int i = 0; i < by_effort(path, 3, 30, 60); i++) {
    Picture *src = scene_new(GRAY8, 90, 50), *automatic = picture_new(GRAY8, 90, 50);
    Picture *by_hand = picture_clone(automatic);
    EkCannyParams params = random_params();
    EkCannyStats stats;

    params.automatic = true;
    if (i % 2)
      make_precise(&params);
    CHECK_OK(path, ek_canny(path->context, picture_send(path, automatic), picture_send(path, src),
                            &params, &stats));
    params.automatic = false;
    params.low = stats.low;
    params.high = stats.high;
    ref_canny(picture_host(by_hand), picture_host(src), &params);
    picture_expect(path, automatic, by_hand);
    pictures_free();
  }
}

static EkEdgePoint *refuse_points(void *user, size_t count)
{
  return NULL;
}

static void no_room_for_points(const Path *path)
{
  EkCannyParams params = EK_CANNY_PARAMS_INIT;
  params.reserve_points = refuse_points;
  CHECK(ek_canny(path->context, picture_send(path, picture_new(GRAY8, 20, 20)),
                 picture_send(path, picture_new(GRAY8, 20, 20)), &params, NULL) == EK_ERROR_MEMORY);
}

static void refuses_bad_arguments(const Path *path)
{
  const EkImage *src = picture_host(picture_new(GRAY8, 8, 8));
  const EkImage *dst = picture_host(picture_new(GRAY8, 8, 8));
  const EkImage *small = picture_host(picture_new(GRAY8, 8, 7));
  const EkImage *nv12 = picture_host(picture_new(video_format("NV12"), 8, 8));
  const EkCannyParams good = EK_CANNY_PARAMS_INIT;
  EkCannyParams bad[25];

  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
    bad[i] = good;
  bad[0].high = -1;
  bad[1].low = -1;
  bad[2].high = NAN;
  bad[3].aperture = 4;
  bad[4].blur = 9;
  bad[5].norm = (EkNorm)2;
  bad[6].border_mode = (EkBorderMode)5;
  bad[7].output = (EkCannyOutput)6;
  bad[8].color = true;
  bad[9].range = (EkRange){5, 5};
  bad[10].range = (EkRange){0, 65536};
  bad[11].sensitivity = 0;
  bad[12].smoothing = NAN;
  bad[13].region.width = -1;
  bad[14].edge_width = 2;
  bad[15].edge_width = -1;
  bad[16].edge_width = 17;
  bad[17].opacity = 1.5;
  bad[18].precision = (EkPrecision)2;
  bad[19].sigma = -1;
  bad[20].sigma = 16.5;
  bad[21].sigma = NAN;
  bad[22].min_length = -1;
  bad[23].contour_tolerance = -1;
  bad[24].contour_tolerance = NAN;
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
    describe("bad parameters %zu", i);
    CHECK(ek_canny(path->context, dst, src, &bad[i], NULL) == EK_ERROR_ARGUMENT);
  }

  EkCannyParams params = good;
  CHECK(ek_canny(path->context, small, src, &params, NULL) == EK_ERROR_ARGUMENT);
  CHECK(ek_canny(path->context, src, src, &params, NULL) == EK_ERROR_ARGUMENT);
  params.output = EK_CANNY_OVERLAY;
  CHECK(ek_canny(path->context, nv12, src, &params, NULL) == EK_ERROR_ARGUMENT);
  params.output = EK_CANNY_MAGNITUDE;
  CHECK(ek_canny(path->context, nv12, src, &params, NULL) == EK_ERROR_ARGUMENT);
  CHECK(ek_canny_polar(path->context, dst, dst, src, src, EK_NORM_L1) == EK_ERROR_ARGUMENT);
  CHECK(ek_canny_suppress(path->context, dst, src, src, 1, 2) == EK_ERROR_ARGUMENT);
  CHECK(ek_canny_trace(path->context, small, src) == EK_ERROR_ARGUMENT);
  CHECK(ek_canny_trace(path->context, nv12, src) == EK_ERROR_ARGUMENT);
}

const Test canny_tests[] = {
    {"every width", every_width, false},
    {"every width at full precision", every_width_at_full_precision, false},
    {"least lengths", least_lengths, false},
    {"every format and output", every_format_and_output, false},
    {"every width of each layout", every_width_of_each_layout, false},
    {"large frames", large_frames, false},
    {"extreme values", extreme_values, false},
    {"nearly tied directions", nearly_tied_directions, false},
    {"tracing any map", tracing_any_map, false},
    {"weak spiral", weak_spiral, false},
    {"stages on any gradient", stages_on_any_gradient, false},
    {"chained stages equal the detector", chained_stages_equal_the_detector, false},
    {"chosen thresholds work by hand", chosen_thresholds_work_by_hand, false},
    {"refuses bad arguments", refuses_bad_arguments, true},
    {"automatic values over frames", automatic_values_over_frames, false},
    {"the automatic range alone", the_automatic_range_alone, false},
    {"stretching every sample", stretching_every_sample, false},
    {"regions and widths across words", regions_and_widths_across_words, false},
    {"aligned rows", aligned_rows, false},
    {"aligned planes", aligned_planes, false},
    {"no room for points", no_room_for_points, false},
    {0},
};
