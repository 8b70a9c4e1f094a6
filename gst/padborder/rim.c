#include "rim.h"

gboolean pad_border_draw_rim(GstEkEngine *engine, const GstEkFrame *out, const GstVideoInfo *info,
                             EkRect picture)
{
  EkBorderParams params = EK_BORDER_PARAMS_INIT;

  params.mode = engine->active->border_mode;
  if (params.mode == EK_BORDER_CONSTANT)
    params.color = gst_ek_settings_color(engine->active, info);
  return gst_ek_engine_check(engine,
                             ek_fill_border(engine->context, &out->image, 1, picture, &params));
}
