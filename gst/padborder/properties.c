#include "properties.h"

#include "common/bayer.h"

#define N_SIDES 4

#define FIELD(field) GST_EK_FIELD(PadBorderSettings, field)
#define LIVE (GST_EK_LIVE | GST_EK_NEGOTIATED)
#define SIDE(side)                                                                                 \
  FIELD(borders.side), GST_EK_CURVE | GST_EK_NEGOTIATED, GST_EK_NUMBER(UINT, 0, EK_MAX_SIDE, 0)

/* clang-format off */
static const GstEkProperty table[] = {
    {"left", "Pixels to add on the left", SIDE(left)},
    {"top", "Pixels to add above", SIDE(top)},
    {"right", "Pixels to add on the right", SIDE(right)},
    {"bottom", "Pixels to add below", SIDE(bottom)},
    {"borders", "<left, top, right, bottom> in one change",
     FIELD(border_list), GST_EK_LIVE, GST_EK_INTS(0, EK_MAX_SIDE, N_SIDES)},
    {"aspect-ratio", "Grow an automatic width or height to this display aspect ratio (0/1 = off)",
     FIELD(aspect), LIVE, GST_EK_RATIO},
    {"trim", "Take width and height as upper bounds, and pad only up to a multiple",
     FIELD(trim), LIVE, GST_EK_BOOLEAN},
    {"backdrop", "Fill the border with the picture itself, enlarged and blurred",
     FIELD(backdrop), LIVE, GST_EK_BOOLEAN},
    {"no-copy", "Let upstream draw straight into the padded frame; only for producers that follow "
                "a GstVideoMeta's strides",
     FIELD(no_copy), GST_EK_LIVE, GST_EK_BOOLEAN},
    {0},
};
/* clang-format on */

static gboolean check(gconstpointer settings, GError **error)
{
  const int count = ((const PadBorderSettings *)settings)->border_list.count;

  return count == N_SIDES ||
         GST_EK_BAD_SETTING(error, "borders has %d values; it takes <left, top, right, bottom>",
                            count);
}

/* A conversion may lay transparent pixels over the colour. */
static const char *why_no_color(const PadBorderSettings *settings)
{
  if (settings->placement.format_name)
    return NULL;
  return settings->backdrop ? "with backdrop=true"
                            : gst_ek_settings_why_no_color(&settings->shared);
}

static void warn(GstEkProperties *properties)
{
  const PadBorderSettings *settings = properties->active;
  const GstEkPlacement *placement = &settings->placement;
  const gboolean has_size = placement->width && placement->height && !settings->trim;

  gst_ek_placement_warn(properties, placement, has_size);
  gst_ek_properties_check_effect(properties, "aspect-ratio", has_size,
                                 "while width and height are both set");
  gst_ek_properties_check_effect(properties, "trim", !placement->width && !placement->height,
                                 "without width or height");
  gst_ek_properties_check_effect(properties, "border-mode", settings->backdrop,
                                 "with backdrop=true");
  gst_ek_settings_warn_of_colors(properties, why_no_color(settings));
}

const GstEkSchema pad_border_schema = {
    sizeof(PadBorderSettings),
    GST_EK_PLACING_PARTS(PadBorderSettings, table),
    check,
    warn,
};

const char *pad_border_why_demosaic(const PadBorderSettings *settings)
{
  if (settings->placement.scale != GST_EK_SCALE_NONE)
    return "scale";
  return settings->backdrop ? "backdrop" : NULL;
}

gboolean pad_border_settings_suit(const PadBorderSettings *settings, const GstStructure *input,
                                  GError **error)
{
  const char *property = pad_border_why_demosaic(settings);

  if (!property || settings->placement.format_name || !gst_ek_structure_is_bayer(input))
    return TRUE;
  g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
              "`%s` would mix the colour sites of a Bayer mosaic; set `format` to demosaic it",
              property);
  return FALSE;
}
