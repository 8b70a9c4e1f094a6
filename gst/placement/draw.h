/* The one call through which every element converts, scales and places pictures. */
#pragma once

#include "common/engine.h"
#include "placement.h"

typedef struct {
  const GstEkFrame *frame; /* NULL for an empty slot */
  const GstVideoInfo *info;
  EkRect from, to, window; /* as in EkPicture */
} GstEkPicture;

typedef struct {
  GstEkEngine *engine;
  const GstEkFrame *frame; /* a stack of `count` slots */
  const GstVideoInfo *info;
  int count;
  const GstEkPlacement *placement;
  gboolean backdrop;
} GstEkCanvas;

/* A picture for each slot. A failure has been posted. */
gboolean gst_ek_draw(const GstEkCanvas *canvas, const GstEkPicture *pictures);
