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
#include "common/log.h"
#include "elements.h"
#include "placement/draw.h"
#include "placement/negotiation.h"
#include "placement/padder.h"
#include "rim.h"
#include "rimpool.h"

G_DECLARE_FINAL_TYPE(GstPadBorder, gst_pad_border, GST, PAD_BORDER, GstEkPadder)

struct _GstPadBorder {
  GstEkPadder parent;
  PadBorderSettings requested, active;

  /* The streaming thread's own. */
  gboolean offered_video_meta;
  gboolean picture_is_in_output;
};

G_DEFINE_TYPE_WITH_CODE(GstPadBorder, gst_pad_border, GST_TYPE_EK_PADDER,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE(padborder, "padborder", GST_RANK_NONE, gst_pad_border_get_type())

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_pad_border_parent_class)

/* Negotiation ================================================================================== */

/* Any format is offered as long as a conversion runs, since downstream may refuse to end it. */
static PadBorderSettings settings_for_query(GstPadBorder *self)
{
  GST_OBJECT_LOCK(self);
  PadBorderSettings settings = self->requested;
  settings.may_convert =
      settings.placement.format_name || (self->parent.has_layout && self->parent.layout.converts);
  settings.swaps_sides = gst_ek_swaps_sides(
      gst_ek_input_orientation(&GST_EK_PLACER(self)->input, &settings.placement));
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

static GstCaps *negotiate(GstEkPlacer *placer, GError **error)
{
  GstPadBorder *self = GST_PAD_BORDER(placer);
  GstEkPadLayout layout;
  GstCaps *output = pad_border_output_caps(&layout, &self->active, &placer->input,
                                           GST_BASE_TRANSFORM_SRC_PAD(self), error);

  if (!output)
    return NULL;
  gst_ek_padder_set_layout(&self->parent, &layout);
  /* Once upstream may send strides that downstream cannot read, each buffer needs a look. */
  gst_base_transform_set_passthrough(GST_BASE_TRANSFORM(self),
                                     gst_ek_pad_layout_adds_nothing(&layout) &&
                                         !self->offered_video_meta);
  return output;
}

static gboolean apply(GstEkFilter *filter, GError **error)
{
  const GstEkPadLayout *layout = &GST_EK_PADDER(filter)->layout;
  const gboolean added_nothing = gst_ek_pad_layout_adds_nothing(layout);

  if (!GST_EK_FILTER_CLASS(PARENT_CLASS)->apply(filter, error))
    return FALSE;
  /* Passthrough has no pool. */
  if (gst_ek_pad_layout_adds_nothing(layout) != added_nothing)
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(filter));
  return TRUE;
}

static gboolean would_place(GstEkPlacer *placer, const GstEkInput *input, GError **error)
{
  const PadBorderSettings settings = settings_for_query(GST_PAD_BORDER(placer));
  GstPad *srcpad = GST_BASE_TRANSFORM_SRC_PAD(placer);
  GstEkPadLayout layout;
  g_autoptr(GstCaps) output = pad_border_output_caps(&layout, &settings, input, srcpad, error);

  return output && gst_ek_peer_would_start(srcpad, output, 1, error);
}

static gboolean can_skip_the_copy(GstPadBorder *self)
{
  const GstEkPadLayout *layout = &self->parent.layout;

  GST_OBJECT_LOCK(self);
  const gboolean allowed = self->requested.no_copy;
  GST_OBJECT_UNLOCK(self);
  return allowed && !gst_ek_is_bayer(&GST_VIDEO_FILTER(self)->in_info) &&
         !GST_EK_FILTER(self)->engine.in_cuda_memory && !layout->reframes &&
         !gst_ek_mapping_scales(&layout->mapping) && !layout->converts && !layout->window.width &&
         !self->active.padding.backdrop && !gst_ek_pad_layout_adds_nothing(layout) &&
         gst_ek_rim_pool_can_hold(&GST_VIDEO_FILTER(self)->out_info, layout->mapping.picture);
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
      gst_ek_rim_pool_propose(query, &video->out_info, self->parent.layout.mapping.picture);
    }
  }
  if (!PARENT_CLASS->propose_allocation(trans, decide_query, query))
    return FALSE;
  withdraw_crop_meta(query);
  return TRUE;
}

