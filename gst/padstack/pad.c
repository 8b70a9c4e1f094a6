#include "padstack/pad.h"

#include "common/log.h"
#include "common/settings.h"

enum {
  PROP_LEFT = 1,
  PROP_TOP,
};

G_DEFINE_TYPE(GstPadStackPad, gst_pad_stack_pad, GST_TYPE_AGGREGATOR_PAD)

static void show_coming_caps(GstPadStackPad *pad)
{
  gst_caps_replace(&pad->shown.caps, pad->coming.caps);
  pad->shown.info = pad->coming.info;
}

gboolean pad_stack_pad_set_caps(GstPadStackPad *pad, GstElement *element, GstCaps *caps)
{
  const gboolean usable = gst_ek_info_from_caps(element, &pad->coming.info, caps, 1);

  gst_caps_replace(&pad->coming.caps, usable ? caps : NULL);
  if (!pad->shown.caps)
    show_coming_caps(pad);
  return usable;
}

GstBuffer *pad_stack_pad_take_frame(GstPadStackPad *pad)
{
  GstBuffer *frame = gst_aggregator_pad_pop_buffer(&pad->parent);

  if (frame)
    show_coming_caps(pad);
  return frame;
}

void pad_stack_pad_keep(GstPadStackPad *pad, GstBuffer *frame)
{
  GST_OBJECT_LOCK(pad);
  GstBuffer *old = pad->kept;
  pad->kept = frame ? gst_buffer_ref(frame) : NULL;
  GST_OBJECT_UNLOCK(pad);
  gst_clear_buffer(&old);
}

GstBuffer *pad_stack_pad_get_kept(GstPadStackPad *pad)
{
  GST_OBJECT_LOCK(pad);
  GstBuffer *frame = pad->kept ? gst_buffer_ref(pad->kept) : NULL;
  GST_OBJECT_UNLOCK(pad);
  return frame;
}

void pad_stack_pad_return_buffers(GstPadStackPad *pad)
{
  g_autoptr(GstBuffer) kept = pad_stack_pad_get_kept(pad);
  g_autoptr(GstBuffer) copy = kept ? gst_buffer_copy_deep(kept) : NULL;

  pad_stack_pad_keep(pad, copy);
}

void pad_stack_pad_reset(GstPadStackPad *pad)
{
  pad_stack_pad_keep(pad, NULL);
  gst_clear_caps(&pad->coming.caps);
  gst_clear_caps(&pad->shown.caps);
  pad->frame_duration = pad->last_start = GST_CLOCK_TIME_NONE;
  pad->missed_deadline = FALSE;
  gst_ek_forget_news(pad);
}

static GstFlowReturn flush(GstAggregatorPad *pad, GstAggregator *aggregator)
{
  pad_stack_pad_keep(GST_PAD_STACK_PAD(pad), NULL);
  return GST_FLOW_OK;
}

static gint *offset_of(GObject *object, guint id, GParamSpec *spec)
{
  GstPadStackPad *pad = GST_PAD_STACK_PAD(object);

  if (id != PROP_LEFT && id != PROP_TOP)
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  return id == PROP_LEFT ? &pad->left : &pad->top;
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK(object);
  *offset_of(object, id, spec) = g_value_get_int(value);
  GST_OBJECT_UNLOCK(object);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK(object);
  g_value_set_int(value, *offset_of(object, id, spec));
  GST_OBJECT_UNLOCK(object);
}

static void finalize(GObject *object)
{
  pad_stack_pad_reset(GST_PAD_STACK_PAD(object));
  G_OBJECT_CLASS(gst_pad_stack_pad_parent_class)->finalize(object);
}

static void gst_pad_stack_pad_init(GstPadStackPad *pad)
{
  pad_stack_pad_reset(pad);
}

static void gst_pad_stack_pad_class_init(GstPadStackPadClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  GST_AGGREGATOR_PAD_CLASS(klass)->flush = flush;

  g_object_class_install_property(
      object_class, PROP_LEFT,
      g_param_spec_int("left", "Left", "Pixels to the right of the aligned position", -EK_MAX_SIDE,
                       EK_MAX_SIDE, 0, GST_EK_PARAM_CURVE));
  g_object_class_install_property(
      object_class, PROP_TOP,
      g_param_spec_int("top", "Top", "Pixels below the aligned position", -EK_MAX_SIDE, EK_MAX_SIDE,
                       0, GST_EK_PARAM_CURVE));
}

static int by_number(gconstpointer a, gconstpointer b)
{
  const guint first = (*(GstPadStackPad *const *)a)->number;
  const guint second = (*(GstPadStackPad *const *)b)->number;
  return (first > second) - (first < second);
}

GPtrArray *pad_stack_list_pads(gpointer element)
{
  GPtrArray *pads = g_ptr_array_new_with_free_func(gst_object_unref);

  GST_OBJECT_LOCK(element);
  for (const GList *pad = GST_ELEMENT(element)->sinkpads; pad; pad = pad->next)
    g_ptr_array_add(pads, gst_object_ref(pad->data));
  GST_OBJECT_UNLOCK(element);
  g_ptr_array_sort(pads, by_number);
  return pads;
}
