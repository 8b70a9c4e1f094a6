/* The entry point of scaling and conversion: it checks the arguments and describes the jobs. */
#include <math.h>

#include "core/parts.h"
#include "cuda/range.h"
#include "job.h"
#include "pixels/weights.h"

enum {
  PARTS_AT_ONCE = 16
};

/* A job for one part of a few slots. Its pointers lead into itself. */
typedef struct {
  EkScaleJob job;
  EkImage dst, sources[PARTS_AT_ONCE];
  EkPicture pictures[PARTS_AT_ONCE];
} PartJob;

/* Fields and mosaics =========================================================================== */

/* The source as far as it decides the parts. An angle, a quarter turn or demosaicing leaves it
 * none. */
static const EkImage *parted_source(const EkScaleJob *job, int slot)
{
  const EkImage *source = job->pictures[slot].source;
  const bool is_whole = !source || job->pictures[slot].angle != 0 ||
                        ek_transposes(source->meaning.orientation) ||
                        (source->meaning.bayer && !job->dst->meaning.bayer);
  return is_whole ? NULL : source;
}

static EkPart first_part(const EkScaleJob *job, int slot)
{
  return ek_first_part(job->dst, job->count, parted_source(job, slot));
}

/* The last row of an odd height has none below it in the bottom field, so an earlier one serves. */
static EkRect rect_part(EkRect rect, EkPart part, int height, const EkFormat *format)
{
  rect = ek_rect_part(rect, part);
  rect.y = ek_min(rect.y, (height - 1) & -ek_format_grid(format).height);
  return rect;
}

/* Gives the part of a picture's source that goes into `part` of its slot, and its rectangle. */
static EkRect source_part(EkImage *view, const EkPicture *picture, EkPart part,
                          const EkFormat *format)
{
  const bool flips = part.count == 2 && ek_flips(picture->source->meaning.orientation);
  EkPart stored = part;

  stored.index ^= flips && picture->from.height % 2 == 0;
  *view = ek_image_part(picture->source, stored);
  if (flips) /* whichever rows these are, flipping must make them the slot's field */
    view->meaning.fields = part.index ? EK_FIELDS_TOP : EK_FIELDS_BOTTOM;
  return rect_part(picture->from, stored, view->height, format);
}

static void describe_part(PartJob *own, const EkScaleJob *job, int first, int count, EkPart part)
{
  const EkImage slots = ek_stack_view(job->dst, job->count, first, count);
  const EkFormat *format = &slots.format;

  own->dst = ek_image_part(&slots, part);
  own->job = (EkScaleJob){&own->dst, own->pictures, count, job->params, job->values};
  own->job.params.border_color = ek_color_part(job->params.border_color, part);
  for (int i = 0; i < count; i++) {
    const EkPicture *picture = &job->pictures[first + i];

    own->pictures[i] = *picture;
    if (!picture->source)
      continue;
    own->pictures[i] =
        (EkPicture){&own->sources[i],
                    source_part(&own->sources[i], picture, part, format),
                    ek_rect_part(picture->to, part),
                    rect_part(picture->window, part, own->dst.height / count, format),
                    picture->range,
                    picture->angle,
                    picture->range_history};
  }
}

/* Checks ======================================================================================= */

static bool is_within(int32_t start, int32_t size, int32_t low, int32_t high)
{
  return size >= 1 && start >= low && start <= high - size;
}

static bool is_on_grid(EkRect rect, EkSize grid)
{
  return rect.x % grid.width == 0 && rect.y % grid.height == 0;
}

static EkStatus check_range(EkContext *context, const EkPicture *picture)
{
  if (!picture->range_history)
    return ek_range_check(context, picture->range);

  const EkLatestRange latest = ek_latest_range(picture->range_history);
  EK_REQUIRE(context, latest.range.high || ek_range_on_device(context, latest),
             "the history has no range; call ek_auto_range() with it on this context");
  return ek_range_check(context, latest.range);
}

static EkStatus check_conversion(EkContext *context, const EkImage *dst, const EkPicture *picture)
{
  const EkImage *src = picture->source;

  EK_REQUIRE(context,
             dst->format.type == EK_SAMPLE_U8 &&
                 (dst->format.rgb || dst->format.n_components == 1) && !ek_black_and_white(dst).low,
             "the source needs converting, but the destination is not 8-bit RGB or grey at full "
             "range");
  EK_REQUIRE(context, !dst->meaning.transfer || dst->meaning.transfer == src->meaning.transfer,
             "the source has transfer %d and the destination %d; only HDR is tone-mapped to SDR",
             src->meaning.transfer, dst->meaning.transfer);
  EK_REQUIRE(context, !src->meaning.bayer || (src->width > 2 && src->height > 2),
             "a mosaic of %dx%d is too small to demosaic", src->width, src->height);
  return check_range(context, picture);
}

