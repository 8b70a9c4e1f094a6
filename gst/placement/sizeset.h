/* A width or height in caps: an int, a range with a step, or a list of either. A field that is
 * absent is passed as NULL, and stands for any size. */
#pragma once

#include <gst/gst.h>

/* How padding changes a free axis: it adds `border`, then rounds up to `multiple`. */
typedef struct {
  int border, multiple;
} GstEkAxisRule;

/* The smallest of `sizes` that is at least `size`, or 0. */
int gst_ek_sizes_at_least(const GValue *sizes, int size);

int gst_ek_sizes_largest(const GValue *sizes);

/* Sets the unset `result` to the outputs that the inputs `sizes` give, or, from GST_PAD_SRC, to the
 * inputs that fill the outputs `sizes`. Returns FALSE if there are none. */
gboolean gst_ek_sizes_transform(GValue *result, const GValue *sizes, GstEkAxisRule rule,
                                GstPadDirection from);

/* Sets the unset `result` to the sizes from 1 to `largest`. */
void gst_ek_sizes_up_to(GValue *result, int largest);
