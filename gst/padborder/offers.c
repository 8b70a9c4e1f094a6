#include "offers.h"

#include "placement/conversion.h"
#include "placement/orientation.h"
#include "sizes.h"

typedef enum {
  OFFER_EXACT,
  OFFER_SMALLER,
  OFFER_ANY,
  N_OFFERS
} Offer;

typedef struct {
  const char *field;
  int fixed; /* the property `width` or `height` */
  GstEkAxisRule rule;
} Axis;

static gboolean output_sizes(GValue *result, const GValue *inputs, const Axis *axis,
                             const PadBorderRequest *request)
{
  if (axis->fixed && request->trim)
    gst_ek_sizes_up_to(result, axis->fixed);
  else if (axis->fixed)
    g_value_set_int(g_value_init(result, G_TYPE_INT), axis->fixed);
  else if (request->placement.scale != GST_EK_SCALE_NONE || request->aspect.n)
    gst_ek_sizes_up_to(result, G_MAXINT); /* it depends on the other axis */
  else
    return gst_ek_sizes_transform(result, inputs, axis->rule, GST_PAD_SINK);
  return TRUE;
}

static gboolean input_sizes(GValue *result, const GValue *outputs, const Axis *axis)
{
  if (!axis->fixed)
    return gst_ek_sizes_transform(result, outputs, axis->rule, GST_PAD_SRC);
  if (axis->fixed <= axis->rule.border)
    return FALSE;
  g_value_set_int(g_value_init(result, G_TYPE_INT), axis->fixed - axis->rule.border);
  return TRUE;
}

static gboolean offer_axis(GstStructure *structure, const Axis *axis, Offer offer,
                           const PadBorderRequest *request, GstPadDirection from)
{
  const GValue *given = gst_structure_get_value(structure, axis->field);
  GValue sizes = G_VALUE_INIT;

  if (offer == OFFER_ANY)
    gst_ek_sizes_up_to(&sizes, G_MAXINT);
  else if (from == GST_PAD_SINK ? !output_sizes(&sizes, given, axis, request)
                                : !input_sizes(&sizes, given, axis))
    return FALSE;

  if (offer == OFFER_SMALLER) {
    const int largest = gst_ek_sizes_largest(&sizes);

    g_value_unset(&sizes);
    gst_ek_sizes_up_to(&sizes, largest);
  }
  gst_structure_take_value(structure, axis->field, &sizes);
  return TRUE;
}

/* With `format`, any input will do, and the last offer lets any output link. */
static void offer_format(GstStructure *structure, Offer offer, const PadBorderRequest *request,
                         GstPadDirection from)
{
  const GstEkPlacement *placement = &request->placement;

  if (!request->may_convert)
    return;
  gst_ek_forget_format(structure);
  if (from == GST_PAD_SINK && offer != OFFER_ANY && placement->format)
    gst_structure_set(structure, "format", G_TYPE_STRING,
                      gst_video_format_to_string(placement->format), NULL);
}

static GstCaps *make_offer(Offer offer, const PadBorderRequest *request, GstPadDirection from,
                           const GstCaps *caps)
{
  const GstEkPlacement *placement = &request->placement;
  const GstEkSize borders = gst_ek_borders_size(request->borders);
  const Axis across = {"width", placement->width, {borders.width, placement->multiple}};
  const Axis down = {"height", placement->height, {borders.height, placement->multiple}};
  GstCaps *result = gst_caps_new_empty();

  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    g_autoptr(GstStructure) structure = gst_structure_copy(gst_caps_get_structure(caps, i));

    if (offer == OFFER_ANY && placement->scale != GST_EK_SCALE_NONE)
      gst_structure_remove_field(structure, "pixel-aspect-ratio");
    if (offer == OFFER_ANY)
      gst_ek_forget_views(structure);
    offer_format(structure, offer, request, from);
    if (offer_axis(structure, &across, offer, request, from) &&
        offer_axis(structure, &down, offer, request, from))
      result =
          gst_caps_merge_structure_full(result, g_steal_pointer(&structure),
                                        gst_caps_features_copy(gst_caps_get_features(caps, i)));
  }
  return result;
}

