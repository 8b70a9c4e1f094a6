/* Steering a neighbour's choice of caps. */
#pragma once

#include <gst/gst.h>

/* Video caps with only the memory of `caps`, and `field` unless that is NULL. */
GstCaps *gst_ek_only_field(const GstCaps *caps, const char *field);

/* Narrows `offered` to what suits `wish`, if anything does. Where it is not known what upstream can
 * deliver, the rest follows. */
void gst_ek_prefer(GstCaps **offered, GstCaps *wish, gboolean upstream_is_known);

gboolean gst_ek_peer_takes(GstPad *pad, GstCaps *caps);
