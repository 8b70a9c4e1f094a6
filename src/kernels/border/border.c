/* The border operations' entry points: they check their arguments and describe the job. */
#include "job.h"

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
      return ek_blame_slot(context, slot);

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