static EkStatus check_source(EkContext *context, const EkScaleJob *job, int slot)
{
  const EkPicture *picture = &job->pictures[slot];
  const EkImage samples = ek_canvas_of_samples(job->dst, job->values);

  EK_TRY(ek_image_check(context, picture->source, "the source", EK_TYPES_PIXELS, 1));
  EK_TRY(ek_parts_check(context, job->dst, job->count, parted_source(job, slot)));
  if (ek_picture_is_converted(picture, &samples) && !samples.meaning.bayer)
    EK_TRY(check_conversion(context, &samples, picture));
  return ek_image_check_apart(context, job->dst, picture->source);
}

static EkStatus check_rectangles(EkContext *context, const EkScaleJob *job, int slot)
{
  const EkPicture *picture = &job->pictures[slot];
  const EkImage *src = picture->source;
  const EkRect from = picture->from, to = picture->to, window = picture->window;
  const EkSize grid = ek_parts_grid(first_part(job, slot), &job->dst->format);

  EK_REQUIRE(context,
             picture->angle != 0 || (is_within(from.x, from.width, 0, src->width) &&
                                     is_within(from.y, from.height, 0, src->height)),
             "from, %dx%d at (%d, %d), is empty or not inside the %dx%d source", from.width,
             from.height, from.x, from.y, src->width, src->height);
  EK_REQUIRE(context,
             to.width <= EK_MAX_REACH && to.height <= EK_MAX_REACH &&
                 is_within(to.x, to.width, -EK_MAX_REACH, 2 * EK_MAX_REACH) &&
                 is_within(to.y, to.height, -EK_MAX_REACH, 2 * EK_MAX_REACH),
             "to, %dx%d at (%d, %d), is empty or reaches past %d", to.width, to.height, to.x, to.y,
             EK_MAX_REACH);
  EK_REQUIRE(context,
             (is_on_grid(from, grid) || picture->angle != 0) &&
                 (is_on_grid(to, grid) || ek_is_copied(job, picture)),
             "from starts at (%d, %d) and to at (%d, %d), but the grid is %dx%d", from.x, from.y,
             to.x, to.y, grid.width, grid.height);
  EK_REQUIRE(context,
             ek_rect_is_empty(window) ||
                 (is_within(window.x, window.width, 0, job->dst->width) &&
                  is_within(window.y, window.height, 0, job->dst->height / job->count) &&
                  is_on_grid(window, grid)),
             "the window, %dx%d at (%d, %d), is not inside the slot and on its grid", window.width,
             window.height, window.x, window.y);
  return ek_parts_check_corner(context, first_part(job, slot), "to", to.x, to.y);
}

static EkStatus check_angle(EkContext *context, const EkScaleJob *job, const EkPicture *picture)
{
  const EkRect from = picture->from, to = picture->to;
  const int reach = 4 * EK_MAX_SIDE;

  EK_REQUIRE(context, isfinite(picture->angle), "the angle is %g", picture->angle);
  EK_REQUIRE(context,
             is_within(from.x, from.width, -reach, reach) &&
                 is_within(from.y, from.height, -reach, reach),
             "from, %dx%d at (%d, %d), is empty or reaches past %d", from.width, from.height,
             from.x, from.y, reach);
  EK_REQUIRE(context, ek_max(to.width, to.height) <= EK_MAX_SIDE,
             "to is %dx%d; with an angle, the most is %d a side", to.width, to.height, EK_MAX_SIDE);
  EK_REQUIRE(context, !job->params.backdrop && !ek_is_needed_whole(job, picture),
             "a picture with an angle has no backdrop, and its border cannot repeat parts that are "
             "cropped");
  return EK_OK;
}

static EkStatus check_mosaic(EkContext *context, const EkScaleJob *job, const EkPicture *picture)
{
  const EkRect from = picture->from, to = picture->to, window = picture->window;

  EK_REQUIRE(context,
             from.width == to.width && from.height == to.height && !job->params.backdrop &&
                 ek_picture_is_unchanged(picture, job->dst),
             "a Bayer mosaic cannot be turned, scaled or given a backdrop; a destination of RGB or "
             "grey demosaics it");
  EK_REQUIRE(context, from.width % 2 == 0 && (ek_rect_is_empty(window) || window.width % 2 == 0),
             "from and the window are %d and %d wide; in a mosaic that must be even", from.width,
             window.width);
  return EK_OK;
}

