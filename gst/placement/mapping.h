/* Moves metas and pointer events by the affine map. */
#pragma once

#include <rules/affine.h>

#include "geometry.h"

/* How the metas of an input frame move onto an output frame. */
typedef struct {
  const GstVideoInfo *in_info, *out_info;
  GstEkMapping mapping;
  EkRect bounds;            /* regions of interest and detections are clipped to this */
  const GstEkAffine *exact; /* or NULL. The map, where `mapping` only comes near it. */
  gboolean is_into_slot;
} GstEkMove;

/* From the input to the output. */
GstEkAffine gst_ek_move_affine(const GstEkMove *move);

/* A pointer event, which it takes, with its coordinates mapped. */
GstEvent *gst_ek_affine_pointer(GstEkAffine map, GstEvent *event);

/* Not clipped. */
EkRect gst_ek_move_rect(const GstEkMove *move, EkRect rect);

#if GST_CHECK_VERSION(1, 28, 0)
/* The move as GStreamer hands it to a meta. */
GstVideoMetaTransformMatrix gst_ek_move_matrix(const GstEkMove *move);
#endif
