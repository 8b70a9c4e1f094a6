/* Which output formats go with which input, for each value of cannyedge's `output`. */
#pragma once

#include "common/format.h"

/* Whether the output is the input picture, painted on. */
gboolean gst_canny_edge_paints_input(EkCannyOutput output);

/* The other pad's caps for those of the pad in `direction`, best first. */
GstCaps *gst_canny_edge_other_caps(EkCannyOutput output, GstPadDirection direction,
                                   const GstCaps *caps);

/* The best output for fixed input caps, among those on offer, as the peer of `srcpad` likes it. */
GstCaps *gst_canny_edge_choose_output(EkCannyOutput output, const GstCaps *input, GstPad *srcpad,
                                      GstCaps *offer);

/* The part of `caps` that is RGB, in any order and depth. */
GstCaps *gst_canny_edge_rgb_caps(GstCaps *caps);
