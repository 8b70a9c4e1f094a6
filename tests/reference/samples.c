#include <string.h>

#include "reference.h"

typedef union {
  uint8_t u8;
  uint16_t u16;
  uint32_t u32;
  uint64_t u64;
} Sample;

int ref_sample_size(EkSampleType type)
{
  static const int sizes[] = {1, 2, 2, 2, 2, 4, 4, 4, 8, 1};
  return sizes[type];
}

int ref_depth(const EkFormat *format)
{
  return format->depth ? format->depth : 8 * ref_sample_size(format->type);
}

int ref_width(const EkImage *image, int component)
{
  return ((image->width - 1) >> image->format.components[component].shift_x) + 1;
}

int ref_height(const EkImage *image, int component)
{
  return ((image->height - 1) >> image->format.components[component].shift_y) + 1;
}

static uint8_t *address(const EkImage *image, int component, int x, int y)
{
  const EkComponent *c = &image->format.components[component];
  const EkPlane *plane = &image->planes[c->plane];
  return (uint8_t *)plane->data + y * plane->stride +
         (ptrdiff_t)(c->offset + x * c->step) * ref_sample_size(image->format.type);
}

static uint16_t swap_for(const EkImage *image, uint16_t bits)
{
  return image->format.type == EK_SAMPLE_U16_SWAPPED ? (uint16_t)(bits << 8 | bits >> 8) : bits;
}

uint64_t ref_get(const EkImage *image, int component, int x, int y)
{
  const uint8_t *from = address(image, component, x, y);
  Sample sample;
  switch (ref_sample_size(image->format.type)) {
  case 1:
    return *from;
  case 2:
    memcpy(&sample, from, 2);
    return swap_for(image, sample.u16);
  case 4:
    memcpy(&sample, from, 4);
    return sample.u32;
  default:
    memcpy(&sample, from, 8);
    return sample.u64;
  }
}

void ref_set(const EkImage *image, int component, int x, int y, uint64_t bits)
{
  const EkComponent *c = image->format.components;
  const int size = ref_sample_size(image->format.type);
  const Sample sample = size == 1   ? (Sample){.u8 = (uint8_t)bits}
                        : size == 2 ? (Sample){.u16 = swap_for(image, (uint16_t)bits)}
                        : size == 4 ? (Sample){.u32 = (uint32_t)bits}
                                    : (Sample){.u64 = bits};
  memcpy(address(image, component, x, y), &sample, size);

  const bool packed_422 = image->format.n_components == 3 && c[1].step == 4;
  if (packed_422 && component == 0 && x == image->width - 1 && x % 2 == 0)
    *address(image, 0, x + 1, y) = sample.u8;
}

uint32_t ref_color(const EkFormat *format, const EkColor *color, int component)
{
  if (format->type > EK_SAMPLE_U16_SWAPPED)
    return color->u[component];
  const uint32_t most = (1U << ref_depth(format)) - 1;
  return (color->u[component] > most ? most : color->u[component]) << format->shift;
}

EkImage ref_crop(const EkImage *image, EkRect rect)
{
  EkImage view = *image;
  view.width = rect.width;
  view.height = rect.height;
  for (int c = 0; c < image->format.n_components; c++) {
    const EkComponent *component = &image->format.components[c];
    const EkPlane *plane = &image->planes[component->plane];
    const ptrdiff_t samples = (ptrdiff_t)(rect.x >> component->shift_x) * component->step;
    view.planes[component->plane].data = (uint8_t *)plane->data +
                                         (rect.y >> component->shift_y) * plane->stride +
                                         samples * ref_sample_size(image->format.type);
  }
  return view;
}

EkImage ref_field(const EkImage *frame, int field)
{
  EkImage view = *frame;

  view.meaning.fields = field ? EK_FIELDS_BOTTOM : EK_FIELDS_TOP;
  if (frame->height == 1)
    return view;
  view.height = field ? frame->height / 2 : (frame->height + 1) / 2;
  for (EkPlane *plane = view.planes; plane < view.planes + 4 && plane->data; plane++)
    *plane = (EkPlane){(uint8_t *)plane->data + (field ? plane->stride : 0), 2 * plane->stride};
  return view;
}

EkRect ref_field_rect(EkRect rect, int field)
{
  return (EkRect){rect.x, rect.y / 2, rect.width,
                  rect.height == 1 ? 1 : (rect.height + !field) / 2};
}

EkImage ref_site(const EkImage *mosaic, int site)
{
  EkImage view = ref_field(mosaic, site / 2);

  view.meaning = (EkMeaning){0};
  view.width /= 2;
  view.format.components[0] = (EkComponent){.offset = site % 2, .step = 2};
  return view;
}
