/* Asks downstream what it takes, and turns a request into a layout and output caps. */
#pragma once

#include "layout.h"

/* The fixed output caps for the fixed `input`. NULL, with the reason, if the request cannot be met
 * or the peer of `srcpad` would not take the result. */
GstCaps *pad_border_plan(PadBorderLayout *layout, const PadBorderRequest *request, GstCaps *input,
                         GstPad *srcpad, GError **error);
