#include "placer.h"

#include "common/bayer.h"
#include "common/log.h"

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
  trans_class->sink_event = sink_event;
  trans_class->submit_input_buffer = submit_input_buffer;
  GST_EK_FILTER_CLASS(klass)->apply = apply;
  GST_EK_FILTER_CLASS(klass)->would_follow = would_follow;

  gst_type_mark_as_plugin_api(GST_TYPE_EK_PLACER, 0);
}
