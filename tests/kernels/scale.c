/* Scaling and conversion. */
#include <math.h>
#include <stdio.h>

#include "core/context.h"
#include "harness.h"

enum {
  N_FILTERS = EK_FILTER_OPENCV_LINEAR + 1,
  MAX_SLOTS = 40,
  MOST_TONED_PIXELS = 10000, /* the reference maps tones slowly */
};

typedef struct {
  int width, height;
} Size;

static const char *const outputs[] = {"RGB", "BGR", "RGBA", "ABGR", "GBR", "GRAY8"};

static NamedFormat named(const char *name)
{
  return (NamedFormat){name, *video_format(name)};
}

static NamedFormat random_format(void)
{
  return video_formats[random_in(0, n_video_formats - 1)];
}

static NamedFormat random_output(void)
{
  return named(outputs[random_in(0, EK_COUNT(outputs) - 1)]);
}

static Size grid_of(const EkFormat *format)
{
  const EkComponent *chroma = &format->components[format->n_components > 1];
  return (Size){1 << chroma->shift_x, 1 << chroma->shift_y};
}

static EkScaleParams params_for(int filter)
{
  EkScaleParams params = EK_SCALE_PARAMS_INIT;
  params.filter = (EkFilter)(filter % N_FILTERS);
  params.border_color = random_color();
  return params;
}

static void fill(const EkImage *image, int component, uint64_t bits)
{
  for (int y = 0; y < ref_height(image, component); y++)
    for (int x = 0; x < ref_width(image, component); x++)
      ref_set(image, component, x, y, bits);
}

/* Random alpha is never opaque or clear for long. */
static void vary_alpha(const EkImage *image)
{
  const uint64_t most = ((1U << ref_depth(&image->format)) - 1) << image->format.shift;
  const int kind = image->format.n_components == 4 ? random_in(0, 3) : 0;

  for (int y = 0; kind && y < image->height; y++)
    for (int x = 0; x < image->width; x++)
      if (kind == 1 || (kind == 2 ? y % 16 : x % 16) > 2)
        ref_set(image, 3, x, y, kind == 3 ? 0 : most);
}

static bool takes_any_source(const EkFormat *format)
{
  return format->type == EK_SAMPLE_U8 && (format->rgb || format->n_components == 1);
}

/* A destination's meaning is zero, which half of the sources share. */
static void vary_meaning(Picture *source, const EkFormat *output)
{
  static const EkFields fields[] = {EK_FIELDS_NONE, EK_FIELDS_NONE, EK_FIELDS_TOP,
                                    EK_FIELDS_BOTTOM};
  EkMeaning *meaning = picture_meaning(source);

  if (random_in(0, 1)) {
    meaning->matrix = random_in(0, 1) ? EK_MATRIX_BT601 : random_in(0, EK_MATRIX_FCC);
    meaning->range = random_in(0, EK_RGB_LIMITED);
  }
  meaning->chroma_site = random_in(0, EK_CHROMA_TOP_LEFT);
  meaning->fields = fields[random_in(0, 3)];
  meaning->alpha = random_in(0, 3) ? EK_ALPHA_STRAIGHT : EK_ALPHA_PREMULTIPLIED;
  if (!random_in(0, 3) && output->rgb && output->type == EK_SAMPLE_U8)
    meaning->alpha = EK_ALPHA_NONE;
  if (!random_in(0, 2))
    meaning->orientation = random_in(EK_ORIENTATION_ROTATE_90, EK_ORIENTATION_TRANSVERSE);
}

/* Now and then HDR, or a range, where the output can take that. */
static void vary_tones(Picture *source, EkPicture *picture, const EkFormat *output)
{
  const int most = (1 << ref_depth(&picture_host(source)->format)) - 1;

  if (!takes_any_source(output))
    return;
  if (!random_in(0, 7))
    picture_meaning(source)->transfer = random_in(EK_TRANSFER_PQ, EK_TRANSFER_HLG);
  if (!random_in(0, 7)) {
    picture->range.low = random_in(0, 1) * random_in(0, most - 1);
    picture->range.high = random_in(0, 3) ? random_in(picture->range.low + 1, most) : most;
  }
}

