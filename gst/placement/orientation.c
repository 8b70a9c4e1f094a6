#include "orientation.h"

#include "common/log.h"

const char *gst_ek_event_orientation(GstEvent *event)
{
  GstTagList *tags = NULL;
  const char *orientation = NULL;

  if (GST_EVENT_TYPE(event) != GST_EVENT_TAG)
    return NULL;
  gst_event_parse_tag(event, &tags);
  gst_tag_list_peek_string_index(tags, GST_TAG_IMAGE_ORIENTATION, 0, &orientation);
  return g_intern_string(orientation);
}

void gst_ek_check_orientation(GstElement *element, GstPad *pad, const char *orientation)
{
  if (orientation && strcmp(orientation, "rotate-0") != 0 && gst_ek_first_time(pad, "orientation"))
    GST_EK_WARNING(element, STREAM, FORMAT,
                   "The stream on %s is tagged %s, but is placed as it is stored. Unless it has "
                   "been turned already, put videoflip video-direction=auto first",
                   GST_PAD_NAME(pad), orientation);
}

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