/* Frames ======================================================================================= */

static GstEkInputUse input_use(GstEkFilter *filter)
{
  return gst_ek_pad_layout_adds_nothing(&GST_EK_PADDER(filter)->layout) ? GST_EK_INPUT_FORWARD
                                                                        : GST_EK_INPUT_READ;
}

static GstFlowReturn prepare_output_buffer(GstBaseTransform *trans, GstBuffer *input,
                                           GstBuffer **output)
{
  GstPadBorder *self = GST_PAD_BORDER(trans);
  GstBuffer *frame =
      can_skip_the_copy(self) && gst_ek_filter_peer_takes_memory(GST_EK_FILTER(self), input)
          ? gst_ek_rim_pool_reveal(input, &GST_VIDEO_FILTER(self)->out_info,
                                   self->parent.layout.mapping.picture)
          : NULL;

  self->picture_is_in_output = frame != NULL;
  if (!frame)
    return PARENT_CLASS->prepare_output_buffer(trans, input, output);
  GST_EK_LOG(self, "no-copy: writing the border around upstream's picture");
  PARENT_CLASS->copy_metadata(trans, input, frame);
  *output = frame;
  return GST_FLOW_OK;
}

static gboolean process(GstEkFilter *filter, const GstEkFrame *out, const GstEkFrame *in)
{
  GstPadBorder *self = GST_PAD_BORDER(filter);
  const GstVideoFilter *video = GST_VIDEO_FILTER(filter);
  const GstEkCanvas canvas = {&filter->engine,         out,
                              &video->out_info,        1,
                              &self->active.placement, self->active.padding.backdrop};
  GstEkPlacer *placer = GST_EK_PLACER(self);
  GstEkFrame source = *in;
  GstEkPicture picture = {&source, self->parent.layout.mapping,
                          .window = self->parent.layout.window};

  /* Colours that the input's caps leave open are what downstream says, as in passthrough. */
  if (!self->parent.layout.converts) {
    source.image.meaning.matrix = out->image.meaning.matrix;
    source.image.meaning.range = out->image.meaning.range;
    source.image.meaning.transfer = out->image.meaning.transfer;
  }
  if (self->picture_is_in_output)
    return pad_border_draw_rim(&filter->engine, out, &video->out_info, picture.mapping.picture);
  return gst_ek_find_range(&canvas, &picture, &placer->input, placer->n_frames, &placer->range) &&
         gst_ek_draw(&canvas, &picture);
}

/* The object =================================================================================== */

static gboolean stop(GstBaseTransform *trans)
{
  GST_PAD_BORDER(trans)->offered_video_meta = FALSE;
  gst_base_transform_set_passthrough(trans, FALSE);
  return PARENT_CLASS->stop(trans);
}

static void gst_pad_border_init(GstPadBorder *self)
{
  gst_ek_engine_init(&GST_EK_FILTER(self)->engine, self, &pad_border_schema, &self->requested,
                     &self->active);
  GST_EK_PLACER(self)->placement = &self->active.placement;
  self->parent.canvas = &GST_VIDEO_FILTER(self)->out_info;
  /* Upstream takes another pool. */
  g_signal_connect(self, "notify::no-copy", G_CALLBACK(gst_base_transform_reconfigure_sink), NULL);
}

static void gst_pad_border_class_init(GstPadBorderClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);
  GstEkFilterClass *filter_class = GST_EK_FILTER_CLASS(klass);

  trans_class->stop = stop;
  trans_class->transform_caps = transform_caps;
  trans_class->query = query;
  trans_class->propose_allocation = propose_allocation;
  trans_class->prepare_output_buffer = prepare_output_buffer;
  filter_class->apply = apply;
  filter_class->input_use = input_use;
  filter_class->process = process;
  GST_EK_PLACER_CLASS(klass)->negotiate = negotiate;
  GST_EK_PLACER_CLASS(klass)->would_place = would_place;

  gst_ek_log_register(klass, "padborder", "Border and letterbox");
  gst_ek_properties_install(klass, &pad_border_schema);
  gst_ek_filter_class_add_pad_templates(filter_class, TRUE);
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Border and letterbox", "Filter/Effect/Video",
      "Adds borders to video, or letterboxes it to a size", "The gst-edgekit authors");
}
