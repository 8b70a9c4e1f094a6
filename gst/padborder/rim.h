/* Draws the border around a picture that already lies in the output frame. */
#pragma once

#include "common/engine.h"

/* `info` describes `out`. A failure has been posted. */
gboolean pad_border_draw_rim(GstEkEngine *engine, const GstEkFrame *out, const GstVideoInfo *info,
                             EkRect picture);
