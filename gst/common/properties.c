#include "properties.h"

#include "log.h"
#include "values.h"

#define PROPERTIES_KEY g_quark_from_static_string("edgekit-properties")

/* Rows ========================================================================================= */

/* A row's number, from 1, is its property's id. */
typedef struct {
  const GstEkPart *part;
  const GstEkProperty *property; /* NULL after the last */
  guint id;
} Row;

static Row first_row(const GstEkSchema *schema)
{
  return (Row){schema->parts, schema->parts->table, 1};
}

static Row next_row(Row row)
{
  if (row.property[1].name)
    return (Row){row.part, row.property + 1, row.id + 1};
  return (Row){row.part + 1, row.part[1].table, row.id + 1};
}

#define FOR_EACH_ROW(row, schema)                                                                  \
  for (Row row = first_row(schema); (row).property; (row) = next_row(row))

static Row row_named(const GstEkSchema *schema, const char *name)
{
  Row row = first_row(schema);

  while (row.property && strcmp(row.property->name, name) != 0)
    row = next_row(row);
  return row;
}

static gpointer field_of(gconstpointer settings, Row row)
{
  return (guint8 *)settings + row.part->offset + row.property->offset;
}

static gboolean same_value(gconstpointer a, gconstpointer b, Row row)
{
  return memcmp(field_of(a, row), field_of(b, row), row.property->size) == 0;
}

static char *text_of(gconstpointer settings, Row row)
{
  return row.property->type == GST_EK_TYPE_TEXT ? *(char **)field_of(settings, row) : NULL;
}

static gboolean parse(gpointer settings, Row row, GError **error)
{
  return !row.property->parse || row.property->parse((guint8 *)settings + row.part->offset, error);
}

static void release_text(char *text)
{
  if (text)
    g_ref_string_release(text);
}

/* Whole settings, each of which holds a reference to its texts ================================= */

static void clear_settings(const GstEkSchema *schema, gpointer settings)
{
  FOR_EACH_ROW (row, schema)
    release_text(text_of(settings, row));
}

static void copy_settings(const GstEkSchema *schema, gpointer to, gconstpointer from)
{
  FOR_EACH_ROW (row, schema)
    if (text_of(from, row))
      g_ref_string_acquire(text_of(from, row));
  clear_settings(schema, to);
  memcpy(to, from, schema->size);
}

static gpointer clone_settings(const GstEkSchema *schema, gconstpointer settings)
{
  gpointer clone = g_malloc0(schema->size);

  copy_settings(schema, clone, settings);
  return clone;
}

static void free_settings(const GstEkSchema *schema, gpointer settings)
{
  clear_settings(schema, settings);
  g_free(settings);
}

static gboolean check_settings(const GstEkSchema *schema, gconstpointer settings, GError **error)
{
  return !schema->check || schema->check(settings, error);
}

static void store(gpointer settings, Row row, const GValue *value)
{
  char *old = text_of(settings, row);

  gst_ek_property_store(row.property, field_of(settings, row), value);
  release_text(old);
}

/* Setting and getting ========================================================================== */

static void warn_of_refusal(GstEkProperties *self, const GError *reason)
{
  GST_EK_WARNING(self->element, LIBRARY, SETTINGS, "%s. The old value stays", reason->message);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstEkProperties *self = g_object_get_qdata(object, PROPERTIES_KEY);
  const Row row = row_named(self->schema, spec->name);
  g_autoptr(GError) error = NULL;

  GST_OBJECT_LOCK(object);
  gpointer changed = clone_settings(self->schema, self->requested);
  store(changed, row, value);

  const gboolean is_valid =
      parse(changed, row, &error) && check_settings(self->schema, changed, &error);
  const gboolean is_taken = is_valid || !self->is_started;
  /* One property may stand for several, as `borders` does. */
  FOR_EACH_ROW (other, self->schema)
    if (is_taken && !same_value(changed, self->requested, other))
      self->call_of[other.id] = self->n_calls;
  if (is_taken)
    copy_settings(self->schema, self->requested, changed);
  self->has_changed = FALSE;
  GST_OBJECT_UNLOCK(object);

  free_settings(self->schema, changed);
  if (!is_taken)
    warn_of_refusal(self, error);
}

