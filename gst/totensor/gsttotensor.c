/**
 * SECTION:element-totensor
 * @title: totensor
 *
 * Turns an RGB or grey frame, or a batch of them, into a dense and normalised tensor.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! padborder width=640 height=640 scale=fit format=RGBP ! totensor !
 * fakesink
 * ]|
 *
 * Since: 0.2
 */
#include "batch/metas.h"
#include "caps.h"
#include "common/filter.h"
#include "common/log.h"
#include "common/pools.h"
#include "common/tensormeta.h"
#include "elements.h"
#include "pool.h"

G_DECLARE_FINAL_TYPE(GstToTensor, gst_to_tensor, GST, TO_TENSOR, GstEkFilter)

/* To its base class, the output is the frame of to_tensor_carrier(). */
struct _GstToTensor {
  GstEkFilter parent;
  ToTensorSettings requested, active;
  ToTensorShape shape;
};

G_DEFINE_TYPE_WITH_CODE(GstToTensor, gst_to_tensor, GST_TYPE_EK_FILTER,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_PRESET, NULL))
GST_ELEMENT_REGISTER_DEFINE(totensor, "totensor", GST_RANK_NONE, gst_to_tensor_get_type())

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_to_tensor_parent_class)

/* Negotiation ================================================================================== */

static gboolean sink_event(GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS) {
    GstCaps *caps = NULL;
    gint height = 0;

    gst_event_parse_caps(event, &caps);
    gst_structure_get_int(gst_caps_get_structure(caps, 0), "height", &height);
    GST_EK_FILTER(trans)->n_slots = gst_ek_query_slots(trans->sinkpad, height);
  }
  return PARENT_CLASS->sink_event(trans, event);
}

static GstCaps *transform_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
  return to_tensor_transform_caps(direction, caps, filter);
}

/* The tensor's caps for frames of `count` pictures, or NULL. */
static GstCaps *plan(GstToTensor *self, ToTensorShape *shape, const ToTensorSettings *settings,
                     GstCaps *input, gint count, GError **error)
{
  g_autoptr(GstCaps) possible = to_tensor_transform_caps(GST_PAD_SINK, input, NULL);
  g_autoptr(GstCaps) offers = gst_pad_peer_query_caps(GST_BASE_TRANSFORM_SRC_PAD(self), possible);
  GstVideoInfo info;

  if (gst_ek_parse_caps(&info, input))
    return to_tensor_plan(shape, settings, &info, count, offers, error);
  g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
              "The caps do not describe a video frame");
  return NULL;
}

typedef struct {
  GstToTensor *self;
  GstCaps *input, *output;
} Negotiation;

/* The shape is set here, since set_caps() is skipped when the caps come out the same. */
static gboolean negotiate(gpointer data, GError **error)
{
  Negotiation *negotiation = data;
  GstToTensor *self = negotiation->self;
  ToTensorShape shape;

  gst_clear_caps(&negotiation->output);
  negotiation->output =
      plan(self, &shape, &self->active, negotiation->input, self->parent.n_slots, error);
  if (negotiation->output)
    self->shape = shape;
  return negotiation->output != NULL;
}

static GstCaps *fixate_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *input,
                            GstCaps *othercaps)
{
  Negotiation negotiation = {GST_TO_TENSOR(trans), input, NULL};

  gst_caps_unref(othercaps);
  return gst_ek_filter_settle(GST_EK_FILTER(trans), negotiate, &negotiation) ? negotiation.output
                                                                             : gst_caps_new_empty();
}

static gboolean apply(GstEkFilter *filter, GError **error)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM(filter);
  g_autoptr(GstCaps) input = gst_pad_get_current_caps(trans->sinkpad);
  Negotiation negotiation = {GST_TO_TENSOR(filter), input, NULL};

  if (!negotiate(&negotiation, error))
    return FALSE;
  gst_ek_filter_change_caps(filter, negotiation.output);
  return TRUE;
}

static gboolean would_follow(GstEkFilter *filter, GstCaps *input, gint count, GError **error)
{
  GstToTensor *self = GST_TO_TENSOR(filter);
  ToTensorShape shape;

  GST_OBJECT_LOCK(self);
  const ToTensorSettings settings = self->requested;
  GST_OBJECT_UNLOCK(self);

  g_autoptr(GstCaps) output = plan(self, &shape, &settings, input, count, error);
  return output != NULL;
}

static gboolean set_caps(GstBaseTransform *trans, GstCaps *incaps, GstCaps *outcaps)
{
  GstToTensor *self = GST_TO_TENSOR(trans);
  GstVideoFilter *video = GST_VIDEO_FILTER(trans);

  GST_EK_DEBUG(trans, "caps %" GST_PTR_FORMAT " give %" GST_PTR_FORMAT, incaps, outcaps);
  gst_ek_forget_refusal(trans);
  video->out_info = to_tensor_carrier(&self->shape);
  video->negotiated = gst_ek_parse_caps(&video->in_info, incaps) &&
                      gst_ek_engine_configure(&self->parent.engine, incaps);
  return video->negotiated;
}

