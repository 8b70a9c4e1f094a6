#include "properties.h"

#include "common/bayer.h"
#include "placement/padder.h"

/* clang-format off */
static const GstEkProperty table[] = {
    {"no-copy", "Let the element in front draw straight into the padded frame. This is safe only "
                "if that element follows the strides of a GstVideoMeta",
     GST_EK_FIELD(PadBorderSettings, no_copy), GST_EK_LIVE, GST_EK_BOOLEAN},
    {0},
};
/* clang-format on */

static gboolean check(gconstpointer settings, GError **error)
{
  return gst_ek_padding_check(&((const PadBorderSettings *)settings)->padding, error);
}

static void warn(GstEkProperties *properties)
{
  const PadBorderSettings *settings = properties->active;

  gst_ek_padding_warn(properties, &settings->placement, &settings->padding);
  gst_ek_padder_warn_of_colors(properties,
                               gst_ek_padding_why_no_color(&settings->padding, &settings->shared));
}

const GstEkSchema pad_border_schema = {
    sizeof(PadBorderSettings),
    {GST_EK_PLACEMENT_PARTS(PadBorderSettings),
     {gst_ek_format_properties, offsetof(PadBorderSettings, placement)},
     {gst_ek_padding_properties, offsetof(PadBorderSettings, padding)},
     {table, 0}},
    check,
    warn,
};

const char *pad_border_why_demosaic(const PadBorderSettings *settings)
{
  if (settings->placement.scale != GST_EK_SCALE_NONE)
    return "scale";
  return settings->padding.backdrop ? "backdrop" : NULL;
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
