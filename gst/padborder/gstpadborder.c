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
#include "common/bayer.h"
#include "common/filter.h"
#include "common/log.h"
#include "elements.h"
#include "offers.h"
#include "placement/analytics.h"
#include "placement/draw.h"
#include "placement/metas.h"
#include "placement/orientation.h"
#include "placement/picturemeta.h"
#include "plan.h"
#include "rimpool.h"

enum {
  PROP_NO_COPY = GST_EK_PROP_FIRST_FREE
};

G_DECLARE_FINAL_TYPE(GstPadBorder, gst_pad_border, GST, PAD_BORDER, GstEkFilter)

/* A request passes three stages. `requested` is what the properties say. `wanted` is the streaming
 * thread's snapshot of that. `active` is the last one that could be met, or that it started with,
 * and `layout` its result. */
struct _GstPadBorder {
  GstEkFilter parent;

  /* Under the object lock. */
  PadBorderRequest requested;
  gboolean request_changed;
  gboolean no_copy;
  int ignored_borders; /* how many values, or -1 */

  /* Written by the streaming thread, with the object lock. */
  PadBorderLayout layout;
  gboolean has_layout;

  /* The streaming thread's own. */
  PadBorderRequest wanted, active;
  gboolean wanted_is_new; /* neither met nor refused yet */
  const char *orientation;
  gboolean offered_video_meta;
  gboolean picture_is_in_output;
};

G_DEFINE_TYPE(GstPadBorder, gst_pad_border, GST_TYPE_EK_FILTER)
GST_ELEMENT_REGISTER_DEFINE(padborder, "padborder", GST_RANK_NONE, gst_pad_border_get_type())

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_pad_border_parent_class)

/* Properties =================================================================================== */

#define MISCOUNTED "borders has %u values and is ignored; it takes <left, top, right, bottom>"

/* Before the start there may be no bus, and gst-launch-1.0 -q shows no warning from one. So it is
 * printed at once, as GObject does with a value out of range, and posted at the start. */
