/**
 * SECTION:element-totensor
 * @title: totensor
 *
 * Turns, converts, scales and places a frame in a dense and normalised tensor, in one pass. It also
 * takes a batch.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! totensor width=640 height=640 scale=fit fill=114 ! fakesink
 * ]|
 *
 * Since: 0.2
 */
#include "gsttotensor.h"

#include "batch/metas.h"
#include "caps.h"
#include "common/log.h"
#include "common/pools.h"
#include "common/tensormeta.h"
#include "elements.h"
#include "memory.h"
#include "placement/conversion.h"
#include "pool.h"

G_DEFINE_TYPE_WITH_CODE(GstToTensor, gst_to_tensor, GST_TYPE_EK_PADDER,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_PRESET, NULL)
                            G_IMPLEMENT_INTERFACE(GST_TYPE_VIDEO_DIRECTION, NULL))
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
    GST_EK_PLACER(trans)->input_is_placed = GST_EK_FILTER(trans)->n_slots > 1;
  }
  return PARENT_CLASS->sink_event(trans, event);
}

static GstCaps *transform_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
  return to_tensor_transform_caps(direction, caps, filter);
}

static ToTensorSettings requested_settings(GstToTensor *self)
{
  GST_OBJECT_LOCK(self);
  const ToTensorSettings settings = self->requested;
  GST_OBJECT_UNLOCK(self);
  return settings;
}

static gboolean query(GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  GstCaps *filter = NULL, *possible = NULL;

  if (!PARENT_CLASS->query(trans, direction, query))
    return FALSE;
  if (direction != GST_PAD_SINK || GST_QUERY_TYPE(query) != GST_QUERY_CAPS)
    return TRUE;
  gst_query_parse_caps(query, &filter);
  gst_query_parse_caps_result(query, &possible);

  g_autoptr(GstCaps) inputs = gst_caps_ref(possible);
  to_tensor_prefer_inputs(&inputs, requested_settings(GST_TO_TENSOR(trans)).placement.scale,
                          filter != NULL);
  gst_ek_avoid_mosaics(trans->sinkpad, &inputs);
  gst_query_set_caps_result(query, inputs);
  return TRUE;
}

/* As to_tensor_plan() counts them. */
static gint n_slots_of(GstEkPlacer *placer)
{
  return placer->input_is_placed ? placer->parent.n_slots : 0;
}

static GstCaps *negotiate(GstEkPlacer *placer, GError **error)
{
  GstToTensor *self = GST_TO_TENSOR(placer);
  ToTensorPlan plan;
  GstCaps *output =
      to_tensor_plan(&plan, &self->active, &placer->input, n_slots_of(placer), error)
          ? to_tensor_caps(&plan, placer->input.caps, GST_BASE_TRANSFORM_SRC_PAD(self), error)
          : NULL;

  if (!output)
    return NULL;
  self->plan = plan;
  self->n_plans++;
  gst_ek_padder_set_layout(&self->parent, &plan.layout);
  return output;
}

static gboolean would_take(GstToTensor *self, const GstEkInput *input, gint n_slots, GError **error)
{
  const ToTensorSettings settings = requested_settings(self);
  ToTensorPlan plan;
  g_autoptr(GstCaps) output =
      to_tensor_plan(&plan, &settings, input, n_slots, error)
          ? to_tensor_caps(&plan, input->caps, GST_BASE_TRANSFORM_SRC_PAD(self), error)
          : NULL;

  return output != NULL;
}

static gboolean would_place(GstEkPlacer *placer, const GstEkInput *input, GError **error)
{
  return would_take(GST_TO_TENSOR(placer), input, 0, error);
}

static gboolean would_follow(GstEkFilter *filter, GstCaps *caps, gint n_slots, GError **error)
{
  GstEkInput batch = {.caps = caps};

  return n_slots > 1 && gst_ek_parse_caps(&batch.info, caps)
             ? would_take(GST_TO_TENSOR(filter), &batch, n_slots, error)
             : GST_EK_FILTER_CLASS(PARENT_CLASS)->would_follow(filter, caps, n_slots, error);
}

