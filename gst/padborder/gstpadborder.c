/**
 * SECTION:element-padborder
 * @title: padborder
 *
 * Adds borders to video, as OpenCV's copyMakeBorder does, or letterboxes and converts it with the
 * pixels of OpenCV or Pillow.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! padborder width=640 height=640 scale=fit format=RGB fill=114 ! \
 *     videoconvert ! autovideosink
 * ]|
 *
 * Since: 0.1
 */
#include "caps.h"
#include "common/bayer.h"
#include "common/filter.h"
#include "common/log.h"
#include "elements.h"
#include "placement/analytics.h"
#include "placement/draw.h"
#include "placement/metas.h"
#include "placement/orientation.h"
#include "placement/picturemeta.h"
#include "rim.h"
#include "rimpool.h"

G_DECLARE_FINAL_TYPE(GstPadBorder, gst_pad_border, GST, PAD_BORDER, GstEkFilter)

struct _GstPadBorder {
  GstEkFilter parent;
  PadBorderSettings requested, active;

  /* Written by the streaming thread, with the object lock. */
  PadBorderLayout layout;
  gboolean has_layout;

  /* The streaming thread's own. */
  const char *orientation;
  gboolean offered_video_meta;
  gboolean picture_is_in_output;
};

G_DEFINE_TYPE(GstPadBorder, gst_pad_border, GST_TYPE_EK_FILTER)
GST_ELEMENT_REGISTER_DEFINE(padborder, "padborder", GST_RANK_NONE, gst_pad_border_get_type())

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_pad_border_parent_class)

/* Negotiation ================================================================================== */

/* Any format is offered as long as a conversion runs, since downstream may refuse to end it. */
static PadBorderSettings settings_for_query(GstPadBorder *self)
{
  GST_OBJECT_LOCK(self);
  PadBorderSettings settings = self->requested;
  settings.may_convert =
      settings.placement.format_name || (self->has_layout && self->layout.converts);
  GST_OBJECT_UNLOCK(self);
  return settings;
}

static GstCaps *transform_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
  const PadBorderSettings settings = settings_for_query(GST_PAD_BORDER(trans));
  return pad_border_offer_sizes(&settings, direction, caps, filter);
}

static gboolean query(GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  if (direction != GST_PAD_SINK || GST_QUERY_TYPE(query) != GST_QUERY_CAPS)
    return PARENT_CLASS->query(trans, direction, query);

  const PadBorderSettings settings = settings_for_query(GST_PAD_BORDER(trans));
  GstCaps *filter = NULL;

  gst_query_parse_caps(query, &filter);
  g_autoptr(GstCaps) offers =
      pad_border_offer_upstream(&settings, trans->sinkpad, trans->srcpad, filter);
  GST_EK_LOG(trans, "offering upstream %" GST_PTR_FORMAT, offers);
  gst_query_set_caps_result(query, offers);
  gst_ek_engine_restrict_query(&GST_EK_FILTER(trans)->engine, query);
  return TRUE;
}

static void set_layout(GstPadBorder *self, const PadBorderLayout *layout)
{
  const GstEkMapping *mapping = &layout->mapping;

  GST_EK_DEBUG(self, "the %dx%d picture lies as %dx%d at (%d, %d) in %dx%d", mapping->source.width,
               mapping->source.height, mapping->picture.width, mapping->picture.height,
               mapping->picture.x, mapping->picture.y, layout->canvas.width, layout->canvas.height);
  GST_OBJECT_LOCK(self);
  self->layout = *layout;
  self->has_layout = TRUE;
  GST_OBJECT_UNLOCK(self);

  /* Once upstream may send strides that downstream cannot read, each buffer needs a look. */
  gst_base_transform_set_passthrough(GST_BASE_TRANSFORM(self),
                                     pad_border_layout_adds_nothing(layout) &&
                                         !self->offered_video_meta);
}

typedef struct {
  GstPadBorder *self;
  GstCaps *input, *output;
  PadBorderLayout layout;
} Negotiation;

static gboolean negotiate(gpointer data, GError **error)
{
  Negotiation *negotiation = data;
  GstPadBorder *self = negotiation->self;

  gst_clear_caps(&negotiation->output);
  negotiation->output =
      pad_border_output_caps(&negotiation->layout, &self->active, negotiation->input,
                             GST_BASE_TRANSFORM_SRC_PAD(self), error);
  return negotiation->output != NULL;
}

/* The layout is set here, since set_info() is skipped when the caps come out the same. */
static GstCaps *fixate_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *input,
                            GstCaps *othercaps)
{
  Negotiation negotiation = {GST_PAD_BORDER(trans), .input = input};

  gst_caps_unref(othercaps);
  if (!gst_ek_filter_settle(GST_EK_FILTER(trans), negotiate, &negotiation))
    return gst_caps_new_empty();
  set_layout(negotiation.self, &negotiation.layout);
  return negotiation.output;
}