/* GObject calls this at the end of a g_object_set(), whose values so take effect together. */
static void dispatch_properties_changed(GObject *object, guint count, GParamSpec **specs)
{
  GstEkProperties *self = g_object_get_qdata(object, PROPERTIES_KEY);

  GST_OBJECT_LOCK(object);
  self->has_changed = TRUE;
  self->n_calls++;
  GST_OBJECT_UNLOCK(object);
  G_OBJECT_CLASS(g_type_class_peek(GST_TYPE_ELEMENT))
      ->dispatch_properties_changed(object, count, specs);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstEkProperties *self = g_object_get_qdata(object, PROPERTIES_KEY);
  const Row row = row_named(self->schema, spec->name);

  GST_OBJECT_LOCK(object);
  gst_ek_property_load(row.property, field_of(self->requested, row), value);
  GST_OBJECT_UNLOCK(object);
}

void gst_ek_properties_install(gpointer klass, const GstEkSchema *schema)
{
  G_OBJECT_CLASS(klass)->set_property = set_property;
  G_OBJECT_CLASS(klass)->get_property = get_property;
  G_OBJECT_CLASS(klass)->dispatch_properties_changed = dispatch_properties_changed;
  FOR_EACH_ROW (row, schema) {
    g_assert(row.id < GST_EK_MAX_PROPERTIES);
    g_object_class_install_property(klass, row.id, gst_ek_property_spec(row.property));
  }
}

void gst_ek_properties_set_default(gpointer klass, const char *name, int value)
{
  G_PARAM_SPEC_ENUM(g_object_class_find_property(klass, name))->default_value = value;
}

static GParamSpec *spec_of(const GstEkProperties *self, Row row)
{
  return g_object_class_find_property(G_OBJECT_GET_CLASS(self->element), row.property->name);
}

void gst_ek_properties_init(GstEkProperties *self, GstElement *element, const GstEkSchema *schema,
                            gpointer requested, gpointer active)
{
  *self = (GstEkProperties){element, schema, requested, active, .settled = g_malloc0(schema->size)};
  g_object_set_qdata(G_OBJECT(element), PROPERTIES_KEY, self);
  FOR_EACH_ROW (row, schema) {
    store(requested, row, g_param_spec_get_default_value(spec_of(self, row)));
    if (row.property->type == GST_EK_TYPE_INTS)
      ((GstEkInts *)field_of(requested, row))->count = (int)row.property->initial;
    if (row.property->type == GST_EK_TYPE_TEXT)
      parse(requested, row, NULL);
  }
}

void gst_ek_properties_clear(GstEkProperties *self)
{
  clear_settings(self->schema, self->requested);
  clear_settings(self->schema, self->active);
  free_settings(self->schema, self->settled);
}

/* Streams ====================================================================================== */

gboolean gst_ek_properties_start(GstEkProperties *self)
{
  g_autoptr(GError) error = NULL;

  GST_OBJECT_LOCK(self->element);
  FOR_EACH_ROW (row, self->schema)
    if (!error && (text_of(self->requested, row) || row.property->type == GST_EK_TYPE_INTS))
      parse(self->requested, row, &error);
  self->is_started = !error && check_settings(self->schema, self->requested, &error);
  copy_settings(self->schema, self->active, self->requested);
  copy_settings(self->schema, self->settled, self->requested);
  GST_OBJECT_UNLOCK(self->element);

  self->is_unsettled = TRUE;
  self->was_refused = FALSE;
  if (error)
    GST_EK_ERROR_FOR(self->element, error);
  return !error;
}

void gst_ek_properties_stop(GstEkProperties *self)
{
  GST_OBJECT_LOCK(self->element);
  self->is_started = FALSE;
  GST_OBJECT_UNLOCK(self->element);
}

void gst_ek_properties_snapshot(GstEkProperties *self)
{
  GST_OBJECT_LOCK(self->element);
  if (self->has_changed) {
    copy_settings(self->schema, self->active, self->requested);
    memcpy(self->active_call_of, self->call_of, sizeof self->call_of);
  }
  self->is_unsettled |= self->has_changed;
  self->has_changed = FALSE;
  GST_OBJECT_UNLOCK(self->element);
}

static gboolean is_suspect(const GstEkProperties *self, gconstpointer refused, Row row)
{
  return row.property->flags & GST_EK_NEGOTIATED && !same_value(refused, self->settled, row);
}

gboolean gst_ek_properties_need_negotiation(const GstEkProperties *self)
{
  FOR_EACH_ROW (row, self->schema)
    if (is_suspect(self, self->active, row))
      return TRUE;
  return FALSE;
}

static void copy_value(gpointer to, gconstpointer from, Row row)
{
  if (text_of(from, row))
    g_ref_string_acquire(text_of(from, row));
  release_text(text_of(to, row));
  memcpy(field_of(to, row), field_of(from, row), row.property->size);
  if (row.property->type == GST_EK_TYPE_TEXT)
    parse(to, row, NULL);
}

