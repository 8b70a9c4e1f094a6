/* The keywords that several functions have. Like those of keywords.h, these may set an exception.
 */
#pragma once

#include "call.h"

EkBorderMode read_border_mode(PyObject *keywords);

/* By `border_values`, else `border_value`, else `fill`, else `border_color`. */
EkColor read_border_color(PyObject *keywords, const EkFormat *format, bool has_alpha);

/* For uint8 or uint16. */
EkColor color_of_argb(uint32_t argb, const EkFormat *format, bool has_alpha);

/* {0, 0} if there is none. */
EkRange read_input_range(PyObject *keywords);

static inline bool has_four_channels(const EkFormat *format)
{
  return format->n_components == 4;
}
