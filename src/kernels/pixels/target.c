#include "target.h"

#include "core/image.h"

void ek_target_add(EkTarget *target, const EkImage *image, int component, int channel)
{
  const EkFormat *format = &image->format;
  const EkComponent *own = &format->components[component];
  const int size = ek_sample_size(format->type);

  target->components[target->count++] =
      (EkTargetComponent){image->planes[own->plane], own->offset * size, own->step * size, channel};
  target->sample_size = size;
  target->width = ek_shift_up(image->width, own->shift_x);
  target->height = ek_shift_up(image->height, own->shift_y);
  target->has_spare_luma |= component == 0 && ek_has_spare_luma(image);
}

bool ek_target_is_one_plane(const EkTarget *target)
{
  const EkTargetComponent *first = target->components;

  for (int i = 1; i < target->count; i++)
    if (target->components[i].plane.data != first->plane.data)
      return false;
  return first->step == target->count * target->sample_size;
}
