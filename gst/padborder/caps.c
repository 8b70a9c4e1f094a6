#include "caps.h"

#include "common/bayer.h"
#include "common/format.h"
#include "placement/conversion.h"
#include "placement/negotiation.h"
#include "placement/sizeset.h"
#include "placement/stereo.h"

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
                             const PadBorderSettings *settings)
{
  if (axis->fixed && settings->padding.trim)
    gst_ek_sizes_up_to(result, axis->fixed);
  else if (axis->fixed)
    g_value_set_int(g_value_init(result, G_TYPE_INT), axis->fixed);
  else if (settings->placement.scale != GST_EK_SCALE_NONE || settings->padding.aspect.n)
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
                           const PadBorderSettings *settings, GstPadDirection from)
{
  const GValue *given = gst_structure_get_value(structure, axis->field);
  GValue sizes = G_VALUE_INIT;

  if (offer == OFFER_ANY)
    gst_ek_sizes_up_to(&sizes, G_MAXINT);
  else if (from == GST_PAD_SINK ? !output_sizes(&sizes, given, axis, settings)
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
static void offer_format(GstStructure *structure, Offer offer, const PadBorderSettings *settings,
                         GstPadDirection from)
{
  const GstEkPlacement *placement = &settings->placement;

  if (!settings->may_convert)
    return;
  gst_ek_forget_format(structure);
  if (from == GST_PAD_SINK && offer != OFFER_ANY && placement->format)
    gst_structure_set(structure, "format", G_TYPE_STRING,
                      gst_video_format_to_string(placement->format), NULL);
}

/* With `format`, a mosaic gives other video. So that is offered for one, and one for that. */
static GstCaps *add_other_kind(GstCaps *offer, GstPadDirection from)
{
  for (guint i = 0, count = gst_caps_get_size(offer); i < count; i++) {
    const GstStructure *structure = gst_caps_get_structure(offer, i);

    if (gst_ek_structure_is_bayer(structure) != (from == GST_PAD_SINK) ||
        !gst_caps_features_is_equal(gst_caps_get_features(offer, i),
                                    GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY))
      continue;
    GstStructure *other = gst_structure_copy(structure);
    gst_structure_set_name(other, from == GST_PAD_SINK ? "video/x-raw" : "video/x-bayer");
    offer = gst_caps_merge_structure(offer, other);
  }
  return offer;
}

static void swap_sides(GstStructure *structure)
{
  g_autoptr(GstStructure) stored = gst_structure_copy(structure);
  const char *const sides[] = {"width", "height"};

  gst_structure_remove_fields(structure, "width", "height", "pixel-aspect-ratio", NULL);
  for (int i = 0; i < 2; i++)
    if (gst_structure_has_field(stored, sides[i]))
      gst_structure_set_value(structure, sides[!i], gst_structure_get_value(stored, sides[i]));
}

static GstCaps *make_offer(Offer offer, const PadBorderSettings *settings, GstPadDirection from,
                           const GstCaps *caps)
{
  const GstEkPlacement *placement = &settings->placement;
  const GstEkSize borders = gst_ek_borders_size(settings->padding.borders);
  const Axis across = {"width", placement->width, {borders.width, placement->multiple}};
  const Axis down = {"height", placement->height, {borders.height, placement->multiple}};
  GstCaps *result = gst_caps_new_empty();

  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    g_autoptr(GstStructure) structure = gst_structure_copy(gst_caps_get_structure(caps, i));

    if (offer == OFFER_ANY && placement->scale != GST_EK_SCALE_NONE)
      gst_structure_remove_field(structure, "pixel-aspect-ratio");
    if (offer == OFFER_ANY) {
      gst_ek_forget_views(structure);
      gst_structure_remove_fields(structure, "interlace-mode", "field-order", NULL);
    }
    offer_format(structure, offer, settings, from);
    if (settings->swaps_sides && from == GST_PAD_SINK)
      swap_sides(structure);
    if (!offer_axis(structure, &across, offer, settings, from) ||
        !offer_axis(structure, &down, offer, settings, from))
      continue;
    if (settings->swaps_sides && from == GST_PAD_SRC)
      swap_sides(structure);
    result = gst_caps_merge_structure_full(result, g_steal_pointer(&structure),
                                           gst_caps_features_copy(gst_caps_get_features(caps, i)));
  }
  return settings->may_convert ? add_other_kind(result, from) : result;
}

static gboolean is_offered(Offer offer, const PadBorderSettings *settings, GstPadDirection from)
{
  if (from == GST_PAD_SINK)
    return offer != OFFER_SMALLER;
  return offer == OFFER_ANY || settings->placement.scale == GST_EK_SCALE_NONE;
}

static GstCaps *offers_before(Offer end, const PadBorderSettings *settings, GstPadDirection from,
                              const GstCaps *caps, GstCaps *filter)
{
  GstCaps *result = gst_caps_new_empty();

  /* Each offer is filtered on its own, or the filter's order would outrank theirs. */
  for (Offer offer = 0; offer < end; offer++) {
    if (!is_offered(offer, settings, from))
      continue;
    g_autoptr(GstCaps) sizes = make_offer(offer, settings, from, caps);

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

GstCaps *pad_border_offer_sizes(const PadBorderSettings *settings, GstPadDirection from,
                                const GstCaps *caps, GstCaps *filter)
{
  return offers_before(N_OFFERS, settings, from, caps, filter);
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

static gboolean is_suited(GstCapsFeatures *features, GstStructure *structure, gpointer settings)
{
  return pad_border_settings_suit(settings, structure, NULL);
}

/* A camera that has nothing else still links, and gets the reason. */
static GstCaps *suited_inputs(const PadBorderSettings *settings, GstCaps *inputs)
{
  g_autoptr(GstCaps) suited = gst_caps_copy(inputs);

  gst_caps_filter_and_map_in_place(suited, is_suited, (gpointer)settings);
  return gst_caps_ref(gst_caps_is_empty(suited) ? inputs : suited);
}

/* Downstream is asked about any size. Asked about upstream's size as padded, it would prefer that,
 * and a scaler upstream would stretch the picture to fill what `multiple` adds. */
GstCaps *pad_border_offer_upstream(const PadBorderSettings *settings, GstPad *sinkpad,
                                   GstPad *srcpad, GstCaps *filter)
{
  g_autoptr(GstCaps) possible = gst_pad_get_pad_template_caps(srcpad);
  g_autoptr(GstCaps) given =
      gst_caps_intersect_full(filter ? filter : possible, possible, GST_CAPS_INTERSECT_FIRST);
  g_autoptr(GstCaps) inputs = filter ? suited_inputs(settings, given) : gst_caps_ref(given);

  if (settings->placement.format)
    gst_ek_avoid_mosaics(sinkpad, &inputs);

  g_autoptr(GstCaps) outputs = make_offer(OFFER_ANY, settings, GST_PAD_SINK, inputs);
  GstCaps *known = settings->may_convert ? inputs : filter; /* formats that we take */
  g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(srcpad, outputs);

  if (filter)
    gst_ek_avoid_unfit_memory(&settings->placement, &taken);
  g_autoptr(GstCaps) fitting = offers_before(OFFER_ANY, settings, GST_PAD_SRC, taken, known);

  /* v4l2src ignores the order of the offers, so it must not see any size while one would fit. */
  return upstream_lists_a_fit(sinkpad, fitting)
             ? g_steal_pointer(&fitting)
             : pad_border_offer_sizes(settings, GST_PAD_SRC, taken, known);
}

/* With nothing to add, the caps go on untouched if downstream takes them. */
static gboolean passes_through(const GstEkPadLayout *layout, GstCaps *input, GstCaps *output,
                               GstPad *srcpad)
{
  return gst_ek_pad_layout_adds_nothing(layout) && gst_caps_is_subset(output, input) &&
         gst_pad_peer_query_accept_caps(srcpad, input);
}

static gboolean would_break_mosaic(const PadBorderSettings *settings)
{
  const GstEkBorders borders = settings->padding.borders;
  const gboolean has_width = settings->placement.width && !settings->padding.trim;
  const gboolean ends_odd = (has_width ? settings->placement.width : borders.right) % 2;

  return pad_border_why_demosaic(settings) || borders.left % 2 || borders.top % 2 || ends_odd;
}

GstCaps *pad_border_output_caps(GstEkPadLayout *layout, const PadBorderSettings *settings,
                                const GstEkInput *input, GstPad *srcpad, GError **error)
{
  const gboolean must_convert = gst_ek_is_bayer(&input->info) && would_break_mosaic(settings);
  g_auto(GstEkTarget) target = {0};

  if (!pad_border_settings_suit(settings, gst_caps_get_structure(input->caps, 0), error) ||
      !gst_ek_target_init(&target, srcpad, &settings->placement, input, must_convert, error) ||
      !gst_ek_settings_check_color(&settings->shared, &target.view.info, error) ||
      !gst_ek_pad_layout_solve(layout, &settings->placement, &settings->padding, &target.view,
                               target.par, target.sizes, error))
    return NULL;
  gst_ek_pad_layout_note_changes(layout, input, &target.view,
                                 target.format && gst_ek_has_range(&settings->placement.range));

  GstCaps *output =
      gst_ek_target_caps(&target, layout->canvas, 1,
                         gst_ek_keeps_views(&input->info, &layout->mapping, layout->canvas), error);
  if (output && passes_through(layout, input->caps, output, srcpad))
    gst_caps_replace(&output, input->caps);
  return output;
}
