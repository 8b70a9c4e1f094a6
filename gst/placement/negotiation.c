#include "negotiation.h"

#include "common/bayer.h"
#include "common/caps.h"
#include "common/format.h"
#include "conversion.h"
#include "stereo.h"

#define PAR "pixel-aspect-ratio"

#define REFUSED(error, ...)                                                                        \
  (g_set_error(error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION, __VA_ARGS__), FALSE)

const char *const gst_ek_inherited_fields[] = {"colorimetry",    "chroma-site", PAR,
                                               "interlace-mode", "framerate",   NULL};

static GstCaps *at_any_size(const GstCaps *input, gboolean may_reshape)
{
  GstCaps *caps = gst_caps_copy(input);

  gst_caps_set_simple(caps, "width", GST_TYPE_INT_RANGE, 1, G_MAXINT, "height", GST_TYPE_INT_RANGE,
                      1, G_MAXINT, NULL);
  gst_ek_forget_views(gst_caps_get_structure(caps, 0));
  if (may_reshape)
    gst_structure_remove_field(gst_caps_get_structure(caps, 0), PAR);
  return caps;
}

/* "field=value" if downstream refuses that field on its own, or NULL. */
static char *refused_field(GstPad *srcpad, const GstCaps *caps, const char *field)
{
  const GValue *value = gst_structure_get_value(gst_caps_get_structure(caps, 0), field);
  g_autoptr(GstCaps) alone = gst_ek_only_field(caps, field);

  if (!value || gst_ek_peer_takes(srcpad, alone))
    return NULL;

  g_autofree char *text = gst_value_serialize(value);
  return g_strconcat(field, "=", text, NULL);
}

static gboolean takes_a_converted_format(GstPad *srcpad, const GstCaps *caps)
{
  g_autoptr(GstCaps) converted = gst_ek_only_field(caps, "format");

  for (const GstVideoFormat *format = gst_ek_converted_formats; *format; format++) {
    gst_caps_set_simple(converted, "format", G_TYPE_STRING, gst_video_format_to_string(*format),
                        NULL);
    if (gst_ek_peer_takes(srcpad, converted))
      return TRUE;
  }
  return FALSE;
}

static gboolean explain_refusal(GstPad *srcpad, const GstCaps *caps, GError **error)
{
  g_autofree char *format = refused_field(srcpad, caps, "format");
  g_autofree char *all = gst_caps_to_string(caps);

  if (format)
    return REFUSED(error, "Downstream does not take %s; %s", format,
                   takes_a_converted_format(srcpad, caps)
                       ? "set format=auto"
                       : "put a videoconvert in between, since `format` gives only RGB and grey");
  for (const char *const *field = gst_ek_inherited_fields; *field; field++) {
    g_autofree char *inherited = refused_field(srcpad, caps, *field);

    if (inherited)
      return REFUSED(
          error, "Downstream does not take %s, which comes from the input; convert that first%s",
          inherited, strcmp(*field, PAR) == 0 ? ", or set `scale`" : "");
  }
  return REFUSED(error, "Downstream takes no size of %s", all);
}

static gboolean forget_fields(GstCapsFeatures *features, GstStructure *structure, gpointer unused)
{
  gst_structure_remove_fields(structure, "interlace-mode", "field-order", NULL);
  return TRUE;
}

/* The input in that format, at any size and pixel shape. */
static GstCaps *candidate(const GstEkInput *input, GstVideoFormat format)
{
  g_autoptr(GstCaps) converted = gst_ek_converted_caps(format, input->caps, &input->info);
  return at_any_size(converted, TRUE);
}

/* The first of some candidates that downstream takes, or 0. It is asked about all at once, since
 * our own elements take a last offer of anything, so that they can name its fault. */
static guint first_taken(GstPad *srcpad, GstCaps *candidates)
{
  g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(srcpad, candidates);

  for (guint i = 0; i < gst_caps_get_size(candidates); i++) {
    g_autoptr(GstCaps) one = gst_caps_copy_nth(candidates, i);

    if (gst_caps_can_intersect(one, taken))
      return i;
  }
  return 0;
}

/* Whether the input's own format could give what the properties ask for. */
static gboolean format_may_stay(const GstEkPlacement *placement, const GstEkInput *input)
{
  return !gst_ek_has_range(&placement->range) &&
         !(gst_ek_is_bayer(&input->info) && gst_ek_input_orientation(input, placement));
}

