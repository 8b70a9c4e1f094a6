/* Interlaced frames and Bayer mosaics, against the reference on each field or site alone. */
#include <math.h>

#include "core/common.h"
#include "harness.h"

enum {
  MAX_SLOTS = 20, /* more than go into one job */
  MAX_SIDE = 40,
};

/* What a case is made of: interlaced video, or a mosaic. */
typedef struct {
  NamedFormat named;
  EkMeaning meaning;
  int n_parts;        /* two fields, or four sites */
  int step_x;         /* by which a picture may move */
  int grid_x, grid_y; /* the same, if it is scaled */
} Kind;

static Kind random_fields(void)
{
  const NamedFormat named = video_formats[random_in(0, n_video_formats - 1)];
  const EkComponent *chroma = &named.format.components[named.format.n_components > 1];
  const EkMeaning meaning = {.chroma_site = random_in(0, EK_CHROMA_TOP_LEFT),
                             .fields = EK_FIELDS_INTERLEAVED};

  return (Kind){named, meaning, 2, 1, 1 << chroma->shift_x, 2 << chroma->shift_y};
}

static Kind random_kind(void)
{
  const NamedFormat grey = {"mosaic", packed_format(1, random_in(0, EK_SAMPLE_U16_SWAPPED))};

  if (random_in(0, 2))
    return random_fields();
  return (Kind){grey, {.bayer = random_in(EK_BAYER_BGGR, EK_BAYER_GBRG)}, 4, 2, 2, 2};
}

static int multiple_in(int step, int low, int high)
{
  return step * random_in(ek_div_up(low, step), high / step);
}

static Picture *picture_of(const Kind *kind, int width, int height)
{
  return picture_new_meaning(&kind->named.format, width, height, kind->meaning);
}

static Picture *random_picture(const Kind *kind)
{
  return picture_of(kind, multiple_in(kind->step_x, 1, MAX_SIDE),
                    random_in(kind->meaning.bayer ? 2 : 1, MAX_SIDE));
}

static EkImage part_of(const EkImage *image, int part)
{
  return image->meaning.bayer ? ref_site(image, part) : ref_field(image, part);
}

static EkRect rect_in(const Kind *kind, EkRect rect, int part)
{
  if (!kind->meaning.bayer)
    return ref_field_rect(rect, part);
  return ref_field_rect((EkRect){rect.x / 2, rect.y, rect.width / 2, rect.height}, part / 2);
}

/* 0 for red, 1 for green and 2 for blue. */
static int color_of_site(EkBayer bayer, int site)
{
  static const char *const patterns[] = {"", "bggr", "rggb", "grbg", "gbrg"};
  return patterns[bayer][site] == 'r' ? 0 : patterns[bayer][site] == 'g' ? 1 : 2;
}

static EkColor color_in(const Kind *kind, EkColor color, int part)
{
  if (kind->meaning.bayer)
    color.u[0] = color.u[color_of_site(kind->meaning.bayer, part)];
  return color;
}

static EkImage slot_of(Picture *stack, int count, int slot)
{
  const EkImage *image = picture_host(stack);
  const int height = image->height / count;
  return ref_crop(image, (EkRect){0, slot * height, image->width, height});
}

/* Borders ====================================================================================== */

static void expect_border(const Kind *kind, const EkImage *dst, EkSlot slot,
                          const EkBorderParams *params)
{
  const bool has_fields = slot.source && slot.source->meaning.fields;

  if (!kind->meaning.bayer && !has_fields) {
    ref_copy_with_border(dst, slot.source, slot.left, slot.top, params);
    return;
  }
  for (int part = 0; part < kind->n_parts; part++) {
    const EkImage to = part_of(dst, part), from = slot.source ? part_of(slot.source, part) : to;
    const EkRect corner = rect_in(kind, (EkRect){slot.left, slot.top, 0, 0}, part);

    ref_copy_with_border(&to, slot.source ? &from : NULL, corner.x, corner.y,
                         &(EkBorderParams){params->mode, color_in(kind, params->color, part)});
  }
}

static EkBorderParams random_border(void)
{
  return (EkBorderParams){random_in(0, EK_BORDER_REFLECT101), random_color()};
}