static void ignore_borders(GstPadBorder *self, guint count)
{
  GST_OBJECT_LOCK(self);
  const gboolean started = self->parent.engine.started;
  self->ignored_borders = started ? -1 : (int)count;
  GST_OBJECT_UNLOCK(self);

  if (started)
    GST_EK_WARNING(self, LIBRARY, SETTINGS, MISCOUNTED, count);
  else
    g_log("padborder", G_LOG_LEVEL_MESSAGE, MISCOUNTED, count);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstPadBorder *self = GST_PAD_BORDER(object);

  if (id < GST_EK_PROP_FIRST_FREE) {
    gst_ek_engine_set_property(&self->parent.engine, id, value, spec);
    return;
  }
  if (pad_border_request_is_miscounted(id, value)) {
    ignore_borders(self, gst_value_array_get_size(value));
    return;
  }

  GST_OBJECT_LOCK(self);
  if (id == PROP_NO_COPY)
    self->no_copy = g_value_get_boolean(value);
  else if (pad_border_request_set(&self->requested, id, value))
    self->request_changed = TRUE;
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  GST_OBJECT_UNLOCK(self);

  if (id == PROP_NO_COPY) /* upstream takes another pool */
    gst_base_transform_reconfigure_sink(GST_BASE_TRANSFORM(self));
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstPadBorder *self = GST_PAD_BORDER(object);

  if (id < GST_EK_PROP_FIRST_FREE) {
    gst_ek_engine_get_property(&self->parent.engine, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK(self);
  if (id == PROP_NO_COPY)
    g_value_set_boolean(value, self->no_copy);
  else if (!pad_border_request_get(&self->requested, id, value))
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  GST_OBJECT_UNLOCK(self);
}

static void snapshot(GstEkFilter *filter)
{
  GstPadBorder *self = GST_PAD_BORDER(filter);

  if (!self->request_changed)
    return;
  self->wanted = self->requested;
  self->wanted_is_new = TRUE;
  self->request_changed = FALSE;
}

/* Negotiation ================================================================================== */

/* While a conversion goes on, since its end may yet be refused, any format is offered. */
static PadBorderRequest current_request(GstPadBorder *self)
{
  GST_OBJECT_LOCK(self);
  PadBorderRequest request = self->requested;
  request.may_convert =
      request.placement.format_name[0] || (self->has_layout && self->layout.converts);
  GST_OBJECT_UNLOCK(self);
  return request;
}

static GstCaps *transform_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
  const PadBorderRequest request = current_request(GST_PAD_BORDER(trans));
  return gst_ek_offer_sizes(&request, direction, caps, filter);
}

static gboolean query(GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  if (direction != GST_PAD_SINK || GST_QUERY_TYPE(query) != GST_QUERY_CAPS)
    return PARENT_CLASS->query(trans, direction, query);

  const PadBorderRequest request = current_request(GST_PAD_BORDER(trans));
  GstCaps *filter = NULL;

  gst_query_parse_caps(query, &filter);
  g_autoptr(GstCaps) offers =
      gst_ek_offer_upstream(&request, trans->sinkpad, trans->srcpad, filter);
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

static void grant_wanted(GstPadBorder *self, const PadBorderLayout *layout)
{
  self->active = self->wanted;
  self->wanted_is_new = FALSE;
  set_layout(self, layout);
}

static void refuse_wanted(GstPadBorder *self, const GError *reason)
{
  if (self->wanted_is_new)
    GST_EK_WARNING(self, CORE, NEGOTIATION, "The old geometry stays. %s", reason->message);
  self->wanted_is_new = FALSE;
}

/* The layout is set here, since set_info() is skipped when the caps come out the same. */
static GstCaps *fixate_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *input,
                            GstCaps *othercaps)
{
  GstPadBorder *self = GST_PAD_BORDER(trans);
  g_autoptr(GError) error = NULL;
  PadBorderLayout layout;

  gst_caps_unref(othercaps);
  GstCaps *output = pad_border_plan(&layout, &self->wanted, input, trans->srcpad, &error);
  if (output) {
    grant_wanted(self, &layout);
    return output;
  }
  output = pad_border_plan(&layout, &self->active, input, trans->srcpad, NULL);
  if (output) {
    refuse_wanted(self, error);
    set_layout(self, &layout);
    return output;
  }
  GST_EK_REFUSE_FOR(self, error);
  return gst_caps_new_empty();
}

/* A reconfiguration replaces the pool, so only new caps, or the end of passthrough, ask for one. */
static void prepare_frame(GstEkFilter *filter)
{
  GstPadBorder *self = GST_PAD_BORDER(filter);
  GstBaseTransform *trans = GST_BASE_TRANSFORM(filter);

  pad_border_request_check_effect(&self->wanted, &filter->engine);
  if (!self->wanted_is_new || !self->has_layout)
    return;

  g_autoptr(GstCaps) input = gst_pad_get_current_caps(trans->sinkpad);
  g_autoptr(GstCaps) current = gst_pad_get_current_caps(trans->srcpad);
  if (!input || !current)
    return;

  g_autoptr(GError) error = NULL;
  PadBorderLayout layout;
  g_autoptr(GstCaps) output = pad_border_plan(&layout, &self->wanted, input, trans->srcpad, &error);
  if (!output)
    refuse_wanted(self, error);
  else if (gst_caps_is_equal(output, current) &&
           pad_border_layout_adds_nothing(&layout) == pad_border_layout_adds_nothing(&self->layout))
    grant_wanted(self, &layout);
  else
    gst_base_transform_reconfigure_src(trans);
}

static gboolean can_skip_the_copy(GstPadBorder *self)
{
  const GstEkMapping *mapping = &self->layout.mapping;

  GST_OBJECT_LOCK(self);
  const gboolean allowed = self->no_copy;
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
  const GstEkMove move = {&video->in_info, &video->out_info, layout->mapping,
                          .bounds = layout->window.width ? layout->window : canvas};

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
  gst_ek_unmap_point(&mapping, &x, &y);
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

static gboolean draw_rim(GstPadBorder *self, const GstEkFrame *out, const GstEkFrame *in)
{
  GstEkEngine *engine = &self->parent.engine;
  Rim rim = {engine->context, self->layout.mapping.picture, EK_BORDER_PARAMS_INIT};

  rim.picture.y /= in->n_fields;
  rim.params.mode = engine->active.border_mode;
  return (rim.params.mode != EK_BORDER_CONSTANT ||
          gst_ek_engine_border_color(engine, &GST_VIDEO_FILTER(self)->out_info,
                                     &rim.params.color)) &&
         gst_ek_engine_each_field(engine, out, in, draw_rim_field, &rim);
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

  return self->picture_is_in_output ? draw_rim(self, out, in) : gst_ek_draw(&canvas, &picture);
}

/* The object =================================================================================== */

static gboolean start(GstBaseTransform *trans)
{
  GstPadBorder *self = GST_PAD_BORDER(trans);

  GST_OBJECT_LOCK(self);
  const int ignored = self->ignored_borders;
  self->ignored_borders = -1;
  self->active = self->requested;
  GST_OBJECT_UNLOCK(self);

  if (ignored >= 0)
    GST_EK_WARNING(self, LIBRARY, SETTINGS, MISCOUNTED, (guint)ignored);
  return gst_ek_placement_start(&self->requested.placement, GST_ELEMENT(self)) &&
         PARENT_CLASS->start(trans);
}

static gboolean stop(GstBaseTransform *trans)
{
  GstPadBorder *self = GST_PAD_BORDER(trans);

  GST_OBJECT_LOCK(self);
  self->has_layout = FALSE;
  GST_OBJECT_UNLOCK(self);
  self->offered_video_meta = FALSE;
  gst_base_transform_set_passthrough(trans, FALSE);
  gst_ek_forget_news(trans->sinkpad);
  return PARENT_CLASS->stop(trans);
}

static void gst_pad_border_init(GstPadBorder *self)
{
  self->requested = self->wanted = PAD_BORDER_REQUEST_DEFAULTS;
  self->ignored_borders = -1;
  /* That would offer upstream the padded size before the one that fits. */
  gst_base_transform_set_prefer_passthrough(GST_BASE_TRANSFORM(self), FALSE);
}

static void gst_pad_border_class_init(GstPadBorderClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);
  GstEkFilterClass *filter_class = GST_EK_FILTER_CLASS(klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  trans_class->start = start;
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
  filter_class->snapshot = snapshot;
  filter_class->prepare_frame = prepare_frame;
  filter_class->input_use = input_use;
  filter_class->process = process;

  gst_ek_log_register(klass, "padborder", "Border and letterbox");
  gst_ek_settings_install(object_class, EK_BORDER_CONSTANT);
  gst_ek_settings_install_colors(object_class);
  pad_border_request_install_properties(object_class);
  g_object_class_install_property(
      object_class, PROP_NO_COPY,
      g_param_spec_boolean("no-copy", "No copy",
                           "Let upstream draw straight into the padded frame; only for producers "
                           "that follow a GstVideoMeta's strides",
                           FALSE, GST_EK_PARAM_LIVE));
  gst_ek_filter_class_add_pad_templates(filter_class, TRUE);
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Border and letterbox", "Filter/Effect/Video",
      "Adds borders to video, or letterboxes it to a size", "The gst-edgekit authors");
}
