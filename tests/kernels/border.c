/* Copy with border, pad and stack, and fill border. */
#include <string.h>

#include "core/common.h"
#include "harness.h"

enum {
  N_MODES = EK_BORDER_REFLECT101 + 1,
  N_PACKED_FORMATS = 4 * EK_SAMPLE_U64,
  MAX_SLOTS = 300,
};

typedef struct {
  int width, height;
} Size;

/* The video formats, then 1 to 4 channels of every sample type. */
static NamedFormat nth_format(int n)
{
  if (n < n_video_formats)
    return video_formats[n];
  n -= n_video_formats;
  return (NamedFormat){"packed", packed_format(n % 4 + 1, (EkSampleType)(n / 4))};
}

static NamedFormat random_format(void)
{
  return nth_format(random_in(0, n_video_formats + N_PACKED_FORMATS - 1));
}

static EkBorderParams random_params(int mode)
{
  EkBorderParams params = EK_BORDER_PARAMS_INIT;
  params.mode = (EkBorderMode)(mode % N_MODES);
  params.color = random_color();
  return params;
}

static void describe_case(const NamedFormat *format, const EkBorderParams *params, Size dst,
                          int count, EkRect src)
{
  describe("%s of %d components of type %d, mode %d: %dx%d at (%d, %d) in %d of %dx%d",
           format->name, format->format.n_components, format->format.type, params->mode, src.width,
           src.height, src.x, src.y, count, dst.width, dst.height);
}

static EkImage slot_view(const Picture *stack, Size size, int slot)
{
  return ref_crop(picture_host(stack), (EkRect){0, slot * size.height, size.width, size.height});
}

static void check_copy(const Path *path, NamedFormat format, int mode, Size size, EkRect rect)
{
  const EkBorderParams params = random_params(mode);
  describe_case(&format, &params, size, 1, rect);
  Picture *src = picture_new(&format.format, rect.width, rect.height);
  Picture *dst = picture_new(&format.format, size.width, size.height);
  Picture *expected = picture_clone(dst);

  ref_copy_with_border(picture_host(expected), picture_host(src), rect.x, rect.y, &params);
  CHECK_OK(path, ek_copy_with_border(path->context, picture_send(path, dst),
                                     picture_send(path, src), rect.x, rect.y, &params));
  picture_expect(path, dst, expected);
  pictures_free();
}

/* Copies a rectangle component by component, as luma and chroma may start in different units. */
static const EkImage *cut_out(const EkImage *image, EkRect rect)
{
  const EkImage *part = picture_host(picture_new(&image->format, rect.width, rect.height));
  for (int c = 0; c < image->format.n_components; c++) {
    const int left = rect.x >> image->format.components[c].shift_x;
    const int top = rect.y >> image->format.components[c].shift_y;
    for (int y = 0; y < ref_height(part, c); y++)
      for (int x = 0; x < ref_width(part, c); x++)
        ref_set(part, c, x, y, ref_get(image, c, left + x, top + y));
  }
  return part;
}

static void check_fill(const Path *path, NamedFormat format, int mode, Size size, int count,
                       EkRect valid)
{
  const EkBorderParams params = random_params(mode);
  describe_case(&format, &params, size, count, valid);
  Picture *stack = picture_new(&format.format, size.width, count * size.height);
  Picture *expected = picture_clone(stack);

  for (int slot = 0; slot < count; slot++) {
    const EkImage view = slot_view(expected, size, slot);
    ref_copy_with_border(&view, cut_out(&view, valid), valid.x, valid.y, &params);
  }
  CHECK_OK(path, ek_fill_border(path->context, picture_send(path, stack), count, valid, &params));
  picture_expect(path, stack, expected);
  pictures_free();
}

