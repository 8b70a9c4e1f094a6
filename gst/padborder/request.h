/* The properties that decide padborder's geometry. */
#pragma once

#include "common/engine.h"
#include "placement/geometry.h"

typedef struct {
  int left, top, right, bottom;
} GstEkBorders;

typedef struct {
  GstEkBorders borders;
  GstEkRatio aspect; /* 0/1 is off */
  gboolean trim, backdrop;
  GstEkPlacement placement;
  gboolean may_convert; /* for offers.h */
} PadBorderRequest;

#define PAD_BORDER_REQUEST_DEFAULTS                                                                \
  ((PadBorderRequest){.aspect = {0, 1}, .placement = GST_EK_PLACEMENT_DEFAULTS})

static inline GstEkSize gst_ek_borders_size(GstEkBorders borders)
{
  return (GstEkSize){borders.left + borders.right, borders.top + borders.bottom};
}

/* Takes the property ids from PAD_BORDER_PROP_FIRST_REQUEST on. */
#define PAD_BORDER_PROP_FIRST_REQUEST (GST_EK_PROP_FIRST_FREE + 1)
void pad_border_request_install_properties(GObjectClass *object_class);

/* Whether it can be met for this kind of input: a Bayer mosaic is only ever copied. */
gboolean pad_border_request_suits(const PadBorderRequest *request, const GstStructure *input,
                                  GError **error);

/* Warns of the properties that are set and have no effect, the engine's among them. */
void pad_border_request_check_effect(const PadBorderRequest *request, GstEkEngine *engine);

/* Whether `value` is a `borders` that does not have four values. */
gboolean pad_border_request_is_miscounted(guint id, const GValue *value);

/* For those ids, with the object lock held. FALSE for an unknown property. */
gboolean pad_border_request_set(PadBorderRequest *request, guint id, const GValue *value);
gboolean pad_border_request_get(const PadBorderRequest *request, guint id, GValue *value);
