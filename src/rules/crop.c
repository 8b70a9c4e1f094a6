#include "crop.h"

#include <math.h>

EkRect gst_ek_with_corner_on_grid(EkRect box, EkSize grid)
{
  const int x = box.x & (grid.width - 1), y = box.y & (grid.height - 1);

  return (EkRect){box.x - x, box.y - y, box.width + x, box.height + y};
}

/* Adds that much to each side. */
static EkRect widened(EkRect box, double across, double down)
{
  across = floor(across + 0.5);
  down = floor(down + 0.5);

  const int left = gst_ek_round_position(box.x - across), top = gst_ek_round_position(box.y - down);
  return (EkRect){left, top, gst_ek_round_position(across + box.x + box.width) - left,
                  gst_ek_round_position(down + box.y + box.height) - top};
}

static EkRect in_slot_shape(const GstEkCutParams *params, GstEkBox box)
{
  const bool is_turned = box.angle == 0 && gst_ek_swaps_sides(params->orientation);
  const double shape =
      (is_turned ? 1 / params->slot_shape : params->slot_shape) / params->pixel_shape;
  const EkRect rect = box.rect;

  return widened(rect, fmax(rect.height * shape - rect.width, 0) / 2,
                 fmax(rect.width / shape - rect.height, 0) / 2);
}

/* A turn may make any corner the first, so then all go onto the grid. */
static EkRect on_grid(const GstEkCutParams *params, EkRect box)
{
  box = gst_ek_with_corner_on_grid(box, params->grid);
  if (params->orientation) {
    box.width = gst_ek_round_up(box.width, params->grid.width);
    box.height = gst_ek_round_up(box.height, params->grid.height);
  }
  return box;
}

GstEkBox gst_ek_cut_box(const GstEkCutParams *params, GstEkBox box, EkRect *grown)
{
  *grown = (EkRect){0};
  if (box.rect.width <= 0 || box.rect.height <= 0)
    return (GstEkBox){0};
  box.rect = widened(box.rect, box.rect.width * params->margin, box.rect.height * params->margin);
  if (params->grow)
    box.rect = in_slot_shape(params, box);

  GstEkBox cut = box;
  if (!gst_ek_clip_box(&cut, params->bounds) ||
      GST_EK_MAX(cut.rect.width, cut.rect.height) > EK_MAX_SIDE)
    return (GstEkBox){0};
  if (box.angle == 0) {
    cut.rect = on_grid(params, cut.rect);
    gst_ek_clip_rect(&cut.rect, params->bounds);
  }
  if (params->grow)
    *grown = box.angle == 0 ? on_grid(params, box.rect) : box.rect;
  return cut;
}

static int in_proportion(int side, int other, int old_other)
{
  return other ? (int)fmin(fmax(round((double)side * other / old_other), 1), EK_MAX_SIDE) : side;
}

EkSize gst_ek_tile_size(EkSize given, EkSize slot)
{
  return (EkSize){given.width ? given.width : in_proportion(slot.width, given.height, slot.height),
                  given.height ? given.height
                               : in_proportion(slot.height, given.width, slot.width)};
}