/* Sources are up to half as large again as a slot, and one slot in six is empty. */
static void check_stack(const Path *path, NamedFormat format, int mode, Size size, int count)
{
  const EkBorderParams params = random_params(mode);
  describe_case(&format, &params, size, count, (EkRect){0});
  Picture *stack = picture_new(&format.format, size.width, count * size.height);
  Picture *expected = picture_clone(stack);
  Picture *sources[5];
  const EkImage *sent[EK_COUNT(sources)];
  EkSlot slots[MAX_SLOTS];

  for (int i = 0; i < EK_COUNT(sources); i++) {
    const int width = random_in(1, size.width * 3 / 2), height = random_in(1, size.height * 3 / 2);
    sources[i] = picture_new(&format.format, width, height);
    sent[i] = picture_send(path, sources[i]);
  }
  for (int slot = 0; slot < count; slot++) {
    const int i = random_in(-1, EK_COUNT(sources) - 1);
    const EkImage view = slot_view(expected, size, slot);
    slots[slot].source = i < 0 ? NULL : sent[i];
    slots[slot].left = random_in(-size.width / 2, size.width / 2);
    slots[slot].top = random_in(-size.height / 2, size.height / 2);
    ref_copy_with_border(&view, i < 0 ? NULL : picture_host(sources[i]), slots[slot].left,
                         slots[slot].top, &params);
  }
  CHECK_OK(path, ek_pad_and_stack(path->context, picture_send(path, stack), slots, count, &params));
  picture_expect(path, stack, expected);
  pictures_free();
}

static Size random_size(int most_width, int most_height)
{
  const int width = random_in(1, most_width);
  return (Size){width, random_in(1, most_height)};
}

static EkRect random_rect_inside(Size size)
{
  const Size part = random_size(size.width, size.height);
  const int x = random_in(0, size.width - part.width);
  return (EkRect){x, random_in(0, size.height - part.height), part.width, part.height};
}

static void test_every_format_and_mode(const Path *path)
{
  for (int n = 0; n < n_video_formats + N_PACKED_FORMATS; n++)
    for (int i = 0; i < N_MODES * by_effort(path, 1, 1, 8); i++) {
      Size size = random_size(150, 8);
      check_copy(path, nth_format(n), i, size, random_rect_inside(size));
      size.height += size.height % 2;
      check_fill(path, nth_format(n), i, size, random_in(1, 3), random_rect_inside(size));
      check_stack(path, nth_format(n), i, size, random_in(1, 4));
    }
}

/* Each row kernel gets every length, for every size of pixel. */
static void test_every_width(const Path *path)
{
  static const EkSampleType types[] = {EK_SAMPLE_U8, EK_SAMPLE_U16, EK_SAMPLE_F32};
  for (int t = 0; t < EK_COUNT(types); t++)
    for (int channels = 1; channels <= 4; channels++) {
      const NamedFormat format = {"packed", packed_format(channels, types[t])};
      const int most = by_effort(path, 70, 130, 300) / (channels << t) + 2;
      for (int width = 1; width <= most; width++)
        for (int mode = 0; mode < N_MODES; mode++)
          check_copy(path, format, mode, (Size){3 * width, 1}, (EkRect){width, 0, width, 1});
    }
}

static void test_packed_422_at_every_parity(const Path *path)
{
  for (int i = 0; i < N_MODES * 16 * by_effort(path, 1, 4, 10); i++) {
    const char *name = i / 16 % 2 ? "YUY2" : "VYUY";
    const NamedFormat format = {name, *video_format(name)};
    const int pairs = i & 8 ? 40 : 1;
    EkRect rect = {.y = 1, .height = random_in(1, 20)};
    rect.x = 2 * random_in(0, pairs) + (i & 1);
    rect.width = 2 * random_in(0, pairs) + (i & 2 ? 1 : 2);
    const Size size = {rect.x + rect.width + 2 * random_in(0, pairs) + (i & 4 ? 1 : 0),
                       rect.height + 2};
    check_copy(path, format, i / 16, size, rect);
    check_fill(path, format, i / 16, size, 1, rect);
  }
}

