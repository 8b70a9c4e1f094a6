#include "placer.h"

#include "common/bayer.h"
#include "common/log.h"
#include "common/pools.h"
#include "picturemeta.h"

G_DEFINE_ABSTRACT_TYPE(GstEkPlacer, gst_ek_placer, GST_TYPE_EK_FILTER)

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_ek_placer_parent_class)

static GstEkPlacerClass *class_of(gpointer self)
{
  return G_TYPE_INSTANCE_GET_CLASS(self, GST_TYPE_EK_PLACER, GstEkPlacerClass);
}

static void set_tagged(GstEkPlacer *self, EkOrientation tagged)
{
  GST_OBJECT_LOCK(self);
  self->input.tagged = tagged;
  GST_OBJECT_UNLOCK(self);
}

/* Negotiation ================================================================================== */

static gboolean negotiate(gpointer data, GError **error)
{
  GstEkPlacer *self = data;
  GstCaps *output = class_of(self)->negotiate(self, error);

  if (!output)
    return FALSE;
  gst_caps_take(&self->output, output);
  self->input_has_changed = FALSE;
  return TRUE;
}

/* A stream's tags come after its caps. If those only fit when they lie on their side, that is
 * assumed until the first frame tells. */
static void guess_orientation(GstEkPlacer *self)
{
  GstEkInput other = self->input;

  other.tagged =
      gst_ek_swaps_sides(other.tagged) ? EK_ORIENTATION_UPRIGHT : EK_ORIENTATION_ROTATE_90;
  if (self->placement->direction == GST_VIDEO_ORIENTATION_AUTO && !self->input_is_placed &&
      !class_of(self)->would_place(self, &self->input, NULL) &&
      class_of(self)->would_place(self, &other, NULL))
    set_tagged(self, other.tagged);
}

/* The element gets ready here, since set_info() is skipped when the caps come out the same. */
static GstCaps *fixate_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *input,
                            GstCaps *othercaps)
{
  GstEkPlacer *self = GST_EK_PLACER(trans);
  const gboolean are_new = !self->input.caps || !gst_caps_is_equal(input, self->input.caps);

  gst_caps_unref(othercaps);
  if (are_new) {
    if (!gst_ek_parse_caps(&self->input.info, input))
      return gst_caps_new_empty();
    gst_caps_replace(&self->input.caps, input);
    self->input.crop = (EkRect){0};
    gst_ek_range_forget_scene(&self->range);
    guess_orientation(self);
  }
  return gst_ek_filter_settle(&self->parent, negotiate, self) ? gst_caps_ref(self->output)
                                                              : gst_caps_new_empty();
}

static gboolean apply(GstEkFilter *filter, GError **error)
{
  if (!negotiate(filter, error))
    return FALSE;
  gst_ek_filter_change_caps(filter, gst_caps_ref(GST_EK_PLACER(filter)->output));
  return TRUE;
}

static gboolean would_follow(GstEkFilter *filter, GstCaps *caps, int n_slots, GError **error)
{
  GstEkPlacer *self = GST_EK_PLACER(filter);
  GstEkInput input = {.caps = caps};

  GST_OBJECT_LOCK(self);
  input.tagged = self->input.tagged;
  GST_OBJECT_UNLOCK(self);
  return GST_EK_FILTER_CLASS(PARENT_CLASS)->would_follow(filter, caps, n_slots, error) &&
         (!gst_ek_parse_caps(&input.info, caps) ||
          class_of(self)->would_place(self, &input, error));
}

/* Attached frames ============================================================================== */

/* Downstream holds the result that it works on, whatever it says. */
static int frames_to_lend(const GstEkPlacer *self)
{
  return MAX(self->parent.buffers_held, 0) + 1;
}

GstBuffer *gst_ek_placer_lend_frame(GstEkPlacer *self, GstBuffer *frame)
{
  if (self->placement->attach_frames)
    return gst_ek_lend_frame(&self->loans, frame, frames_to_lend(self) + 1, frames_to_lend(self));
  gst_clear_buffer_list(&self->loans);
  return NULL;
}

/* For a subclass that makes one result of each frame. */
static GstFlowReturn generate_output(GstBaseTransform *trans, GstBuffer **output)
{
  GstEkPlacer *self = GST_EK_PLACER(trans);
  const GstEkSize size = {self->input.info.width, self->input.info.height};
  g_autoptr(GstBuffer) frame =
      trans->queued_buf ? gst_ek_placer_lend_frame(self, trans->queued_buf) : NULL;
  const GstFlowReturn flow = PARENT_CLASS->generate_output(trans, output);

  if (!frame || !*output || flow != GST_FLOW_OK)
    return flow;
  if (!gst_buffer_is_writable(*output)) { /* the frame itself has gone through */
    g_autoptr(GstBuffer) unchanged = *output;

    *output = gst_ek_share_frame(unchanged);
  }

  g_autoptr(GstSample) sample =
      gst_ek_attachment_new(frame, trans->sinkpad, &self->input, &trans->segment,
                            gst_ek_place_in(frame, (EkRect){0}).to_source);
  gst_ek_picture_meta_attach(*output, size, sample);
  return GST_FLOW_OK;
}

