#include <math.h>
#include <string.h>

#include "harness.h"

static const EkSampleType types[] = {EK_SAMPLE_F32, EK_SAMPLE_F16, EK_SAMPLE_U8, EK_SAMPLE_S8};

static bool is_taken(const EkFormat *format)
{
  return format->rgb ? format->type == EK_SAMPLE_U8 : format->n_components == 1;
}

/* Of any size that a half can or cannot hold. */
static float random_number(void)
{
  return ldexpf((float)random_in(1, 1 << 20), random_in(-36, -4)) * (random_in(0, 7) ? 1.F : -1.F);
}

static EkTensorParams random_params(const EkFormat *format)
{
  EkTensorParams params = EK_TENSOR_PARAMS_INIT;
  const int kind = random_in(0, 3);

  params.type = types[random_in(0, 3)];
  if (params.type != EK_SAMPLE_U8 || format->type != EK_SAMPLE_U8 || random_in(0, 1))
    params.quant_scale = random_in(0, 3) ? (float)random_in(1, 16) / 510 : fabsf(random_number());
  params.zero_point = random_in(0, 255) - (params.type == EK_SAMPLE_S8 ? 128 : 0);
  params.layout = (EkLayout)random_in(0, 1);
  params.bgr = random_in(0, 1);
  params.divisor = random_in(0, 1) ? 255 : random_number();
  for (int c = 0; c < 3 && kind > 0; c++) {
    params.mean[c] = kind == 1 ? -0.F : random_number();
    params.std[c] = kind == 2 ? random_number() : 1;
  }
  return params;
}

/* The tensor is a picture of one row, so that it lies between guard pages. */
static void check_tensor(const Path *path, Picture *src, int count, const EkTensorParams *params)
{
  const EkFormat samples = packed_format(1, params->type);
  const size_t size = ref_tensor_size(picture_host(src), params);
  Picture *dst = picture_new(&samples, (int)size / ref_sample_size(params->type), 1);
  Picture *expected = picture_clone(dst);
  const EkImage *sent = picture_send(path, dst);

  ref_to_tensor(picture_host(expected)->planes[0].data, picture_host(src), count, params);
  CHECK_OK(path, ek_to_tensor(path->context, &(EkTensor){sent->planes[0].data, size, sent->memory},
                              picture_send(path, src), count, params));
  picture_expect(path, dst, expected);
  pictures_free();
}

static void check_random(const Path *path, const NamedFormat *format, int width, int height,
                         int count)
{
  const EkTensorParams params = random_params(&format->format);

  describe("%d of %s %dx%d to type %d, layout %d, bgr %d", count, format->name, width, height,
           params.type, params.layout, params.bgr);
  check_tensor(path, picture_new(&format->format, width, height * count), count, &params);
}

static void test_every_width(const Path *path)
{
  for (const NamedFormat *f = video_formats; f < video_formats + n_video_formats; f++)
    for (int width = 1; width <= 150 && is_taken(&f->format); width++)
      for (int i = 0; i < by_effort(path, width % 3 == 0, 6, 24); i++)
        check_random(path, f, width + i % 2, random_in(1, 3), random_in(1, 3));
}

static void test_frames(const Path *path)
{
  for (const NamedFormat *f = video_formats; f < video_formats + n_video_formats; f++)
    if (is_taken(&f->format))
      check_random(path, f, by_effort(path, 701, 1283, 1920), by_effort(path, 3, 70, 540), 2);
}

/* Every 16-bit sample, scaled so that ties, denormals and overflows all come up. */
static void test_halves(const Path *path)
{
  for (int shift = -2; shift <= 40; shift += by_effort(path, 14, 1, 1)) {
    Picture *src = picture_new(video_format("GRAY16_LE"), 256, 256);
    EkTensorParams params = EK_TENSOR_PARAMS_INIT;

    describe("a divisor of 2^%d", shift);
    for (int i = 0; i < 256 * 256; i++)
      ref_set(picture_host(src), 0, i % 256, i / 256, i);
    params.type = EK_SAMPLE_F16;
    params.divisor = ldexpf(shift % 3 ? 1 : -1, shift);
    check_tensor(path, src, 1, &params);
  }
}

/* Placing ====================================================================================== */

static EkPicture random_picture(Picture *source, const EkImage *slot)
{
  EkPicture picture = ek_picture(picture_host(source), (EkRect){0});
  EkMeaning *meaning = picture_meaning(source);

  meaning->orientation = random_in(0, 1) * random_in(0, EK_ORIENTATION_TRANSVERSE);
  if (slot->format.type == EK_SAMPLE_U8) {
    meaning->range = random_in(0, EK_RGB_LIMITED);
    meaning->transfer = random_in(0, 7) ? EK_TRANSFER_SDR : EK_TRANSFER_HLG;
  }
  picture.to = (EkRect){random_in(-4, slot->width / 3), random_in(-2, slot->height / 3),
                        random_in(1, slot->width + 8), random_in(1, slot->height + 4)};
  if (!random_in(0, 3)) {
    picture.to.width = picture.from.width;
    picture.to.height = picture.from.height;
  }
  return picture;
}

