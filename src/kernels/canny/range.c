/* The automatic range on its own, for pictures that are converted. */
#include <math.h>

#include "cuda/range.h"
#include "job.h"

static EkStatus check_region(EkContext *context, EkRect region, const EkImage *src)
{
  EK_REQUIRE(context,
             ek_min(region.x, region.y) >= 0 && ek_min(region.width, region.height) >= 1 &&
                 region.x <= src->width - region.width && region.y <= src->height - region.height,
             "the region, %dx%d at (%d, %d), is empty or not inside the %dx%d source", region.width,
             region.height, region.x, region.y, src->width, src->height);
  return EK_OK;
}

EkStatus ek_auto_range(EkContext *context, EkRange *range, const EkImage *src, EkRect region,
                       double smoothing, EkCannyHistory *history)
{
  EK_TRY(ek_image_check(context, src, "src", EK_TYPES_PIXELS, 1));
  EK_TRY(check_region(context, region, src));
  EK_REQUIRE(context, range || history, "both the range and the history are NULL");
  EK_REQUIRE(context, smoothing >= 0 && smoothing <= 1, "the smoothing is %g; it must be 0 to 1",
             smoothing);

  const EkSize grid = ek_format_grid(&src->format);
  const int left = region.x % grid.width, top = region.y % grid.height;
  EkImage view = ek_image_view(
      src, (EkRect){region.x - left, region.y - top, region.width + left, region.height + top});
  EkCannyResult result = {0};
  EkTicket ticket = {0};
  EkSurveyJob job = {
      &view, {.smoothing = (int)lround(smoothing * EK_UNIT)}, &result, range ? NULL : &ticket};

  view.meaning = (EkMeaning){0};
  if (history)
    memcpy(&job.adaptation.memory, history, sizeof result.memory);
  EK_TRY((context->cuda ? ek_canny_survey_cuda : ek_canny_survey_cpu)(context, &job));
  if (history) {
    memcpy(history, &result.memory, sizeof result.memory);
    ek_set_latest_range(history, (EkLatestRange){result.range, ticket});
  }
  if (range)
    *range = result.range;
  return EK_OK;
}