/* Sides of whole pairs, no wider than the picture, have kernels of their own. */
static void test_packed_422_sides_of_every_width(const Path *path)
{
  for (int side = 0; side <= 72; side += by_effort(path, 6, 2, 2))
    for (int i = 0; i < 2 * N_MODES; i++) {
      const char *name = i % 2 ? "YUY2" : "VYUY";
      const NamedFormat format = {name, *video_format(name)};
      const int mode = i / 2;
      const EkRect picture = {side, 1, 2 * random_in(37, 45), random_in(1, 20)};
      const Size size = {picture.width + 72, picture.height + 2};
      check_copy(path, format, mode, size, picture);
      check_fill(path, format, mode, size, 1, picture);
    }
}

static void test_any_offset(const Path *path)
{
  static const int32_t far[] = {INT32_MIN + 9, -2 * EK_MAX_SIDE, -EK_MAX_SIDE, 0, 0,
                                EK_MAX_SIDE,   2 * EK_MAX_SIDE,  INT32_MAX - 9};
  for (int i = 0; i < by_effort(path, 200, 800, 3000); i++) {
    const Size src = random_size(12, 5);
    int32_t offsets[2];
    for (int axis = 0; axis < 2; axis++) {
      offsets[axis] = far[random_in(0, EK_COUNT(far) - 1)];
      offsets[axis] += random_in(-9, 9);
    }
    const NamedFormat format = random_format();
    check_copy(path, format, i, random_size(40, 6),
               (EkRect){offsets[0], offsets[1], src.width, src.height});
  }
}

static void test_borders_wider_than_the_picture(const Path *path)
{
  const NamedFormat gray = {"GRAY8", *video_format("GRAY8")};
  const NamedFormat yuy2 = {"YUY2", *video_format("YUY2")};
  check_copy(path, gray, EK_BORDER_REFLECT, (Size){8194, 3}, (EkRect){4096, 1, 2, 1});
  for (int mode = 0; mode < N_MODES; mode++) {
    check_copy(path, gray, mode, (Size){EK_MAX_SIDE, 1}, (EkRect){EK_MAX_SIDE / 2, 0, 2, 1});
    check_copy(path, yuy2, mode, (Size){EK_MAX_SIDE - 1, 1}, (EkRect){1, 0, 3, 1});
    check_copy(path, yuy2, mode, (Size){9, 1}, (EkRect){2 - EK_MAX_SIDE, 0, EK_MAX_SIDE, 1});
  }
  for (int i = 0; i < by_effort(path, 20, 100, 300); i++) {
    const NamedFormat format = random_format();
    const Size size = {random_in(100, 700), 9};
    EkRect rect = random_rect_inside((Size){9, 4});
    rect.x += random_in(0, size.width - 9);
    check_copy(path, format, i, size, rect);
    check_fill(path, format, i, size, 1, rect);
  }
}

static void test_many_slots(const Path *path)
{
  const NamedFormat i420 = {"I420", *video_format("I420")};
  check_stack(path, i420, EK_BORDER_REFLECT, (Size){10, 2}, MAX_SLOTS);
  check_fill(path, i420, EK_BORDER_WRAP, (Size){10, 4}, 40, (EkRect){3, 1, 4, 2});
}

/* CUDA has a short way for a picture's interior, where a thread's rows lie far apart. */
static void test_tall_pictures_at_every_alignment(const Path *path)
{
  for (int left = 0; left < by_effort(path, 17, 17, 170); left++) {
    const NamedFormat format =
        left % 2 ? random_format() : (NamedFormat){"GRAY8", *video_format("GRAY8")};
    const EkRect rect = {left, random_in(0, 3), random_in(30, 60), random_in(100, 130)};
    const Size size = {left + rect.width + random_in(0, 9), rect.y + rect.height + random_in(0, 9)};
    check_copy(path, format, left, size, rect);
    check_fill(path, format, left, size, 1, rect);
  }
}