static const char *meaning_words(const EkPicture *picture)
{
  static char words[160];
  const EkMeaning own = picture->source ? picture->source->meaning : (EkMeaning){0};

  (void)snprintf(words, sizeof words,
                 "matrix %d, range %d, transfer %d, site %d, alpha %d, fields %d, bayer %d, "
                 "orientation %d, %d to %d, angle %g",
                 own.matrix, own.range, own.transfer, own.chroma_site, own.alpha, own.fields,
                 own.bayer, own.orientation, picture->range.low, picture->range.high,
                 picture->angle);
  return words;
}

/* The reference gets the automatic range as numbers, and the library gets only the history. */
static void use_history(const Path *path, EkPicture *known, EkPicture *sent,
                        EkCannyHistory *history)
{
  const EkRect all = {0, 0, sent->source->width, sent->source->height};

  *history = (EkCannyHistory){{0}};
  CHECK_OK(path, ek_auto_range(path->context, &known->range, sent->source, all, 0, NULL));
  CHECK_OK(path, ek_auto_range(path->context, NULL, sent->source, all, 0, history));
  sent->range_history = history;
}

/* `sources` has what the pictures show. */
static void check_stack(const Path *path, const EkFormat *format, Size size, Picture **sources,
                        const EkPicture *pictures, int count, const EkScaleParams *params)
{
  Picture *dst = picture_new(format, size.width, count * size.height);
  if (format->rgb && format->type == EK_SAMPLE_U8 && !random_in(0, 3))
    picture_meaning(dst)->alpha = EK_ALPHA_NONE;
  Picture *expected = picture_clone(dst);
  EkPicture sent[MAX_SLOTS];
  EkCannyHistory histories[MAX_SLOTS];

  for (int i = 0; i < count; i++) {
    const EkImage slot =
        ref_crop(picture_host(expected), (EkRect){0, i * size.height, size.width, size.height});
    EkPicture known = sent[i] = pictures[i];

    sent[i].source = known.source ? picture_send(path, sources[i]) : NULL;
    if (known.source && known.range.high && !random_in(0, 2))
      use_history(path, &known, &sent[i], &histories[i]);
    ref_scale(&slot, &known, params);
  }
  CHECK_OK(path, ek_scale(path->context, picture_send(path, dst), sent, count, params));
  picture_expect(path, dst, expected);
  pictures_free();
}

static void check_whole(const Path *path, NamedFormat from, NamedFormat to, int filter, Size given,
                        Size size)
{
  const EkScaleParams params = params_for(filter);
  Picture *src = picture_new(&from.format, given.width, given.height);
  EkPicture picture = ek_picture(picture_host(src), (EkRect){0, 0, size.width, size.height});

  vary_alpha(picture.source);
  vary_meaning(src, &to.format);
  if (given.width * given.height < MOST_TONED_PIXELS)
    vary_tones(src, &picture, &to.format);
  describe("%s %dx%d to %s %dx%d, filter %d, %s", from.name, given.width, given.height, to.name,
           size.width, size.height, params.filter, meaning_words(&picture));
  check_stack(path, &to.format, size, &src, &picture, 1, &params);
}

static Size random_size(int width, int height)
{
  return (Size){random_in(1, width), random_in(1, height)};
}

static void test_every_width(const Path *path)
{
  for (int width = 1; width <= by_effort(path, 36, 140, 300); width++)
    for (int filter = 0; filter < N_FILTERS; filter += by_effort(path, 1 + width % 3, 1, 1)) {
      const NamedFormat format = random_format();
      const Size size = {width, random_in(1, 5)};

      check_whole(path, format, format, filter, size, random_size(2 * width, 5));
      check_whole(path, format, format, filter, random_size(4 * width, 5), size);
      check_whole(path, format, random_output(), filter, size, random_size(2 * width, 5));
      check_whole(path, format, random_output(), filter, random_size(4 * width, 5), size);
    }
}

