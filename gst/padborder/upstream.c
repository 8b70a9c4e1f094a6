#include "upstream.h"

#include <gst/video/gstvideofilter.h>

static const char *const plugins_that_follow_strides[] = {
    "edgekit", "videobox", "videoconvertscale", "videocrop", "videofilter", NULL};

/* GstVideoFilter accepts a GstVideoMeta on behalf of its subclasses, and dozens of them step
 * through rows by the width. */
static gboolean is_doubtful(GstElement *element)
{
  if (!GST_IS_VIDEO_FILTER(element))
    return FALSE;

  GstElementFactory *factory = gst_element_get_factory(element);
  const char *plugin =
      factory ? gst_plugin_feature_get_plugin_name(GST_PLUGIN_FEATURE(factory)) : NULL;
  return !plugin || !g_strv_contains(plugins_that_follow_strides, plugin);
}

/* Internal links also lead into and out of bins. `visited` ends the walk in a feedback loop. */
static gboolean leads_to_doubtful(GstPad *sinkpad, gpointer visited)
{
  g_autoptr(GstPad) peer = gst_pad_get_peer(sinkpad);
  if (!peer || !g_hash_table_add(visited, peer))
    return FALSE;

  g_autoptr(GstElement) element = gst_pad_get_parent_element(peer);
  return is_doubtful(element) || gst_pad_forward(peer, leads_to_doubtful, visited);
}

gboolean gst_ek_upstream_may_ignore_strides(GstPad *sinkpad)
{
  g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
  return leads_to_doubtful(sinkpad, visited);
}