static void test_video_sizes(const Path *path)
{
  static const char *const names[] = {"RGB", "NV12", "YUY2", "P010_10LE"};
  const int scale = by_effort(path, 1, 2, 16);
  const EkRect rect = {4 * scale, 4 * scale, 120 * scale, 67 * scale};
  const Size size = {128 * scale, 76 * scale};

  for (int i = 0; i < EK_COUNT(names) * by_effort(path, 1, N_MODES, N_MODES); i++) {
    const NamedFormat format = {names[i % 4], *video_format(names[i % 4])};
    check_copy(path, format, i, size, rect);
    check_fill(path, format, i, size, 1, rect);
    check_stack(path, format, i, (Size){40 * scale, 40 * scale}, by_effort(path, 2, 4, 8));
  }
}

/* A picture whose samples are the digits of `text`, component after component. */
static Picture *picture_of(const char *format, Size size, const char *text)
{
  Picture *picture = picture_new(video_format(format), size.width, size.height);
  const EkImage *image = picture_host(picture);
  for (int c = 0; c < image->format.n_components; c++)
    for (int y = 0; y < ref_height(image, c); y++)
      for (int x = 0; x < ref_width(image, c); x++) {
        text += *text == ' ';
        ref_set(image, c, x, y, *text++ - '0');
      }
  CHECK(*text == '\0');
  return picture;
}

static void test_known_results(const Path *path)
{
  static const struct {
    const char *format;
    EkBorderMode mode;
    EkRect rect;
    const char *src;
    Size size;
    const char *dst;
  } cases[] = {
      /* clang-format off */
      {"RGB", EK_BORDER_CONSTANT, {1, 2, 2, 1}, "90 09 00", {4, 5},
       "0000 0000 0900 0000 0000 0000 0000 0090 0000 0000 9999 9999 9009 9999 9999"},
      {"GRAY8", EK_BORDER_REFLECT, {6, 0, 4, 1}, "1234", {16, 1}, "344321 1234 432112"},
      {"GRAY8", EK_BORDER_REFLECT101, {6, 0, 4, 1}, "1234", {16, 1}, "123432 1234 321234"},
      {"GRAY8", EK_BORDER_WRAP, {6, 0, 4, 1}, "1234", {16, 1}, "341234 1234 123412"},
      {"GRAY8", EK_BORDER_REPLICATE, {1, 1, 1, 1}, "7", {3, 3}, "777 777 777"},
      {"GRAY8", EK_BORDER_REFLECT, {1, 1, 1, 1}, "7", {3, 3}, "777 777 777"},
      {"GRAY8", EK_BORDER_WRAP, {1, 1, 1, 1}, "7", {3, 3}, "777 777 777"},
      {"GRAY8", EK_BORDER_REFLECT101, {1, 1, 1, 1}, "7", {3, 3}, "777 777 777"},
      {"YUY2", EK_BORDER_CONSTANT, {1, 0, 4, 1}, "1234 56 78", {5, 1}, "01234 560 789"},
      {"I420", EK_BORDER_REPLICATE, {1, 1, 1, 1}, "1 2 3", {3, 3}, "111 111 111 22 22 33 33"},
      {"GRAY8", EK_BORDER_CONSTANT, {-1, 0, 4, 1}, "1234", {2, 2}, "23 00"},
      /* clang-format on */
  };

  for (int i = 0; i < EK_COUNT(cases); i++) {
    describe("case %d", i);
    const EkRect rect = cases[i].rect;
    const EkBorderParams params = {cases[i].mode, {{0, 0, 9, 0}}};
    Picture *src = picture_of(cases[i].format, (Size){rect.width, rect.height}, cases[i].src);
    const EkImage *expected =
        picture_host(picture_of(cases[i].format, cases[i].size, cases[i].dst));
    Picture *dst = picture_new(&expected->format, expected->width, expected->height);

    CHECK_OK(path, ek_copy_with_border(path->context, picture_send(path, dst),
                                       picture_send(path, src), rect.x, rect.y, &params));
    picture_fetch(path, dst);
    for (int c = 0; c < expected->format.n_components; c++)
      for (int y = 0; y < ref_height(expected, c); y++)
        for (int x = 0; x < ref_width(expected, c); x++)
          CHECK(ref_get(picture_host(dst), c, x, y) == ref_get(expected, c, x, y));
    pictures_free();
  }
}