static gboolean set_caps(GstBaseTransform *trans, GstCaps *incaps, GstCaps *outcaps)
{
  GstToTensor *self = GST_TO_TENSOR(trans);
  GstVideoFilter *video = GST_VIDEO_FILTER(trans);

  GST_EK_DEBUG(trans, "caps %" GST_PTR_FORMAT " give %" GST_PTR_FORMAT, incaps, outcaps);
  gst_ek_forget_refusal(trans);
  video->out_info = to_tensor_carrier(&self->plan);
  video->negotiated = gst_ek_parse_caps(&video->in_info, incaps) &&
                      gst_ek_engine_configure(&GST_EK_FILTER(self)->engine, incaps);
  return video->negotiated;
}

static gboolean decide_allocation(GstBaseTransform *trans, GstQuery *query)
{
  g_autoptr(GstCaps) carrier = gst_video_info_to_caps(&GST_VIDEO_FILTER(trans)->out_info);
  g_autoptr(GstBufferPool) carriers = NULL;
  const guint size = (guint)GST_TO_TENSOR(trans)->plan.size;
  GstCaps *caps = NULL;

  gst_query_parse_allocation(query, &caps, NULL);
  gst_caps_set_features(carrier, 0, gst_caps_features_copy(gst_caps_get_features(caps, 0)));

  g_autoptr(GstQuery) for_carrier = gst_query_new_allocation(carrier, TRUE);
  GstAllocationParams params = {0};
  g_autoptr(GstAllocator) allocator = gst_ek_query_allocator(query, &params);

  if (!allocator)
    allocator = to_tensor_allocator_new();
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
  GstEkFilter *filter = GST_EK_FILTER(trans);
  GstEkPlacer *placer = GST_EK_PLACER(trans);
  const GValue *slots = gst_ek_slots_of(input);
  const gint n_slots = slots ? (gint)gst_value_array_get_size(slots) : 0;

  if (n_slots != n_slots_of(placer))
    filter->engine.properties.is_unsettled = TRUE;
  filter->n_slots = MAX(n_slots, 1);
  placer->input_is_placed = n_slots > 0;
  return PARENT_CLASS->submit_input_buffer(trans, is_discont, input);
}

static GstFlowReturn transform(GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  const GstToTensor *self = GST_TO_TENSOR(trans);

  gst_buffer_set_size(output, (gssize)GST_VIDEO_FILTER(trans)->out_info.size);

  const GstFlowReturn flow = PARENT_CLASS->transform(trans, input, output);
  gst_buffer_set_size(output, (gssize)self->plan.size);
  gst_ek_tensor_meta_add(output, g_quark_from_string(self->active.name ? self->active.name : ""),
                         self->plan.params.type, self->plan.dims);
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
  gst_ek_engine_init(&GST_EK_FILTER(self)->engine, self, &to_tensor_schema, &self->requested,
                     &self->active);
  GST_EK_PLACER(self)->placement = &self->active.placement;
  self->parent.canvas = &self->plan.slot;
  /* There is no property `format`: a frame is converted whenever that is needed. */
  self->requested.placement.format_name = (char *)"auto";
}

static void gst_to_tensor_class_init(GstToTensorClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);
  GstEkFilterClass *filter_class = GST_EK_FILTER_CLASS(klass);
  g_autoptr(GstCaps) video = gst_ek_template_caps_with_bayer(FALSE);
  g_autoptr(GstCaps) tensors = to_tensor_src_template();

  trans_class->sink_event = sink_event;
  trans_class->transform_caps = transform_caps;
  trans_class->query = query;
  trans_class->set_caps = set_caps;
  trans_class->decide_allocation = decide_allocation;
  trans_class->submit_input_buffer = submit_input_buffer;
  trans_class->transform = transform;
  trans_class->transform_meta = transform_meta;
  filter_class->would_follow = would_follow;
  filter_class->process = to_tensor_process;
  GST_EK_PLACER_CLASS(klass)->negotiate = negotiate;
  GST_EK_PLACER_CLASS(klass)->would_place = would_place;

  gst_ek_log_register(klass, "totensor", "Frames to tensors");
  gst_ek_properties_install(klass, &to_tensor_schema);
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, video));
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, tensors));
  gst_element_class_set_static_metadata(
      element_class, "To tensor", "Filter/Converter/Video/Tensor",
      "Converts, resizes and normalises frames into a network's input tensor",
      "The gst-edgekit authors");
}
