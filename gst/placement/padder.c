#include "padder.h"

#include "analytics.h"
#include "common/log.h"
#include "metas.h"
#include "picturemeta.h"

G_DEFINE_ABSTRACT_TYPE(GstEkPadder, gst_ek_padder, GST_TYPE_EK_PLACER)

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_ek_padder_parent_class)

void gst_ek_padder_set_layout(GstEkPadder *self, const GstEkPadLayout *layout)
{
  const GstEkMapping *mapping = &layout->mapping;
  const GstEkSize source = gst_ek_mapping_source_size(mapping);

  GST_EK_DEBUG(self, "the %dx%d picture lies as %dx%d at (%d, %d) in %dx%d", source.width,
               source.height, mapping->picture.width, mapping->picture.height, mapping->picture.x,
               mapping->picture.y, layout->canvas.width, layout->canvas.height);
  GST_OBJECT_LOCK(self);
  self->layout = *layout;
  self->has_layout = TRUE;
  GST_OBJECT_UNLOCK(self);
}

/* A conversion may lay transparent pixels over the colour, whatever the border. */
void gst_ek_padder_warn_of_colors(GstEkProperties *properties, const char *reason)
{
  const GstEkPlacer *placer = GST_EK_PLACER(properties->element);
  const gboolean may_have_alpha =
      !placer->input.caps || GST_VIDEO_INFO_HAS_ALPHA(&placer->input.info);

  gst_ek_settings_warn_of_colors(properties,
                                 placer->placement->format_name && may_have_alpha ? NULL : reason);
}

static GstEkMove move_of(GstBaseTransform *trans)
{
  const GstEkPadder *self = GST_EK_PADDER(trans);
  const GstEkPadLayout *layout = &self->layout;

  return (GstEkMove){&GST_VIDEO_FILTER(trans)->in_info, self->canvas, layout->mapping,
                     .bounds =
                         layout->window.width ? layout->window : gst_ek_whole_frame(self->canvas)};
}

static gboolean transform_meta(GstBaseTransform *trans, GstBuffer *output, GstMeta *meta,
                               GstBuffer *input)
{
  const GstEkMove move = move_of(trans);

  return (gst_ek_pad_layout_moves_nothing(&GST_EK_PADDER(trans)->layout) ||
          !gst_ek_move_meta(output, meta, input, &move)) &&
         PARENT_CLASS->transform_meta(trans, output, meta, input);
}

static gboolean copy_metadata(GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  const GstEkPadLayout *layout = &GST_EK_PADDER(trans)->layout;
  const GstEkMove move = move_of(trans);

  gst_ek_analytics_reserve(output, gst_ek_analytics_count(input));
  if (!PARENT_CLASS->copy_metadata(trans, input, output))
    return FALSE;
  gst_ek_follow_field_flags(output, &move);
  if (!gst_ek_pad_layout_moves_nothing(layout))
    gst_ek_picture_meta_add(output, &layout->mapping, layout->canvas, input);
  return TRUE;
}

static gboolean src_event(GstBaseTransform *trans, GstEvent *event)
{
  GstEkPadder *self = GST_EK_PADDER(trans);

  GST_OBJECT_LOCK(self);
  if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION && self->has_layout)
    event = gst_ek_affine_pointer(gst_ek_mapping_to_source(&self->layout.mapping), event);
  GST_OBJECT_UNLOCK(self);
  return PARENT_CLASS->src_event(trans, event);
}

static gboolean stop(GstBaseTransform *trans)
{
  GST_OBJECT_LOCK(trans);
  GST_EK_PADDER(trans)->has_layout = FALSE;
  GST_OBJECT_UNLOCK(trans);
  return PARENT_CLASS->stop(trans);
}

static void gst_ek_padder_init(GstEkPadder *self)
{
}

static void gst_ek_padder_class_init(GstEkPadderClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);

  trans_class->stop = stop;
  trans_class->copy_metadata = copy_metadata;
  trans_class->transform_meta = transform_meta;
  trans_class->src_event = src_event;

  gst_type_mark_as_plugin_api(GST_TYPE_EK_PADDER, 0);
}
