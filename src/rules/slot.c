#include "slot.h"

EkSize gst_ek_slot_size(const EkPlaceParams *params, EkSize set, int multiple, EkSize largest,
                        EkSize *room)
{
  const bool is_bound = room->width && room->height;
  const bool crops = params->sizing == EK_SIZING_COVER && is_bound;
  const int width = crops ? room->width : GST_EK_MAX(largest.width, room->width);
  const int height = crops ? room->height : GST_EK_MAX(largest.height, room->height);
  const int rows = params->grid.height;
  const EkSize slot = {set.width ? set.width : gst_ek_round_up(width, multiple),
                       set.height
                           ? gst_ek_round_up(set.height, rows)
                           : gst_ek_round_up(height, gst_ek_common_multiple(multiple, rows))};

  if (params->sizing >= EK_SIZING_STRETCH && is_bound)
    *room = slot;
  return slot;
}

GstEkMapping gst_ek_mapping_of_part(const GstEkMapping *mapping, EkRect from, EkSize grid)
{
  const EkRect to =
      gst_ek_affine_rect(gst_ek_affine_invert(gst_ek_mapping_to_source(mapping)), from);
  const int x = gst_ek_round_down(to.x, grid.width), y = gst_ek_round_down(to.y, grid.height);

  return (GstEkMapping){
      from,
      mapping->orientation,
      {x, y, GST_EK_MAX(to.x + to.width - x, 1), GST_EK_MAX(to.y + to.height - y, 1)},
      0};
}
