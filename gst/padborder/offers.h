/* The sizes that padborder offers to its neighbours. */
#pragma once

#include "request.h"

/* What `caps` on the pad `from` allow on the other pad, best first and within `filter` (which may
 * be NULL). The last offer is always any size, so that a misfit links and can be reported. */
GstCaps *gst_ek_offer_sizes(const PadBorderRequest *request, GstPadDirection from,
                            const GstCaps *caps, GstCaps *filter);

/* The answer to upstream's caps query, from what the peer of `srcpad` takes. */
GstCaps *gst_ek_offer_upstream(const PadBorderRequest *request, GstPad *sinkpad, GstPad *srcpad,
                               GstCaps *filter);
