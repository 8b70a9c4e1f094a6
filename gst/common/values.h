/* One property's GParamSpec, and its field as a GValue. */
#pragma once

#include "properties.h"

GParamSpec *gst_ek_property_spec(const GstEkProperty *property);

/* A text that is stored is a new GRefString, and replaces the old one without releasing it. */
void gst_ek_property_store(const GstEkProperty *property, gpointer field, const GValue *value);
void gst_ek_property_load(const GstEkProperty *property, gconstpointer field, GValue *value);
