/* Who may draw into the buffers that padborder offers. */
#pragma once

#include <gst/gst.h>

/* Whether an element anywhere before `sinkpad` may take a GstVideoMeta and then ignore its strides.
 */
gboolean gst_ek_upstream_may_ignore_strides(GstPad *sinkpad);
