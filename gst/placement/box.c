#include "box.h"

gboolean gst_ek_move_box(const GstEkMove *move, GstEkBox *box)
{
  *box = gst_ek_affine_box(gst_ek_move_affine(move), *box);
  if (!gst_ek_clip_box(box, move->bounds))
    return FALSE;

  const double row = CLAMP(box->rect.y + box->rect.height / 2.0, 0, move->out_info->height - 1);
  const gboolean strays = row < move->bounds.y || row >= move->bounds.y + move->bounds.height;
  return !(move->is_into_slot && strays) || gst_ek_leave_out(box, move->bounds);
}

int gst_ek_box_slot(GstEkBox box, int slot_height, int n_slots)
{
  const gint64 index = (2 * (gint64)box.rect.y + box.rect.height) / (2 * (gint64)slot_height);

  return (int)CLAMP(index, 0, n_slots - 1);
}
