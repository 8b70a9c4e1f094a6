/* Sets a field whose name is a string literal, for structures that are made by the thousand. */
#pragma once

#include <gst/gst.h>

#if GST_CHECK_VERSION(1, 26, 0)

#define GST_EK_SET_FIELD(fields, name, type, value)                                                \
  gst_structure_set(fields, name, type, value, NULL)

#else

/* These releases look up each name under a global lock. Here that is done once, into `known`. */
static inline GQuark gst_ek_field_id(int *known, const char *name)
{
  if (!g_atomic_int_get(known))
    g_atomic_int_set(known, (int)g_quark_from_static_string(name));
  return (GQuark)g_atomic_int_get(known);
}

#define GST_EK_SET_FIELD(fields, name, type, value)                                                \
  do {                                                                                             \
    static int known;                                                                              \
    gst_structure_id_set(fields, gst_ek_field_id(&known, name), type, value, NULL);                \
  } while (0)

#endif
