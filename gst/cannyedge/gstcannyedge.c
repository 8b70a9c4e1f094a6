/**
 * SECTION:element-cannyedge
 * @title: cannyedge
 *
 * Finds edges, with the same results as OpenCV's Canny, and draws them alone, over the picture or
 * as a mask.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! cannyedge threshold-mode=auto ! videoconvert ! autovideosink
 * ]|
 *
 * Since: 0.1
 */
#include "caps.h"
#include "common/log.h"
#include "elements.h"
#include "frames.h"

G_DECLARE_FINAL_TYPE(GstCannyEdge, gst_canny_edge, GST, CANNY_EDGE, GstEkFilter)

struct _GstCannyEdge {
  GstEkFilter parent;

  /* Under the object lock. Once caps have come, only the streaming thread changes `output`. */
  GstCannyEdgeSettings requested;
  gboolean started, streaming;
  EkCannyOutput output; /* the one that the caps are for */

  GstCannyEdgeSettings active;
  gboolean has_caps;
  EkCannyOutput output_tried; /* so that a refused change is warned of once */
  gboolean warned_of_source;
  GstCannyEdgeMemory memory;
};

G_DEFINE_TYPE_WITH_CODE(GstCannyEdge, gst_canny_edge, GST_TYPE_EK_FILTER,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_PRESET, NULL))
GST_ELEMENT_REGISTER_DEFINE(cannyedge, "cannyedge", GST_RANK_NONE, gst_canny_edge_get_type())

/* Negotiation ================================================================================== */

static EkCannyOutput output_for_caps(GstCannyEdge *self)
{
  GST_OBJECT_LOCK(self);
  const EkCannyOutput output = self->streaming ? self->output : self->requested.output;
  GST_OBJECT_UNLOCK(self);
  return output;
}

static GstCaps *transform_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
  g_autoptr(GstCaps) other =
      gst_canny_edge_other_caps(output_for_caps(GST_CANNY_EDGE(trans)), direction, caps);

  return filter ? gst_caps_intersect_full(filter, other, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer(&other);
}

static GstCaps *fixate_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps,
                            GstCaps *othercaps)
{
  g_autoptr(GstCaps) offer = othercaps;
  const EkCannyOutput output = output_for_caps(GST_CANNY_EDGE(trans));

  GST_EK_DEBUG(trans, "output=%s takes its best format from %" GST_PTR_FORMAT,
               gst_canny_edge_output_nick(output), offer);
  return gst_canny_edge_choose_output(output, caps, trans->srcpad, offer);
}

/* For source=color upstream is offered RGB alone. One that has no RGB still links and negotiates,
 * so that it gets an error which names the cause. */
static void offer_rgb_if_needed(GstCannyEdge *self, GstQuery *query)
{
  GstCaps *caps = NULL;

  GST_OBJECT_LOCK(self);
  const gboolean color = self->requested.color;
  GST_OBJECT_UNLOCK(self);
  if (!color || !gst_pad_is_active(GST_BASE_TRANSFORM_SINK_PAD(self)))
    return;

  gst_query_parse_caps_result(query, &caps);
  g_autoptr(GstCaps) rgb = gst_canny_edge_rgb_caps(caps);
  if (!gst_caps_is_empty(rgb))
    gst_query_set_caps_result(query, rgb);
}

static gboolean query(GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  if (!GST_BASE_TRANSFORM_CLASS(gst_canny_edge_parent_class)->query(trans, direction, query))
    return FALSE;
  if (direction == GST_PAD_SINK && GST_QUERY_TYPE(query) == GST_QUERY_CAPS)
    offer_rgb_if_needed(GST_CANNY_EDGE(trans), query);
  return TRUE;
}

static void forget_scene(GstCannyEdge *self)
{
  self->memory = (GstCannyEdgeMemory){.warned_of_range = self->memory.warned_of_range};
}

static gboolean sink_event(GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP)
    forget_scene(GST_CANNY_EDGE(trans));
  return GST_BASE_TRANSFORM_CLASS(gst_canny_edge_parent_class)->sink_event(trans, event);
}

static gboolean set_info(GstVideoFilter *filter, GstCaps *incaps, GstVideoInfo *in_info,
                         GstCaps *outcaps, GstVideoInfo *out_info)
{
  GstCannyEdge *self = GST_CANNY_EDGE(filter);

  if (!self->has_caps && self->active.color && !GST_VIDEO_INFO_IS_RGB(in_info)) {
    GST_EK_REFUSE(self, STREAM, FORMAT,
                  "source=color needs an RGB format, but format is %s; put videoconvert before "
                  "cannyedge, or use source=luma",
                  GST_VIDEO_INFO_NAME(in_info));
    return FALSE;
  }
  self->has_caps = TRUE;
  forget_scene(self);
  self->output_tried = self->output; /* a refused output may suit the new input */
  return TRUE;
}

/* Live changes ================================================================================= */

static void snapshot(GstEkFilter *filter)
{
  GstCannyEdge *self = GST_CANNY_EDGE(filter);

  self->active = self->requested;
  if (!self->has_caps)
    self->output = self->output_tried = self->requested.output;
  self->streaming = TRUE;
}

static gboolean peer_takes_output(GstCannyEdge *self, EkCannyOutput output)
{
  g_autoptr(GstCaps) input = gst_pad_get_current_caps(GST_BASE_TRANSFORM_SINK_PAD(self));
  if (!input)
    return TRUE;

  g_autoptr(GstCaps) possible = gst_canny_edge_other_caps(output, GST_PAD_SINK, input);
  g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(GST_BASE_TRANSFORM_SRC_PAD(self), possible);
  return !gst_caps_is_empty(taken);
}

