#include "common.h"

#include <stdarg.h>
#include <stdio.h>

bool gst_ek_refuse(GstEkReason *reason, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  (void)vsnprintf(reason->text, sizeof reason->text, format, arguments);
  va_end(arguments);
  return false;
}
