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
#include <math.h>

#include "batch/metas.h"
#include "caps.h"
#include "common/caps.h"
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

  /* Under the object lock. */
  ToTensorSettings requested;
  gboolean request_changed;

  /* Written by the streaming thread, with the object lock. */
  ToTensorSettings active; /* the last that could be used, or that it started with */

  /* The streaming thread's own. */
  ToTensorSettings wanted;
  gboolean wanted_is_new; /* neither met nor refused yet */
  ToTensorShape shape;
};

G_DEFINE_TYPE_WITH_CODE(GstToTensor, gst_to_tensor, GST_TYPE_EK_FILTER,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_PRESET, NULL))
GST_ELEMENT_REGISTER_DEFINE(totensor, "totensor", GST_RANK_NONE, gst_to_tensor_get_type())

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_to_tensor_parent_class)

/* Negotiation ================================================================================== */

static void snapshot(GstEkFilter *filter)
{
  GstToTensor *self = GST_TO_TENSOR(filter);

  self->wanted = self->requested;
  self->wanted_is_new |= self->request_changed;
  self->request_changed = FALSE;
}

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

/* The shape is set here, since set_caps() is skipped when the caps come out the same. */
static GstCaps *fixate_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *input,
                            GstCaps *othercaps)
{
  GstToTensor *self = GST_TO_TENSOR(trans);
  const gint count = self->parent.n_slots;
  g_autoptr(GstCaps) possible = othercaps;
  g_autoptr(GstCaps) offers = gst_pad_peer_query_caps(trans->srcpad, possible);
  g_autoptr(GError) error = NULL;
  GstVideoInfo info;

  if (!gst_ek_parse_caps(&info, input))
    return gst_caps_new_empty();

  GstCaps *output = to_tensor_plan(&self->shape, &self->wanted, &info, count, offers, &error);
  if (output) {
    GST_OBJECT_LOCK(self);
    self->active = self->wanted;
    GST_OBJECT_UNLOCK(self);
  } else {
    output = to_tensor_plan(&self->shape, &self->active, &info, count, offers, NULL);
  }

  if (!output)
    GST_EK_REFUSE_FOR(self, error);
  else if (error && self->wanted_is_new)
    GST_EK_WARNING(self, LIBRARY, SETTINGS, "The old settings stay. %s", error->message);
  self->wanted_is_new = FALSE;
  return output ? output : gst_caps_new_empty();
}

/* As fixate_caps() would decide it. */
static void answer_follow_query(GstToTensor *self, GstQuery *query, GstCaps *input, gint count)
{
  GstPad *srcpad = GST_BASE_TRANSFORM_SRC_PAD(self);
  g_autoptr(GstCaps) possible = to_tensor_transform_caps(GST_PAD_SINK, input, NULL);
  g_autoptr(GstCaps) offers = gst_pad_peer_query_caps(srcpad, possible);
  g_autoptr(GError) error = NULL;
  ToTensorShape shape;
  GstVideoInfo info;

  if (!gst_pad_has_current_caps(srcpad) || !gst_ek_parse_caps(&info, input))
    return;
  GST_OBJECT_LOCK(self);
  const ToTensorSettings requested = self->requested, active = self->active;
  GST_OBJECT_UNLOCK(self);

  g_autoptr(GstCaps) output = to_tensor_plan(&shape, &requested, &info, count, offers, &error);
  if (!output)
    output = to_tensor_plan(&shape, &active, &info, count, offers, NULL);
  if (!output)
    gst_ek_refuse_follow_query(query, error);
}

static gboolean query(GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  GstCaps *input = NULL;
  gint count = 0;

  if (direction == GST_PAD_SINK && gst_ek_parse_follow_query(query, &input, &count))
    answer_follow_query(GST_TO_TENSOR(trans), query, input, count);
  return PARENT_CLASS->query(trans, direction, query);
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
  GST_EK_FILTER(trans)->n_slots = count;
  return PARENT_CLASS->submit_input_buffer(trans, is_discont, input);
}

static void prepare_frame(GstEkFilter *filter)
{
  const GstToTensor *self = GST_TO_TENSOR(filter);

  to_tensor_check_effect(&self->wanted, GST_ELEMENT(filter));
  if (self->wanted_is_new || self->shape.count != filter->n_slots)
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(filter));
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
  gst_ek_tensor_meta_add(output, self->active.name, self->shape.params.type, self->shape.dims);
  return flow;
}

/* Whoever reads the tensor takes the first such meta, which must not be an earlier network's. */
static gboolean transform_meta(GstBaseTransform *trans, GstBuffer *output, GstMeta *meta,
                               GstBuffer *input)
{
  return !gst_ek_is_tensor_meta(meta) && PARENT_CLASS->transform_meta(trans, output, meta, input);
}

/* The object =================================================================================== */

static gboolean start(GstBaseTransform *trans)
{
  GstToTensor *self = GST_TO_TENSOR(trans);

  GST_OBJECT_LOCK(self);
  self->active = self->requested;
  GST_OBJECT_UNLOCK(self);
  return PARENT_CLASS->start(trans);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstToTensor *self = GST_TO_TENSOR(object);

  GST_OBJECT_LOCK(self);
  const gboolean is_own = to_tensor_set_property(&self->requested, id, value);
  self->request_changed |= is_own;
  GST_OBJECT_UNLOCK(self);
  if (!is_own)
    gst_ek_engine_set_property(&self->parent.engine, id, value, spec);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstToTensor *self = GST_TO_TENSOR(object);

  GST_OBJECT_LOCK(self);
  const gboolean is_own = to_tensor_get_property(&self->requested, id, value);
  GST_OBJECT_UNLOCK(self);
  if (!is_own)
    gst_ek_engine_get_property(&self->parent.engine, id, value, spec);
}

static void gst_to_tensor_init(GstToTensor *self)
{
  self->requested.divisor = NAN;
}

static void gst_to_tensor_class_init(GstToTensorClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);
  GstEkFilterClass *filter_class = GST_EK_FILTER_CLASS(klass);
  g_autoptr(GstCaps) video = gst_ek_template_caps(FALSE);
  g_autoptr(GstCaps) tensors = to_tensor_src_template();

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  trans_class->start = start;
  trans_class->sink_event = sink_event;
  trans_class->transform_caps = transform_caps;
  trans_class->fixate_caps = fixate_caps;
  trans_class->set_caps = set_caps;
  trans_class->decide_allocation = decide_allocation;
  trans_class->submit_input_buffer = submit_input_buffer;
  trans_class->transform = transform;
  trans_class->transform_meta = transform_meta;
  trans_class->query = query;
  filter_class->snapshot = snapshot;
  filter_class->prepare_frame = prepare_frame;
  filter_class->process = process;

  gst_ek_log_register(klass, "totensor", "Frames to tensors");
  gst_ek_settings_install_backend(object_class);
  to_tensor_install_properties(object_class);
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, video));
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, tensors));
  gst_element_class_set_static_metadata(element_class, "To tensor", "Filter/Converter/Video/Tensor",
                                        "Turns a frame or a batch into a normalised tensor",
                                        "The gst-edgekit authors");
}