/* Grey that must be converted lies beside other inputs, which may have colour. */
static GstVideoFormat choose_format(GstPad *srcpad, const GstEkPlacement *placement,
                                    const GstEkInput *input, gboolean must_convert)
{
  g_autoptr(GArray) formats = g_array_new(FALSE, FALSE, sizeof(GstVideoFormat));
  g_autoptr(GstCaps) candidates = gst_caps_new_empty();

  for (const GstVideoFormat *format = gst_ek_converted_formats; *format; format++) {
    const gboolean stays_grey =
        *format == GST_VIDEO_FORMAT_GRAY8 && GST_VIDEO_INFO_IS_GRAY(&input->info) && !must_convert;

    if (gst_ek_can_convert_in(*format, gst_caps_get_features(input->caps, 0), NULL))
      g_array_insert_vals(formats, stays_grey ? 0 : formats->len, format, 1);
  }
  if (!must_convert && format_may_stay(placement, input))
    g_array_prepend_vals(formats, &(GstVideoFormat){GST_VIDEO_FORMAT_UNKNOWN}, 1);
  for (guint i = 0; i < formats->len; i++)
    gst_caps_append(candidates, candidate(input, g_array_index(formats, GstVideoFormat, i)));
  gst_caps_map_in_place(candidates, forget_fields, NULL);
  return g_array_index(formats, GstVideoFormat, first_taken(srcpad, candidates));
}

static gboolean wants_progressive(GstPad *srcpad, const GstEkInput *input, GstVideoFormat format)
{
  g_autoptr(GstCaps) candidates = candidate(input, format);

  gst_structure_remove_field(gst_caps_get_structure(candidates, 0), "field-order");

  GstCaps *progressive = gst_caps_copy(candidates);
  gst_caps_set_simple(progressive, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
  gst_caps_append(candidates, progressive);
  return first_taken(srcpad, candidates) == 1;
}

static gboolean check_turn(const GstEkPlacement *placement, const GstVideoInfo *output,
                           GError **error)
{
  if (!gst_ek_is_bayer(output) || placement->direction == GST_VIDEO_ORIENTATION_IDENTITY ||
      placement->direction == GST_VIDEO_ORIENTATION_AUTO)
    return TRUE;
  g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
              "`video-direction` would change the pattern of a Bayer mosaic; set `format` to "
              "demosaic it");
  return FALSE;
}

/* GStreamer would read such a label by the output's height, and drop its range. */
static gboolean has_half_a_label(const GstStructure *fields, const GstVideoInfo *info)
{
  const char *label = gst_structure_get_string(fields, "colorimetry");
  GstVideoColorimetry given;

  return label && GST_VIDEO_INFO_IS_YUV(info) && gst_video_colorimetry_from_string(&given, label) &&
         given.matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN;
}