/* In a stack of fields, some slots are progressive. */
static void test_borders(const Path *path)
{
  for (int i = 0; i < by_effort(path, 40, 400, 2000); i++) {
    const Kind kind = random_kind();
    const EkBorderParams params = random_border();
    const int count = i % 3 ? 1 : random_in(2, 4);
    const int height = multiple_in(count > 1 ? kind.grid_y : 1, 2, MAX_SIDE);
    Picture *dst = picture_of(&kind, multiple_in(kind.step_x, 1, MAX_SIDE), count * height);
    Picture *expected = picture_clone(dst);
    EkSlot slots[4] = {0};

    describe("%d of %s, %d rows, mode %d", count, kind.named.name, height, params.mode);
    for (int s = 0; s < count; s++) {
      Picture *src = random_picture(&kind);
      const EkImage view = slot_of(expected, count, s);

      if (s == 2)
        picture_meaning(src)->fields = EK_FIELDS_NONE;
      slots[s] = (EkSlot){s == 1 ? NULL : picture_host(src), kind.step_x * random_in(-4, 9),
                          2 * random_in(-4, 9)};
      expect_border(&kind, &view, slots[s], &params);
      slots[s].source = slots[s].source ? picture_send(path, src) : NULL;
    }
    const EkImage *to = picture_send(path, dst);
    CHECK_OK(path, count > 1 ? ek_pad_and_stack(path->context, to, slots, count, &params)
                             : ek_copy_with_border(path->context, to, slots->source, slots->left,
                                                   slots->top, &params));
    picture_expect(path, dst, expected);
    pictures_free();
  }
}

static void test_borders_in_place(const Path *path)
{
  for (int i = 0; i < by_effort(path, 30, 300, 2000); i++) {
    const Kind kind = random_kind();
    const EkBorderParams params = random_border();
    const int count = random_in(1, 3), width = multiple_in(kind.step_x, 16, MAX_SIDE);
    const int height = multiple_in(count > 1 ? kind.grid_y : 1, 16, MAX_SIDE);
    const EkRect valid = {multiple_in(kind.grid_x, 0, 8), multiple_in(kind.grid_y, 0, 8),
                          multiple_in(kind.grid_x, 1, 8), random_in(2, 8)};
    Picture *image = picture_of(&kind, width, count * height);
    Picture *before = picture_clone(image), *expected = picture_clone(image);

    describe("%d of %s %dx%d, mode %d", count, kind.named.name, width, height, params.mode);
    for (int s = 0; s < count; s++) {
      const EkImage old = slot_of(before, count, s), view = slot_of(expected, count, s);
      const EkImage picture = ref_crop(&old, valid);
      expect_border(&kind, &view, (EkSlot){&picture, valid.x, valid.y}, &params);
    }
    CHECK_OK(path, ek_fill_border(path->context, picture_send(path, image), count, valid, &params));
    picture_expect(path, image, expected);
    pictures_free();
  }
}

/* Scaling ====================================================================================== */

static void expect_scaling(const Kind *kind, const EkImage *dst, const EkPicture *picture,
                           const EkScaleParams *params)
{
  const EkOrientation turn = picture->source ? picture->source->meaning.orientation : 0;
  const bool flips = turn == EK_ORIENTATION_FLIP || turn == EK_ORIENTATION_ROTATE_180;
  const bool keeps_rows = !turn || flips || turn == EK_ORIENTATION_MIRROR;

  if (!kind->meaning.bayer && !(picture->source && picture->source->meaning.fields && keeps_rows)) {
    ref_scale(dst, picture, params);
    return;
  }
  for (int part = 0; part < kind->n_parts; part++) {
    const EkImage to = part_of(dst, part);
    const int stored = flips ? (picture->from.height + 1 + part) % 2 : part;
    EkImage from = picture->source ? part_of(picture->source, stored) : to;
    const EkPicture rows = {picture->source ? &from : NULL, rect_in(kind, picture->from, stored),
                            rect_in(kind, picture->to, part), rect_in(kind, picture->window, part),
                            .range = picture->range};
    EkScaleParams own = *params;

    if (flips)
      from.meaning.fields = part ? EK_FIELDS_TOP : EK_FIELDS_BOTTOM;
    own.border_color = color_in(kind, params->border_color, part);
    ref_scale(&to, &rows, &own);
  }
}

/* With a row of each field, unless the side has only one. */
static EkRect random_rect_in(const Kind *kind, int width, int height)
{
  const int x = multiple_in(kind->grid_x, 0, width - 1);
  const int y = multiple_in(kind->grid_y, 0, ek_max(height - 2, 0));

  return (EkRect){x, y, multiple_in(kind->step_x, 1, width - x),
                  random_in(ek_min(height, 2), height - y)};
}

static EkPicture random_placing(const Kind *kind, const EkImage *source, int width, int height)
{
  EkPicture picture = {source, random_rect_in(kind, source->width, source->height),
                       .to = {kind->grid_x * random_in(-2, 5), kind->grid_y * random_in(-2, 5),
                              random_in(1, MAX_SIDE), random_in(1, MAX_SIDE)}};

  if (kind->meaning.bayer || !random_in(0, 3)) {
    picture.to.width = picture.from.width;
    picture.to.height = picture.from.height;
  }
  if (!random_in(0, 3))
    picture.window = random_rect_in(kind, width, height);
  return picture;
}