/* The base class has told upstream of those that downstream says it holds. In passthrough
 * nobody may have answered. */
static gboolean propose_allocation(GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  const GstEkPlacer *self = GST_EK_PLACER(trans);
  const gboolean is_answered = PARENT_CLASS->propose_allocation(trans, decide_query, query);

  if (!self->placement->attach_frames || (decide_query && !is_answered))
    return is_answered;
  if (gst_query_get_n_allocation_pools(query) == 0)
    gst_query_add_allocation_pool(query, NULL, self->input.info.size, 0, 0);
  gst_ek_query_hold_buffers(query, 2);
  return TRUE;
}

static gboolean query(GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  if (GST_QUERY_TYPE(query) == GST_QUERY_DRAIN)
    gst_clear_buffer_list(&GST_EK_PLACER(trans)->loans);
  return PARENT_CLASS->query(trans, direction, query);
}

/* Events and frames ============================================================================ */

/* A mosaic that stays one is not turned, so its tag stays true. */
static gboolean output_is_upright(const GstEkPlacer *self)
{
  return self->placement->direction != GST_VIDEO_ORIENTATION_IDENTITY && !self->input_is_placed &&
         !(self->output && gst_ek_structure_is_bayer(gst_caps_get_structure(self->output, 0)));
}

static void keep_tags_true(GstEkPlacer *self)
{
  const GstBaseTransform *trans = GST_BASE_TRANSFORM(self);

  if (self->tags_say_upright == output_is_upright(self))
    return;
  self->tags_say_upright = output_is_upright(self);
  gst_ek_tags_send_again(trans->sinkpad, trans->srcpad, self->tags_say_upright);
}

static gboolean sink_event(GstBaseTransform *trans, GstEvent *event)
{
  GstEkPlacer *self = GST_EK_PLACER(trans);

  if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP)
    gst_ek_range_forget_scene(&self->range);
  if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP || GST_EVENT_TYPE(event) == GST_EVENT_CAPS)
    gst_clear_buffer_list(&self->loans);
  gst_ek_tags_note(&self->tags, trans->sinkpad, event);
  if (GST_EVENT_TYPE(event) == GST_EVENT_TAG) {
    keep_tags_true(self);
    event = self->tags_say_upright ? gst_ek_tags_make_upright(event) : event;
  }
  return PARENT_CLASS->sink_event(trans, event);
}

static GstFlowReturn submit_input_buffer(GstBaseTransform *trans, gboolean is_discont,
                                         GstBuffer *frame)
{
  GstEkPlacer *self = GST_EK_PLACER(trans);
  const GstEkInput before = self->input;

  set_tagged(self,
             self->input_is_placed ? EK_ORIENTATION_UPRIGHT : gst_ek_tags_orientation(&self->tags));
  self->input.crop =
      self->input_is_placed ? (EkRect){0} : gst_ek_input_crop(&self->input.info, frame);
  self->n_frames++;
  if (!gst_ek_input_equal(&before, &self->input))
    self->input_has_changed = self->parent.engine.properties.is_unsettled = TRUE;

  const GstFlowReturn flow = PARENT_CLASS->submit_input_buffer(trans, is_discont, frame);
  if (flow == GST_FLOW_OK)
    keep_tags_true(self);
  return flow;
}

/* The object =================================================================================== */

static gboolean stop(GstBaseTransform *trans)
{
  GstEkPlacer *self = GST_EK_PLACER(trans);

  gst_clear_caps(&self->input.caps);
  gst_clear_caps(&self->output);
  gst_clear_buffer_list(&self->loans);
  gst_ek_tags_clear(&self->tags);
  set_tagged(self, EK_ORIENTATION_UPRIGHT);
  self->range = (GstEkRangeMemory){0};
  self->n_frames = 0;
  gst_ek_forget_topics(trans->sinkpad);
  return PARENT_CLASS->stop(trans);
}

static void gst_ek_placer_init(GstEkPlacer *self)
{
  /* Preferring passthrough would offer upstream the output's size before the one that fits. */
  gst_base_transform_set_prefer_passthrough(GST_BASE_TRANSFORM(self), FALSE);
}

static void gst_ek_placer_class_init(GstEkPlacerClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);

  trans_class->stop = stop;
  trans_class->fixate_caps = fixate_caps;
  trans_class->propose_allocation = propose_allocation;
  trans_class->query = query;
  trans_class->generate_output = generate_output;
  trans_class->sink_event = sink_event;
  trans_class->submit_input_buffer = submit_input_buffer;
  GST_EK_FILTER_CLASS(klass)->apply = apply;
  GST_EK_FILTER_CLASS(klass)->would_follow = would_follow;

  gst_type_mark_as_plugin_api(GST_TYPE_EK_PLACER, 0);
}
