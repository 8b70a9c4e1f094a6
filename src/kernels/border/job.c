#include "job.h"

/* In place, the source is the valid rectangle of the slot itself. */
static EkPlane valid_plane(const EkBorderJob *job, int slot, int plane, const EkPlaneLayout *layout)
{
  const EkPlane *whole = &job->dst->planes[plane];
  const int slot_rows = ek_shift_up(job->dst->height / job->count, layout->shift_y);
  uint8_t *row = ek_row(whole, slot * slot_rows + (job->valid.y >> layout->shift_y));
  return (EkPlane){row + (size_t)(job->valid.x >> layout->shift_x) * layout->unit_size,
                   whole->stride};
}

static EkExtent straight_bytes(const EkBorderSource *source, const EkPlaneLayout *layout, int width)
{
  const EkExtent units = ek_axis_visible(source->x, ek_shift_up(width, layout->shift_x));
  const EkExtent bytes = {units.start * layout->unit_size, units.end * layout->unit_size};
  if (!layout->packed_422)
    return bytes;

  /* A copy to an odd offset moves luma against chroma. */
  if (2 * source->luma_x.offset != 4 * source->x.offset + source->luma_start)
    return (EkExtent){0, 0};
  const EkExtent pixels = ek_axis_visible(source->luma_x, width);
  return (EkExtent){2 * pixels.start, ek_min(2 * pixels.end, bytes.end)};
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
