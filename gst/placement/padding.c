#include "padding.h"

#define N_SIDES 4

#define FIELD(field) GST_EK_FIELD(GstEkPadding, field)
#define LIVE (GST_EK_LIVE | GST_EK_NEGOTIATED)
#define SIDE(side)                                                                                 \
  FIELD(borders.side), GST_EK_CURVE | GST_EK_NEGOTIATED, GST_EK_NUMBER(UINT, 0, EK_MAX_SIDE, 0)

/* clang-format off */
const GstEkProperty gst_ek_padding_properties[] = {
    {"left", "Pixels to add on the left", SIDE(left)},
    {"top", "Pixels to add above", SIDE(top)},
    {"right", "Pixels to add on the right", SIDE(right)},
    {"bottom", "Pixels to add below", SIDE(bottom)},
    {"borders", "All four borders at once, as <left, top, right, bottom>",
     FIELD(border_list), GST_EK_LIVE, GST_EK_INTS(0, EK_MAX_SIDE, N_SIDES)},
    {"aspect-ratio", "Pad an automatic width or height until the output has this display aspect "
                     "ratio (0/1 = off)",
     FIELD(aspect), LIVE, GST_EK_RATIO},
    {"trim", "Treat width and height as upper limits, and pad only up to multiple",
     FIELD(trim), LIVE, GST_EK_BOOLEAN},
    {"backdrop", "Fill the border with the picture itself, enlarged and blurred",
     FIELD(backdrop), LIVE, GST_EK_BOOLEAN},
    {0},
};
/* clang-format on */

gboolean gst_ek_padding_check(const GstEkPadding *padding, GError **error)
{
  const int count = padding->border_list.count;

  return count == N_SIDES ||
         GST_EK_BAD_SETTING(error, "borders has %d values; it takes <left, top, right, bottom>",
                            count);
}

const char *gst_ek_padding_why_no_color(const GstEkPadding *padding, const GstEkSettings *settings)
{
  return padding->backdrop ? "with backdrop=true" : gst_ek_settings_why_no_color(settings);
}

void gst_ek_padding_warn(GstEkProperties *properties, const GstEkPlacement *placement,
                         const GstEkPadding *padding)
{
  const gboolean has_size = placement->width && placement->height && !padding->trim;

  gst_ek_placement_warn(properties, placement, has_size);
  gst_ek_properties_check_effect(properties, "aspect-ratio", has_size,
                                 "while width and height are both set");
  gst_ek_properties_check_effect(properties, "trim", !placement->width && !placement->height,
                                 "without width or height");
  gst_ek_properties_check_effect(properties, "border-mode", padding->backdrop,
                                 "with backdrop=true");
}
