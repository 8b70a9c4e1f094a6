#include "upstream.h"

/* GstVideoFilter turns the meta on for their elements, which step through rows by the width. */
static const char *const careless_plugins[] = {"aasink", "cacasink", "effectv", "gaudieffects",
                                               NULL};

static gboolean is_careless(GstElement *element)
{
  GstElementFactory *factory = gst_element_get_factory(element);
  const char *plugin =
      factory ? gst_plugin_feature_get_plugin_name(GST_PLUGIN_FEATURE(factory)) : NULL;

  return plugin && g_strv_contains(careless_plugins, plugin);
}

/* Internal links also lead into and out of bins. `visited` ends the walk in a feedback loop. */
static gboolean leads_to_careless(GstPad *sinkpad, gpointer visited)
{
  g_autoptr(GstPad) peer = gst_pad_get_peer(sinkpad);
  if (!peer || !g_hash_table_add(visited, peer))
    return FALSE;

  g_autoptr(GstElement) element = gst_pad_get_parent_element(peer);
  return (element && is_careless(element)) || gst_pad_forward(peer, leads_to_careless, visited);
}

gboolean gst_ek_upstream_ignores_strides(GstPad *sinkpad)
{
  g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
  return leads_to_careless(sinkpad, visited);
}
