/* The base class of the filters that put one picture on each output: padborder and totensor. It
 * moves metas and pointer events by the layout, and attaches GstPadBorderMeta.
 *
 * A subclass sets `canvas`, and gives a layout whenever it has negotiated. */
#pragma once

#include "padlayout.h"
#include "placer.h"

#define GST_TYPE_EK_PADDER (gst_ek_padder_get_type())
#define GST_EK_PADDER(object) G_TYPE_CHECK_INSTANCE_CAST(object, GST_TYPE_EK_PADDER, GstEkPadder)

typedef struct {
  GstEkPlacer parent;
  const GstVideoInfo *canvas; /* the output, seen as a video frame */

  /* Written by the streaming thread, with the object lock. */
  GstEkPadLayout layout;
  gboolean has_layout;
} GstEkPadder;

typedef struct {
  GstEkPlacerClass parent_class;
} GstEkPadderClass;

GType gst_ek_padder_get_type(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstEkPadder, gst_object_unref)

void gst_ek_padder_set_layout(GstEkPadder *self, const GstEkPadLayout *layout);

/* For a schema's `warn`. `reason` says why the border does not show its colour, or is NULL. */
void gst_ek_padder_warn_of_colors(GstEkProperties *properties, const char *reason);
