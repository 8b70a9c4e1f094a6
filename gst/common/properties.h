/* Properties that are rows of a table, each naming a field of the element's settings struct.
 *
 * An element keeps that struct twice. Any thread writes `requested`, under the object lock. The
 * streaming thread copies it to `active` before a frame, and works from there.
 *
 * One rule serves every value that is refused. If the element starts with it, that is an error. If
 * it is set later, one warning is posted, and the old value stays in force and reads back. A value
 * is refused as it is set where that needs no stream to tell, and otherwise when it is settled. */
#pragma once

#include <gst/gst.h>

typedef struct {
  int n, d;
} GstEkRatio;

typedef struct {
  int values[4];
  int count; /* as given, which may be more than were kept */
} GstEkInts;

/* Each with the type of its field. */
typedef enum {
  GST_EK_TYPE_BOOLEAN, /* gboolean */
  GST_EK_TYPE_INT,     /* int */
  GST_EK_TYPE_UINT,    /* guint, or an int if the range fits that */
  GST_EK_TYPE_UINT64,  /* guint64 */
  GST_EK_TYPE_DOUBLE,  /* double */
  GST_EK_TYPE_ENUM,    /* int */
  GST_EK_TYPE_RATIO,   /* GstEkRatio, not negative */
  GST_EK_TYPE_INTS,    /* GstEkInts */
  GST_EK_TYPE_TEXT,    /* char *, as it was set; NULL if it is empty */
  GST_EK_TYPE_STATUS,  /* const char *, static and read-only */
} GstEkType;

/* When a property may change. */
#define GST_EK_READY GST_PARAM_MUTABLE_READY
#define GST_EK_LIVE GST_PARAM_MUTABLE_PLAYING
#define GST_EK_CURVE (GST_PARAM_MUTABLE_PLAYING | GST_PARAM_CONTROLLABLE)

/* Added where the input or downstream may not allow a value, so that settling can undo it. */
#define GST_EK_NEGOTIATED (GST_PARAM_USER_SHIFT << 1)

typedef struct {
  const char *name, *description;
  gsize offset, size;
  guint flags;
  GstEkType type;
  double least, most, initial;

  const char *enum_name;
  const GEnumValue *enum_values; /* they end in {0} */

  const char *initial_text;

  /* Optional. An enum that is registered elsewhere, or a type that derives from G_TYPE_STRING. */
  GType (*get_type)(void);

  /* Optional. For a text or a list, fills the fields that it stands for, or leaves them alone and
   * fails. For another type, follows a value that has been set. `part` is the table's struct. */
  gboolean (*parse)(gpointer part, GError **error);
} GstEkProperty;

/* A row is {"name", "Description", GST_EK_FIELD(Struct, field), flags, and one of these}. */
#define GST_EK_FIELD(Struct, field) offsetof(Struct, field), sizeof(((Struct *)0)->field)
#define GST_EK_NUMBER(kind, from, to, start)                                                       \
  .type = GST_EK_TYPE_##kind, .least = (from), .most = (to), .initial = (start)
#define GST_EK_BOOLEAN .type = GST_EK_TYPE_BOOLEAN
#define GST_EK_RATIO .type = GST_EK_TYPE_RATIO
#define GST_EK_INTS(from, to, count) GST_EK_NUMBER(INTS, from, to, count)
#define GST_EK_ENUM(name, values, start)                                                           \
  .type = GST_EK_TYPE_ENUM, .enum_name = (name), .enum_values = (values), .initial = (start)
#define GST_EK_TEXT(start, parser)                                                                 \
  .type = GST_EK_TYPE_TEXT, .initial_text = (start), .parse = (parser)

/* A table, which ends in {0}, and where its struct lies in the element's. */
typedef struct {
  const GstEkProperty *table;
  gsize offset;
} GstEkPart;

#define GST_EK_MAX_PROPERTIES 64

typedef struct GstEkProperties GstEkProperties;

typedef struct {
  gsize size;         /* of the settings */
  GstEkPart parts[9]; /* at least the last is empty */
  /* Optional. Fails for settings that no stream could use. */
  gboolean (*check)(gconstpointer settings, GError **error);
  /* Optional. For active settings that are new; see gst_ek_properties_check_effect(). */
  void (*warn)(GstEkProperties *self);
} GstEkSchema;

struct GstEkProperties {
  GstElement *element;
  const GstEkSchema *schema;
  gpointer requested, active;
  gboolean is_unsettled; /* `active` has changed since it was settled */

  /*< private >*/
  gboolean is_started, has_changed; /* under the object lock */
  gpointer settled;                 /* the last that worked, or that the element started with */
  gboolean was_refused;
  /* By a property's id, the number of the g_object_set() that gave its requested or active value.
   */
  guint64 n_calls, call_of[GST_EK_MAX_PROPERTIES], active_call_of[GST_EK_MAX_PROPERTIES];
};

/* For class_init. It also provides set_property and get_property. */
void gst_ek_properties_install(gpointer klass, const GstEkSchema *schema);

/* After that, for an enum of a shared table that starts otherwise in this element. */
void gst_ek_properties_set_default(gpointer klass, const char *name, int value);

/* For the final class's instance_init, with both structs zeroed; and for finalize. */
void gst_ek_properties_init(GstEkProperties *self, GstElement *element, const GstEkSchema *schema,
                            gpointer requested, gpointer active);
void gst_ek_properties_clear(GstEkProperties *self);

/* Starting posts the error if it fails. */
gboolean gst_ek_properties_start(GstEkProperties *self);
void gst_ek_properties_stop(GstEkProperties *self);

/* The rest is for the streaming thread, with no lock held. This makes the requested settings
 * active. */
void gst_ek_properties_snapshot(GstEkProperties *self);

/* Whether a negotiated property has an active value that is yet to be settled. */
gboolean gst_ek_properties_need_negotiation(const GstEkProperties *self);

/* Makes the stream ready for the active settings, or fails. It may be called several times, and the
 * last call counts. */
typedef gboolean (*GstEkApplyFunc)(gpointer data, GError **error);

/* Applies the active settings. If that fails, the new values of negotiated properties that are to
 * blame are undone, with a warning. FALSE if the old ones do not work either. */
gboolean gst_ek_properties_settle(GstEkProperties *self, GstEkApplyFunc apply, gpointer data,
                                  GError **error);

/* Whether the active value is not the default. FALSE for a property that the element lacks. */
gboolean gst_ek_properties_is_set(GstEkProperties *self, const char *name);

/* Warns once if a property is set and `is_idle`: "<name> has no effect <reason>". */
void gst_ek_properties_check_effect(GstEkProperties *self, const char *name, gboolean is_idle,
                                    const char *reason);

/* Sets `error` to a fault in the settings, and is FALSE. */
#define GST_EK_BAD_SETTING(error, ...)                                                             \
  (g_set_error(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, __VA_ARGS__), FALSE)
