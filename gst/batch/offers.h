/* What the inputs of a batch are offered. */
#pragma once

#include "placement/placement.h"

/* What a batch has from its inputs, beside the format. It ends in NULL. */
extern const char *const gst_ek_inherited_fields[];

/* An input that can deliver the format of `other`, and the colorimetry, frame rate and so on that
 * downstream wants, is offered only that, so converters do convert. Any other still links, so that
 * it gets a message that names the difference. `other` is another input's caps, or NULL. */
void gst_ek_batch_answer_caps_query(GstQuery *query, GstPad *srcpad,
                                    const GstEkPlacement *placement, const GstCaps *other);

/* Offers only steer. This makes a pad accept all that its template has, with or without the
 * optional fields. */
void gst_ek_batch_accept_any_video(GstPad *pad);
