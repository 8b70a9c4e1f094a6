/**
 * SECTION:element-cropstack
 * @title: cropstack
 *
 * Cuts the regions of interest, detections or tiles of each frame into a batch for a network.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! cropstack regions=tiles width=160 height=120 slots=4 ! \
 *     videoconvert ! autovideosink
 * ]|
 *
 * Since: 0.2
 */
#include "gstcropstack.h"

#include "batch/offers.h"
#include "common/log.h"
#include "elements.h"

enum {
  PROP_REGIONS = GST_EK_PROP_FIRST_FREE,
  PROP_LABEL,
  PROP_MARGIN,
  PROP_OVERLAP,
  PROP_SLOTS,
  PROP_FIRST_PLACEMENT,
};

G_DEFINE_TYPE(GstCropStack, gst_crop_stack, GST_TYPE_ELEMENT)
GST_ELEMENT_REGISTER_DEFINE(cropstack, "cropstack", GST_RANK_NONE, gst_crop_stack_get_type())

#define PARENT_CLASS GST_ELEMENT_CLASS(gst_crop_stack_parent_class)

/* Queries and states =========================================================================== */

static gboolean sink_query(GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstCropStack *self = GST_CROP_STACK(parent);

  if (gst_ek_engine_answer_query(&self->engine, query))
    return TRUE;
  if (GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION)
    return gst_ek_engine_propose_allocation(&self->engine, query);

  if (GST_QUERY_TYPE(query) == GST_QUERY_CAPS) {
    GST_OBJECT_LOCK(self);
    const GstEkPlacement placement = self->requested.placement;
    GST_OBJECT_UNLOCK(self);
    gst_ek_batch_answer_caps_query(query, self->srcpad, &placement, NULL);
  } else if (!gst_pad_query_default(pad, parent, query)) {
    return FALSE;
  }
  gst_ek_engine_restrict_query(&self->engine, query);
  return TRUE;
}

static gboolean src_query(GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstCropStack *self = GST_CROP_STACK(parent);

  if (gst_ek_output_answer_query(&self->output, query))
    return TRUE;
  if (!gst_pad_query_default(pad, parent, query))
    return FALSE;
  gst_ek_engine_restrict_query(&self->engine, query);
  return TRUE;
}

static void set_context(GstElement *element, GstContext *context)
{
  gst_ek_engine_set_context(&GST_CROP_STACK(element)->engine, context);
  PARENT_CLASS->set_context(element, context);
}

static gboolean start(GstCropStack *self)
{
  GST_OBJECT_LOCK(self);
  self->active = self->requested;
  GST_OBJECT_UNLOCK(self);
  return gst_ek_placement_start(&self->active.placement, GST_ELEMENT(self)) &&
         gst_ek_engine_start(&self->engine);
}

static GstStateChangeReturn change_state(GstElement *element, GstStateChange transition)
{
  GstCropStack *self = GST_CROP_STACK(element);

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED && !start(self))
    return GST_STATE_CHANGE_FAILURE;

  const GstStateChangeReturn result = PARENT_CLASS->change_state(element, transition);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY) {
    crop_stack_forget_stream(self);
    gst_ek_engine_stop(&self->engine);
  }
  return result;
}

