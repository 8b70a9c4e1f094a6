#include "caps.h"

GstCaps *gst_ek_only_field(const GstCaps *caps, const char *field)
{
  GstCaps *result = gst_caps_new_empty();

  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    const GValue *value =
        field ? gst_structure_get_value(gst_caps_get_structure(caps, i), field) : NULL;
    GstStructure *structure = gst_structure_new_empty("video/x-raw");

    if (value)
      gst_structure_set_value(structure, field, value);
    result = gst_caps_merge_structure_full(result, structure,
                                           gst_caps_features_copy(gst_caps_get_features(caps, i)));
  }
  return result;
}

void gst_ek_prefer(GstCaps **offered, GstCaps *wish, gboolean upstream_is_known)
{
  GstCaps *best = gst_caps_intersect_full(*offered, wish, GST_CAPS_INTERSECT_FIRST);

  if (!upstream_is_known || gst_caps_is_empty(best))
    best = gst_caps_merge(best, gst_caps_ref(*offered));
  gst_caps_take(offered, best);
}

gboolean gst_ek_peer_takes(GstPad *pad, GstCaps *caps)
{
  g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(pad, caps);
  return !gst_caps_is_empty(taken);
}
