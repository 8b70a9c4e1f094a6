/* What the inputs of a batch are offered. */
#pragma once

#include "placement/placement.h"

/* An input that can deliver the format of `other`, and the colorimetry, frame rate and so on that
 * downstream wants, is offered only that, so converters do convert. Any other still links, so that
 * it gets a message that names the difference. `other` is another input's caps, or NULL. */
void gst_ek_batch_answer_caps_query(GstQuery *query, GstPad *sinkpad, GstPad *srcpad,
                                    const GstEkPlacement *placement, const GstCaps *other);
