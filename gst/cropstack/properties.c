#include "properties.h"

static const GEnumValue sources[] = {
    {CROP_STACK_META, "Regions of interest and detections", "meta"},
    {CROP_STACK_TILES, "Tiles that cover the frame", "tiles"},
    {0},
};

static gboolean parse_label(gpointer part, GError **error)
{
  CropStackSettings *settings = part;

  settings->choice.labels = g_quark_from_string(settings->label);
  return TRUE;
}

#define FIELD(field) GST_EK_FIELD(CropStackSettings, field)
#define NEGOTIATED (GST_EK_LIVE | GST_EK_NEGOTIATED)

/* clang-format off */
static const GstEkProperty table[] = {
    {"regions", "What is cut out",
     FIELD(choice.source), NEGOTIATED,
     GST_EK_ENUM("GstCropStackRegions", sources, CROP_STACK_META)},
    {"label", "Only regions of these types, such as \"car, truck\" (empty = all)",
     FIELD(label), GST_EK_LIVE, GST_EK_TEXT("", parse_label)},
    {"min-size", "Leave out boxes that have a side of fewer pixels",
     FIELD(choice.min_size), GST_EK_CURVE, GST_EK_NUMBER(UINT, 0, EK_MAX_SIDE, 0)},
    {"min-confidence", "Leave out boxes that have a lower confidence",
     FIELD(choice.min_confidence), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, 1, 0)},
    {"margin", "Added to each side of a box, as a share of its size",
     FIELD(choice.margin), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, 100, 0)},
    {"grow", "Grow each box about its centre to the slot's shape",
     FIELD(choice.grow), GST_EK_LIVE, GST_EK_BOOLEAN},
    {"tile-width", "A tile's width in the frame (0 = go by the slot)",
     FIELD(choice.tile.width), NEGOTIATED, GST_EK_NUMBER(UINT, 0, EK_MAX_SIDE, 0)},
    {"tile-height", "A tile's height in the frame (0 = go by the slot)",
     FIELD(choice.tile.height), NEGOTIATED, GST_EK_NUMBER(UINT, 0, EK_MAX_SIDE, 0)},
    {"full-frame", "Add the whole frame to the tiles, for large objects",
     FIELD(choice.full_frame), NEGOTIATED, GST_EK_BOOLEAN},
    {"overlap", "The share of a tile that the next one repeats",
     FIELD(choice.overlap), GST_EK_CURVE | GST_EK_NEGOTIATED, GST_EK_NUMBER(DOUBLE, 0, 0.99, 0)},
    {"slots", "Regions in a batch; the rest go in further batches (0 = all of a frame's tiles, or "
              "8 boxes)",
     FIELD(n_slots), NEGOTIATED, GST_EK_NUMBER(UINT, 0, GST_EK_MAX_SLOTS, 0)},
    {0},
};
/* clang-format on */

static void warn(GstEkProperties *properties)
{
  static const char *const for_boxes[] = {"label",  "min-size", "min-confidence",
                                          "margin", "grow",     NULL};
  static const char *const for_tiles[] = {"tile-width", "tile-height", "full-frame", "overlap",
                                          NULL};
  const CropStackSettings *settings = properties->active;
  const gboolean tiles = settings->choice.source == CROP_STACK_TILES;

  for (const char *const *name = for_boxes; *name; name++)
    gst_ek_properties_check_effect(properties, *name, tiles, "with regions=tiles");
  for (const char *const *name = for_tiles; *name; name++)
    gst_ek_properties_check_effect(properties, *name, !tiles, "without regions=tiles");
  gst_ek_batch_warn(properties, &settings->placement);
}

const GstEkSchema crop_stack_schema = {
    sizeof(CropStackSettings),
    GST_EK_PLACING_PARTS(CropStackSettings, table),
    .warn = warn,
};