/* A picture that is drawn whole must fit an image. */
static EkStatus check_large_picture(EkContext *context, const EkScaleJob *job, int slot)
{
  const EkRect to = job->pictures[slot].to;
  PartJob own;

  for (EkPart part = first_part(job, slot); part.index < part.count; part.index++) {
    describe_part(&own, job, slot, 1, part);
    EK_REQUIRE(context,
               ek_max(own.pictures->to.width, own.pictures->to.height) <= EK_MAX_SIDE ||
                   !ek_is_needed_whole(&own.job, own.pictures),
               "the border repeats parts of a %dx%d picture that are cropped, and is past %d a "
               "side",
               to.width, to.height, EK_MAX_SIDE);
  }
  return EK_OK;
}

static EkStatus check_slot(EkContext *context, const EkScaleJob *job, int slot)
{
  const EkPicture *picture = &job->pictures[slot];

  if (!picture->source)
    return ek_parts_check(context, job->dst, job->count, NULL);
  EK_TRY(check_source(context, job, slot));
  EK_TRY(check_rectangles(context, job, slot));
  if (picture->angle != 0)
    EK_TRY(check_angle(context, job, picture));
  if (job->dst->meaning.bayer)
    EK_TRY(check_mosaic(context, job, picture));
  if (ek_max(picture->to.width, picture->to.height) > EK_MAX_SIDE)
    EK_TRY(check_large_picture(context, job, slot));
  return EK_OK;
}

EkStatus ek_scale_check(EkContext *context, const EkScaleJob *job, int first_slot)
{
  EK_TRY(ek_border_mode_check(context, job->params.border_mode));
  EK_REQUIRE(context, (unsigned)job->params.filter <= EK_FILTER_OPENCV_LINEAR,
             "the filter is %d; it must be 0 to %d", job->params.filter, EK_FILTER_OPENCV_LINEAR);
  EK_TRY(ek_image_check_upright(context, job->dst, "the destination"));
  for (int slot = 0; slot < job->count; slot++)
    if (check_slot(context, job, slot) != EK_OK)
      return ek_blame_slot(context, first_slot + slot);
  return EK_OK;
}

/* Jobs ========================================================================================= */

/* Those slots have as many parts as each other. */
static EkStatus draw_slots(EkScaleSteps *steps, const EkScaleJob *job, int first, int count)
{
  EkPart part = first_part(job, first);
  PartJob own;

  if (part.count == 1) {
    const EkImage dst = ek_stack_view(job->dst, job->count, first, count);
    return ek_scale_compose(
        steps, &(EkScaleJob){&dst, job->pictures + first, count, job->params, job->values});
  }
  for (; part.index < part.count; part.index++) {
    describe_part(&own, job, first, count, part);
    EK_TRY(ek_scale_compose(steps, &own.job));
  }
  return EK_OK;
}

/* Neighbours share a job where they can, so progressive pictures take one in all. */
EkStatus ek_scale_draw(EkScaleSteps *steps, const EkScaleJob *job)
{
  for (int first = 0, end = 0; first < job->count; first = end) {
    const int n_parts = first_part(job, first).count;
    const int last = n_parts == 1 ? job->count : ek_min(first + PARTS_AT_ONCE, job->count);

    while (end < last && first_part(job, end).count == n_parts)
      end++;
    EK_TRY(draw_slots(steps, job, first, end - first));
  }
  return EK_OK;
}

EkStatus ek_scale_run(EkContext *context, EkScaleWork work, const void *data)
{
  return context->cuda ? ek_scale_on_cuda(context, work, data)
                       : ek_scale_on_cpu(context, work, data);
}

static EkStatus draw_job(EkScaleSteps *steps, const void *job)
{
  return ek_scale_draw(steps, job);
}

EkStatus ek_scale(EkContext *context, const EkImage *dst, const EkPicture *pictures, int count,
                  const EkScaleParams *params)
{
  EK_REQUIRE_PARAMS(context, params);
  const EkScaleJob job = {dst, pictures, count, *params, NULL};

  EK_TRY(ek_image_check(context, dst, "the destination", EK_TYPES_PIXELS, count));
  EK_REQUIRE(context, pictures, "the pictures are NULL");
  EK_TRY(ek_scale_check(context, &job, 0));
  return ek_scale_run(context, draw_job, &job);
}