static void check_scaling(const Path *path, int count)
{
  const Kind own = random_kind();
  const bool converts = !own.meaning.bayer && random_in(0, 1);
  const Kind kind = converts ? (Kind){{"RGB", *video_format("RGB")}, {0}, 2, 1, 1, 2} : own;
  const int width = multiple_in(kind.step_x, 1, MAX_SIDE);
  const int height = multiple_in(count > 1 ? kind.grid_y : 1, 2, MAX_SIDE);
  const EkScaleParams params = {random_in(0, EK_FILTER_OPENCV_LINEAR),
                                random_in(0, EK_BORDER_REFLECT101), random_color(),
                                !own.meaning.bayer && !random_in(0, 4)};
  Picture *dst = picture_of(&kind, width, count * height), *expected = picture_clone(dst);
  EkPicture pictures[MAX_SLOTS] = {0};

  describe("%d of %s to %s %dx%d, filter %d, mode %d, backdrop %d", count, own.named.name,
           kind.named.name, width, height, params.filter, params.border_mode, params.backdrop);
  for (int s = 0; s < count; s++) {
    Picture *src = random_picture(&own);
    const EkImage view = slot_of(expected, count, s);

    if (s == 2)
      picture_meaning(src)->fields = EK_FIELDS_NONE;
    if (!own.meaning.bayer && random_in(0, 1))
      picture_meaning(src)->orientation = random_in(0, EK_ORIENTATION_TRANSVERSE);
    if (s != 1)
      pictures[s] = random_placing(&kind, picture_host(src), width, height);
    expect_scaling(&kind, &view, &pictures[s], &params);
    pictures[s].source = pictures[s].source ? picture_send(path, src) : NULL;
  }
  CHECK_OK(path, ek_scale(path->context, picture_send(path, dst), pictures, count, &params));
  picture_expect(path, dst, expected);
  pictures_free();
}

static void test_scaling(const Path *path)
{
  for (int i = 0; i < by_effort(path, 60, 600, 4000); i++)
    check_scaling(path, i % 20 == 0 ? MAX_SLOTS : i % 5 == 0 ? random_in(2, 4) : 1);
}

/* The bottom field has no row there, so it shows its last rows that start on the grid. */
static void test_last_row_of_an_odd_height(const Path *path)
{
  const Kind kind = {
      {"NV12", *video_format("NV12")}, {.fields = EK_FIELDS_INTERLEAVED}, 2, 1, 2, 4};
  const EkScaleParams params = EK_SCALE_PARAMS_INIT;
  Picture *src = picture_of(&kind, 8, 5), *dst = picture_of(&kind, 6, 8);
  Picture *expected = picture_clone(dst);

  for (int field = 0; field < 2; field++) {
    const EkImage to = ref_field(picture_host(expected), field);
    const EkImage from = ref_field(picture_host(src), field);
    ref_scale(&to, &(EkPicture){&from, {0, field ? 0 : 2, 8, 1}, .to = {0, 0, 6, 4}}, &params);
  }
  const EkPicture picture = {picture_send(path, src), {0, 4, 8, 1}, .to = {0, 0, 6, 8}};
  CHECK_OK(path, ek_scale(path->context, picture_send(path, dst), &picture, 1, &params));
  picture_expect(path, dst, expected);
}

/* Filters ====================================================================================== */

static void test_rank(const Path *path)
{
  for (int i = 0; i < by_effort(path, 20, 200, 2000); i++) {
    const Kind kind = random_kind();
    Picture *src = random_picture(&kind);
    const EkImage *image = picture_host(src);
    Picture *dst = picture_of(&kind, image->width, image->height), *expected = picture_clone(dst);
    EkRankParams params = EK_RANK_PARAMS_INIT;

    params.components = random_in(0, 15);
    params.border_mode = random_in(0, 1) ? EK_BORDER_CONSTANT : random_in(0, EK_BORDER_REFLECT101);
    params.border_color = random_color();
    describe("%s %dx%d, components %u", kind.named.name, image->width, image->height,
             params.components);
    for (int part = 0; part < kind.n_parts; part++) {
      const EkImage to = part_of(picture_host(expected), part), from = part_of(image, part);
      EkRankParams own = params;

      own.border_color = color_in(&kind, params.border_color, part);
      if (kind.meaning.bayer)
        own.components >>= color_of_site(kind.meaning.bayer, part);
      ref_rank_filter(&to, &from, &own);
    }
    CHECK_OK(path, ek_rank_filter(path->context, picture_send(path, dst), picture_send(path, src),
                                  &params));
    picture_expect(path, dst, expected);
    pictures_free();
  }
}

