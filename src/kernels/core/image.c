#include "image.h"

#include <string.h>

EkImage ek_image(void *data, ptrdiff_t stride, int32_t width, int32_t height, int channels,
                 EkSampleType type)
{
  EkImage image = {.format.type = type, .width = width, .height = height};
  image.planes[0] = (EkPlane){data, stride};
  if (channels < 1 || channels > 4)
    return image; /* with no components, which every operation refuses */

  image.format.rgb = channels >= 3;
  image.format.n_components = (uint8_t)channels;
  for (int c = 0; c < channels; c++)
    image.format.components[c] = (EkComponent){.offset = (uint8_t)c, .step = (uint8_t)channels};
  return image;
}

int ek_plane_count(const EkFormat *format)
{
  int last = 0;
  for (int c = 0; c < format->n_components; c++)
    last = ek_max(last, format->components[c].plane);
  return last + 1;
}

EkPlaneLayout ek_plane_layout(const EkFormat *format, int plane)
{
  EkPlaneLayout layout = {0};
  for (int c = 0; c < format->n_components; c++) {
    const EkComponent *component = &format->components[c];
    if (component->plane != plane)
      continue;
    layout.packed_422 |= layout.channels && component->step != layout.channels;
    layout.channels = component->step;
    layout.shift_x = component->shift_x;
    layout.shift_y = component->shift_y;
    layout.component[component->offset] = (uint8_t)c;
  }
  layout.unit_size = layout.channels * ek_sample_size(format->type);
  return layout;
}

size_t ek_plane_row_size(const EkImage *image, int plane)
{
  const EkPlaneLayout layout = ek_plane_layout(&image->format, plane);
  return (size_t)ek_shift_up(image->width, layout.shift_x) * layout.unit_size;
}

int ek_plane_rows(const EkImage *image, int plane)
{
  return ek_shift_up(image->height, ek_plane_layout(&image->format, plane).shift_y);
}

EkSize ek_format_grid(const EkFormat *format)
{
  EkSize grid = {1, 1};
  for (int c = 0; c < format->n_components; c++) {
    grid.width = ek_max(grid.width, 1 << format->components[c].shift_x);
    grid.height = ek_max(grid.height, 1 << format->components[c].shift_y);
  }
  return grid;
}

EkImage ek_image_view(const EkImage *image, EkRect rect)
{
  EkImage view = *image;
  view.width = rect.width;
  view.height = rect.height;
  for (int plane = 0; plane < ek_plane_count(&image->format); plane++) {
    const EkPlaneLayout layout = ek_plane_layout(&image->format, plane);
    view.planes[plane].data = ek_row(&image->planes[plane], rect.y >> layout.shift_y) +
                              (size_t)(rect.x >> layout.shift_x) * layout.unit_size;
  }
  return view;
}

size_t ek_image_pack(EkImage *image, uintptr_t base, size_t row_alignment)
{
  uint64_t size = 0;
  for (int plane = 0; plane < ek_plane_count(&image->format); plane++) {
    const size_t stride = ek_round_up(ek_plane_row_size(image, plane), row_alignment);
    image->planes[plane] = (EkPlane){(void *)(base + (size_t)size), (ptrdiff_t)stride};
    size += (uint64_t)stride * ek_plane_rows(image, plane);
  }
  return size < SIZE_MAX ? (size_t)size : SIZE_MAX;
}

static bool is_packed_422(const EkFormat *format)
{
  const int y = format->components[0].offset, u = format->components[1].offset;
  const EkComponent expected[] = {
      {0, (uint8_t)y, 2, 0, 0}, {0, (uint8_t)u, 4, 1, 0}, {0, (uint8_t)(u ^ 2), 4, 1, 0}};
  return format->type == EK_SAMPLE_U8 && format->n_components == 3 && y < 2 && u < 4 &&
         u % 2 != y && memcmp(format->components, expected, sizeof expected) == 0;
}

static bool is_interleaved(const EkFormat *format, int plane)
{
  const EkComponent *first = NULL;
  unsigned offsets = 0;
  int count = 0;
  for (int c = 0; c < format->n_components; c++) {
    const EkComponent *component = &format->components[c];
    if (component->plane != plane)
      continue;
    first = first ? first : component;
    if (component->offset > 3 || component->step != first->step ||
        component->shift_x != first->shift_x || component->shift_y != first->shift_y)
      return false;
    offsets |= 1U << component->offset;
    count++;
  }
  return first && first->step == count && offsets == (1U << count) - 1;
}

