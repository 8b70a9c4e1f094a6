/* The sizes that padborder offers to its neighbours, and the caps that it sends. */
#pragma once

#include "placement/padlayout.h"
#include "properties.h"

/* What `caps` on the pad `from` allow on the other pad, best first and within `filter` (which may
 * be NULL). The last offer is always any size, so that a misfit links and can be reported. */
GstCaps *pad_border_offer_sizes(const PadBorderSettings *settings, GstPadDirection from,
                                const GstCaps *caps, GstCaps *filter);

/* The answer to upstream's caps query, from what the peer of `srcpad` takes. */
GstCaps *pad_border_offer_upstream(const PadBorderSettings *settings, GstPad *sinkpad,
                                   GstPad *srcpad, GstCaps *filter);

/* The layout and the fixed output caps for `input`. NULL, with the reason, if the
 * settings cannot be used or the peer of `srcpad` would not take the result. */
GstCaps *pad_border_output_caps(GstEkPadLayout *layout, const PadBorderSettings *settings,
                                const GstEkInput *input, GstPad *srcpad, GError **error);
