#include "elements.h"

static gboolean plugin_init(GstPlugin *plugin)
{
  return GST_ELEMENT_REGISTER(cannyedge, plugin) && GST_ELEMENT_REGISTER(cropstack, plugin) &&
         GST_ELEMENT_REGISTER(nonlinearfilter, plugin) && GST_ELEMENT_REGISTER(padborder, plugin) &&
         GST_ELEMENT_REGISTER(padstack, plugin) && GST_ELEMENT_REGISTER(totensor, plugin);
}

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, edgekit,
                  "Letterboxes, batches, tensors, edges and rank filters, with OpenCV's results",
                  plugin_init, VERSION, "MIT/X11", PACKAGE, ORIGIN)