static GstCaps *caps_of_view(const GstEkView *view, const GstEkInput *input, GstVideoFormat format)
{
  const GstVideoInfo *info = &view->info;
  const GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER(info);
  GstCaps *caps = gst_ek_converted_caps(format, input->caps, &input->info);
  GstStructure *fields = gst_caps_get_structure(caps, 0);

  if (has_half_a_label(fields, info))
    gst_structure_remove_field(fields, "colorimetry");
  if (gst_structure_has_field(fields, PAR))
    gst_structure_set(fields, PAR, GST_TYPE_FRACTION, info->par_n, info->par_d, NULL);
  if (info->interlace_mode != input->info.interlace_mode) {
    gst_structure_set(fields, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
    gst_structure_remove_field(fields, "field-order");
  } else if (order != GST_VIDEO_INFO_FIELD_ORDER(&input->info)) {
    gst_structure_set(fields, "field-order", G_TYPE_STRING, gst_video_field_order_to_string(order),
                      NULL);
  }
  return caps;
}

gboolean gst_ek_target_init(GstEkTarget *target, GstPad *srcpad, const GstEkPlacement *placement,
                            const GstEkInput *input, gboolean must_convert, GError **error)
{
  const GstVideoFormat format = gst_ek_has_auto_format(placement)
                                    ? choose_format(srcpad, placement, input, must_convert)
                                    : placement->format;
  GstVideoInfo output = gst_ek_converted_info(format, &input->info);

  if (!gst_ek_placement_check(placement, error) || !check_turn(placement, &output, error) ||
      !gst_ek_can_convert_in(format, gst_caps_get_features(input->caps, 0), error))
    return FALSE;
  if (GST_VIDEO_INFO_IS_INTERLACED(&output) && wants_progressive(srcpad, input, format))
    output.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  *target =
      (GstEkTarget){srcpad, format, .view = gst_ek_view(input, (EkRect){0}, placement, &output)};
  target->input = caps_of_view(&target->view, input, format);

  g_autoptr(GstCaps) possible = at_any_size(target->input, placement->scale != GST_EK_SCALE_NONE);
  g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(srcpad, possible);

  target->sizes =
      gst_caps_make_writable(gst_caps_intersect_full(taken, possible, GST_CAPS_INTERSECT_FIRST));
  if (gst_caps_is_empty(target->sizes))
    return explain_refusal(srcpad, possible, error);
  target->par = gst_ek_choose_par(target->sizes,
                                  (GstEkRatio){target->view.info.par_n, target->view.info.par_d});
  gst_ek_keep_only_par(target->sizes, target->par);
  return TRUE;
}

void gst_ek_target_clear(GstEkTarget *target)
{
  gst_clear_caps(&target->input);
  gst_clear_caps(&target->sizes);
}

/* Gives what downstream leaves open the input's value. */
static void inherit(GstStructure *output, const GstEkTarget *target, gboolean keeps_views)
{
  static const char *const view_fields[] = {"multiview-mode", "multiview-flags", "views"};

  gst_structure_set(output, PAR, GST_TYPE_FRACTION, target->par.n, target->par.d, NULL);
  if (gst_structure_has_field(output, "interlace-mode"))
    gst_structure_fixate_field_string(
        output, "interlace-mode",
        gst_video_interlace_mode_to_string(target->view.info.interlace_mode));
  gst_ek_keep_colorimetry(output, &target->view.info);
  for (gsize i = 0; i < G_N_ELEMENTS(view_fields); i++) {
    const GValue *value =
        gst_structure_get_value(gst_caps_get_structure(target->input, 0), view_fields[i]);

    if (value)
      gst_structure_set_value(output, view_fields[i], value);
  }
  if (!keeps_views)
    gst_ek_merge_views(output, &target->view.info);
}

/* At the start a misfit goes out, so that the element that it does not fit can post the reason. */
static gboolean check_peer(GstPad *srcpad, GstCaps *caps, int n_slots, GError **error)
{
  g_autoptr(GstCaps) current = gst_pad_get_current_caps(srcpad);

  if (current && !gst_caps_is_equal(current, caps) &&
      !gst_ek_peer_would_follow(srcpad, caps, n_slots, error))
    return FALSE;
  if (gst_pad_peer_query_accept_caps(srcpad, caps))
    return TRUE;

  g_autofree char *text = gst_caps_to_string(caps);
  return REFUSED(error, "Downstream does not accept %s", text);
}

GstCaps *gst_ek_target_caps(const GstEkTarget *target, GstEkSize size, int n_slots,
                            gboolean keeps_views, GError **error)
{
  g_autoptr(GstCaps) wanted = gst_caps_new_simple(
      gst_structure_get_name(gst_caps_get_structure(target->sizes, 0)), "width", G_TYPE_INT,
      size.width, "height", G_TYPE_INT, size.height * n_slots, NULL);

  gst_caps_set_features(wanted, 0, gst_caps_features_new_any());

  g_autoptr(GstCaps) caps = gst_caps_make_writable(
      gst_caps_truncate(gst_caps_intersect_full(target->sizes, wanted, GST_CAPS_INTERSECT_FIRST)));
  if (gst_caps_is_empty(caps)) {
    g_set_error(error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
                "Downstream does not take slots of %dx%d, %d to a batch. A slot's size is set by "
                "`width` and `height`",
                size.width, size.height, n_slots);
    return NULL;
  }
  inherit(gst_caps_get_structure(caps, 0), target, keeps_views);
  caps = gst_caps_fixate(caps);
  return check_peer(target->srcpad, caps, n_slots, error) ? g_steal_pointer(&caps) : NULL;
}

gboolean gst_ek_peer_would_start(GstPad *srcpad, GstCaps *caps, int n_slots, GError **error)
{
  return gst_pad_has_current_caps(srcpad) || gst_ek_peer_would_follow(srcpad, caps, n_slots, error);
}