static void change_output(GstCannyEdge *self, EkCannyOutput output)
{
  if (!peer_takes_output(self, output)) {
    GST_EK_WARNING(self, CORE, NEGOTIATION,
                   "Downstream takes no format that output=%s has, so it stays %s; put "
                   "videoconvert after cannyedge",
                   gst_canny_edge_output_nick(output), gst_canny_edge_output_nick(self->output));
    return;
  }
  GST_OBJECT_LOCK(self);
  self->output = output;
  GST_OBJECT_UNLOCK(self);
  gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
}

static void check_source(GstCannyEdge *self)
{
  const GstVideoInfo *input = &GST_VIDEO_FILTER(self)->in_info;
  const gboolean lacks_rgb = self->active.color && !GST_VIDEO_INFO_IS_RGB(input);

  if (lacks_rgb && !self->warned_of_source) {
    GST_EK_WARNING(self, STREAM, FORMAT,
                   "source=color needs an RGB format, but format is %s; luma is used until RGB "
                   "arrives",
                   GST_VIDEO_INFO_NAME(input));
    gst_base_transform_reconfigure_sink(GST_BASE_TRANSFORM(self));
  }
  self->warned_of_source = lacks_rgb;
}

static void prepare_frame(GstEkFilter *filter)
{
  GstCannyEdge *self = GST_CANNY_EDGE(filter);
  const EkCannyOutput output = self->active.output;

  if (!self->has_caps)
    return;
  if (output != self->output && output != self->output_tried)
    change_output(self, output);
  self->output_tried = output;
  check_source(self);
  gst_canny_edge_settings_check_effect(&self->active, GST_ELEMENT(self));
  gst_ek_engine_check_colors(&filter->engine, gst_ek_engine_why_no_color(&filter->engine));
}

static gboolean start(GstBaseTransform *trans)
{
  GstCannyEdge *self = GST_CANNY_EDGE(trans);

  GST_OBJECT_LOCK(self);
  g_autofree char *fault = gst_canny_edge_settings_fault(&self->requested);
  self->started = !fault;
  GST_OBJECT_UNLOCK(self);

  if (fault)
    GST_EK_ERROR(self, LIBRARY, SETTINGS, "%s", fault);
  return !fault && GST_BASE_TRANSFORM_CLASS(gst_canny_edge_parent_class)->start(trans);
}

static gboolean stop(GstBaseTransform *trans)
{
  GstCannyEdge *self = GST_CANNY_EDGE(trans);

  GST_OBJECT_LOCK(self);
  self->started = self->streaming = self->has_caps = self->warned_of_source = FALSE;
  GST_OBJECT_UNLOCK(self);
  self->memory = (GstCannyEdgeMemory){0};
  return GST_BASE_TRANSFORM_CLASS(gst_canny_edge_parent_class)->stop(trans);
}

/* Frames ======================================================================================= */

static GstEkInputUse input_use(GstEkFilter *filter)
{
  return gst_canny_edge_paints_input(GST_CANNY_EDGE(filter)->output) ? GST_EK_INPUT_UPDATE
                                                                     : GST_EK_INPUT_READ;
}

static gboolean process(GstEkFilter *filter, const GstEkFrame *out, const GstEkFrame *in)
{
  GstCannyEdge *self = GST_CANNY_EDGE(filter);
  return gst_canny_edge_process(filter, &self->active, self->output, &self->memory, out, in);
}

/* The object =================================================================================== */

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstCannyEdge *self = GST_CANNY_EDGE(object);

  GST_OBJECT_LOCK(self);
  GstCannyEdgeSettings changed = self->requested;
  const gboolean own = gst_canny_edge_settings_set(&changed, id, value);
  g_autofree char *fault = self->started ? gst_canny_edge_settings_fault(&changed) : NULL;
  if (!fault)
    self->requested = changed;
  GST_OBJECT_UNLOCK(self);

  if (fault)
    GST_EK_WARNING(self, LIBRARY, SETTINGS, "%s. The old value stays", fault);
  if (!own)
    gst_ek_engine_set_property(&self->parent.engine, id, value, pspec);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstCannyEdge *self = GST_CANNY_EDGE(object);

  GST_OBJECT_LOCK(self);
  const gboolean own = gst_canny_edge_settings_get(&self->requested, id, value);
  GST_OBJECT_UNLOCK(self);
  if (!own)
    gst_ek_engine_get_property(&self->parent.engine, id, value, pspec);
}

static void gst_canny_edge_init(GstCannyEdge *self)
{
}

static void gst_canny_edge_class_init(GstCannyEdgeClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);
  GstEkFilterClass *filter_class = GST_EK_FILTER_CLASS(klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  trans_class->transform_caps = transform_caps;
  trans_class->fixate_caps = fixate_caps;
  trans_class->query = query;
  trans_class->sink_event = sink_event;
  trans_class->start = start;
  trans_class->stop = stop;
  GST_VIDEO_FILTER_CLASS(klass)->set_info = set_info;
  filter_class->snapshot = snapshot;
  filter_class->prepare_frame = prepare_frame;
  filter_class->input_use = input_use;
  filter_class->process = process;

  gst_ek_log_register(klass, "cannyedge", "Canny edge detector");
  gst_ek_settings_install(object_class, EK_BORDER_REPLICATE);
  gst_canny_edge_settings_install(object_class);
  gst_ek_filter_class_add_pad_templates(filter_class, FALSE);
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Canny edge detector", "Filter/Effect/Video",
      "Finds edges with the same results as OpenCV's Canny", "The gst-edgekit authors");
}