static gboolean apply(GstEkFilter *filter, GError **error)
{
  GstPadBorder *self = GST_PAD_BORDER(filter);
  g_autoptr(GstCaps) input = gst_pad_get_current_caps(GST_BASE_TRANSFORM_SINK_PAD(self));
  Negotiation negotiation = {self, .input = input};

  if (!negotiate(&negotiation, error))
    return FALSE;
  /* Passthrough has no pool. */
  if (pad_border_layout_adds_nothing(&negotiation.layout) !=
      pad_border_layout_adds_nothing(&self->layout))
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
  set_layout(self, &negotiation.layout);
  gst_ek_filter_change_caps(filter, negotiation.output);
  return TRUE;
}

static gboolean would_follow(GstEkFilter *filter, GstCaps *input, int n_slots, GError **error)
{
  const PadBorderSettings settings = settings_for_query(GST_PAD_BORDER(filter));
  PadBorderLayout layout;

  if (!GST_EK_FILTER_CLASS(PARENT_CLASS)->would_follow(filter, input, n_slots, error))
    return FALSE;

  g_autoptr(GstCaps) output =
      pad_border_output_caps(&layout, &settings, input, GST_BASE_TRANSFORM_SRC_PAD(filter), error);
  return output != NULL;
}

static gboolean can_skip_the_copy(GstPadBorder *self)
{
  const GstEkMapping *mapping = &self->layout.mapping;

  GST_OBJECT_LOCK(self);
  const gboolean allowed = self->requested.no_copy;
  GST_OBJECT_UNLOCK(self);
  return allowed && !gst_ek_is_bayer(&GST_VIDEO_FILTER(self)->in_info) &&
         !self->parent.engine.in_cuda_memory && !gst_ek_mapping_scales(mapping) &&
         !self->layout.converts && !self->layout.window.width && !self->active.backdrop &&
         !pad_border_layout_adds_nothing(&self->layout) &&
         gst_ek_rim_pool_can_hold(&GST_VIDEO_FILTER(self)->out_info, mapping->picture);
}

/* Passthrough can end at any frame, and not every crop can be followed. */
static void withdraw_crop_meta(GstQuery *query)
{
  guint index;

  while (gst_query_find_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, &index))
    gst_query_remove_nth_allocation_meta(query, index);
}

static gboolean propose_allocation(GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  GstPadBorder *self = GST_PAD_BORDER(trans);
  const GstVideoFilter *video = GST_VIDEO_FILTER(trans);

  /* With no decide_query the element is in passthrough, and downstream answers. */
  if (decide_query) {
    self->offered_video_meta = TRUE;
    if (can_skip_the_copy(self)) {
      GST_EK_DEBUG(self, "no-copy: offering upstream buffers that have room for the border");
      gst_ek_rim_pool_propose(query, &video->out_info, self->layout.mapping.picture);
    }
  }
  if (!PARENT_CLASS->propose_allocation(trans, decide_query, query))
    return FALSE;
  withdraw_crop_meta(query);
  return TRUE;
}

/* Metas and events ============================================================================= */

static gboolean transform_meta(GstBaseTransform *trans, GstBuffer *output, GstMeta *meta,
                               GstBuffer *input)
{
  const PadBorderLayout *layout = &GST_PAD_BORDER(trans)->layout;
  const GstVideoFilter *video = GST_VIDEO_FILTER(trans);
  const EkRect canvas = {0, 0, layout->canvas.width, layout->canvas.height};
  const GstEkMove move = {&video->in_info,
                          &video->out_info,
                          gst_ek_mapping_to_source(&layout->mapping),
                          {0, 0, video->in_info.width, video->in_info.height},
                          layout->window.width ? layout->window : canvas};

  return (pad_border_layout_moves_nothing(layout) ||
          !gst_ek_move_meta(output, meta, input, &move)) &&
         PARENT_CLASS->transform_meta(trans, output, meta, input);
}

static gboolean copy_metadata(GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  const PadBorderLayout *layout = &GST_PAD_BORDER(trans)->layout;

  gst_ek_analytics_reserve(output, gst_ek_analytics_count(input));
  if (!PARENT_CLASS->copy_metadata(trans, input, output))
    return FALSE;
  if (pad_border_layout_moves_nothing(layout))
    return TRUE;
  gst_ek_picture_meta_add(output, &layout->mapping, layout->canvas, input);
  gst_ek_check_crop(GST_ELEMENT(trans), trans->sinkpad, &GST_VIDEO_FILTER(trans)->in_info, input);
  gst_ek_check_orientation(GST_ELEMENT(trans), trans->sinkpad, GST_PAD_BORDER(trans)->orientation);
  return TRUE;
}

static gboolean sink_event(GstBaseTransform *trans, GstEvent *event)
{
  const char *orientation = gst_ek_event_orientation(event);

  if (orientation || GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START)
    GST_PAD_BORDER(trans)->orientation = orientation;
  return PARENT_CLASS->sink_event(trans, event);
}

