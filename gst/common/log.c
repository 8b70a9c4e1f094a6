#include "log.h"

#define CATEGORY g_quark_from_static_string("edgekit-category")
#define TOPICS "edgekit-topics"
#define REFUSAL "edgekit-refusal"

void gst_ek_log_register(gpointer klass, const char *name, const char *description)
{
  GstDebugCategory *category = NULL;

  GST_DEBUG_CATEGORY_INIT(category, name, 0, description);
  g_type_set_qdata(G_TYPE_FROM_CLASS(klass), CATEGORY, category);
}

GstDebugCategory *gst_ek_log_category(gpointer element)
{
  gpointer category = g_type_get_qdata(G_OBJECT_TYPE(element), CATEGORY);
  return category ? category : GST_CAT_DEFAULT;
}

gboolean gst_ek_first_time(gpointer object, const char *topic)
{
  GST_OBJECT_LOCK(object);
  GHashTable *topics = g_object_get_data(object, TOPICS);
  if (!topics) {
    topics = g_hash_table_new(g_str_hash, g_str_equal);
    g_object_set_data_full(object, TOPICS, topics, (GDestroyNotify)g_hash_table_unref);
  }
  const gboolean is_first = g_hash_table_add(topics, (gpointer)topic);
  GST_OBJECT_UNLOCK(object);
  return is_first;
}

static void forget(gpointer object, const char *key)
{
  GST_OBJECT_LOCK(object);
  g_object_set_data(object, key, NULL);
  GST_OBJECT_UNLOCK(object);
}

void gst_ek_forget_topics(gpointer object)
{
  forget(object, TOPICS);
}

void gst_ek_forget_refusal(gpointer element)
{
  forget(element, REFUSAL);
}

static gboolean repeats_refusal(gpointer element, const char *text)
{
  GST_OBJECT_LOCK(element);
  const gboolean repeats = g_strcmp0(g_object_get_data(element, REFUSAL), text) == 0;
  g_object_set_data_full(element, REFUSAL, g_strdup(text), g_free);
  GST_OBJECT_UNLOCK(element);
  return repeats;
}

void gst_ek_post(gpointer element, GstEkPost kind, GQuark domain, int code, char *text,
                 const char *file, const char *function, int line)
{
  if (kind == GST_EK_POST_REFUSAL && repeats_refusal(element, text)) {
    g_free(text);
    return;
  }
  GST_CAT_WARNING_OBJECT(gst_ek_log_category(element), element, "%s", text);
  gst_element_message_full(element,
                           kind == GST_EK_POST_WARNING ? GST_MESSAGE_WARNING : GST_MESSAGE_ERROR,
                           domain, code, text, NULL, file, function, line);
}