/* All that Canny reports. */
typedef struct {
  EkCannyStats stats;
  EkRange range;
  double sharpness;
  int n_calls;
  size_t n_points;
  EkEdgePoint points[MAX_SIDE * MAX_SIDE];
} Report;

static EkEdgePoint *reserve_points(void *user, size_t count)
{
  Report *report = user;

  report->n_calls++;
  report->n_points = count;
  return count <= EK_COUNT(report->points) ? report->points : NULL;
}

static EkCannyParams reporting(EkCannyParams params, Report *report, EkCannyHistory *history)
{
  report->n_calls = 0;
  report->n_points = 0;
  params.history = history;
  params.range_used = &report->range;
  params.sharpness = &report->sharpness;
  params.reserve_points = reserve_points;
  params.user = report;
  return params;
}

static void expect_woven_points(const Report *frame, const Report fields[2])
{
  const EkEdgePoint *point = frame->points;

  CHECK(frame->n_points == fields[0].n_points + fields[1].n_points);
  CHECK(frame->n_calls == (frame->n_points > 0));
  for (int y = 0; y < MAX_SIDE; y++) {
    const Report *field = &fields[y % 2];
    const int row = y / 2;

    for (const EkEdgePoint *own = field->points; own < field->points + field->n_points; own++) {
      if ((int)own->y != row)
        continue;
      CHECK(point->x == own->x && point->gx == own->gx && point->gy == own->gy / 2);
      const float offset = own->y - (float)row - 0.5F, woven = (float)y + 0.5F + 2 * offset;
      CHECK(point->y == woven);
      point++;
    }
  }
}

/* Two frames, so that the second has each field's own history. */
static void check_canny(const Path *path, EkCannyParams params, bool has_region)
{
  static Report frame, fields[2];
  const Kind kind = random_fields();
  const int width = random_in(8, MAX_SIDE), height = random_in(8, MAX_SIDE);
  const EkRect region = {random_in(0, 3), random_in(0, 3), random_in(1, 5), random_in(2, 5)};
  const EkRect looked_at = has_region ? region : (EkRect){0, 0, width, height};
  EkCannyHistory history = {0}, histories[2] = {0};

  describe("%s %dx%d, output %d", kind.named.name, width, height, params.output);
  for (int i = 0; i < 2; i++) {
    Picture *src = picture_of(&kind, width, height), *dst = picture_of(&kind, width, height);
    Picture *expected = picture_clone(dst);
    double sum = 0;

    for (int field = 0; field < 2; field++) {
      const EkImage to = ref_field(picture_host(expected), field);
      const EkImage from = ref_field(picture_host(src), field);
      EkCannyParams own = reporting(params, &fields[field], &histories[field]);

      own.region = (EkRect){looked_at.x, (looked_at.y + !field) / 2, looked_at.width, 0};
      own.region.height = (looked_at.y + looked_at.height + !field) / 2 - own.region.y;
      fields[field].stats = ref_canny(&to, &from, &own);
      sum += fields[field].sharpness * own.region.height;
    }
    EkCannyParams whole = reporting(params, &frame, &history);
    whole.region = looked_at;
    CHECK_OK(path, ek_canny(path->context, picture_send(path, dst), picture_send(path, src), &whole,
                            &frame.stats));
    picture_expect(path, dst, expected);
    CHECK(frame.stats.edge_pixels == fields[0].stats.edge_pixels + fields[1].stats.edge_pixels);
    CHECK(frame.stats.low == fields[0].stats.low && frame.stats.high == fields[0].stats.high);
    CHECK(frame.range.low == fields[0].range.low && frame.range.high == fields[0].range.high);
    CHECK(fabs(frame.sharpness - sum / looked_at.height) <= 1e-12 * frame.sharpness);
    expect_woven_points(&frame, fields);
    pictures_free();
  }
}

static void test_canny(const Path *path)
{
  for (int i = 0; i < by_effort(path, 8, 80, 800); i++) {
    EkCannyParams params = EK_CANNY_PARAMS_INIT;

    params.output = random_in(EK_CANNY_EDGES, EK_CANNY_MASK);
    params.automatic = params.automatic_range = i % 2;
    params.sensitivity = 30;
    params.smoothing = 0.5;
    check_canny(path, params, i % 3 == 0);
  }
}

const Test part_tests[] = {
    {"borders", test_borders, false},
    {"borders in place", test_borders_in_place, false},
    {"scaling", test_scaling, false},
    {"the last row of an odd height", test_last_row_of_an_odd_height, false},
    {"rank filters", test_rank, false},
    {"canny", test_canny, false},
    {0},
};
