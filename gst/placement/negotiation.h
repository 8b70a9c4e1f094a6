/* How padborder and the batches agree on their output with downstream. A target says what
 * downstream takes, the element chooses a size from that, and the target turns the size into caps.
 */
#pragma once

#include "input.h"

/* What the output has from its input, beside the format. It ends in NULL. */
extern const char *const gst_ek_inherited_fields[];

typedef struct {
  GstPad *srcpad;
  GstVideoFormat format; /* that the input is converted to; unknown for none */
  GstEkView view;        /* of the input's picture */
  GstCaps *input;        /* as that view has it, whatever their size says */
  GstEkRatio par;        /* the output's pixel aspect ratio */
  GstCaps *sizes;        /* the output at each size that downstream takes; not empty */
} GstEkTarget;

/* For an input with caps, and a zeroed target. Clear it also after a failure. With `must_convert`,
 * format=auto does not keep the input's format. */
gboolean gst_ek_target_init(GstEkTarget *target, GstPad *srcpad, const GstEkPlacement *placement,
                            const GstEkInput *input, gboolean must_convert, GError **error);
void gst_ek_target_clear(GstEkTarget *target);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GstEkTarget, gst_ek_target_clear)

/* The fixed caps of `n_slots` pictures of that size above each other, or NULL if downstream would
 * not take them. Unless it `keeps_views`, a stereo frame becomes a single picture. */
GstCaps *gst_ek_target_caps(const GstEkTarget *target, GstEkSize size, int n_slots,
                            gboolean keeps_views, GError **error);

/* For an element that asks what would happen: FALSE if downstream would end the stream over caps
 * that gst_ek_target_caps() has given. Only the first caps of a stream can be such. */
gboolean gst_ek_peer_would_start(GstPad *srcpad, GstCaps *caps, int n_slots, GError **error);
