/* A program that knows only the released edgekit.h, and calls each of its functions. The results
 * are worked out by hand. Its structs hold garbage wherever that header leaves padding. */
#include <string.h>

#include "0.1/edgekit.h"
#include "check.h"

static EkContext *context;

#define GREY(pixels, width, height) ek_image(pixels, width, width, height, 1, EK_SAMPLE_U8)
#define CHECK_BYTES(actual, ...)                                                                   \
  CHECK(memcmp(actual, (const uint8_t[]){__VA_ARGS__}, sizeof(actual)) == 0)

/* Fills the bytes of a struct from the end of one member to the start of the next, or its end. */
#define SOIL(object, member, next)                                                                 \
  memset((char *)&(object).member + sizeof(object).member, 0xa5,                                   \
         (char *)(next) - ((char *)&(object).member + sizeof(object).member))

static EkBorderParams border_params(EkBorderMode mode)
{
  EkBorderParams params = EK_BORDER_PARAMS_INIT;

  params.mode = mode;
  params.color.u[0] = 9;
  SOIL(params, color, &params + 1);
  return params;
}

static void borders(void)
{
  uint8_t picture[] = {1, 2, 3}, row[7], stack[2][4];
  const EkImage src = GREY(picture, 3, 1), dst = GREY(row, 7, 1), both = GREY(stack, 4, 2);
  const EkBorderParams reflect = border_params(EK_BORDER_REFLECT),
                       wrap = border_params(EK_BORDER_WRAP);
  const EkBorderParams constant = border_params(EK_BORDER_CONSTANT);

  CHECK_OK(context, ek_copy_with_border(context, &dst, &src, 2, 0, &reflect));
  CHECK_BYTES(row, 2, 1, 1, 2, 3, 3, 2);
  CHECK_OK(context, ek_fill_border(context, &dst, 1, (EkRect){2, 0, 3, 1}, &wrap));
  CHECK_BYTES(row, 2, 3, 1, 2, 3, 1, 2);
  CHECK_OK(context,
           ek_pad_and_stack(context, &both, (EkSlot[]){{NULL, 0, 0}, {&src, 1, 0}}, 2, &constant));
  CHECK_BYTES(stack, 9, 9, 9, 9, 9, 1, 2, 3);
}

static void canny(void)
{
  uint8_t step[2][6] = {{0, 0, 0, 99, 99, 99}, {0, 0, 0, 99, 99, 99}}, edges[2][6];
  const EkImage src = GREY(step, 6, 2), dst = GREY(edges, 6, 2);
  EkCannyParams params = EK_CANNY_PARAMS_INIT;
  struct {
    EkCannyStats stats;
    uint8_t after[64];
  } result;

  memset(&result, 0xa5, sizeof result);
  SOIL(params, color, &params.aperture);
  SOIL(params, border_value, &params.output);
  SOIL(params, background, &params + 1);
  CHECK_OK(context, ek_canny(context, &dst, &src, &params, &result.stats));
  CHECK_BYTES(edges, 0, 0, 255, 0, 0, 0, 0, 0, 255, 0, 0, 0);
  CHECK(result.stats.edge_pixels == 2 && result.stats.low == 50 && result.stats.high == 150);
  for (size_t i = 0; i < sizeof result.after; i++)
    CHECK(result.after[i] == 0xa5);
}

static void stages(void)
{
  int16_t across[] = {1, 9, 1, 5, 1}, down[] = {0, 0, 0, 0, 3};
  uint32_t magnitudes[5];
  uint8_t directions[5], map[5];
  const EkImage gx = ek_image(across, 0, 5, 1, 1, EK_SAMPLE_S16),
                gy = ek_image(down, 0, 5, 1, 1, EK_SAMPLE_S16);
  const EkImage magnitude = ek_image(magnitudes, 0, 5, 1, 1, EK_SAMPLE_U32);
  const EkImage direction = GREY(directions, 5, 1), candidates = GREY(map, 5, 1);

  CHECK_OK(context, ek_canny_polar(context, &magnitude, &direction, &gx, &gy, EK_NORM_L1));
  CHECK(magnitudes[1] == 9 && magnitudes[4] == 4);
  CHECK_BYTES(directions, 0, 0, 0, 0, 90);
  CHECK_OK(context, ek_canny_suppress(context, &candidates, &magnitude, &direction, 2, 8));
  CHECK_BYTES(map, 0, 255, 0, 127, 127);
  CHECK_OK(context, ek_canny_trace(context, &candidates, &candidates));
  CHECK_BYTES(map, 0, 255, 0, 0, 0);
}

static void ranks(void)
{
  uint8_t speckled[] = {1, 200, 3, 4, 0, 6}, row[6];
  const EkImage src = GREY(speckled, 6, 1), dst = GREY(row, 6, 1);
  EkRankParams params = EK_RANK_PARAMS_INIT;

  SOIL(params, border_color, &params + 1);
  CHECK_OK(context, ek_rank_filter(context, &dst, &src, &params));
  CHECK_BYTES(row, 1, 3, 4, 3, 4, 6);
}

static void contexts(void)
{
  CHECK(ek_context_use_threads(context, 2, NULL, NULL) == EK_ERROR_ARGUMENT);
  CHECK_CONTAINS(ek_context_error(context), "2 threads");
  CHECK_CONTAINS(ek_status_string(EK_ERROR_MEMORY), "memory");
  CHECK(*ek_context_backend(context));
  CHECK(ek_context_use_cuda(NULL, NULL, NULL) == EK_ERROR_ARGUMENT);
}

int main(void)
{
  context = ek_context_new();
  RUN(borders);
  RUN(canny);
  RUN(stages);
  RUN(ranks);
  RUN(contexts);
  ek_context_free(context);
  return check_done();
}