#define ALL_CALLS G_MAXUINT64

static void take_values(GstEkProperties *self, gconstpointer wanted, guint64 call,
                        gconstpointer from)
{
  FOR_EACH_ROW (row, self->schema)
    if (is_suspect(self, wanted, row) &&
        (call == ALL_CALLS || self->active_call_of[row.id] == call))
      copy_value(self->active, from, row);
}

/* The earliest call from `first` on that set a suspect, or ALL_CALLS. */
static guint64 next_call(const GstEkProperties *self, gconstpointer wanted, guint64 first)
{
  guint64 next = ALL_CALLS;

  FOR_EACH_ROW (row, self->schema)
    if (is_suspect(self, wanted, row) && self->active_call_of[row.id] >= first)
      next = MIN(next, self->active_call_of[row.id]);
  return next;
}

/* The old values read back, unless they have been set again since. A curve keeps its own, which it
 * does not set twice, so that it is tried again with the next change. It gets one warning until it
 * returns to what works. */
static void refuse_call(GstEkProperties *self, gconstpointer wanted, guint64 call,
                        const GError *reason)
{
  gboolean warns = !self->was_refused;

  take_values(self, wanted, call, self->settled);
  FOR_EACH_ROW (row, self->schema) {
    if (!is_suspect(self, wanted, row) || self->active_call_of[row.id] != call)
      continue;
    g_autoptr(GstControlBinding) curve =
        gst_object_get_control_binding(GST_OBJECT(self->element), row.property->name);
    if (curve && !gst_control_binding_is_disabled(curve))
      continue;

    GST_OBJECT_LOCK(self->element);
    if (self->call_of[row.id] == call)
      copy_value(self->requested, self->settled, row);
    GST_OBJECT_UNLOCK(self->element);
    g_object_notify(G_OBJECT(self->element), row.property->name);
    warns = TRUE;
  }
  if (warns)
    warn_of_refusal(self, reason);
}

/* Goes back to the old values, and then through the calls in their order, as if each had come
 * before a frame of its own. */
static gboolean apply_one_by_one(GstEkProperties *self, GstEkApplyFunc apply, gpointer data)
{
  gpointer wanted = clone_settings(self->schema, self->active);

  take_values(self, wanted, ALL_CALLS, self->settled);

  gboolean works = apply(data, NULL);
  for (guint64 call = next_call(self, wanted, 0); works && call != ALL_CALLS;
       call = next_call(self, wanted, call + 1)) {
    g_autoptr(GError) reason = NULL;

    take_values(self, wanted, call, wanted);
    if (apply(data, &reason))
      continue;
    refuse_call(self, wanted, call, reason);
    works = apply(data, NULL);
  }
  if (!works)
    copy_settings(self->schema, self->active, wanted);
  free_settings(self->schema, wanted);
  return works;
}

gboolean gst_ek_properties_settle(GstEkProperties *self, GstEkApplyFunc apply, gpointer data,
                                  GError **error)
{
  g_autoptr(GError) reason = NULL;

  if (!apply(data, &reason) &&
      !(gst_ek_properties_need_negotiation(self) && apply_one_by_one(self, apply, data))) {
    g_propagate_error(error, g_steal_pointer(&reason));
    return FALSE;
  }
  if (!self->is_unsettled)
    return TRUE;
  self->is_unsettled = FALSE;
  self->was_refused = reason != NULL;
  copy_settings(self->schema, self->settled, self->active);
  if (self->schema->warn)
    self->schema->warn(self);
  return TRUE;
}

gboolean gst_ek_properties_is_set(GstEkProperties *self, const char *name)
{
  const Row row = row_named(self->schema, name);
  g_auto(GValue) value = G_VALUE_INIT;

  if (!row.property)
    return FALSE;

  GParamSpec *spec = spec_of(self, row);
  gst_ek_property_load(row.property, field_of(self->active, row),
                       g_value_init(&value, spec->value_type));
  return gst_value_compare(&value, g_param_spec_get_default_value(spec)) != GST_VALUE_EQUAL;
}

void gst_ek_properties_check_effect(GstEkProperties *self, const char *name, gboolean is_idle,
                                    const char *reason)
{
  if (is_idle && gst_ek_properties_is_set(self, name) && gst_ek_first_time(self->element, name))
    GST_EK_WARNING(self->element, LIBRARY, SETTINGS, "%s has no effect %s", name, reason);
}
