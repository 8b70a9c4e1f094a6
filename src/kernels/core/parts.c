#include "parts.h"

EkPart ek_first_part(const EkImage *dst, int n_slots, const EkImage *src)
{
  const bool has_fields =
      src && src->meaning.fields == EK_FIELDS_INTERLEAVED && dst->height > n_slots;
  return (EkPart){0, has_fields || dst->meaning.bayer ? 2 : 1, dst->meaning.bayer};
}

EkSize ek_parts_grid(EkPart part, const EkFormat *format)
{
  const EkSize grid = ek_format_grid(format);
  return (EkSize){part.bayer ? 2 : grid.width, part.count * grid.height};
}

EkStatus ek_parts_check(EkContext *context, const EkImage *dst, int n_slots, const EkImage *src)
{
  const EkPart part = ek_first_part(dst, n_slots, src);
  const int height = dst->height / n_slots, rows = ek_parts_grid(part, &dst->format).height;

  EK_REQUIRE(context, !src || src->meaning.bayer == dst->meaning.bayer,
             "the source has Bayer pattern %d and the destination %d; only ek_scale() demosaics",
             src->meaning.bayer, dst->meaning.bayer);
  if (part.count == 1)
    return EK_OK;
  EK_REQUIRE(context, n_slots == 1 || height % rows == 0,
             "the stack's pictures have %d rows; with fields or a mosaic that must be a multiple "
             "of %d",
             height, rows);
  EK_REQUIRE(context, rows < 4 || height % 4 != 2 || dst->meaning.fields == EK_FIELDS_INTERLEAVED,
             "two fields take an extra chroma row at a height of %d; give the destination that "
             "row and EK_FIELDS_INTERLEAVED",
             height);
  return EK_OK;
}

EkStatus ek_parts_check_corner(EkContext *context, EkPart part, const char *name, int x, int y)
{
  EK_REQUIRE(context, y % part.count == 0 && (!part.bayer || x % 2 == 0),
             "%s starts at (%d, %d), which would swap %s", name, x, y,
             part.bayer ? "the mosaic's colours" : "the fields");
  return EK_OK;
}

EkImage ek_image_part(const EkImage *image, EkPart part)
{
  EkImage view = *image;

  if (part.count == 1)
    return view;
  if (part.bayer) {
    view.meaning.bayer = EK_BAYER_NONE;
    view.width /= 2;
    view.format.n_components = 2;
    for (int site = 0; site < 2; site++)
      view.format.components[site] = (EkComponent){.offset = (uint8_t)site, .step = 2};
  } else {
    view.meaning.fields = part.index ? EK_FIELDS_BOTTOM : EK_FIELDS_TOP;
  }
  if (image->height == 1)
    return view;

  view.height = (image->height + !part.index) / 2;
  for (int plane = 0; plane < ek_plane_count(&image->format); plane++)
    view.planes[plane] =
        (EkPlane){ek_row(&image->planes[plane], part.index), 2 * image->planes[plane].stride};
  return view;
}

EkRect ek_rect_part(EkRect rect, EkPart part)
{
  if (part.bayer) {
    rect.x /= 2;
    rect.width /= 2;
  }
  rect.y /= part.count;
  if (part.count > 1 && rect.height > 1)
    rect.height = rect.height / 2 + (rect.height % 2 && !part.index);
  return rect;
}

int ek_part_component(EkPart part, int component)
{
  enum {
    R,
    G,
    B
  };
  static const uint8_t sites[][2][2] = {
      [EK_BAYER_BGGR] = {{B, G}, {G, R}},
      [EK_BAYER_RGGB] = {{R, G}, {G, B}},
      [EK_BAYER_GRBG] = {{G, R}, {B, G}},
      [EK_BAYER_GBRG] = {{G, B}, {R, G}},
  };
  return part.bayer && component < 2 ? sites[part.bayer][part.index][component] : component;
}

EkColor ek_color_part(EkColor color, EkPart part)
{
  EkColor own;
  for (int c = 0; c < 4; c++)
    own.u[c] = color.u[ek_part_component(part, c)];
  return own;
}
