/* nonlinearfilter's work on one frame. These are methods of GstEkFilterClass. */
#pragma once

#include "common/filter.h"

GstEkInputUse nonlinear_filter_input_use(GstEkFilter *filter);
gboolean nonlinear_filter_process(GstEkFilter *filter, const GstEkFrame *out, const GstEkFrame *in);
