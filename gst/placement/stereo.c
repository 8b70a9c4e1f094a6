#include "stereo.h"

static gboolean packs_views(const GstVideoInfo *info)
{
  const GstVideoMultiviewMode mode = GST_VIDEO_INFO_MULTIVIEW_MODE(info);
  return mode >= GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE &&
         mode <= GST_VIDEO_MULTIVIEW_MODE_CHECKERBOARD;
}

gboolean gst_ek_keeps_views(const GstVideoInfo *info, const GstEkMapping *mapping, GstEkSize canvas)
{
  const gboolean across = mapping->picture.x == 0 && mapping->picture.width == canvas.width;
  const gboolean down = mapping->picture.y == 0 && mapping->picture.height == canvas.height;

  if (mapping->orientation || !gst_ek_rect_equal(mapping->from, gst_ek_whole_frame(info)))
    return !packs_views(info);
  switch (GST_VIDEO_INFO_MULTIVIEW_MODE(info)) {
  case GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE:
    return across;
  case GST_VIDEO_MULTIVIEW_MODE_TOP_BOTTOM:
    return down;
  default: /* the others weave their views pixel by pixel */
    return !packs_views(info) || (across && down && !gst_ek_mapping_scales(mapping));
  }
}

void gst_ek_forget_views(GstStructure *structure)
{
  gst_structure_remove_fields(structure, "multiview-mode", "multiview-flags", "views", NULL);
}

void gst_ek_merge_views(GstStructure *structure, const GstVideoInfo *info)
{
  if (!packs_views(info))
    return;
  gst_ek_forget_views(structure);
  gst_structure_set(structure, "multiview-mode", G_TYPE_STRING, "mono", NULL);
}