static void expect_refusal(const Path *path, EkStatus status, const char *words)
{
  describe("a refusal that says \"%s\", not \"%s\"", words, ek_context_error(path->context));
  CHECK(status == EK_ERROR_ARGUMENT);
  CHECK(strstr(ek_context_error(path->context), words));
}

static void test_bad_arguments(const Path *path)
{
  EkContext *context = path->context;
  Picture *picture = picture_new(video_format("I420"), 8, 6), *untouched = picture_clone(picture);
  const EkImage *dst = picture_send(path, picture);
  const EkImage *src = picture_send(path, picture_new(video_format("I420"), 4, 4));
  const EkImage *other = picture_send(path, picture_new(video_format("NV12"), 4, 4));
  const EkFormat u64 = packed_format(1, EK_SAMPLE_U64);
  const EkImage *wide = picture_send(path, picture_new(&u64, 4, 4));
  const EkBorderParams params = EK_BORDER_PARAMS_INIT;
  const EkBorderParams no_mode = {(EkBorderMode)N_MODES, {{0}}};
  const EkSlot slots[] = {{src, 0, 0}, {NULL, 0, 0}, {other, 0, 0}};
  const EkRect outside[] = {{-1, 0, 2, 2},        {0, -1, 2, 2},       {0, 0, 0, 2},
                            {0, 0, 2, 0},         {7, 0, 2, 2},        {0, 1, 2, 2},
                            {1, 0, INT32_MAX, 1}, {0, INT32_MAX, 1, 1}};

  CHECK(ek_copy_with_border(NULL, dst, src, 0, 0, &params) == EK_ERROR_ARGUMENT);
  expect_refusal(path, ek_copy_with_border(context, NULL, src, 0, 0, &params), "NULL");
  expect_refusal(path, ek_copy_with_border(context, dst, NULL, 0, 0, &params), "source is NULL");
  expect_refusal(path, ek_copy_with_border(context, dst, src, 0, 0, NULL), "parameters");
  expect_refusal(path, ek_copy_with_border(context, dst, src, 0, 0, NULL), "parameters are NULL");
  expect_refusal(path, ek_copy_with_border(context, dst, src, 0, 0, &no_mode), "mode is 5");
  expect_refusal(path, ek_copy_with_border(context, dst, other, 0, 0, &params), "format");
  expect_refusal(path, ek_copy_with_border(context, dst, dst, 0, 0, &params), "overlaps");
  expect_refusal(path, ek_fill_border(context, wide, 1, (EkRect){0, 0, 1, 1}, &params), "type");
  expect_refusal(path, ek_pad_and_stack(context, dst, NULL, 1, &params), "slots are NULL");
  expect_refusal(path, ek_pad_and_stack(context, dst, slots, 0, &params), "stack of 0");
  expect_refusal(path, ek_pad_and_stack(context, dst, slots, 4, &params), "stack of 4");
  expect_refusal(path, ek_pad_and_stack(context, dst, slots, 2, &params), "even");
  expect_refusal(path, ek_pad_and_stack(context, dst, slots, 3, &params), "slot 2: ");
  for (int i = 0; i < EK_COUNT(outside); i++)
    expect_refusal(path, ek_fill_border(context, dst, 3, outside[i], &params), "8x2 picture");
  picture_expect(path, picture, untouched);
  pictures_free();
}

const Test border_tests[] = {
    {"known results", test_known_results, false},
    {"every format and mode", test_every_format_and_mode, false},
    {"every width", test_every_width, false},
    {"packed 4:2:2 at every parity", test_packed_422_at_every_parity, false},
    {"packed 4:2:2 with sides of every width", test_packed_422_sides_of_every_width, false},
    {"any offset", test_any_offset, false},
    {"borders wider than the picture", test_borders_wider_than_the_picture, false},
    {"many slots", test_many_slots, false},
    {"tall pictures at every alignment", test_tall_pictures_at_every_alignment, false},
    {"video sizes", test_video_sizes, false},
    {"bad arguments", test_bad_arguments, false},
    {0},
};