/* The object =================================================================================== */

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstCropStack *self = GST_CROP_STACK(object);

  if (id < GST_EK_PROP_FIRST_FREE) {
    gst_ek_engine_set_property(&self->engine, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK(self);
  switch (id) {
  case PROP_REGIONS:
    self->requested.choice.source = g_value_get_enum(value);
    break;
  case PROP_LABEL: {
    const char *label = g_value_get_string(value);
    self->requested.choice.label = label && *label ? g_quark_from_string(label) : 0;
    break;
  }
  case PROP_MARGIN:
    self->requested.choice.margin = g_value_get_double(value);
    break;
  case PROP_OVERLAP:
    self->requested.choice.overlap = g_value_get_double(value);
    break;
  case PROP_SLOTS:
    self->requested.n_slots = g_value_get_uint(value);
    break;
  default:
    if (!gst_ek_placement_set_property(&self->requested.placement, id - PROP_FIRST_PLACEMENT,
                                       value))
      G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
  GST_OBJECT_UNLOCK(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstCropStack *self = GST_CROP_STACK(object);

  if (id < GST_EK_PROP_FIRST_FREE) {
    gst_ek_engine_get_property(&self->engine, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK(self);
  switch (id) {
  case PROP_REGIONS:
    g_value_set_enum(value, self->requested.choice.source);
    break;
  case PROP_LABEL:
    g_value_set_string(
        value, self->requested.choice.label ? g_quark_to_string(self->requested.choice.label) : "");
    break;
  case PROP_MARGIN:
    g_value_set_double(value, self->requested.choice.margin);
    break;
  case PROP_OVERLAP:
    g_value_set_double(value, self->requested.choice.overlap);
    break;
  case PROP_SLOTS:
    g_value_set_uint(value, self->requested.n_slots);
    break;
  default:
    if (!gst_ek_placement_get_property(&self->requested.placement, id - PROP_FIRST_PLACEMENT,
                                       value))
      G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
  GST_OBJECT_UNLOCK(self);
}

static void install_properties(GObjectClass *klass)
{
  static const GEnumValue sources[] = {
      {CROP_STACK_META, "Regions of interest and detections", "meta"},
      {CROP_STACK_TILES, "Tiles of width by height that cover the frame", "tiles"},
      {0},
  };
  GParamSpec *specs[] = {
      gst_ek_param_spec_enum("regions", "Regions", "What is cut out", "GstCropStackRegions",
                             sources, CROP_STACK_META, GST_EK_PARAM_LIVE),
      g_param_spec_string("label", "Label", "Only regions of this type (empty = all)", "",
                          GST_EK_PARAM_LIVE),
      g_param_spec_double("margin", "Margin", "Added to each side of a box, as a share of its size",
                          0, 100, 0, GST_EK_PARAM_CURVE),
      g_param_spec_double("overlap", "Overlap", "The share of a tile that the next one repeats", 0,
                          0.99, 0, GST_EK_PARAM_CURVE),
      g_param_spec_uint("slots", "Slots",
                        "Regions in a batch; the rest go in further batches (0 = all of a frame's "
                        "tiles, or 8 boxes)",
                        0, GST_EK_MAX_SLOTS, 0, GST_EK_PARAM_LIVE),
  };

  klass->set_property = set_property;
  klass->get_property = get_property;
  gst_ek_settings_install(klass, EK_BORDER_CONSTANT);
  gst_ek_settings_install_colors(klass);
  gst_ek_placement_install_properties(klass, PROP_FIRST_PLACEMENT, GST_EK_SCALE_FIT);
  for (guint i = 0; i < G_N_ELEMENTS(specs); i++)
    g_object_class_install_property(klass, PROP_REGIONS + i, specs[i]);
}

static void finalize(GObject *object)
{
  gst_ek_engine_clear(&GST_CROP_STACK(object)->engine);
  G_OBJECT_CLASS(PARENT_CLASS)->finalize(object);
}

static GstPad *new_pad(GstCropStack *self, const char *name, GstPadQueryFunction query)
{
  GstPad *pad =
      gst_pad_new_from_template(gst_element_get_pad_template(GST_ELEMENT(self), name), name);

  gst_pad_set_query_function(pad, query);
  gst_ek_batch_accept_any_video(pad);
  return pad;
}

static void gst_crop_stack_init(GstCropStack *self)
{
  self->sinkpad = new_pad(self, "sink", sink_query);
  self->srcpad = new_pad(self, "src", src_query);
  gst_pad_set_chain_function(self->sinkpad, crop_stack_chain);
  gst_pad_set_event_function(self->sinkpad, crop_stack_sink_event);
  gst_element_add_pad(GST_ELEMENT(self), self->sinkpad);
  gst_element_add_pad(GST_ELEMENT(self), self->srcpad);

  gst_ek_engine_init(&self->engine, GST_ELEMENT(self));
  self->output = (GstEkOutput){.srcpad = self->srcpad, .engine = &self->engine};
  self->requested.placement = GST_EK_PLACEMENT_DEFAULTS;
  self->requested.placement.scale = GST_EK_SCALE_FIT;
}

static void gst_crop_stack_class_init(GstCropStackClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  g_autoptr(GstCaps) caps = gst_ek_template_caps(FALSE);

  G_OBJECT_CLASS(klass)->finalize = finalize;
  element_class->set_context = set_context;
  element_class->change_state = change_state;

  gst_ek_log_register(klass, "cropstack", "Crop and stack");
  install_properties(G_OBJECT_CLASS(klass));
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  gst_element_class_set_static_metadata(
      element_class, "Crop and stack", "Filter/Editor/Video",
      "Cuts regions or tiles out of each frame and stacks them into a batch",
      "The gst-edgekit authors");
}