static void test_every_format(const Path *path)
{
  const int side = by_effort(path, 36, 80, 300);

  for (int f = 0; f < n_video_formats; f++)
    for (int filter = 0; filter < N_FILTERS; filter++) {
      const NamedFormat format = video_formats[f];
      const Size size = random_size(side, side);

      check_whole(path, format, format, filter, random_size(side, side), size);
      check_whole(path, format, named(outputs[filter]), filter, size, size);
      for (int o = 0; o < EK_COUNT(outputs); o += by_effort(path, EK_COUNT(outputs), 1, 1))
        check_whole(path, format, named(outputs[(o + f) % EK_COUNT(outputs)]), filter,
                    random_size(side, side), size);
    }
}

/* At these, taps lose their weight, and OpenCV's filter may become a choice of samples. */
static void test_whole_ratios(const Path *path)
{
  for (int ratio = 1; ratio <= by_effort(path, 3, 9, 20); ratio++)
    for (int filter = 0; filter < N_FILTERS; filter++) {
      const NamedFormat format = random_format();
      const Size small = {4 * random_in(1, 9), 2 * random_in(4, 9)};
      const Size large = {small.width * ratio, small.height * ratio};

      check_whole(path, format, format, filter, large, small);
      check_whole(path, format, random_output(), filter, large, small);
      check_whole(path, format, format, filter, small, large);
      check_whole(path, format, format, filter, (Size){large.width, small.height}, small);
    }
}

/* A GPU reads each of these in a way of its own, and the more a picture shrinks, the smaller its
 * tiles are. Every picture here has several. */
static void test_tiles(const Path *path)
{
  static const char *const pairs[][2] = {
      {"NV12", "RGB"},  {"I420", "GBR"},      {"YUY2", "BGR"},           {"P010_10LE", "RGB"},
      {"RGB", "RGB"},   {"RGBA", "RGB"},      {"RGBA", "RGBA"},          {"NV12", "NV12"},
      {"RGB", "GRAY8"}, {"GRAY16_BE", "RGB"}, {"P010_10LE", "P010_10LE"}};
  static const int percents[] = {40, 130, 300, 330, 600, 900, 1700, 3000, 6000};

  for (int i = 0; i < EK_COUNT(pairs) * EK_COUNT(percents); i += by_effort(path, 4, 1, 1)) {
    const char *const *pair = pairs[i % EK_COUNT(pairs)];
    const int percent = percents[i / EK_COUNT(pairs)], side = ek_clamp(11000 / percent, 5, 35);
    const Size size = {random_in(side, side * 5 / 4), random_in(side, side * 5 / 4)};
    const Size given = {size.width * percent / 100, size.height * percent / 100};

    check_whole(path, named(pair[0]), named(pair[1]),
                i % 3 ? EK_FILTER_LINEAR : random_in(0, N_FILTERS - 1), given, size);
  }
}

static void test_frames(const Path *path)
{
  static const Size sizes[] = {{1280, 720}, {1920, 1080}, {2688, 1520}, {3840, 2160}};

  if (path->effort == EFFORT_QUICK)
    skip("too slow at this effort");
  for (int i = 0; i < by_effort(path, 0, 1, EK_COUNT(sizes)); i++) {
    const Size size = {640, (640 * sizes[i].height + sizes[i].width / 2) / sizes[i].width};

    check_whole(path, named("NV12"), named("RGB"), EK_FILTER_OPENCV_LINEAR, sizes[i], size);
    check_whole(path, named("NV12"), named("NV12"), EK_FILTER_LINEAR, sizes[i], size);
  }
}

static void test_extreme_ratios(const Path *path)
{
  const int side = by_effort(path, 1100, EK_MAX_SIDE, EK_MAX_SIDE);

  for (int filter = 0; filter < N_FILTERS; filter++)
    for (int turned = 0; turned < 2; turned++) {
      const NamedFormat format = random_format();
      const int other = random_in(1, 3);
      const Size large = turned ? (Size){other, side} : (Size){side, other};

      check_whole(path, format, format, filter, large, (Size){1, 1});
      check_whole(path, format, format, filter, (Size){1, 1}, large);
      check_whole(path, format, random_output(), filter, large, random_size(3, 3));
    }
}

/* So many rows are filtered down that the columns are taken in turns. */
static void test_deep_ring(const Path *path)
{
  if (path->effort == EFFORT_QUICK)
    skip("too slow at this effort");
  check_whole(path, named("RGBA"), named("RGBA"), EK_FILTER_LINEAR, (Size){3, 16000},
              (Size){70, 1});
}

