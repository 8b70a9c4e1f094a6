/* The entry point of scaling and conversion: it checks the arguments and describes the job. */
#include "job.h"

enum {
  ALL_FLAGS = 2 * EK_PICTURE_OPAQUE - 1
};

EkPicture ek_picture(const EkImage *source, EkRect to)
{
  return (EkPicture){source, {0, 0, source->width, source->height}, to, .kr = 0.299, .kb = 0.114};
}

static EkStatus check_conversion(EkContext *context, const EkFormat *dst, const EkPicture *picture)
{
  const EkFormat *src = &picture->source->format;
  const double kr = picture->kr, kb = picture->kb;

  EK_REQUIRE(context, dst->type == EK_SAMPLE_U8 && (dst->rgb || dst->n_components == 1),
             "the source needs converting, but the destination is not 8-bit RGB or grey");
  /* These bounds keep every weight below 2^22. */
  EK_REQUIRE(context, src->rgb || src->n_components < 3 || (kr > 0 && kb > 0 && kr + kb <= 0.5),
             "kr and kb are %g and %g; they must be above 0, and 0.5 at most together", kr, kb);
  return EK_OK;
}

static bool is_within(int32_t start, int32_t size, int32_t low, int32_t high)
{
  return size >= 1 && start >= low && start <= high - size;
}

static bool is_on_grid(EkRect rect, const EkFormat *format)
{
  const EkRect grid = ek_format_grid(format);
  return rect.x % grid.width == 0 && rect.y % grid.height == 0;
}

static EkStatus check_window(EkContext *context, const EkScaleJob *job, EkRect window)
{
  EK_REQUIRE(context,
             ek_rect_is_empty(window) ||
                 (is_within(window.x, window.width, 0, job->dst->width) &&
                  is_within(window.y, window.height, 0, job->dst->height / job->count) &&
                  is_on_grid(window, &job->dst->format)),
             "the window, %dx%d at (%d, %d), is not inside the slot and on its grid", window.width,
             window.height, window.x, window.y);
  return EK_OK;
}

static EkStatus check_picture(EkContext *context, const EkScaleJob *job, const EkPicture *picture)
{
  const EkImage *src = picture->source;
  const EkFormat *format = &job->dst->format;
  const EkRect from = picture->from, to = picture->to;
  const unsigned both_fields = EK_PICTURE_TOP_FIELD | EK_PICTURE_BOTTOM_FIELD;

  EK_TRY(ek_image_check(context, src, "the source", EK_TYPES_PIXELS, 1));
  EK_REQUIRE(context, picture->flags <= ALL_FLAGS && (picture->flags & both_fields) != both_fields,
             "the flags 0x%x are unknown, or name both fields", picture->flags);
  if (ek_picture_is_converted(picture, format))
    EK_TRY(check_conversion(context, format, picture));
  EK_REQUIRE(context,
             is_within(from.x, from.width, 0, src->width) &&
                 is_within(from.y, from.height, 0, src->height),
             "from, %dx%d at (%d, %d), is empty or not inside the %dx%d source", from.width,
             from.height, from.x, from.y, src->width, src->height);
  EK_REQUIRE(context,
             to.width <= EK_MAX_REACH && to.height <= EK_MAX_REACH &&
                 is_within(to.x, to.width, -EK_MAX_REACH, 2 * EK_MAX_REACH) &&
                 is_within(to.y, to.height, -EK_MAX_REACH, 2 * EK_MAX_REACH),
             "to, %dx%d at (%d, %d), is empty or reaches past %d", to.width, to.height, to.x, to.y,
             EK_MAX_REACH);
  EK_REQUIRE(context,
             is_on_grid(from, format) && (is_on_grid(to, format) || ek_is_copied(job, picture)),
             "from starts at (%d, %d) and to at (%d, %d), but the format's grid is %dx%d", from.x,
             from.y, to.x, to.y, ek_format_grid(format).width, ek_format_grid(format).height);
  EK_TRY(check_window(context, job, picture->window));
  EK_REQUIRE(context,
             ek_max(to.width, to.height) <= EK_MAX_SIDE || !ek_is_needed_whole(job, picture),
             "the border repeats parts of a %dx%d picture that are cropped, and is past %d a side",
             to.width, to.height, EK_MAX_SIDE);
  return ek_image_check_apart(context, job->dst, src);
}

EkStatus ek_scale(EkContext *context, const EkImage *dst, const EkPicture *pictures, int count,
                  const EkScaleParams *params)
{
  EK_REQUIRE_PARAMS(context, params);
  const EkScaleJob job = {dst, pictures, count, *params};

  EK_TRY(ek_border_mode_check(context, job.params.border_mode));
  EK_REQUIRE(context, (unsigned)job.params.filter <= EK_FILTER_OPENCV_LINEAR,
             "the filter is %d; it must be 0 to %d", job.params.filter, EK_FILTER_OPENCV_LINEAR);
  EK_TRY(ek_image_check(context, dst, "the destination", EK_TYPES_PIXELS, count));
  EK_REQUIRE(context, pictures, "the pictures are NULL");
  for (int slot = 0; slot < count; slot++)
    if (pictures[slot].source && check_picture(context, &job, &pictures[slot]) != EK_OK)
      return ek_blame_slot(context, slot);

  return context->cuda ? ek_scale_on_cuda(context, &job) : ek_scale_on_cpu(context, &job);
}
