#include "mask.h"

#include <math.h>

gboolean gst_ek_mask_parse(GstEkMask *mask, const char *text, GError **error)
{
  GstEkReason reason;

  if (gst_ek_mask_read(mask, text, &reason))
    return TRUE;

  g_autofree char *message = g_utf8_make_valid(reason.text, -1);
  g_set_error_literal(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, message);
  return FALSE;
}

char *gst_ek_mask_as_square(const char *text)
{
  GstEkMask mask = {0};

  if (!gst_ek_mask_parse(&mask, text, NULL) || mask.height != 1 || strchr(text, '/'))
    return NULL;

  const int side = (int)lround(sqrt(mask.width));
  if (side == 1 || side * side != mask.width)
    return NULL;

  GString *square = g_string_new(NULL);
  for (int i = 0; i < mask.width; i++)
    g_string_append_printf(square, i > 0 && i % side == 0 ? "/%d" : "%d", mask.cells[i]);
  return g_string_free(square, FALSE);
}
