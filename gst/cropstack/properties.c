#include "properties.h"

static const GEnumValue sources[] = {
    {CROP_STACK_META, "Regions of interest and detections", "meta"},
    {CROP_STACK_TILES, "Tiles of width by height that cover the frame", "tiles"},
    {0},
};

static gboolean parse_label(gpointer part, GError **error)
{
  CropStackSettings *settings = part;

  settings->choice.label = g_quark_from_string(settings->label);
  return TRUE;
}

#define FIELD(field) GST_EK_FIELD(CropStackSettings, field)

/* clang-format off */
static const GstEkProperty table[] = {
    {"regions", "What is cut out",
     FIELD(choice.source), GST_EK_LIVE | GST_EK_NEGOTIATED,
     GST_EK_ENUM("GstCropStackRegions", sources, CROP_STACK_META)},
    {"label", "Only regions of this type (empty = all)",
     FIELD(label), GST_EK_LIVE, GST_EK_TEXT("", parse_label)},
    {"margin", "Added to each side of a box, as a share of its size",
     FIELD(choice.margin), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, 100, 0)},
    {"overlap", "The share of a tile that the next one repeats",
     FIELD(choice.overlap), GST_EK_CURVE | GST_EK_NEGOTIATED, GST_EK_NUMBER(DOUBLE, 0, 0.99, 0)},
    {"slots", "Regions in a batch; the rest go in further batches (0 = all of a frame's tiles, or "
              "8 boxes)",
     FIELD(n_slots), GST_EK_LIVE | GST_EK_NEGOTIATED, GST_EK_NUMBER(UINT, 0, GST_EK_MAX_SLOTS, 0)},
    {0},
};
/* clang-format on */

static void warn(GstEkProperties *properties)
{
  const CropStackSettings *settings = properties->active;
  const gboolean tiles = settings->choice.source == CROP_STACK_TILES;

  gst_ek_properties_check_effect(properties, "label", tiles, "with regions=tiles");
  gst_ek_properties_check_effect(properties, "margin", tiles, "with regions=tiles");
  gst_ek_properties_check_effect(properties, "overlap", !tiles, "without regions=tiles");
  gst_ek_batch_warn(properties, &settings->placement);
}

const GstEkSchema crop_stack_schema = {
    sizeof(CropStackSettings),
    GST_EK_PLACING_PARTS(CropStackSettings, table),
    .warn = warn,
};