static EkPicture random_picture(const EkImage *source, const EkFormat *format, Size slot)
{
  const Size grid = grid_of(format);
  EkPicture picture = ek_picture(source, (EkRect){0});
  EkRect *from = &picture.from, *to = &picture.to;

  if (random_in(0, 1)) {
    from->x = random_in(0, source->width - 1) & -grid.width;
    from->y = random_in(0, source->height - 1) & -grid.height;
    from->width = random_in(1, source->width - from->x);
    from->height = random_in(1, source->height - from->y);
  }
  const bool inside = random_in(0, 1), scaled = random_in(0, 4);
  to->width = scaled ? random_in(1, inside ? slot.width : 2 * slot.width) : from->width;
  to->height = scaled ? random_in(1, inside ? slot.height : 2 * slot.height) : from->height;
  const Size spare = {slot.width - to->width, slot.height - to->height};
  to->x = inside ? random_in(ek_min(spare.width, 0), ek_max(spare.width, 0))
                 : random_in(-to->width - 3, slot.width + 3);
  to->y = inside ? random_in(ek_min(spare.height, 0), ek_max(spare.height, 0))
                 : random_in(-to->height - 3, slot.height + 3);
  to->x &= -grid.width;
  to->y &= -grid.height;
  if (!random_in(0, 3)) {
    EkRect *window = &picture.window;
    window->x = random_in(0, slot.width / 2) & -grid.width;
    window->y = random_in(0, slot.height / 2) & -grid.height;
    window->width = random_in(1, slot.width - window->x);
    window->height = random_in(1, slot.height - window->y);
  }
  return picture;
}

/* `to` is kept inside the slot, as every border mode allows. */
static void give_angle(EkPicture *picture, const EkFormat *format, Size slot)
{
  const Size grid = grid_of(format);
  const EkImage *source = picture->source;
  const int reach = random_in(0, 3) ? 0 : 60;
  EkRect *from = &picture->from, *to = &picture->to;

  picture->angle =
      random_in(0, 3) ? random_in(1, 1256) / 100.0 - 6.285 : M_PI / 2 * random_in(1, 4);
  from->x = random_in(-reach, source->width / 2 + reach);
  from->y = random_in(-reach, source->height / 2 + reach);
  from->width = random_in(1, source->width / 2 + 1 + reach);
  from->height = random_in(1, source->height / 2 + 1 + reach);
  to->x = random_in(0, slot.width / 3) & -grid.width;
  to->y = random_in(0, slot.height / 3) & -grid.height;
  to->width = random_in(1, slot.width - to->x);
  to->height = random_in(1, slot.height - to->y);
}

static Picture *random_mosaic(void)
{
  const EkFormat *const formats[] = {video_format("GRAY8"), video_format("GRAY16_LE"),
                                     video_format("GRAY16_BE")};
  EkFormat format = *formats[random_in(0, 2)];

  if (format.type != EK_SAMPLE_U8) {
    format.depth = (uint8_t)random_in(10, 16);
    format.shift = random_in(0, 3) ? 16 - format.depth : 0;
  }
  return picture_new_meaning(
      &format, 2 * random_in(2, 80), random_in(3, 20),
      (EkMeaning){.bayer = random_in(EK_BAYER_BGGR, EK_BAYER_GBRG),
                  .orientation = random_in(0, 1) * random_in(0, EK_ORIENTATION_TRANSVERSE)});
}