static EkStatus check_format(EkContext *context, const EkFormat *format, const char *name,
                             unsigned types)
{
  EK_REQUIRE(context, (unsigned)format->type <= EK_SAMPLE_U64 && (types >> format->type & 1),
             "%s has sample type %d, which this operation does not take", name, format->type);
  EK_REQUIRE(context, format->n_components >= (format->rgb ? 3 : 1) && format->n_components <= 4,
             "%s has %d components; it needs 1 to 4, or 3 to 4 as RGB", name, format->n_components);

  const int bits = 8 * ek_sample_size(format->type), depth = format->depth ? format->depth : bits;
  const bool may_be_partial = bits == 16 && (EK_TYPES_PIXELS >> format->type & 1);
  EK_REQUIRE(context, depth >= (may_be_partial ? 8 : bits) && depth + format->shift <= bits,
             "%s has depth %d and shift %d, which do not suit its %d-bit samples", name, depth,
             format->shift, bits);

  for (int c = 0; c < format->n_components; c++) {
    const EkComponent *component = &format->components[c];
    const bool chroma = !format->rgb && (c == 1 || c == 2);
    EK_REQUIRE(context,
               component->plane < 4 && component->shift_x <= 2 * chroma &&
                   component->shift_y <= chroma,
               "component %d of %s has a plane or a subsampling that is out of range", c, name);
  }
  for (int plane = 0; plane < ek_plane_count(format); plane++)
    EK_REQUIRE(context, is_interleaved(format, plane) || is_packed_422(format),
               "plane %d of %s is neither interleaved without gaps nor packed 4:2:2", plane, name);
  return EK_OK;
}

EkSize ek_image_grid(const EkImage *image)
{
  if (!image || check_format(NULL, &image->format, "", ~0U) != EK_OK)
    return (EkSize){1, 1};
  if (image->meaning.bayer)
    return (EkSize){2, 2};

  const EkSize grid = ek_format_grid(&image->format);
  return (EkSize){grid.width,
                  grid.height * (image->meaning.fields == EK_FIELDS_INTERLEAVED ? 2 : 1)};
}

static EkStatus check_meaning(EkContext *context, const EkImage *image, const char *name,
                              int height)
{
  const EkMeaning *meaning = &image->meaning;
  const struct {
    const char *name;
    unsigned value, most;
  } fields[] = {
      {"matrix", meaning->matrix, EK_MATRIX_FCC},
      {"range", meaning->range, EK_RGB_LIMITED},
      {"transfer", meaning->transfer, EK_TRANSFER_HLG},
      {"chroma_site", meaning->chroma_site, EK_CHROMA_TOP_LEFT},
      {"alpha", meaning->alpha, EK_ALPHA_NONE},
      {"fields", meaning->fields, EK_FIELDS_BOTTOM},
      {"bayer", meaning->bayer, EK_BAYER_GBRG},
      {"orientation", meaning->orientation, EK_ORIENTATION_TRANSVERSE},
  };

  for (int i = 0; i < EK_COUNT(fields); i++)
    EK_REQUIRE(context, fields[i].value <= fields[i].most,
               "meaning.%s of %s is %d; it must be 0 to %u", fields[i].name, name,
               (int)fields[i].value, fields[i].most);
  EK_REQUIRE(context,
             !meaning->bayer || (image->format.n_components == 1 && !meaning->fields &&
                                 image->width % 2 == 0 && height > 1),
             "%s is a mosaic, so it needs one component, no fields, an even width and two rows",
             name);
  return EK_OK;
}

/* With the extra chroma row that a bottom field may have. */
static size_t stored_rows(const EkImage *image, int plane)
{
  return ek_plane_rows(image, plane) + (image->meaning.fields == EK_FIELDS_INTERLEAVED &&
                                        image->height % 4 == 2 &&
                                        ek_plane_layout(&image->format, plane).shift_y);
}

static size_t pitch(const EkPlane *plane)
{
  return plane->stride < 0 ? -(size_t)plane->stride : (size_t)plane->stride;
}

static EkStatus check_plane(EkContext *context, const EkImage *image, const char *name, int index)
{
  const EkPlane *plane = &image->planes[index];
  const size_t row_size = ek_plane_row_size(image, index), rows = stored_rows(image, index);

  EK_REQUIRE(context, plane->data, "plane %d of %s is NULL", index, name);
  EK_REQUIRE(context, (pitch(plane) >= row_size || rows == 1) && pitch(plane) < PTRDIFF_MAX / rows,
             "plane %d of %s has stride %td for rows of %zu bytes", index, name, plane->stride,
             row_size);
  EK_REQUIRE(context,
             image->memory == EK_MEMORY_HOST ||
                 ((uintptr_t)plane->data | pitch(plane)) % ek_sample_size(image->format.type) == 0,
             "plane %d of %s is in CUDA memory and not aligned to its samples", index, name);
  return EK_OK;
}

