#include <math.h>
#include <stdlib.h>

#include "harness.h"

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

/* Runs the path and the reference, into a new picture or, with no format, in place. */
static EkCannyStats compare(const Path *path, Picture *src, const EkFormat *format,
                            const EkCannyParams *p)
{
  const EkImage *in = picture_host(src);
  Picture *dst = format ? picture_new(format, in->width, in->height) : src;
  Picture *expected = picture_clone(dst);
  const bool counted = random_in(0, 1);

  describe(
      "%dx%d, %d components of type %d to %d of %d%s, output %d, aperture %d, norm %d, blur %d, "
      "colour %d, border %d, thresholds %g %g, automatic %d",
      in->width, in->height, in->format.n_components, in->format.type,
      picture_host(dst)->format.n_components, picture_host(dst)->format.type,
      format ? "" : " in place", p->output, p->aperture, p->norm, p->blur, p->color, p->border_mode,
      p->low, p->high, p->automatic);
  const EkCannyStats right = ref_canny(picture_host(expected), in, p);
  EkCannyStats stats = {0};
  CHECK_OK(path, ek_canny(path->context, picture_send(path, dst), picture_send(path, src), p,
                          counted ? &stats : NULL));
  picture_expect(path, dst, expected);
  CHECK(!counted || (stats.edge_pixels == right.edge_pixels && stats.low == right.low &&
                     stats.high == right.high));
  return right;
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

  compare(path, scene_new(format, width, height), to, &params);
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

/* A square spiral from the rim inward, of `value` on 0, with arms `thickness` wide. */
static void draw_spiral(const EkImage *image, int thickness, int value)
{
  const int width = image->width / thickness, height = image->height / thickness;
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++) {
      const int i = x / thickness, j = y / thickness;
      const int ring = (int)fmin(fmin(i, width - 1 - i), fmin(j, height - 1 - j));
      const bool turn =
          i == ring && j == ring + 1 && 2 * ring + 4 < (width < height ? width : height);
      ref_set(image, 0, x, y, (ring % 2 == 0) != turn ? value : 0);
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

static void refuses_bad_arguments(const Path *path)
{
  const EkImage *src = picture_host(picture_new(GRAY8, 8, 8));
  const EkImage *dst = picture_host(picture_new(GRAY8, 8, 8));
  const EkImage *small = picture_host(picture_new(GRAY8, 8, 7));
  const EkImage *nv12 = picture_host(picture_new(video_format("NV12"), 8, 8));
  const EkCannyParams good = EK_CANNY_PARAMS_INIT;
  EkCannyParams bad[] = {good, good, good, good, good, good, good, good, good};

  bad[0].size = 0;
  bad[1].low = -1;
  bad[2].high = NAN;
  bad[3].aperture = 4;
  bad[4].blur = 9;
  bad[5].norm = (EkNorm)2;
  bad[6].border_mode = (EkBorderMode)5;
  bad[7].output = (EkCannyOutput)6;
  bad[8].color = true;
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
    {"every format and output", every_format_and_output, false},
    {"every width of each layout", every_width_of_each_layout, false},
    {"large frames", large_frames, false},
    {"extreme values", extreme_values, false},
    {"tracing any map", tracing_any_map, false},
    {"weak spiral", weak_spiral, false},
    {"stages on any gradient", stages_on_any_gradient, false},
    {"chained stages equal the detector", chained_stages_equal_the_detector, false},
    {"chosen thresholds work by hand", chosen_thresholds_work_by_hand, false},
    {"refuses bad arguments", refuses_bad_arguments, true},
    {0},
};
