/* From the rules' way to refuse a setting to GLib's. */
#pragma once

#include <gst/gst.h>
#include <rules/common.h>

/* Sets `error` to the reason, in valid UTF-8, and returns FALSE. */
static inline gboolean gst_ek_set_reason(GError **error, const GstEkReason *reason)
{
  g_autofree char *message = g_utf8_make_valid(reason->text, -1);

  g_set_error_literal(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, message);
  return FALSE;
}