EkStatus ek_image_check(EkContext *context, const EkImage *image, const char *name, unsigned types,
                        int count)
{
  EK_REQUIRE(context, context && image, "%s is NULL", name);
  EK_TRY(check_format(context, &image->format, name, types));
  EK_REQUIRE(context, count >= 1 && count <= EK_MAX_SIDE && image->height % count == 0,
             "%s has %d rows, which do not make a stack of %d", name, image->height, count);

  const int height = image->height / count;
  EK_REQUIRE(context,
             ek_min(image->width, height) >= 1 && ek_max(image->width, height) <= EK_MAX_SIDE,
             "%s is %dx%d; each side must be 1 to %d", name, image->width, height, EK_MAX_SIDE);
  EK_TRY(check_meaning(context, image, name, height));
  EK_REQUIRE(context,
             image->memory == EK_MEMORY_HOST || (image->memory == EK_MEMORY_CUDA && context->cuda),
             "%s is not in host memory; CUDA memory needs ek_context_use_cuda()", name);

  for (int plane = 0; plane < ek_plane_count(&image->format); plane++) {
    EK_REQUIRE(
        context, count == 1 || height % (1 << ek_plane_layout(&image->format, plane).shift_y) == 0,
        "the pictures in %s have %d rows; with subsampled rows that must be even", name, height);
    EK_TRY(check_plane(context, image, name, plane));
  }
  return EK_OK;
}

/* A plane's bytes, from the lowest address up. */
typedef struct {
  uintptr_t start, end;
  size_t pitch, row_size;
} Extent;

static Extent plane_extent(const EkImage *image, int index)
{
  const EkPlane *plane = &image->planes[index];
  const size_t row_size = ek_plane_row_size(image, index), rows = stored_rows(image, index);
  const size_t reach = (rows - 1) * pitch(plane);
  const uintptr_t start = (uintptr_t)plane->data - (plane->stride < 0 ? reach : 0);
  return (Extent){start, start + reach + row_size, rows > 1 ? pitch(plane) : row_size, row_size};
}

static bool extents_overlap(Extent a, Extent b)
{
  if (a.start >= b.end || b.start >= a.end)
    return false;
  while (a.start < a.end && b.start < b.end) {
    if (a.start + a.row_size <= b.start)
      a.start += a.pitch;
    else if (b.start + b.row_size <= a.start)
      b.start += b.pitch;
    else
      return true;
  }
  return false;
}

EkStatus ek_image_check_apart(EkContext *context, const EkImage *dst, const EkImage *src)
{
  for (int d = 0; dst->memory == src->memory && d < ek_plane_count(&dst->format); d++)
    for (int s = 0; s < ek_plane_count(&src->format); s++)
      EK_REQUIRE(context, !extents_overlap(plane_extent(dst, d), plane_extent(src, s)),
                 "a destination overlaps another image of the call");
  return EK_OK;
}

EkStatus ek_image_check_upright(EkContext *context, const EkImage *image, const char *name)
{
  EK_REQUIRE(context, image->meaning.orientation == EK_ORIENTATION_UPRIGHT,
             "%s has orientation %d, but this operation cannot turn a picture; turn it first, or "
             "label it as upright",
             name, image->meaning.orientation);
  return EK_OK;
}

EkStatus ek_range_check(EkContext *context, EkRange range)
{
  EK_REQUIRE(context,
             (range.low == 0 && range.high == 0) ||
                 (range.low >= 0 && range.low < range.high && range.high <= UINT16_MAX),
             "the range is %d to %d; it must rise, within 0 to 65535", range.low, range.high);
  return EK_OK;
}

EkStatus ek_border_mode_check(EkContext *context, EkBorderMode mode)
{
  EK_REQUIRE(context, (unsigned)mode <= EK_BORDER_REFLECT101,
             "the border mode is %d; it must be 0 to 4", mode);
  return EK_OK;
}

bool ek_format_equal(const EkFormat *a, const EkFormat *b)
{
  return a->type == b->type && a->shift == b->shift && a->rgb == b->rgb &&
         (!(EK_TYPES_PIXELS >> a->type & 1) || ek_format_depth(a) == ek_format_depth(b)) &&
         a->n_components == b->n_components &&
         memcmp(a->components, b->components, a->n_components * sizeof(EkComponent)) == 0;
}

bool ek_image_same_view(const EkImage *a, const EkImage *b)
{
  return ek_format_equal(&a->format, &b->format) && a->width == b->width &&
         a->height == b->height && a->memory == b->memory &&
         memcmp(a->planes, b->planes, ek_plane_count(&a->format) * sizeof(EkPlane)) == 0;
}

uint32_t ek_color_sample(const EkFormat *format, const EkColor *color, int component)
{
  if (!(EK_TYPES_PIXELS >> format->type & 1))
    return color->u[component];

  const uint16_t stored = (uint16_t)(ek_color_value(format, color, component) << format->shift);
  return format->type == EK_SAMPLE_U16_SWAPPED ? __builtin_bswap16(stored) : stored;
}

void ek_color_unit(uint8_t *unit, const EkFormat *format, int plane, const EkColor *color)
{
  const EkPlaneLayout layout = ek_plane_layout(format, plane);
  const size_t size = ek_sample_size(format->type);
  for (int channel = 0; channel < layout.channels; channel++) {
    const uint32_t word = ek_color_sample(format, color, layout.component[channel]);
    const uint16_t half = (uint16_t)word;
    if (size == 1)
      unit[channel] = (uint8_t)word;
    else
      memcpy(unit + channel * size, size == 2 ? (const void *)&half : &word, size);
  }
}
