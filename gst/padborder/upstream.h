/* Who may draw into the buffers that padborder offers. */
#pragma once

#include <gst/gst.h>

/* Whether an element anywhere before `sinkpad` is known to take a GstVideoMeta and then ignore its
 * strides. */
gboolean gst_ek_upstream_ignores_strides(GstPad *sinkpad);
