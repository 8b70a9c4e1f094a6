/**
 * SECTION:element-cropstack
 * @title: cropstack
 *
 * Cuts the regions of interest, detections or tiles of each frame into a batch for a network.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! cropstack regions=tiles width=160 height=120 slots=4 ! \
 *     videoconvert ! autovideosink
 * ]|
 *
 * Since: 0.2
 */
#include "gstcropstack.h"

#include "batch/offers.h"
#include "common/log.h"
#include "elements.h"

G_DEFINE_TYPE_WITH_CODE(GstCropStack, gst_crop_stack, GST_TYPE_EK_PLACER,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE(cropstack, "cropstack", GST_RANK_NONE, gst_crop_stack_get_type())

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_crop_stack_parent_class)

/* Any video links, so that a misfit gets its reason. */
static GstCaps *transform_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
  g_autoptr(GstCaps) any =
      gst_pad_get_pad_template_caps(direction == GST_PAD_SINK ? trans->srcpad : trans->sinkpad);

  return gst_caps_intersect_full(filter ? filter : any, any, GST_CAPS_INTERSECT_FIRST);
}

static gboolean query(GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  GstCropStack *self = GST_CROP_STACK(trans);

  if (direction == GST_PAD_SRC && gst_ek_output_answer_query(&self->output, query))
    return TRUE;
  if (direction != GST_PAD_SINK || GST_QUERY_TYPE(query) != GST_QUERY_CAPS)
    return PARENT_CLASS->query(trans, direction, query);

  GST_OBJECT_LOCK(self);
  const GstEkPlacement placement = self->requested.placement;
  GST_OBJECT_UNLOCK(self);
  gst_ek_batch_answer_caps_query(query, trans->sinkpad, trans->srcpad, &placement, NULL);
  gst_ek_engine_restrict_query(&GST_EK_FILTER(self)->engine, query);
  return TRUE;
}

static gboolean apply(GstEkFilter *filter, GError **error)
{
  return (!GST_EK_PLACER(filter)->input_has_changed &&
          !gst_ek_properties_need_negotiation(&filter->engine.properties)) ||
         GST_EK_FILTER_CLASS(PARENT_CLASS)->apply(filter, error);
}

/* No frame or overlay goes on, so what downstream takes is nothing to upstream. */
static gboolean filter_meta(GstBaseTransform *trans, GstQuery *query, GType api,
                            const GstStructure *params)
{
  return FALSE;
}

static gboolean decide_allocation(GstBaseTransform *trans, GstQuery *query)
{
  return gst_ek_engine_decide_dense_allocation(&GST_EK_FILTER(trans)->engine, query);
}

static gboolean sink_event(GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP)
    crop_stack_end_job(GST_CROP_STACK(trans));
  return PARENT_CLASS->sink_event(trans, event);
}

static gboolean src_event(GstBaseTransform *trans, GstEvent *event)
{
  gboolean sent = FALSE;

  return gst_ek_output_send_pointer(&GST_CROP_STACK(trans)->output, event, &sent)
             ? sent
             : PARENT_CLASS->src_event(trans, event);
}

static gboolean stop(GstBaseTransform *trans)
{
  GstCropStack *self = GST_CROP_STACK(trans);

  crop_stack_end_job(self);
  gst_ek_output_reset(&self->output);
  return PARENT_CLASS->stop(trans);
}

static void gst_crop_stack_init(GstCropStack *self)
{
  GstEkEngine *engine = &GST_EK_FILTER(self)->engine;

  gst_ek_engine_init(engine, self, &crop_stack_schema, &self->requested, &self->active);
  self->parent.placement = &self->active.placement;
  self->output = (GstEkOutput){GST_BASE_TRANSFORM_SRC_PAD(self), .properties = &engine->properties};
}

static void gst_crop_stack_class_init(GstCropStackClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);
  g_autoptr(GstCaps) inputs = gst_ek_template_caps_with_bayer(FALSE);
  g_autoptr(GstCaps) caps = gst_ek_template_caps(FALSE);

  trans_class->stop = stop;
  trans_class->transform_caps = transform_caps;
  trans_class->query = query;
  trans_class->filter_meta = filter_meta;
  trans_class->decide_allocation = decide_allocation;
  trans_class->sink_event = sink_event;
  trans_class->src_event = src_event;
  trans_class->generate_output = crop_stack_generate_output;
  GST_EK_FILTER_CLASS(klass)->apply = apply;
  GST_EK_PLACER_CLASS(klass)->negotiate = crop_stack_negotiate;
  GST_EK_PLACER_CLASS(klass)->would_place = crop_stack_would_place;

  gst_ek_log_register(klass, "cropstack", "Crop and stack");
  gst_ek_properties_install(klass, &crop_stack_schema);
  gst_ek_properties_set_default(klass, "scale", GST_EK_SCALE_FIT);
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, inputs));
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  gst_element_class_set_static_metadata(
      element_class, "Crop and stack", "Filter/Editor/Video",
      "Cuts regions or tiles out of each frame and stacks them into a batch",
      "The gst-edgekit authors");
}
