#include "geometry.h"

#include "common/format.h"

GstEkSize gst_ek_grid(const GstVideoInfo *info)
{
  const EkImage image = gst_ek_describe_frame(info, NULL);
  return ek_image_grid(&image);
}

static int fixed_side(const GstCaps *caps, const char *field)
{
  int only = 0;

  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    int side;

    if (!gst_structure_get_int(gst_caps_get_structure(caps, i), field, &side) ||
        (only && side != only))
      return 0;
    only = side;
  }
  return MIN(only, GST_EK_HUGE_SIDE);
}

GstEkSize gst_ek_fixed_size(const GstCaps *caps)
{
  return (GstEkSize){fixed_side(caps, "width"), fixed_side(caps, "height")};
}

static GstEkRatio nearest_par(const GstStructure *offer, GstEkRatio par)
{
  g_autoptr(GstStructure) fixed = gst_structure_copy(offer);

  if (gst_structure_has_field(fixed, "pixel-aspect-ratio")) {
    gst_structure_fixate_field_nearest_fraction(fixed, "pixel-aspect-ratio", par.n, par.d);
    gst_structure_get_fraction(fixed, "pixel-aspect-ratio", &par.n, &par.d);
  }
  return par;
}

static gboolean takes_par(GstCapsFeatures *features, GstStructure *offer, gpointer data)
{
  const GstEkRatio *par = data;
  const GstEkRatio nearest = nearest_par(offer, *par);

  return (gint64)nearest.n * par->d == (gint64)par->n * nearest.d;
}

GstEkRatio gst_ek_choose_par(const GstCaps *downstream, GstEkRatio par)
{
  for (guint i = 0; i < gst_caps_get_size(downstream); i++) {
    if (takes_par(NULL, gst_caps_get_structure(downstream, i), &par))
      return par;
  }
  return gst_caps_get_size(downstream) ? nearest_par(gst_caps_get_structure(downstream, 0), par)
                                       : par;
}

void gst_ek_keep_only_par(GstCaps *caps, GstEkRatio par)
{
  gst_caps_filter_and_map_in_place(caps, takes_par, &par);
}

/* Caps may say 0/1 for a ratio that is not known. */
static EkRatio known_or_square(int n, int d)
{
  return n > 0 && d > 0 ? (EkRatio){n, d} : (EkRatio){1, 1};
}

EkPlaceParams gst_ek_place_params(const GstEkPlacement *placement, const GstVideoInfo *info,
                                  GstEkRatio par)
{
  static const EkSizing sizings[] = {
      [GST_EK_SCALE_NONE] = EK_SIZING_NONE,   [GST_EK_SCALE_DOWN] = EK_SIZING_DOWN,
      [GST_EK_SCALE_FIT] = EK_SIZING_FIT,     [GST_EK_SCALE_STRETCH] = EK_SIZING_STRETCH,
      [GST_EK_SCALE_COVER] = EK_SIZING_COVER,
  };
  EkPlaceParams params = EK_PLACE_PARAMS_INIT;

  params.sizing = sizings[placement->scale];
  params.zoom = placement->zoom;
  params.halign = placement->halign;
  params.valign = placement->valign;
  params.grid = gst_ek_grid(info);
  params.source_par = known_or_square(info->par_n, info->par_d);
  params.par = known_or_square(par.n, par.d);
  return params;
}