static gboolean decide_allocation(GstBaseTransform *trans, GstQuery *query)
{
  g_autoptr(GstCaps) carrier = gst_video_info_to_caps(&GST_VIDEO_FILTER(trans)->out_info);
  g_autoptr(GstBufferPool) carriers = NULL;
  const guint size = (guint)GST_TO_TENSOR(trans)->shape.size;
  GstCaps *caps = NULL;

  gst_query_parse_allocation(query, &caps, NULL);
  gst_caps_set_features(carrier, 0, gst_caps_features_copy(gst_caps_get_features(caps, 0)));

  g_autoptr(GstQuery) for_carrier = gst_query_new_allocation(carrier, TRUE);
  GstAllocationParams params = {0};
  g_autoptr(GstAllocator) allocator = gst_ek_query_allocator(query, &params);

  gst_query_add_allocation_param(for_carrier, allocator, &params);
  if (!gst_ek_engine_decide_dense_allocation(&GST_EK_FILTER(trans)->engine, for_carrier))
    return FALSE;
  gst_query_parse_nth_allocation_pool(for_carrier, 0, &carriers, NULL, NULL, NULL);

  g_autoptr(GstBufferPool) pool = to_tensor_pool_new(carriers, size);
  gst_ek_query_set_only_pool(query, pool, size);
  return TRUE;
}

/* Frames ======================================================================================= */

static GstFlowReturn submit_input_buffer(GstBaseTransform *trans, gboolean is_discont,
                                         GstBuffer *input)
{
  const gint count = gst_ek_count_slots(input), height = GST_VIDEO_FILTER(trans)->in_info.height;

  if (height % count) {
    GST_EK_ERROR(trans, STREAM, FORMAT,
                 "The frame's GstPadStackMeta has %d slots, which its %d rows cannot be", count,
                 height);
    gst_buffer_unref(input);
    return GST_FLOW_ERROR;
  }
  if (count != GST_TO_TENSOR(trans)->shape.count)
    gst_base_transform_reconfigure_src(trans);
  GST_EK_FILTER(trans)->n_slots = count;
  return PARENT_CLASS->submit_input_buffer(trans, is_discont, input);
}

static gboolean process(GstEkFilter *filter, const GstEkFrame *out, const GstEkFrame *in)
{
  const ToTensorShape *shape = &GST_TO_TENSOR(filter)->shape;
  const EkTensor tensor = {out->image.planes[0].data, shape->size, out->image.memory};

  return gst_ek_engine_check(
      &filter->engine,
      ek_to_tensor(filter->engine.context, &tensor, &in->image, shape->count, &shape->params));
}

static GstFlowReturn transform(GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  const GstToTensor *self = GST_TO_TENSOR(trans);

  gst_buffer_set_size(output, (gssize)GST_VIDEO_FILTER(trans)->out_info.size);

  const GstFlowReturn flow = PARENT_CLASS->transform(trans, input, output);
  gst_buffer_set_size(output, (gssize)self->shape.size);
  gst_ek_tensor_meta_add(output, g_quark_from_string(self->active.name ? self->active.name : ""),
                         self->shape.params.type, self->shape.dims);
  return flow;
}

/* Whoever reads the tensor takes the first such meta, which must not be an earlier network's. */
static gboolean transform_meta(GstBaseTransform *trans, GstBuffer *output, GstMeta *meta,
                               GstBuffer *input)
{
  return !gst_ek_is_tensor_meta(meta) && PARENT_CLASS->transform_meta(trans, output, meta, input);
}

/* The object =================================================================================== */

static void gst_to_tensor_init(GstToTensor *self)
{
  gst_ek_engine_init(&self->parent.engine, self, &to_tensor_schema, &self->requested,
                     &self->active);
}

static void gst_to_tensor_class_init(GstToTensorClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);
  GstEkFilterClass *filter_class = GST_EK_FILTER_CLASS(klass);
  g_autoptr(GstCaps) video = gst_ek_template_caps(FALSE);
  g_autoptr(GstCaps) tensors = to_tensor_src_template();

  trans_class->sink_event = sink_event;
  trans_class->transform_caps = transform_caps;
  trans_class->fixate_caps = fixate_caps;
  trans_class->set_caps = set_caps;
  trans_class->decide_allocation = decide_allocation;
  trans_class->submit_input_buffer = submit_input_buffer;
  trans_class->transform = transform;
  trans_class->transform_meta = transform_meta;
  filter_class->would_follow = would_follow;
  filter_class->apply = apply;
  filter_class->process = process;

  gst_ek_log_register(klass, "totensor", "Frames to tensors");
  gst_ek_properties_install(klass, &to_tensor_schema);
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, video));
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, tensors));
  gst_element_class_set_static_metadata(element_class, "To tensor", "Filter/Converter/Video/Tensor",
                                        "Turns a frame or a batch into a normalised tensor",
                                        "The gst-edgekit authors");
}
