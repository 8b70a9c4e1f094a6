/* Log lines, and bus messages whose text is the cause itself, since applications show only the
 * text. Post with no lock held: a synchronous handler may call back into the element. */
#pragma once

#include <gst/gst.h>

/* For class_init: gives the element a debug category. Shared code logs there too. */
void gst_ek_log_register(gpointer klass, const char *name, const char *description);
GstDebugCategory *gst_ek_log_category(gpointer element);

/* For a decision, and for what happens to each frame. */
#define GST_EK_DEBUG(element, ...)                                                                 \
  GST_CAT_DEBUG_OBJECT(gst_ek_log_category(element), element, __VA_ARGS__)
#define GST_EK_LOG(element, ...)                                                                   \
  GST_CAT_LOG_OBJECT(gst_ek_log_category(element), element, __VA_ARGS__)

#define GST_EK_ERROR(element, domain, code, ...)                                                   \
  GST_EK_POST(element, GST_EK_POST_ERROR, domain, code, __VA_ARGS__)

/* An error about caps. Neighbours send the same caps again and again, and it is posted once. */
#define GST_EK_REFUSE(element, domain, code, ...)                                                  \
  GST_EK_POST(element, GST_EK_POST_REFUSAL, domain, code, __VA_ARGS__)

/* The same two for a GError. */
#define GST_EK_ERROR_FOR(element, error) GST_EK_POST_FOR(element, GST_EK_POST_ERROR, error)
#define GST_EK_REFUSE_FOR(element, error) GST_EK_POST_FOR(element, GST_EK_POST_REFUSAL, error)

#define GST_EK_WARNING(element, domain, code, ...)                                                 \
  GST_EK_POST(element, GST_EK_POST_WARNING, domain, code, __VA_ARGS__)

#define GST_EK_OUT_OF_MEMORY(element, what, size)                                                  \
  GST_EK_ERROR(element, RESOURCE, NO_SPACE_LEFT, "Out of memory for %s of %zu bytes", what, size)

/* For warning once: TRUE the first time that an element or pad asks about `topic`, a static string.
 */
gboolean gst_ek_first_time(gpointer object, const char *topic);

/* For when a stream ends: every warning may come again. */
void gst_ek_forget_topics(gpointer object);

/* For when caps have been agreed, or a stream ends: the next refusal is posted. */
void gst_ek_forget_refusal(gpointer element);

typedef enum {
  GST_EK_POST_ERROR,
  GST_EK_POST_REFUSAL,
  GST_EK_POST_WARNING,
} GstEkPost;

#define GST_EK_POST(element, kind, domain, code, ...)                                              \
  gst_ek_post(element, kind, GST_##domain##_ERROR, GST_##domain##_ERROR_##code,                    \
              g_strdup_printf(__VA_ARGS__), __FILE__, GST_FUNCTION, __LINE__)

#define GST_EK_POST_FOR(element, kind, error)                                                      \
  gst_ek_post(element, kind, (error)->domain, (error)->code, g_strdup((error)->message), __FILE__, \
              GST_FUNCTION, __LINE__)

/* Takes `text`. */
void gst_ek_post(gpointer element, GstEkPost kind, GQuark domain, int code, char *text,
                 const char *file, const char *function, int line);
