#include "rim.h"

typedef struct {
  EkContext *context;
  EkRect picture; /* its top is a row of both fields */
  EkBorderParams params;
} Rim;

static EkStatus draw_rim_field(gpointer data, const EkImage *dst, const EkImage *src, int field)
{
  const Rim *rim = data;
  const EkRect valid = {rim->picture.x, rim->picture.y, src->width, src->height};

  return ek_fill_border(rim->context, dst, 1, valid, &rim->params);
}

gboolean pad_border_draw_rim(GstEkEngine *engine, const GstEkFrame *out, const GstVideoInfo *info,
                             const GstEkFrame *in, EkRect picture)
{
  Rim rim = {engine->context, picture, EK_BORDER_PARAMS_INIT};

  rim.picture.y /= in->n_fields;
  rim.params.mode = engine->active->border_mode;
  if (rim.params.mode == EK_BORDER_CONSTANT)
    rim.params.color = gst_ek_settings_color(engine->active, engine->element, info);
  return gst_ek_engine_each_field(engine, out, in, draw_rim_field, &rim);
}
