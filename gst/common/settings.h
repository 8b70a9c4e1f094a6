/* The properties that the elements share. Every element's settings start with these. */
#pragma once

#include "color.h"
#include "properties.h"

typedef enum {
  GST_EK_BACKEND_AUTO,
  GST_EK_BACKEND_CPU,
  GST_EK_BACKEND_CUDA,
} GstEkBackend;

#define GST_EK_ANY_DEVICE (-1)

typedef struct {
  guint n_threads;
  GstEkBackend backend;
  int cuda_device; /* or GST_EK_ANY_DEVICE */
  const char *active_backend;

  EkBorderMode border_mode;
  int border_value; /* -1 is unset */

  guint32 border_color;
  GstEkInts border_values;
  char *fill;
} GstEkSettings;

/* The tables of those three groups. An element takes the first, two or all. */
extern const GstEkProperty gst_ek_backend_properties[];
extern const GstEkProperty gst_ek_border_properties[];
extern const GstEkProperty gst_ek_color_properties[];

/* Fails if border-values has too few values for the format, or more than four. */
gboolean gst_ek_settings_check_color(const GstEkSettings *settings, const GstVideoInfo *info,
                                     GError **error);

/* The constant border's colour, for settings that passed: border-values, else border-value, else
 * border-color. */
EkColor gst_ek_settings_color(const GstEkSettings *settings, const GstVideoInfo *info);

/* Warns of colours that are set and have no effect: those that another overrides or, if there is a
 * `reason` as for gst_ek_properties_check_effect(), all. */
void gst_ek_settings_warn_of_colors(GstEkProperties *properties, const char *reason);

/* That reason for an element whose only use of a colour is a constant border. */
const char *gst_ek_settings_why_no_color(const GstEkSettings *settings);
