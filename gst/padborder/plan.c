#include "plan.h"

#include "common/caps.h"
#include "common/format.h"
#include "placement/conversion.h"
#include "placement/orientation.h"

#define PAR "pixel-aspect-ratio"

static GstCaps *refuse_caps(GError **error, const char *problem, const GstCaps *caps)
{
  g_autofree char *text = gst_caps_to_string(caps);

  g_set_error(error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION, "%s: %s", problem, text);
  return NULL;
}

/* The input at all the sizes that downstream takes. */
static GstCaps *query_downstream(GstPad *srcpad, const GstCaps *input, gboolean may_reshape)
{
  g_autoptr(GstCaps) any_size = gst_caps_copy(input);

  gst_caps_set_simple(any_size, "width", GST_TYPE_INT_RANGE, 1, G_MAXINT, "height",
                      GST_TYPE_INT_RANGE, 1, G_MAXINT, NULL);
  gst_ek_forget_views(gst_caps_get_structure(any_size, 0));
  if (may_reshape)
    gst_structure_remove_field(gst_caps_get_structure(any_size, 0), PAR);

  g_autoptr(GstCaps) answer = gst_pad_peer_query_caps(srcpad, any_size);
  return gst_caps_intersect_full(answer, any_size, GST_CAPS_INTERSECT_FIRST);
}

static void describe_views(GstStructure *output, const GstCaps *input, const GstVideoInfo *info,
                           const PadBorderLayout *layout)
{
  static const char *const fields[] = {"multiview-mode", "multiview-flags", "views"};

  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
    const GValue *value = gst_structure_get_value(gst_caps_get_structure(input, 0), fields[i]);
    if (value)
      gst_structure_set_value(output, fields[i], value);
  }
  if (!gst_ek_keeps_views(info, &layout->mapping, layout->canvas))
    gst_ek_merge_views(output, info);
}

static GstCaps *output_caps(GstCaps *downstream, const GstVideoInfo *input,
                            const PadBorderLayout *layout, GstEkRatio par)
{
  g_autoptr(GstCaps) size = gst_caps_new_simple(
      gst_structure_get_name(gst_caps_get_structure(downstream, 0)), "width", G_TYPE_INT,
      layout->canvas.width, "height", G_TYPE_INT, layout->canvas.height, NULL);
  gst_caps_set_features(size, 0, gst_caps_features_new_any());

  GstCaps *caps = gst_caps_make_writable(
      gst_caps_truncate(gst_caps_intersect_full(downstream, size, GST_CAPS_INTERSECT_FIRST)));
  GstStructure *structure = gst_caps_get_structure(caps, 0);

  gst_structure_set(structure, PAR, GST_TYPE_FRACTION, par.n, par.d, NULL);
  if (gst_structure_has_field(structure, "interlace-mode"))
    gst_structure_fixate_field_string(structure, "interlace-mode",
                                      gst_video_interlace_mode_to_string(input->interlace_mode));
  gst_ek_keep_colorimetry(structure, input);
  return gst_caps_fixate(caps);
}

/* With nothing to add, the caps go on untouched if downstream takes them. */
static gboolean passes_through(const PadBorderLayout *layout, GstCaps *input, GstCaps *output,
                               GstPad *srcpad)
{
  return pad_border_layout_adds_nothing(layout) && gst_caps_is_subset(output, input) &&
         gst_pad_peer_query_accept_caps(srcpad, input);
}

GstCaps *pad_border_plan(PadBorderLayout *layout, const PadBorderRequest *request, GstCaps *input,
                         GstPad *srcpad, GError **error)
{
  const GstEkPlacement *placement = &request->placement;
  GstVideoInfo given;

  if (!gst_ek_parse_caps(&given, input))
    return refuse_caps(error, "These caps do not describe a video frame", input);
  if (!gst_ek_placement_check(placement, error) ||
      !gst_ek_can_convert_in(placement, gst_caps_get_features(input, 0), error) ||
      !pad_border_request_suits(request, gst_caps_get_structure(input, 0), error))
    return NULL;

  const GstVideoInfo info = gst_ek_converted_info(placement, &given);
  g_autoptr(GstCaps) converted = gst_ek_converted_caps(placement, input, &given);
  g_autoptr(GstCaps) downstream = gst_caps_make_writable(
      query_downstream(srcpad, converted, placement->scale != GST_EK_SCALE_NONE));
  if (gst_caps_is_empty(downstream))
    return refuse_caps(error,
                       "Only the size, with scale the " PAR ", and with `format` the format can "
                       "change, but downstream takes no size of",
                       converted);

  const GstEkRatio par = gst_ek_choose_par(downstream, (GstEkRatio){info.par_n, info.par_d});
  gst_ek_keep_only_par(downstream, par);
  if (!pad_border_layout_solve(layout, request, &info, par, downstream, error))
    return NULL;
  layout->converts = info.finfo != given.finfo;

  g_autoptr(GstCaps) output = output_caps(downstream, &info, layout, par);
  describe_views(gst_caps_get_structure(output, 0), input, &info, layout);
  if (!gst_ek_peer_would_follow(srcpad, output, 1, error))
    return NULL;
  if (passes_through(layout, input, output, srcpad))
    return gst_caps_ref(input);
  if (!gst_pad_peer_query_accept_caps(srcpad, output))
    return refuse_caps(error, "Downstream does not accept the padded frames", output);
  return g_steal_pointer(&output);
}
