/* Steering a neighbour's choice of caps. */
#pragma once

#include <gst/gst.h>

/* Video caps with only the memory of `caps`, and `field` unless that is NULL. */
GstCaps *gst_ek_only_field(const GstCaps *caps, const char *field);

/* Narrows `offered` to what suits `wish`, if anything does. Where it is not known what upstream can
 * deliver, the rest follows. */
void gst_ek_prefer(GstCaps **offered, GstCaps *wish, gboolean upstream_is_known);

gboolean gst_ek_peer_takes(GstPad *pad, GstCaps *caps);

/* Our elements link to any video, so that they can post the reason for a misfit, and that ends the
 * stream. This asks whether the stream would go on with caps of `n_slots` pictures. FALSE comes
 * with the reason. */
gboolean gst_ek_peer_would_follow(GstPad *srcpad, GstCaps *caps, int n_slots, GError **error);

/* The other side. TRUE if `query` is that question. */
gboolean gst_ek_parse_follow_query(GstQuery *query, GstCaps **caps, int *n_slots);
void gst_ek_refuse_follow_query(GstQuery *query, const GError *reason);