/* Rewrites a constant border as pad_value or keeps_border has it. `before` is the old tensor. */
static void expect_border(uint8_t *tensor, const uint8_t *before, const EkImage *slot,
                          const EkPicture *picture, const EkScaleParams *scale,
                          const EkTensorParams *params)
{
  const int n = slot->format.n_components, area = slot->width * slot->height;
  const ptrdiff_t size = ref_sample_size(params->type);
  const EkRect to = picture->to;
  const bool is_shown = picture->source && to.x + to.width > 0 && to.y + to.height > 0;

  if (picture->source && (scale->backdrop || scale->border_mode != EK_BORDER_CONSTANT))
    return;
  for (int i = 0; i < area * n; i++) {
    const bool planar = params->layout == EK_LAYOUT_NCHW;
    const int pixel = planar ? i % area : i / n;
    const int x = pixel % slot->width - to.x, y = pixel / slot->width - to.y;

    if (is_shown && x >= 0 && y >= 0 && x < to.width && y < to.height)
      continue;
    if (is_shown && params->keeps_border)
      memcpy(tensor + i * size, before + i * size, size);
    else if (params->has_pad_value)
      ref_store_value(tensor + i * size, params->pad_value[planar ? i / area : i % n], params);
  }
}

static void check_placed(const Path *path, const EkFormat *format, int count)
{
  const EkScaleParams scale = {random_in(0, EK_FILTER_OPENCV_LINEAR),
                               random_in(0, 1) * random_in(0, EK_BORDER_REFLECT101), random_color(),
                               !random_in(0, 7)};
  const EkImage *between = picture_host(picture_new(format, random_in(1, 200), random_in(1, 9)));
  const EkImage slot = {*format, between->width, between->height, .memory = EK_MEMORY_HOST};
  EkTensorParams params = random_params(format);
  const EkFormat values = packed_format(1, params.type);
  const size_t size = ref_tensor_size(&slot, &params);
  Picture *dst = picture_new(&values, count * (int)size / ref_sample_size(params.type), 1);
  Picture *expected = picture_clone(dst);
  EkPicture pictures[3] = {0};

  params.keeps_border = !random_in(0, 2);
  params.has_pad_value = !random_in(0, 2);
  for (int c = 0; c < 3; c++)
    params.pad_value[c] = (float)random_in(-20, 600) / 2;
  for (int i = 0; i < count; i++) {
    const NamedFormat *own = &video_formats[random_in(0, n_video_formats - 1)];
    const bool keeps_format = format->type != EK_SAMPLE_U8 || !random_in(0, 3);
    Picture *src =
        picture_new(keeps_format ? format : &own->format, random_in(1, 200), random_in(1, 12));
    uint8_t *tensor = (uint8_t *)picture_host(expected)->planes[0].data + i * size;

    describe("%s to %d channels of type %d, layout %d, bgr %d, filter %d, mode %d, backdrop %d",
             keeps_format ? "its own format" : own->name, format->n_components, params.type,
             params.layout, params.bgr, scale.filter, scale.border_mode, scale.backdrop);
    if (i != 1)
      pictures[i] = random_picture(src, &slot);
    if (!scale.backdrop && scale.border_mode == EK_BORDER_CONSTANT && !random_in(0, 3))
      pictures[i].angle = random_in(1, 600) / 100.0;
    ref_scale(between, &pictures[i], &scale);
    ref_to_tensor(tensor, between, 1, &params);
    expect_border(tensor, (uint8_t *)picture_host(dst)->planes[0].data + i * size, &slot,
                  &pictures[i], &scale, &params);
    pictures[i].source = pictures[i].source ? picture_send(path, src) : NULL;
  }

  const EkImage *sent = picture_send(path, dst);
  const EkTensor tensor = {sent->planes[0].data, count * size, sent->memory};
  CHECK_OK(path,
           ek_scale_to_tensor(path->context, &tensor, &slot, pictures, count, &scale, &params));
  picture_expect(path, dst, expected);
  pictures_free();
}

static void test_placing(const Path *path)
{
  static const char *const formats[] = {"RGB", "BGR", "GBR", "GRAY8", "GRAY16_LE", "GRAY16_BE"};

  for (int i = 0; i < by_effort(path, 60, 600, 6000); i++)
    check_placed(path, video_format(formats[i % 6]), i % 5 ? 1 : 3);
}

const Test tensor_tests[] = {
    {"placing", test_placing, false},
    {"every width", test_every_width, false},
    {"frames", test_frames, false},
    {"halves", test_halves, false},
    {0},
};