static void check_random_stack(const Path *path, int count, bool backdrop)
{
  const bool converts = random_in(0, 1);
  const NamedFormat format = converts ? random_output() : random_format();
  Size slot = random_size(60, 40);
  EkScaleParams params = params_for(random_in(0, N_FILTERS - 1));
  Picture *sources[MAX_SLOTS];
  EkPicture pictures[MAX_SLOTS] = {0};

  params.border_mode = (EkBorderMode)(random_in(0, 2) ? random_in(0, EK_BORDER_REFLECT101) : 0);
  params.backdrop = backdrop;
  slot.height += count > 1 ? slot.height % 2 : 0;
  for (int i = 0; i < count; i++) {
    const NamedFormat own = converts ? random_format() : format;

    if (converts && !random_in(0, 3)) {
      sources[i] = random_mosaic();
    } else {
      sources[i] = picture_new(&own.format, random_in(1, 70), random_in(1, 50));
      vary_alpha(picture_host(sources[i]));
      vary_meaning(sources[i], &format.format);
    }
    if (count == 1 || random_in(0, 5))
      pictures[i] = random_picture(picture_host(sources[i]), &format.format, slot);
    if (pictures[i].source && !backdrop && !random_in(0, 3))
      give_angle(&pictures[i], &format.format, slot);
    vary_tones(sources[i], &pictures[i], &format.format);
  }

  const EkRect from = pictures[0].from, to = pictures[0].to;
  describe("%d of %s %dx%d, converted %d, filter %d, mode %d; first %dx%d at (%d, %d) to %dx%d at "
           "(%d, %d), %s",
           count, format.name, slot.width, slot.height, converts, params.filter, params.border_mode,
           from.width, from.height, from.x, from.y, to.width, to.height, to.x, to.y,
           meaning_words(pictures));
  check_stack(path, &format.format, slot, sources, pictures, count, &params);
}

static void test_placing(const Path *path)
{
  for (int i = 0; i < by_effort(path, 150, 1500, 10000); i++)
    check_random_stack(path, 1, false);
}

/* More geometries than a context keeps tables for. */
static void test_stacks(const Path *path)
{
  for (int i = 0; i < by_effort(path, 5, 15, 200); i++)
    check_random_stack(path, random_in(2, MAX_SLOTS), i % 5 == 4);
}

/* So many boxes of one frame that a GPU makes their taps itself. */
static void test_crops(const Path *path)
{
  static const EkFilter filters[] = {EK_FILTER_LINEAR, EK_FILTER_CUBIC, EK_FILTER_OPENCV_LINEAR};

  for (int i = 0; i < by_effort(path, 3, 6, 200); i++) {
    const EkScaleParams params = params_for(filters[i % EK_COUNT(filters)]);
    const NamedFormat format = named(i % 2 ? "NV12" : "RGB");
    const Size slot = {random_in(20, 50), 2 * random_in(10, 25)};
    Picture *frame = picture_new_meaning(video_format("NV12"), 200, 150,
                                         (EkMeaning){.chroma_site = EK_CHROMA_TOP_LEFT});
    Picture *sources[MAX_SLOTS / 2];
    EkPicture pictures[EK_COUNT(sources)];

    for (int crop = 0; crop < EK_COUNT(sources); crop++) {
      sources[crop] = frame;
      pictures[crop] = random_picture(picture_host(frame), &format.format, slot);
      pictures[crop].to = (EkRect){-2, 2, slot.width + crop, slot.height};
    }
    describe("to %s %dx%d, filter %d", format.name, slot.width, slot.height, params.filter);
    check_stack(path, &format.format, slot, sources, pictures, EK_COUNT(sources), &params);
  }
}

static void test_backdrop(const Path *path)
{
  for (int i = 0; i < by_effort(path, 40, 400, 3000); i++)
    check_random_stack(path, 1, true);
}

/* The second call of each finds its tables. */
static void test_kept_tables(const Path *path)
{
  for (int filter = 0; filter < N_FILTERS; filter++)
    for (int i = 0; i < by_effort(path, 4, 24, 24); i++)
      check_whole(path, named("NV12"), named("RGB"), filter, (Size){50, 9}, (Size){20 + i % 2, 4});
}

