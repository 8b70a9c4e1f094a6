/* The type of `mean`, `std` and `pad-value`: one number, or one for each channel.
 *
 * gst-launch-1.0 reads a GstValueArray only between < and >, so this is a string. GObject converts
 * an array or a double to it exactly, and back to an array. */
#pragma once

#include <gst/gst.h>
#include <rules/values.h>

typedef GstEkNumbers ToTensorNumbers;

GType to_tensor_numbers_type(void);

/* From "0.5", "<0.5, 0.5, 0.5>", or the same in Python's brackets or in none. */
ToTensorNumbers to_tensor_numbers_parse(const char *text);
