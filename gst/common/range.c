#include "range.h"

#include "log.h"

/* Of deep grey frames with no range, one in so many is looked at. */
#define SURVEY_PERIOD 32

static gboolean parse_range(gpointer part, GError **error)
{
  const GstEkInts *range = &((const GstEkRangeSettings *)part)->given;

  if (range->count != 0 && range->count != 2)
    return GST_EK_BAD_SETTING(error, "input-range takes two numbers, <low, high>, but has %d",
                              range->count);
  if (range->count && range->values[0] >= range->values[1])
    return GST_EK_BAD_SETTING(error,
                              "input-range is <%d, %d>, but its low must be less than its high",
                              range->values[0], range->values[1]);
  return TRUE;
}

#define FIELD(field) GST_EK_FIELD(GstEkRangeSettings, field)

/* clang-format off */
const GstEkProperty gst_ek_range_properties[] = {
    {"input-range", "The sample values that count as black and white, as <low, high>. Use it for a "
                    "camera that fills only a part of its format's range",
     FIELD(given), GST_EK_LIVE | GST_EK_NEGOTIATED, GST_EK_INTS(0, G_MAXUINT16, 0),
     .parse = parse_range},
    {"auto-range", "Measure input-range on each frame, as a thermal camera needs",
     FIELD(automatic), GST_EK_CURVE | GST_EK_NEGOTIATED, GST_EK_BOOLEAN},
    {"smoothing", "How slowly automatic values follow the scene, from 0 (each frame has its own) "
                  "to 1 (those of the first frame stay)",
     FIELD(smoothing), GST_EK_CURVE, GST_EK_NUMBER(DOUBLE, 0, 1, 0)},
    {0},
};
/* clang-format on */

void gst_ek_range_forget_scene(GstEkRangeMemory *memory)
{
  *memory = (GstEkRangeMemory){.has_warned = memory->has_warned};
}

/* A thermal or 10-bit camera fills so little of GRAY16 that its top 8 bits are blank. */
gboolean gst_ek_range_check(GstEkRangeMemory *memory, GstEkEngine *engine,
                            const GstEkRangeSettings *settings, const GstVideoInfo *info,
                            const EkImage *image)
{
  const int most = (1 << GST_VIDEO_INFO_COMP_DEPTH(info, 0)) - 1;
  const EkRange given = gst_ek_given_range(settings);
  EkRange found;

  if (memory->has_warned || settings->automatic)
    return TRUE;
  if (given.low >= most) {
    GST_EK_WARNING(engine->element, LIBRARY, SETTINGS,
                   "input-range starts at %d, but the samples of %s end at %d, so all are black",
                   given.low, GST_VIDEO_INFO_NAME(info), most);
    memory->has_warned = TRUE;
  }
  if (given.high || !GST_VIDEO_INFO_IS_GRAY(info) || most == G_MAXUINT8 ||
      memory->n_unchecked++ % SURVEY_PERIOD)
    return TRUE;
  if (!gst_ek_engine_check(engine, ek_canny_survey(engine->context, &found, image)))
    return FALSE;

  memory->has_warned = found.low < found.high && found.high - found.low <= most / 16;
  if (memory->has_warned)
    GST_EK_WARNING(engine->element, STREAM, FORMAT,
                   "The samples lie between %d and %d of %d, so the picture is nearly flat; set "
                   "input-range=\"<%d,%d>\" or auto-range=true",
                   found.low, found.high, most, found.low, found.high);
  return TRUE;
}

/* A frame that is repeated is measured again, since a GPU does not keep a range for ever. */
gboolean gst_ek_range_find(GstEkRangeMemory *memory, GstEkEngine *engine,
                           const GstEkRangeSettings *settings, const EkImage *image, EkRect region,
                           guint64 frame_number)
{
  if (!settings->automatic) {
    memory->history = memory->earlier = (EkCannyHistory){0};
    return TRUE;
  }
  if (frame_number != memory->frame_number)
    memory->earlier = memory->history;
  memory->history = memory->earlier;
  memory->frame_number = frame_number;
  return gst_ek_engine_check(engine, ek_auto_range(engine->context, NULL, image, region,
                                                   settings->smoothing, &memory->history));
}