static GstEvent *move_pointer(GstPadBorder *self, GstEvent *event)
{
  double x, y;

  GST_OBJECT_LOCK(self);
  const GstEkMapping mapping = self->layout.mapping;
  const gboolean has_layout = self->has_layout;
  GST_OBJECT_UNLOCK(self);

  if (!has_layout || !gst_navigation_event_get_coordinates(event, &x, &y))
    return event;
  gst_ek_affine_point(gst_ek_mapping_to_source(&mapping), &x, &y);
  event = gst_event_make_writable(event);
  gst_navigation_event_set_coordinates(event, x, y);
  return event;
}

static gboolean src_event(GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
    event = move_pointer(GST_PAD_BORDER(trans), event);
  return PARENT_CLASS->src_event(trans, event);
}

/* Frames ======================================================================================= */

static GstEkInputUse input_use(GstEkFilter *filter)
{
  return pad_border_layout_adds_nothing(&GST_PAD_BORDER(filter)->layout) ? GST_EK_INPUT_FORWARD
                                                                         : GST_EK_INPUT_READ;
}

static GstFlowReturn prepare_output_buffer(GstBaseTransform *trans, GstBuffer *input,
                                           GstBuffer **output)
{
  GstPadBorder *self = GST_PAD_BORDER(trans);
  GstBuffer *frame =
      can_skip_the_copy(self) && gst_ek_filter_peer_takes_memory(&self->parent, input)
          ? gst_ek_rim_pool_reveal(input, &GST_VIDEO_FILTER(self)->out_info,
                                   self->layout.mapping.picture)
          : NULL;

  self->picture_is_in_output = frame != NULL;
  if (!frame)
    return PARENT_CLASS->prepare_output_buffer(trans, input, output);
  GST_EK_LOG(self, "no-copy: writing the border around upstream's picture");
  copy_metadata(trans, input, frame);
  *output = frame;
  return GST_FLOW_OK;
}

static gboolean process(GstEkFilter *filter, const GstEkFrame *out, const GstEkFrame *in)
{
  GstPadBorder *self = GST_PAD_BORDER(filter);
  const GstVideoFilter *video = GST_VIDEO_FILTER(filter);
  const GstEkCanvas canvas = {
      &filter->engine, out, &video->out_info, 1, &self->active.placement, self->active.backdrop};
  const GstEkPicture picture = {in,
                                &video->in_info,
                                {0, 0, video->in_info.width, video->in_info.height},
                                self->layout.mapping.picture,
                                self->layout.window};

  return self->picture_is_in_output
             ? pad_border_draw_rim(&filter->engine, out, &video->out_info, picture.to)
             : gst_ek_draw(&canvas, &picture);
}

/* The object =================================================================================== */

static gboolean stop(GstBaseTransform *trans)
{
  GstPadBorder *self = GST_PAD_BORDER(trans);

  GST_OBJECT_LOCK(self);
  self->has_layout = FALSE;
  GST_OBJECT_UNLOCK(self);
  self->offered_video_meta = FALSE;
  gst_base_transform_set_passthrough(trans, FALSE);
  gst_ek_forget_topics(trans->sinkpad);
  return PARENT_CLASS->stop(trans);
}

static void gst_pad_border_init(GstPadBorder *self)
{
  gst_ek_engine_init(&self->parent.engine, self, &pad_border_schema, &self->requested,
                     &self->active);
  /* Upstream takes another pool. */
  g_signal_connect(self, "notify::no-copy", G_CALLBACK(gst_base_transform_reconfigure_sink), NULL);
  /* Preferring passthrough would offer upstream the padded size before the one that fits. */
  gst_base_transform_set_prefer_passthrough(GST_BASE_TRANSFORM(self), FALSE);
}

static void gst_pad_border_class_init(GstPadBorderClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);
  GstEkFilterClass *filter_class = GST_EK_FILTER_CLASS(klass);

  trans_class->stop = stop;
  trans_class->transform_caps = transform_caps;
  trans_class->query = query;
  trans_class->fixate_caps = fixate_caps;
  trans_class->propose_allocation = propose_allocation;
  trans_class->prepare_output_buffer = prepare_output_buffer;
  trans_class->copy_metadata = copy_metadata;
  trans_class->transform_meta = transform_meta;
  trans_class->sink_event = sink_event;
  trans_class->src_event = src_event;
  filter_class->apply = apply;
  filter_class->would_follow = would_follow;
  filter_class->input_use = input_use;
  filter_class->process = process;

  gst_ek_log_register(klass, "padborder", "Border and letterbox");
  gst_ek_properties_install(klass, &pad_border_schema);
  gst_ek_filter_class_add_pad_templates(filter_class, TRUE);
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Border and letterbox", "Filter/Effect/Video",
      "Adds borders to video, or letterboxes it to a size", "The gst-edgekit authors");
}
