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
    {"regions", "What is cut out of each frame",
     FIELD(choice.source), NEGOTIATED,
     GST_EK_ENUM("GstCropStackRegions", sources, CROP_STACK_META)},
    {"label", "Take only boxes with one of these labels, such as \"car, truck\" (empty = all)",
     FIELD(label), GST_EK_LIVE, GST_EK_TEXT("", parse_label)},
    {"min-size", "Leave out boxes that have a side shorter than this",
     FIELD(choice.min_size), GST_EK_CURVE, GST_EK_NUMBER(UINT, 0, EK_MAX_SIDE, 0)},
    {"min-confidence", "Leave out boxes whose confidence is lower than this",
     FIELD(choice.min_confidence), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, 1, 0)},
    {"margin", "Room to add on each side of a box, as a fraction of its size",
     FIELD(choice.margin), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, 100, 0)},
    {"grow", "Enlarge each box to the output's shape, to show its surroundings instead of bars",
     FIELD(choice.grow), GST_EK_LIVE, GST_EK_BOOLEAN},
    {"tile-width", "Width of a tile in the input frame (0 = automatic)",
     FIELD(choice.tile.width), NEGOTIATED, GST_EK_NUMBER(UINT, 0, EK_MAX_SIDE, 0)},
    {"tile-height", "Height of a tile in the input frame (0 = automatic)",
     FIELD(choice.tile.height), NEGOTIATED, GST_EK_NUMBER(UINT, 0, EK_MAX_SIDE, 0)},
    {"full-frame", "Add the whole frame after the tiles, for objects that are larger than a tile",
     FIELD(choice.full_frame), NEGOTIATED, GST_EK_BOOLEAN},
    {"overlap", "The fraction of a tile that the next tile repeats",
     FIELD(choice.overlap), GST_EK_CURVE | GST_EK_NEGOTIATED, GST_EK_NUMBER(DOUBLE, 0, 0.99, 0)},
    {"slots", "Number of pictures in a batch; any more go into further batches (0 = 8 boxes, or "
              "all of a frame's tiles)",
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
