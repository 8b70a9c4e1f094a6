#pragma once

#include <gst/gst.h>

GST_ELEMENT_REGISTER_DECLARE(cannyedge);
GST_ELEMENT_REGISTER_DECLARE(nonlinearfilter);
GST_ELEMENT_REGISTER_DECLARE(padborder);
GST_ELEMENT_REGISTER_DECLARE(padstack);
