/* Placeholder: the element is not written yet. */
#include "elements.h"

static gboolean register_nothing(GstPlugin *plugin)
{
  return TRUE;
}

GST_ELEMENT_REGISTER_DEFINE_CUSTOM(padstack, register_nothing)
