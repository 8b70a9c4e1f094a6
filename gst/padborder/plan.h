/* Asks downstream what it takes, and turns a request into a layout and output caps. */
#pragma once

#include "layout.h"

/* The fixed output caps for the fixed `input`. NULL, with the reason, if the request cannot be met
 * or the peer of `srcpad` would not take the result. */
GstCaps *gst_ek_pad_plan(GstEkPadLayout *layout, const GstEkPadRequest *request, GstCaps *input,
                         GstPad *srcpad, GError **error);