static void test_flat_stays_flat(const Path *path)
{
  for (int i = 0; i < by_effort(path, 60, 600, 3000); i++) {
    const NamedFormat format = random_format();
    const int side = i % 20 ? 60 : by_effort(path, 300, EK_MAX_SIDE, EK_MAX_SIDE);
    const Size given = random_size(side, 4), size = random_size(i % 40 ? 60 : 2, 9);
    const EkScaleParams params = params_for(random_in(0, N_FILTERS - 1));
    Picture *src = picture_new(&format.format, given.width, given.height);
    Picture *dst = picture_new(&format.format, size.width, size.height);
    Picture *expected = picture_clone(dst);
    EkColor color = random_color();

    describe("%s %dx%d to %dx%d, filter %d", format.name, given.width, given.height, size.width,
             size.height, params.filter);
    if (format.format.type == EK_SAMPLE_U8) /* under less alpha, Pillow rounds a colour */
      color.u[3] = 255;
    color.u[3] |= 1;
    for (int c = 0; c < format.format.n_components; c++) {
      fill(picture_host(src), c, ref_color(&format.format, &color, c));
      fill(picture_host(expected), c, ref_color(&format.format, &color, c));
    }
    vary_meaning(src, &format.format);
    *picture_meaning(dst) = *picture_meaning(src);
    picture_meaning(dst)->orientation = EK_ORIENTATION_UPRIGHT;
    const EkPicture picture =
        ek_picture(picture_send(path, src), (EkRect){0, 0, size.width, size.height});
    CHECK_OK(path, ek_scale(path->context, picture_send(path, dst), &picture, 1, &params));
    picture_expect(path, dst, expected);
    pictures_free();
  }
}

/* Every Y, U and V, or with less effort a share of them. */
static void test_all_colors(const Path *path)
{
  const EkScaleParams params = params_for(0);

  for (int luma = 0; luma < 256; luma += by_effort(path, 235, 47, 1)) {
    const Size size = {luma % 2 ? 512 : 256, 256}; /* shared chroma has kernels of its own */
    Picture *src = picture_new(video_format(luma % 2 ? "NV61" : "NV24"), size.width, 256);
    EkPicture picture = ek_picture(picture_host(src), (EkRect){0, 0, size.width, 256});

    describe("Y is %d", luma);
    fill(picture.source, 0, luma);
    for (int i = 0; i < 256 * 256; i++)
      for (int c = 1; c < 3; c++)
        ref_set(picture.source, c, i % 256, i / 256, c == 1 ? i % 256 : i / 256);
    picture_meaning(src)->matrix = random_in(0, 1) ? EK_MATRIX_BT601 : random_in(0, EK_MATRIX_FCC);
    picture_meaning(src)->range = random_in(0, EK_YUV_FULL);
    check_stack(path, video_format("RGB"), size, &src, &picture, 1, &params);
  }
}

/* Several strips of columns, in every direction. */
static void test_every_turn(const Path *path)
{
  for (int f = 0; f < n_video_formats; f += by_effort(path, 4, 1, 1))
    for (int turn = EK_ORIENTATION_ROTATE_90; turn <= EK_ORIENTATION_TRANSVERSE; turn++) {
      const NamedFormat from = video_formats[f], to = random_in(0, 1) ? from : random_output();
      const EkScaleParams params = params_for(random_in(0, N_FILTERS - 1));
      const Size given = {random_in(130, 200), random_in(1, 70)};
      const Size size = random_in(0, 1) ? (Size){given.height, given.width} : random_size(90, 90);
      Picture *src = picture_new_meaning(&from.format, given.width, given.height,
                                         (EkMeaning){.orientation = turn});
      EkPicture picture = ek_picture(picture_host(src), (EkRect){0, 0, size.width, size.height});

      describe("%s %dx%d to %s %dx%d, filter %d, orientation %d", from.name, given.width,
               given.height, to.name, size.width, size.height, params.filter, turn);
      check_stack(path, &to.format, size, &src, &picture, 1, &params);
    }
}

const Test scale_tests[] = {
    {"every width", test_every_width, false},
    {"every format", test_every_format, false},
    {"every turn", test_every_turn, false},
    {"whole ratios", test_whole_ratios, false},
    {"frames", test_frames, false},
    {"extreme ratios", test_extreme_ratios, false},
    {"a deep ring", test_deep_ring, false},
    {"placing", test_placing, false},
    {"stacks", test_stacks, false},
    {"backdrop", test_backdrop, false},
    {"kept tables", test_kept_tables, false},
    {"flat stays flat", test_flat_stays_flat, false},
    {"all colours", test_all_colors, false},
    {"tiles", test_tiles, false},
    {"crops", test_crops, false},
    {0},
};
