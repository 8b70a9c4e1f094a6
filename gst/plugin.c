#include "batch/metas.h"
#include "cannyedge/points.h"
#include "elements.h"
#include "placement/picturemeta.h"

static gboolean plugin_init(GstPlugin *plugin)
{
  /* A process that only receives frames reads their metas without making any element. */
  gst_ek_picture_meta_register();
  gst_ek_batch_meta_register();
  gst_canny_edge_meta_register();

  return GST_ELEMENT_REGISTER(cannyedge, plugin) && GST_ELEMENT_REGISTER(cropstack, plugin) &&
         GST_ELEMENT_REGISTER(nonlinearfilter, plugin) && GST_ELEMENT_REGISTER(padborder, plugin) &&
         GST_ELEMENT_REGISTER(padstack, plugin) && GST_ELEMENT_REGISTER(totensor, plugin) &&
         GST_ELEMENT_REGISTER(unpad, plugin);
}

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, edgekit,
                  "Letterboxes, batches, tensors, edges and rank filters, with OpenCV's results",
                  plugin_init, VERSION, "MIT/X11", PACKAGE, ORIGIN)
