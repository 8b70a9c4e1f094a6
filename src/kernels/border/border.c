/* The border operations' entry points: they check their arguments and describe the job. */
#include "border.h"

/* In place, the source is the valid rectangle of the slot itself. */
static EkPlane valid_plane(const EkBorderJob *job, int slot, int plane, const EkPlaneLayout *layout)
{
  const EkPlane *whole = &job->dst->planes[plane];
  const int slot_rows = ek_shift_up(job->dst->height / job->count, layout->shift_y);
  uint8_t *row = ek_row(whole, slot * slot_rows + (job->valid.y >> layout->shift_y));
  return (EkPlane){row + (size_t)(job->valid.x >> layout->shift_x) * layout->unit_size,
                   whole->stride};
}

static EkRange straight_bytes(const EkBorderSource *source, const EkPlaneLayout *layout, int width)
{
  const EkRange units = ek_axis_visible(source->x, ek_shift_up(width, layout->shift_x));
  const EkRange bytes = {units.start * layout->unit_size, units.end * layout->unit_size};
  if (!layout->packed_422)
    return bytes;

  /* A copy to an odd offset moves luma against chroma. */
  if (2 * source->luma_x.offset != 4 * source->x.offset + source->luma_start)
    return (EkRange){0, 0};
  const EkRange pixels = ek_axis_visible(source->luma_x, width);
  return (EkRange){2 * pixels.start, ek_min(2 * pixels.end, bytes.end)};
}

EkBorderSource ek_border_source(const EkBorderJob *job, int slot, int plane)
{
  const EkPlaneLayout layout = ek_plane_layout(&job->dst->format, plane);
  const EkBorderMode mode = job->params->mode;
  EkBorderSource source = {0};
  EkRect rect = job->valid;

  if (job->slots) {
    const EkSlot *given = &job->slots[slot];
    if (!given->source)
      return source;
    rect = (EkRect){given->left, given->top, given->source->width, given->source->height};
    source.plane = given->source->planes[plane];
  } else {
    source.plane = valid_plane(job, slot, plane, &layout);
    source.luma_start = rect.x % 2 * 2;
  }
  source.x = ek_axis(rect.x, rect.width, layout.shift_x, mode);
  source.y = ek_axis(rect.y, rect.height, layout.shift_y, mode);
  source.luma_x = ek_axis(rect.x, rect.width, 0, mode);
  source.straight = straight_bytes(&source, &layout, job->dst->width);
  return source;
}

static EkStatus check_common(EkContext *context, const EkImage *dst, const char *name, int count,
                             const EkBorderParams *params)
{
  EK_REQUIRE_PARAMS(context, params);
  EK_TRY(ek_border_mode_check(context, params->mode));
  return ek_image_check(context, dst, name, EK_TYPES_BORDER, count);
}

static EkStatus check_source(EkContext *context, const EkImage *dst, const EkImage *src)
{
  EK_TRY(ek_image_check(context, src, "the source", EK_TYPES_BORDER, 1));
  EK_REQUIRE(context, ek_format_equal(&dst->format, &src->format),
             "the source's format differs from the destination's");
  return ek_image_check_apart(context, dst, src);
}

/* Puts the slot's number before the message of its failure. */
static EkStatus blame_slot(EkContext *context, int slot)
{
  const EkContext failed = *context;
  return ek_fail(context, EK_ERROR_ARGUMENT, "slot %d: %s", slot, failed.error);
}

static EkStatus run(EkContext *context, const EkBorderJob *job)
{
  return context->cuda ? ek_border_on_cuda(context, job) : ek_border_on_cpu(context, job);
}

EkStatus ek_copy_with_border(EkContext *context, const EkImage *dst, const EkImage *src,
                             int32_t left, int32_t top, const EkBorderParams *params)
{
  EK_TRY(check_common(context, dst, "the destination", 1, params));
  EK_TRY(check_source(context, dst, src));

  const EkSlot slot = {src, left, top};
  return run(context, &(EkBorderJob){.dst = dst, .count = 1, .slots = &slot, .params = params});
}

EkStatus ek_pad_and_stack(EkContext *context, const EkImage *dst, const EkSlot *slots, int count,
                          const EkBorderParams *params)
{
  EK_TRY(check_common(context, dst, "the destination", count, params));
  EK_REQUIRE(context, slots, "the slots are NULL");
  for (int slot = 0; slot < count; slot++)
    if (slots[slot].source && check_source(context, dst, slots[slot].source) != EK_OK)
      return blame_slot(context, slot);

  return run(context, &(EkBorderJob){.dst = dst, .count = count, .slots = slots, .params = params});
}

EkStatus ek_fill_border(EkContext *context, const EkImage *image, int count, EkRect valid,
                        const EkBorderParams *params)
{
  EK_TRY(check_common(context, image, "the image", count, params));
  const int height = image->height / count;
  EK_REQUIRE(context,
             valid.x >= 0 && valid.width >= 1 && valid.width <= image->width - valid.x &&
                 valid.y >= 0 && valid.height >= 1 && valid.height <= height - valid.y,
             "the valid rectangle, %dx%d at (%d, %d), is empty or not inside the %dx%d picture",
             valid.width, valid.height, valid.x, valid.y, image->width, height);

  return run(context,
             &(EkBorderJob){.dst = image, .count = count, .valid = valid, .params = params});
}
