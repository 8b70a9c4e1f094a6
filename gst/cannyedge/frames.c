#include "frames.h"

#include "caps.h"
#include "common/log.h"
#include "points.h"

/* Of deep grey frames with no range, one in so many is looked at. */
#define SURVEY_PERIOD 32

/* What a message tells of a frame. */
typedef struct {
  EkCannyStats stats;
  EkRange range;
  double sharpness;
} Measures;

static EkCannyParams frame_params(GstEkFilter *filter, const GstCannyEdgeSettings *settings,
                                  EkCannyOutput output)
{
  const GstEkSettings *shared = filter->engine.active;
  const GstVideoFilter *video = GST_VIDEO_FILTER(filter);
  const int *range = settings->input_range.values, *region = settings->region.values;
  EkCannyParams params = EK_CANNY_PARAMS_INIT;

  params.low = settings->low_threshold;
  params.high = settings->high_threshold;
  params.automatic = settings->automatic;
  params.color = settings->color && GST_VIDEO_INFO_IS_RGB(&video->in_info);
  params.aperture = settings->aperture;
  params.blur = settings->blur;
  params.norm = settings->norm;
  params.border_mode = shared->border_mode;
  params.border_value = CLAMP(shared->border_value, 0, G_MAXUINT8);
  params.output = output;
  params.range = (EkRange){range[0], range[1]};
  params.automatic_range = settings->auto_range;
  params.sensitivity = settings->sensitivity;
  params.smoothing = settings->smoothing;
  params.region = (EkRect){region[0], region[1], region[2], region[3]};
  params.edge_width = (int)(settings->edge_width | 1);
  params.opacity = settings->edge_opacity;
  params.reserve_points = settings->edge_points ? gst_canny_edge_points_reserve : NULL;

  /* Grey results keep the defaults, which are the ends of the full range. */
  if (gst_canny_edge_paints_input(output) || !GST_VIDEO_INFO_IS_GRAY(&video->out_info)) {
    const guint32 ink = output == EK_CANNY_OVERLAY ? settings->edge_color : GST_EK_WHITE;
    params.foreground = gst_ek_color_from_argb(&video->out_info, ink);
    params.background = gst_ek_color_from_argb(&video->out_info, GST_EK_BLACK);
  }
  return params;
}

/* NULL if nothing is smoothed. Thresholds in other units are forgotten. */
static EkCannyHistory *history_for(GstCannyEdgeMemory *memory, const GstCannyEdgeSettings *settings)
{
  const GstCannyEdgeSettings *last = &memory->last;
  const gboolean smoothed =
      settings->smoothing > 0 && (settings->automatic || settings->auto_range);

  if (!smoothed || settings->aperture != last->aperture || settings->norm != last->norm ||
      settings->blur != last->blur || settings->auto_range != last->auto_range ||
      memcmp(&settings->input_range, &last->input_range, sizeof last->input_range) != 0)
    memory->history = (EkCannyHistory){0};
  memory->last = *settings;
  return smoothed ? &memory->history : NULL;
}

/* A thermal or 10-bit camera fills so little of GRAY16 that its top 8 bits are blank. */
static gboolean check_range(GstEkFilter *filter, const EkCannyParams *params,
                            GstCannyEdgeMemory *memory, const EkImage *image)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER(filter)->in_info;
  const int most = (1 << GST_VIDEO_INFO_COMP_DEPTH(info, 0)) - 1;
  EkRange found;

  if (memory->warned_of_range || params->automatic_range)
    return TRUE;
  if (params->range.low >= most) {
    GST_EK_WARNING(
        filter, LIBRARY, SETTINGS,
        "input-range starts at %d, but the samples of %s end at %d, so there are no edges",
        params->range.low, GST_VIDEO_INFO_NAME(info), most);
    memory->warned_of_range = TRUE;
  }
  if (params->range.high || !GST_VIDEO_INFO_IS_GRAY(info) || most == G_MAXUINT8 ||
      memory->frames++ % SURVEY_PERIOD)
    return TRUE;
  if (!gst_ek_engine_check(&filter->engine, ek_canny_survey(filter->engine.context, &found, image)))
    return FALSE;

  memory->warned_of_range = found.low < found.high && found.high - found.low <= most / 16;
  if (memory->warned_of_range)
    GST_EK_WARNING(filter, STREAM, FORMAT,
                   "The samples lie between %d and %d of %d, so their top 8 bits show few edges or "
                   "none; set input-range=\"<%d,%d>\" or auto-range=true",
                   found.low, found.high, most, found.low, found.high);
  return TRUE;
}

static void check_region(GstEkFilter *filter, EkRect region, const EkImage *image)
{
  if (region.width &&
      (region.x >= image->width || region.y >= image->height || region.x + region.width <= 0 ||
       region.y + region.height <= 0) &&
      gst_ek_first_time(filter, "region"))
    GST_EK_WARNING(filter, LIBRARY, SETTINGS,
                   "region <%d, %d, %d, %d> lies outside the frame of %dx%d, so there are no edges",
                   region.x, region.y, region.width, region.height, image->width, image->height);
}

static void post_stats(GstEkFilter *filter, const GstBuffer *buffer, const Measures *measures)
{
  const GstSegment *segment = &GST_BASE_TRANSFORM(filter)->segment;
  const GstClockTime running_time =
      segment->format == GST_FORMAT_TIME
          ? gst_segment_to_running_time(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer))
          : GST_CLOCK_TIME_NONE;

  /* clang-format off */
  GstStructure *stats = gst_structure_new("cannyedge",
      "running-time", GST_TYPE_CLOCK_TIME, running_time,
      "edge-pixels", G_TYPE_UINT64, (guint64)measures->stats.edge_pixels,
      "low-threshold", G_TYPE_DOUBLE, measures->stats.low,
      "high-threshold", G_TYPE_DOUBLE, measures->stats.high,
      "sharpness", G_TYPE_DOUBLE, measures->sharpness,
      "range-low", G_TYPE_INT, measures->range.low,
      "range-high", G_TYPE_INT, measures->range.high, NULL);
  /* clang-format on */
  gst_element_post_message(GST_ELEMENT(filter), gst_message_new_element(GST_OBJECT(filter), stats));
}

gboolean gst_canny_edge_process(GstEkFilter *filter, const GstCannyEdgeSettings *settings,
                                EkCannyOutput output, GstCannyEdgeMemory *memory,
                                const GstEkFrame *out, const GstEkFrame *in)
{
  const gboolean posts = settings->post_messages;
  EkCannyParams params = frame_params(filter, settings, output);
  GstCannyEdgePoints points = {0};
  Measures measures = {0};

  params.history = history_for(memory, settings);
  params.range_used = posts ? &measures.range : NULL;
  params.sharpness = posts ? &measures.sharpness : NULL;
  params.user = &points;
  check_region(filter, params.region, &in->image);
  if (!check_range(filter, &params, memory, &in->image))
    return FALSE;

  const EkStatus status = ek_canny(filter->engine.context, &out->image, &in->image, &params,
                                   posts ? &measures.stats : NULL);
  if (!gst_ek_engine_check(&filter->engine, status)) {
    g_free(points.points);
    return FALSE;
  }
  if (settings->edge_points)
    gst_canny_edge_meta_attach(out->video.buffer, points);
  if (posts)
    post_stats(filter, in->video.buffer, &measures);
  return TRUE;
}