static gboolean is_offered(Offer offer, const PadBorderRequest *request, GstPadDirection from)
{
  if (from == GST_PAD_SINK)
    return offer != OFFER_SMALLER;
  return offer == OFFER_ANY || request->placement.scale == GST_EK_SCALE_NONE;
}

static GstCaps *offers_before(Offer end, const PadBorderRequest *request, GstPadDirection from,
                              const GstCaps *caps, GstCaps *filter)
{
  GstCaps *result = gst_caps_new_empty();

  /* Each offer is filtered on its own, or the filter's order would outrank theirs. */
  for (Offer offer = 0; offer < end; offer++) {
    if (!is_offered(offer, request, from))
      continue;
    g_autoptr(GstCaps) sizes = make_offer(offer, request, from, caps);

    /* Any output links, and then gets the reason. */
    for (guint i = 0; offer == OFFER_ANY && from == GST_PAD_SINK && i < gst_caps_get_size(sizes);
         i++)
      gst_structure_remove_field(gst_caps_get_structure(sizes, i), "pixel-aspect-ratio");
    result = gst_caps_merge(
        result, filter ? gst_caps_intersect_full(filter, sizes, GST_CAPS_INTERSECT_FIRST)
                       : gst_caps_ref(sizes));
  }
  return result;
}

GstCaps *gst_ek_offer_sizes(const PadBorderRequest *request, GstPadDirection from,
                            const GstCaps *caps, GstCaps *filter)
{
  return offers_before(N_OFFERS, request, from, caps, filter);
}

/* Whether upstream names a size among `fitting`, as a camera does. A range proves nothing: it may
 * be the template of an element that is not linked yet. */
static gboolean upstream_lists_a_fit(GstPad *sinkpad, GstCaps *fitting)
{
  if (gst_caps_is_empty(fitting))
    return FALSE;

  g_autoptr(GstCaps) possible = gst_pad_peer_query_caps(sinkpad, NULL);
  for (guint i = 0; i < gst_caps_get_size(possible); i++) {
    g_autoptr(GstCaps) one = gst_caps_copy_nth(possible, i);
    const GstEkSize size = gst_ek_fixed_size(one);

    if (size.width && size.height && gst_caps_can_intersect(one, fitting))
      return TRUE;
  }
  return FALSE;
}

static gboolean is_suited(GstCapsFeatures *features, GstStructure *structure, gpointer request)
{
  return pad_border_request_suits(request, structure, NULL);
}

/* A camera that has nothing else still links, and gets the reason. */
static GstCaps *suited_inputs(const PadBorderRequest *request, GstCaps *inputs)
{
  g_autoptr(GstCaps) suited = gst_caps_copy(inputs);

  gst_caps_filter_and_map_in_place(suited, is_suited, (gpointer)request);
  return gst_caps_ref(gst_caps_is_empty(suited) ? inputs : suited);
}

/* Downstream is asked about any size. Asked about upstream's size as padded, it would prefer that,
 * and a scaler upstream would stretch the picture to fill what `multiple` adds. */
GstCaps *gst_ek_offer_upstream(const PadBorderRequest *request, GstPad *sinkpad, GstPad *srcpad,
                               GstCaps *filter)
{
  g_autoptr(GstCaps) possible = gst_pad_get_pad_template_caps(srcpad);
  g_autoptr(GstCaps) given =
      gst_caps_intersect_full(filter ? filter : possible, possible, GST_CAPS_INTERSECT_FIRST);
  g_autoptr(GstCaps) inputs = filter ? suited_inputs(request, given) : gst_caps_ref(given);
  g_autoptr(GstCaps) outputs = make_offer(OFFER_ANY, request, GST_PAD_SINK, inputs);
  GstCaps *known = request->may_convert ? inputs : filter; /* formats that we take */
  g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(srcpad, outputs);

  if (filter)
    gst_ek_avoid_unfit_memory(&request->placement, &taken);
  g_autoptr(GstCaps) fitting = offers_before(OFFER_ANY, request, GST_PAD_SRC, taken, known);

  /* v4l2src sorts all that it is offered by its own rule, so to it a last offer is no last resort.
   */
  return upstream_lists_a_fit(sinkpad, fitting)
             ? g_steal_pointer(&fitting)
             : gst_ek_offer_sizes(request, GST_PAD_SRC, taken, known);
}
