/**
 * SECTION:element-cannyedge
 * @title: cannyedge
 *
 * Finds edges, with the same results as OpenCV's Canny, and draws them alone, over the picture or
 * as a mask. It can also attach them to each frame as sub-pixel points and contours.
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

  GstCannyEdgeSettings requested, active;

  /* Written by the streaming thread, with the object lock. */
  gboolean has_caps;
  EkCannyOutput output; /* the one that the caps are for */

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
  const EkCannyOutput output = self->has_caps ? self->output : self->requested.output;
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
  GstCannyEdge *self = GST_CANNY_EDGE(trans);
  const EkCannyOutput output = output_for_caps(self);

  GST_OBJECT_LOCK(self);
  self->output = output;
  GST_OBJECT_UNLOCK(self);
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

static gboolean sink_event(GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP)
    gst_ek_range_forget_scene(&GST_CANNY_EDGE(trans)->memory.scene);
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
  GST_OBJECT_LOCK(self);
  self->has_caps = TRUE;
  GST_OBJECT_UNLOCK(self);
  gst_ek_range_forget_scene(&self->memory.scene);
  return TRUE;
}

/* Live changes ================================================================================= */

static gboolean peer_takes_output(GstCannyEdge *self, EkCannyOutput output)
{
  g_autoptr(GstCaps) input = gst_pad_get_current_caps(GST_BASE_TRANSFORM_SINK_PAD(self));
  g_autoptr(GstCaps) possible = gst_canny_edge_other_caps(output, GST_PAD_SINK, input);
  g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(GST_BASE_TRANSFORM_SRC_PAD(self), possible);
  return !gst_caps_is_empty(taken);
}

static gboolean change_output(GstCannyEdge *self, EkCannyOutput output, GError **error)
{
  if (!peer_takes_output(self, output))
    return GST_EK_BAD_SETTING(
        error, "Downstream takes no format that output=%s has; put videoconvert after cannyedge",
        gst_canny_edge_output_nick(output));
  GST_OBJECT_LOCK(self);
  self->output = output;
  GST_OBJECT_UNLOCK(self);
  gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
  return TRUE;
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

static gboolean apply(GstEkFilter *filter, GError **error)
{
  GstCannyEdge *self = GST_CANNY_EDGE(filter);

  check_source(self);
  return self->active.output == self->output || change_output(self, self->active.output, error);
}

static gboolean stop(GstBaseTransform *trans)
{
  GstCannyEdge *self = GST_CANNY_EDGE(trans);

  GST_OBJECT_LOCK(self);
  self->has_caps = self->warned_of_source = FALSE;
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

static void gst_canny_edge_init(GstCannyEdge *self)
{
  gst_ek_engine_init(&self->parent.engine, self, &gst_canny_edge_schema, &self->requested,
                     &self->active);
}

static void gst_canny_edge_class_init(GstCannyEdgeClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);
  GstEkFilterClass *filter_class = GST_EK_FILTER_CLASS(klass);

  trans_class->transform_caps = transform_caps;
  trans_class->fixate_caps = fixate_caps;
  trans_class->query = query;
  trans_class->sink_event = sink_event;
  trans_class->stop = stop;
  GST_VIDEO_FILTER_CLASS(klass)->set_info = set_info;
  filter_class->apply = apply;
  filter_class->input_use = input_use;
  filter_class->process = process;

  gst_ek_log_register(klass, "cannyedge", "Canny edge detector");
  gst_ek_properties_install(klass, &gst_canny_edge_schema);
  gst_ek_properties_set_default(klass, "border-mode", EK_BORDER_REPLICATE);
  gst_ek_filter_class_add_pad_templates(filter_class, FALSE);
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Canny edge detector", "Filter/Effect/Video",
      "Finds edges as OpenCV's Canny does, and links them into contours",
      "The gst-edgekit authors");
}
