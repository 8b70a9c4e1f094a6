/* How padborder and the batches agree on their output with downstream. A target says what
 * downstream takes, the element chooses a size from that, and the target turns the size into caps.
 */
#pragma once

#include "geometry.h"

/* What the output has from its input, beside the format. It ends in NULL. */
extern const char *const gst_ek_inherited_fields[];

typedef struct {
  GstPad *srcpad;
  GstCaps *input;    /* converted to the output's format */
  GstVideoInfo info; /* the same */
  GstEkRatio par;    /* the output's pixel aspect ratio */
  GstCaps *sizes;    /* the output at each size that downstream takes; not empty */
} GstEkTarget;

/* For fixed `input` caps and a zeroed target. Clear it also after a failure. */
gboolean gst_ek_target_init(GstEkTarget *target, GstPad *srcpad, const GstEkPlacement *placement,
                            const GstCaps *input, GError **error);
void gst_ek_target_clear(GstEkTarget *target);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GstEkTarget, gst_ek_target_clear)

/* The fixed caps of `n_slots` pictures of that size above each other, or NULL if downstream would
 * not take them. Unless it `keeps_views`, a stereo frame becomes a single picture. */
GstCaps *gst_ek_target_caps(const GstEkTarget *target, GstEkSize size, int n_slots,
                            gboolean keeps_views, GError **error);
