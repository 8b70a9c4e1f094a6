#include "mapping.h"

GstEkAffine gst_ek_move_affine(const GstEkMove *move)
{
  return move->exact ? *move->exact
                     : gst_ek_affine_invert(gst_ek_mapping_to_source(&move->mapping));
}

GstEvent *gst_ek_affine_pointer(GstEkAffine map, GstEvent *event)
{
  double x, y;

  if (!gst_navigation_event_get_coordinates(event, &x, &y))
    return event;
  gst_ek_affine_point(map, &x, &y);
  event = gst_event_make_writable(event);
  gst_navigation_event_set_coordinates(event, x, y);
  return event;
}

EkRect gst_ek_move_rect(const GstEkMove *move, EkRect rect)
{
  return gst_ek_affine_rect(gst_ek_move_affine(move), rect);
}

#if GST_CHECK_VERSION(1, 28, 0)
GstVideoMetaTransformMatrix gst_ek_move_matrix(const GstEkMove *move)
{
  const EkRect from = move->mapping.from, to = move->mapping.picture;
  const GstEkAffine map = gst_ek_move_affine(move);
  double x = from.x, y = from.y;

  /* It works between the corners of the two rectangles. */
  gst_ek_affine_point(map, &x, &y);
  return (GstVideoMetaTransformMatrix){
      .in_info = move->in_info,
      .in_rectangle = {from.x, from.y, from.width, from.height},
      .out_info = move->out_info,
      .out_rectangle = {to.x, to.y, to.width, to.height},
      .matrix = {{(float)map.xx, (float)map.xy, (float)(gst_ek_round_position(x) - to.x)},
                 {(float)map.yx, (float)map.yy, (float)(gst_ek_round_position(y) - to.y)},
                 {0, 0, 1}},
  };
}
#endif
