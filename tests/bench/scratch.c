/* Scratch memory as the allocator sees it, so that nothing escapes the count. */
#include <malloc.h>
#include <stdlib.h>

#include "edgekit.h"
#include "rig.h"

static int64_t heap_in_use(void)
{
  const struct mallinfo2 heap = mallinfo2();
  return (int64_t)(heap.uordblks + heap.hblkhd);
}

/* Runs the rank filter if it has parameters, and otherwise Canny. */
static int64_t scratch_of(uint8_t *frame, int width, int height, const EkRankParams *rank)
{
  uint8_t *result = malloc((size_t)width * height);
  const EkImage src = ek_image(frame, width, width, height, 1, EK_SAMPLE_U8);
  const EkImage dst = ek_image(result, width, width, height, 1, EK_SAMPLE_U8);
  const EkCannyParams canny = EK_CANNY_PARAMS_INIT;

  const int64_t before = heap_in_use();
  EkContext *context = ek_context_new();
  const EkStatus status = rank ? ek_rank_filter(context, &dst, &src, rank)
                               : ek_canny(context, &dst, &src, &canny, NULL);
  const int64_t held = heap_in_use() - before;
  ek_context_free(context);
  free(result);
  return status == EK_OK ? held : -1;
}

int64_t scratch_of_canny(uint8_t *frame, int width, int height)
{
  return scratch_of(frame, width, height, NULL);
}

int64_t scratch_of_rank_filter(uint8_t *frame, int width, int height, int radius, int percentile)
{
  EkRankParams params = EK_RANK_PARAMS_INIT;
  params.radius = radius;
  params.percentile = percentile;
  return scratch_of(frame, width, height, &params);
}
