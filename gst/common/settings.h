/* The properties that the elements share, and what they need to declare their own. */
#pragma once

#include "color.h"

/* For a property that can change while PLAYING, and one that also suits a GstController curve. */
#define GST_EK_PARAM_LIVE (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)
#define GST_EK_PARAM_CURVE (GST_EK_PARAM_LIVE | GST_PARAM_CONTROLLABLE)

/* A property of an enum type that is registered on first use and marked as plugin API. `values`
 * is static and ends in {0}. */
GParamSpec *gst_ek_param_spec_enum(const char *name, const char *nick, const char *blurb,
                                   const char *type_name, const GEnumValue *values,
                                   int default_value, GParamFlags flags);

typedef enum {
  GST_EK_BACKEND_AUTO,
  GST_EK_BACKEND_CPU,
  GST_EK_BACKEND_CUDA,
} GstEkBackend;

enum {
  GST_EK_PROP_BORDER_MODE = 1,
  GST_EK_PROP_BORDER_VALUE,
  GST_EK_PROP_BORDER_COLOR,
  GST_EK_PROP_BORDER_VALUES,
  GST_EK_PROP_FILL,
  GST_EK_PROP_N_THREADS,
  GST_EK_PROP_BACKEND,
  GST_EK_PROP_ACTIVE_BACKEND,
  GST_EK_PROP_FIRST_FREE, /* an element numbers its own from here */
};

typedef struct {
  int values[GST_VIDEO_MAX_COMPONENTS];
  int count; /* as given, which may be more than were kept */
} GstEkSamples;

/* Plain values, so that an assignment is a snapshot. */
typedef struct {
  EkBorderMode border_mode;
  int border_value; /* -1 is unset */
  guint32 border_color;
  gboolean has_fill; /* which gave border_color */
  GstEkSamples border_values;
  guint n_threads;
  GstEkBackend backend;
  const char *active_backend;
} GstEkSettings;

/* n-threads, backend and active-backend. Construction sets defaults. */
void gst_ek_settings_install_backend(GObjectClass *klass);

/* Those, border-mode and border-value. */
void gst_ek_settings_install(GObjectClass *klass, EkBorderMode default_mode);

/* border-color, border-values and fill. */
void gst_ek_settings_install_colors(GObjectClass *klass);

/* For the `default` of an element's switch, with the object lock held. */
void gst_ek_settings_set(GstEkSettings *settings, GObject *object, guint id, const GValue *value,
                         GParamSpec *spec);
void gst_ek_settings_get(const GstEkSettings *settings, GObject *object, guint id, GValue *value,
                         GParamSpec *spec);

/* The constant border's colour: border-values, else border-value, else border-color. It fails for
 * too few values for the format, or more than four. */
gboolean gst_ek_settings_border_color(const GstEkSettings *settings, const GstVideoInfo *info,
                                      EkColor *color, GError **error);
