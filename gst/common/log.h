/* Bus messages whose text is the cause itself, since applications show only the text. */
#pragma once

#include <gst/gst.h>

#define GST_EK_ERROR(element, domain, code, ...)                                                   \
  GST_EK_POST(element, GST_MESSAGE_ERROR, domain, code, __VA_ARGS__)

#define GST_EK_WARNING(element, domain, code, ...)                                                 \
  GST_EK_POST(element, GST_MESSAGE_WARNING, domain, code, __VA_ARGS__)

#define GST_EK_POST(element, type, domain, code, ...)                                              \
  gst_element_message_full(GST_ELEMENT_CAST(element), type, GST_##domain##_ERROR,                  \
                           GST_##domain##_ERROR_##code, g_strdup_printf(__VA_ARGS__), NULL,        \
                           __FILE__, GST_FUNCTION, __LINE__)
