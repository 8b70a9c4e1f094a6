/* The border operations' entry points: they check their arguments and describe the job. */
#include "core/parts.h"
#include "job.h"

static EkStatus check_common(EkContext *context, const EkImage *dst, const char *name, int count,
                             const EkBorderParams *params)
{
  EK_REQUIRE_PARAMS(context, params);
  EK_TRY(ek_border_mode_check(context, params->mode));
  return ek_image_check(context, dst, name, EK_TYPES_BORDER, count);
}

static EkStatus check_slot(EkContext *context, const EkImage *dst, int count, const EkSlot *slot)
{
  const EkImage *src = slot->source;

  if (!src)
    return ek_parts_check(context, dst, count, NULL);
  EK_TRY(ek_image_check(context, src, "the source", EK_TYPES_BORDER, 1));
  EK_REQUIRE(context, ek_format_equal(&dst->format, &src->format),
             "the source's format differs from the destination's");
  EK_TRY(ek_parts_check(context, dst, count, src));
  EK_TRY(ek_parts_check_corner(context, ek_first_part(dst, count, src), "the picture", slot->left,
                               slot->top));
  return ek_image_check_apart(context, dst, src);
}

static EkStatus run(EkContext *context, const EkBorderJob *job)
{
  return context->cuda ? ek_border_on_cuda(context, job) : ek_border_on_cpu(context, job);
}

static EkStatus copy_slot(EkContext *context, const EkImage *dst, const EkSlot *slot,
                          const EkBorderParams *params)
{
  for (EkPart part = ek_first_part(dst, 1, slot->source); part.index < part.count; part.index++) {
    const EkImage to = ek_image_part(dst, part);
    const EkImage from = slot->source ? ek_image_part(slot->source, part) : to;
    const EkRect corner = ek_rect_part((EkRect){slot->left, slot->top, 0, 0}, part);
    const EkSlot placed = {slot->source ? &from : NULL, corner.x, corner.y};
    const EkBorderParams own = {params->mode, ek_color_part(params->color, part)};

    EK_TRY(run(context, &(EkBorderJob){.dst = &to, .count = 1, .slots = &placed, .params = &own}));
  }
  return EK_OK;
}

EkStatus ek_copy_with_border(EkContext *context, const EkImage *dst, const EkImage *src,
                             int32_t left, int32_t top, const EkBorderParams *params)
{
  const EkSlot slot = {src, left, top};

  EK_TRY(check_common(context, dst, "the destination", 1, params));
  EK_REQUIRE(context, src, "the source is NULL");
  EK_TRY(check_slot(context, dst, 1, &slot));
  return copy_slot(context, dst, &slot, params);
}

EkStatus ek_pad_and_stack(EkContext *context, const EkImage *dst, const EkSlot *slots, int count,
                          const EkBorderParams *params)
{
  bool has_parts = false;

  EK_TRY(check_common(context, dst, "the destination", count, params));
  EK_REQUIRE(context, slots, "the slots are NULL");
  for (int slot = 0; slot < count; slot++) {
    if (check_slot(context, dst, count, &slots[slot]) != EK_OK)
      return ek_blame_slot(context, slot);
    has_parts |= ek_first_part(dst, count, slots[slot].source).count > 1;
  }
  if (!has_parts)
    return run(context,
               &(EkBorderJob){.dst = dst, .count = count, .slots = slots, .params = params});

  for (int slot = 0; slot < count; slot++) {
    const EkImage view = ek_stack_view(dst, count, slot, 1);
    EK_TRY(copy_slot(context, &view, &slots[slot], params));
  }
  return EK_OK;
}

static EkStatus check_valid(EkContext *context, const EkImage *image, int count, EkRect valid)
{
  const int height = image->height / count;
  const EkPart part = ek_first_part(image, count, image);

  EK_REQUIRE(context,
             valid.x >= 0 && valid.width >= 1 && valid.width <= image->width - valid.x &&
                 valid.y >= 0 && valid.height >= 1 && valid.height <= height - valid.y,
             "the valid rectangle, %dx%d at (%d, %d), is empty or not inside the %dx%d picture",
             valid.width, valid.height, valid.x, valid.y, image->width, height);
  EK_REQUIRE(context, valid.height >= part.count && (!part.bayer || valid.width % 2 == 0),
             "the valid rectangle is %dx%d; fields and mosaics need two rows, and mosaics an even "
             "width",
             valid.width, valid.height);
  EK_TRY(ek_parts_check_corner(context, part, "the valid rectangle", valid.x, valid.y));
  return ek_parts_check(context, image, count, image);
}

EkStatus ek_fill_border(EkContext *context, const EkImage *image, int count, EkRect valid,
                        const EkBorderParams *params)
{
  EK_TRY(check_common(context, image, "the image", count, params));
  EK_TRY(check_valid(context, image, count, valid));

  for (EkPart part = ek_first_part(image, count, image); part.index < part.count; part.index++) {
    const EkImage view = ek_image_part(image, part);
    const EkBorderParams own = {params->mode, ek_color_part(params->color, part)};

    EK_TRY(run(context,
               &(EkBorderJob){&view, count, .valid = ek_rect_part(valid, part), .params = &own}));
  }
  return EK_OK;
}
