/* The entry point for pictures that are scaled into a tensor. Each of the tensor's slots is seen as
 * an image of values, so scaling and borders work on it as on any other. */
#include <math.h>

#include "check.h"
#include "pixels/values.h"
#include "scale/job.h"

static uint64_t plane_size(const EkImage *slot, const EkTensorParams *params)
{
  return (uint64_t)slot->width * slot->height * ek_sample_size(params->type);
}

static EkImage slot_of_values(const EkTensor *tensor, const EkImage *slot, int index,
                              const EkTensorParams *params)
{
  const int n_channels = slot->format.n_components;
  const bool is_planar = params->layout == EK_LAYOUT_NCHW;
  const int step = is_planar ? 1 : n_channels;
  uint8_t *first = (uint8_t *)tensor->data + plane_size(slot, params) * n_channels * index;
  EkImage image = {
      {ek_stored_type(params->type), .rgb = slot->format.rgb, .n_components = n_channels},
      slot->width,
      slot->height,
      tensor->memory,
      .meaning = slot->meaning};

  for (int c = 0; c < n_channels; c++) {
    const uint8_t place = params->bgr ? n_channels - 1 - c : c, plane = is_planar ? place : 0;

    image.format.components[c] = (EkComponent){plane, is_planar ? 0 : place, .step = step};
    image.planes[plane] = (EkPlane){first + plane * plane_size(slot, params),
                                    (ptrdiff_t)slot->width * step * ek_sample_size(params->type)};
  }
  return image;
}

/* The border's colour as values. */
static EkColor border_values(const EkValueCanvas *values)
{
  const EkFormat *format = &values->format;
  EkTensorParams padding = values->params;
  EkColor color = {0};

  if (ek_copies_samples(&padding)) {
    padding.quant_scale = 1;
    padding.zero_point = 0;
  }
  for (int c = 0; c < format->n_components; c++) {
    const int place = padding.bgr ? format->n_components - 1 - c : c;
    const uint32_t sample = ek_color_value(format, &values->ground, c);

    color.u[c] = padding.has_pad_value ? ek_value_bits(&padding, padding.pad_value[place])
                                       : ek_sample_bits(&values->params, place, (int)sample);
  }
  return color;
}

static EkStatus check_slot(EkContext *context, const EkImage *slot, const EkTensorParams *params)
{
  EK_REQUIRE(context, slot, "the slot is NULL");
  EK_REQUIRE(context,
             slot->format.type <= EK_SAMPLE_U16_SWAPPED && slot->format.depth <= 16 &&
                 !slot->meaning.bayer &&
                 slot->format.n_components == ek_tensor_channels(&slot->format),
             "the slot is neither RGB without alpha nor grey");
  EK_REQUIRE(context,
             slot->width >= 1 && slot->width <= EK_MAX_SIDE && slot->height >= 1 &&
                 slot->height <= EK_MAX_SIDE,
             "the slot is %dx%d; each side must be 1 to %d", slot->width, slot->height,
             EK_MAX_SIDE);
  EK_TRY(ek_tensor_params_check(context, params, &slot->format));
  for (int c = 0; params->has_pad_value && c < slot->format.n_components; c++)
    EK_REQUIRE(context, isfinite(params->pad_value[c]), "channel %d has a pad_value of %g", c,
               params->pad_value[c]);
  return EK_OK;
}

/* Whatever layout the caller gave, all channels then share a layer. */
static EkFormat packed_format(const EkFormat *format)
{
  EkFormat packed = ek_image(NULL, 0, 1, 1, format->n_components, format->type).format;
  packed.depth = format->depth;
  return packed;
}

typedef struct {
  const EkTensor *dst;
  const EkImage *slot;
  EkScaleJob all; /* but for its dst: in NCHW, the slots are no stack */
} Batch;

static EkScaleJob slot_job(const Batch *batch, int index, EkImage *image)
{
  const EkScaleJob *all = &batch->all;

  *image = slot_of_values(batch->dst, batch->slot, index, &all->values->params);
  return (EkScaleJob){image, &all->pictures[index], 1, all->params, all->values};
}

static EkStatus draw_slots(EkScaleSteps *steps, const void *data)
{
  const Batch *batch = data;

  for (int i = 0; i < batch->all.count; i++) {
    EkImage image;
    const EkScaleJob job = slot_job(batch, i, &image);

    EK_TRY(ek_scale_draw(steps, &job));
  }
  return EK_OK;
}

EkStatus ek_scale_to_tensor(EkContext *context, const EkTensor *dst, const EkImage *slot,
                            const EkPicture *pictures, int count, const EkScaleParams *scale,
                            const EkTensorParams *params)
{
  EK_REQUIRE_PARAMS(context, scale);
  EK_REQUIRE_PARAMS(context, params);
  EK_TRY(check_slot(context, slot, params));
  EK_REQUIRE(context, pictures && count > 0 && count <= INT32_MAX / slot->height,
             "the pictures are NULL, or there are %d", count);
  EK_TRY(ek_tensor_check(context, dst, plane_size(slot, params) * slot->format.n_components * count,
                         params));

  const EkValueCanvas values = {packed_format(&slot->format), scale->border_color, *params};
  Batch batch = {dst, slot, {NULL, pictures, count, *scale, &values}};

  batch.all.params.border_color = border_values(&values);
  for (int i = 0; i < count; i++) {
    EkImage image;
    const EkScaleJob job = slot_job(&batch, i, &image);

    EK_TRY(ek_image_check(context, &image, "the slot", EK_TYPES_BORDER, 1));
    EK_TRY(ek_scale_check(context, &job, i));
  }
  return ek_scale_run(context, draw_slots, &batch);
}
