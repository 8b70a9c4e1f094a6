#include "paint.h"

_Static_assert(3 * EK_MAX_VECTOR_SIZE <= EK_PAINT_PERIOD, "a block of RGB fits a period");

EkBrush ek_edge_brush(const EkCannyParams *params)
{
  if (params->output == EK_CANNY_MASK)
    return (EkBrush){NULL, &params->background, true};
  return (EkBrush){&params->foreground,
                   params->output == EK_CANNY_OVERLAY ? NULL : &params->background, false};
}

/* The pixels that a sample of a unit covers, as bits from the unit's first pixel. */
static unsigned covered_pixels(const EkPlaneLayout *layout, int channel)
{
  if (layout->packed_422 && layout->component[channel] == 0)
    return 1U << channel / 2;
  return (1U << (1 << layout->shift_x)) - 1;
}

void ek_paint_init(EkPaint *paint, const EkFormat *format, int plane, EkBrush brush, EkIsa isa)
{
  const EkPlaneLayout layout = ek_plane_layout(format, plane);
  const int sample_size = ek_sample_size(format->type);
  const bool fills_blocks = EK_PAINT_UNITS * layout.unit_size % ek_isa_block_size(isa) == 0;
  const int units = fills_blocks ? EK_PAINT_UNITS : ek_isa_block_size(isa);
  uint8_t on[8] = {0}, off[8] = {0};

  if (brush.on)
    ek_color_unit(on, format, plane, brush.on);
  if (brush.off)
    ek_color_unit(off, format, plane, brush.off);
  paint->period = units * layout.unit_size;
  paint->advance = (units << layout.shift_x) / 8;

  for (int byte = 0; byte < layout.unit_size; byte++) {
    const int channel = byte / sample_size;
    const bool kept = brush.keep_alpha && layout.component[channel] == 3;
    for (int unit = 0; unit < units; unit++) {
      const int i = unit * layout.unit_size + byte, pixel = unit << layout.shift_x;
      paint->index[i] = (uint8_t)(pixel / 8);
      paint->bits[i] = (uint8_t)(covered_pixels(&layout, channel) << pixel % 8);
      paint->on[i] = on[byte];
      paint->off[i] = kept ? 0 : off[byte];
      paint->keep_on[i] = brush.on ? 0 : 255;
      paint->keep_off[i] = brush.off && !kept ? 0 : 255;
    }
  }
}

static uint32_t at_most(uint32_t value, uint32_t most)
{
  return value < most ? value : most;
}

EkColor ek_level_color(const EkFormat *format, const EkCannyParams *params, uint32_t level)
{
  const uint32_t most = (1U << ek_format_depth(format)) - 1;
  EkColor color = {.u = {at_most(level, most)}};
  for (int c = 0; format->n_components > 1 && c < format->n_components; c++)
    color.u[c] = ek_shade(at_most(level, 255), at_most(params->background.u[c], most),
                          at_most(params->foreground.u[c], most));
  return color;
}
