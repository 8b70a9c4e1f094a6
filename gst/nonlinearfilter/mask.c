#include "mask.h"

#include <math.h>

#include "common/reason.h"

gboolean gst_ek_mask_parse(GstEkMask *mask, const char *text, GError **error)
{
  GstEkReason reason;

  return gst_ek_mask_read(mask, text, &reason) || gst_ek_set_reason(error, &reason);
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
