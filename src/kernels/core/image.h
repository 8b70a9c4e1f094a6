/* Checks on images, and their formats seen plane by plane. */
#pragma once

#include "context.h"

/* Sets of EkSampleType. */
enum {
  EK_TYPES_PIXELS = 1 << EK_SAMPLE_U8 | 1 << EK_SAMPLE_U16 | 1 << EK_SAMPLE_U16_SWAPPED,
  EK_TYPES_BORDER = (1 << EK_SAMPLE_U64) - 1,
};

/* A plane's rows are made of units: a pixel, or for packed 4:2:2 the four bytes of two pixels. */
typedef struct EkPlaneLayout {
  int channels;         /* samples in a unit */
  int unit_size;        /* bytes, up to 16 for the types that borders take */
  int shift_x, shift_y; /* from the image's size to units and rows */
  bool packed_422;
  uint8_t component[4]; /* of each sample in a unit */
} EkPlaneLayout;

static inline int ek_sample_size(EkSampleType type)
{
  if (type == EK_SAMPLE_U8 || type == EK_SAMPLE_S8)
    return 1;
  return type <= EK_SAMPLE_F16 ? 2 : type <= EK_SAMPLE_F32 ? 4 : 8;
}

static inline uint8_t *ek_row(const EkPlane *plane, int y)
{
  return (uint8_t *)plane->data + y * plane->stride;
}

static inline EkRect ek_image_rect(const EkImage *image)
{
  return (EkRect){0, 0, image->width, image->height};
}

/* A row of packed 4:2:2 of odd width has a spare Y, which repeats the last one. `parity` is the
 * place of Y within two bytes. */
static inline void ek_fill_spare_luma(uint8_t *row, int width, int parity)
{
  if (width % 2)
    row[2 * width + parity] = row[2 * width + parity - 2];
}

/* Bits in use in a sample of one of EK_TYPES_PIXELS. */
static inline int ek_format_depth(const EkFormat *format)
{
  return format->type == EK_SAMPLE_U8 ? 8 : format->depth ? format->depth : 16;
}

static inline int ek_format_most(const EkFormat *format)
{
  return (1 << ek_format_depth(format)) - 1;
}

/* One component of `color`, clamped to the depth of such a format. */
static inline uint32_t ek_color_value(const EkFormat *format, const EkColor *color, int component)
{
  const uint32_t most = ek_format_most(format);
  return color->u[component] < most ? color->u[component] : most;
}

/* Checks a stack of `count` pictures whose sample type is in `types`. Messages call it `name`. The
 * functions below take only images that passed. */
EkStatus ek_image_check(EkContext *context, const EkImage *image, const char *name, unsigned types,
                        int count);

/* Fails if two images share a byte. Views whose rows interleave, as fields do, share none. */
EkStatus ek_image_check_apart(EkContext *context, const EkImage *dst, const EkImage *src);

EkStatus ek_image_check_upright(EkContext *context, const EkImage *image, const char *name);
EkStatus ek_range_check(EkContext *context, EkRange range);
EkStatus ek_border_mode_check(EkContext *context, EkBorderMode mode);

bool ek_format_equal(const EkFormat *a, const EkFormat *b);
bool ek_image_same_view(const EkImage *a, const EkImage *b);

int ek_plane_count(const EkFormat *format);
EkPlaneLayout ek_plane_layout(const EkFormat *format, int plane);
size_t ek_plane_row_size(const EkImage *image, int plane);
int ek_plane_rows(const EkImage *image, int plane);

/* See ek_fill_spare_luma(). */
static inline bool ek_has_spare_luma(const EkImage *image)
{
  return image->width % 2 && ek_plane_layout(&image->format, 0).packed_422;
}

/* The smallest steps that keep all components in place. */
EkSize ek_format_grid(const EkFormat *format);

/* A part of an image. `rect` starts on the format's grid. */
EkImage ek_image_view(const EkImage *image, EkRect rect);

/* `count` pictures of a stack of `n_slots`, from `first` on. */
static inline EkImage ek_stack_view(const EkImage *stack, int n_slots, int first, int count)
{
  const int height = stack->height / n_slots;
  return ek_image_view(stack, (EkRect){0, first * height, stack->width, count * height});
}

/* Lays the planes out one after another from `base`, with aligned rows, and returns their size. */
size_t ek_image_pack(EkImage *image, uintptr_t base, size_t row_alignment);

/* One component of `color` as it is stored: clamped, shifted and swapped. */
uint32_t ek_color_sample(const EkFormat *format, const EkColor *color, int component);

/* Writes one unit of a plane in `color`. */
void ek_color_unit(uint8_t *unit, const EkFormat *format, int plane, const EkColor *color);
