#include <math.h>

#include "harness.h"

static const EkSampleType types[] = {EK_SAMPLE_F32, EK_SAMPLE_F16, EK_SAMPLE_U8};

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

  params.type = types[random_in(0, format->type == EK_SAMPLE_U8 ? 2 : 1)];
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

const Test tensor_tests[] = {
    {"every width", test_every_width, false},
    {"frames", test_frames, false},
    {"halves", test_halves, false},
    {0},
};
