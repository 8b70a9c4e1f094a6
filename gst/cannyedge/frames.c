#include "frames.h"

#include "caps.h"
#include "common/log.h"
#include "points.h"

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
  const int *region = settings->region.values;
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
  params.range = gst_ek_given_range(&settings->range);
  params.automatic_range = settings->range.automatic;
  params.sensitivity = settings->sensitivity;
  params.smoothing = settings->range.smoothing;
  params.region = (EkRect){region[0], region[1], region[2], region[3]};
  params.edge_width = (int)(settings->edge_width | 1);
  params.opacity = settings->edge_opacity;
  params.precision = settings->precision;
  params.sigma = settings->sigma;
  params.min_length = settings->min_length;
  params.contour_tolerance = settings->contour_tolerance;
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
      settings->range.smoothing > 0 && (settings->automatic || settings->range.automatic);

  if (!smoothed || settings->aperture != last->aperture || settings->norm != last->norm ||
      settings->blur != last->blur || settings->sigma != last->sigma ||
      settings->precision != last->precision ||
      settings->range.automatic != last->range.automatic ||
      memcmp(&settings->range.given, &last->range.given, sizeof last->range.given) != 0)
    memory->scene.history = (EkCannyHistory){0};
  memory->last = *settings;
  return smoothed ? &memory->scene.history : NULL;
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

/* With all bits, and thresholds that were chosen for the video, no range need be set. */
static gboolean works_in_any_range(const EkCannyParams *params)
{
  const EkCannyParams defaults = EK_CANNY_PARAMS_INIT;

  return (params->precision == EK_PRECISION_FULL || params->sigma > 0) &&
         (params->automatic || params->high != defaults.high) && !params->range.high;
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
  EkContours contours = {0};
  Measures measures = {0};

  params.history = history_for(memory, settings);
  params.range_used = posts ? &measures.range : NULL;
  params.sharpness = posts ? &measures.sharpness : NULL;
  params.contours = settings->contours ? &contours : NULL;
  params.user = &points;
  check_region(filter, params.region, &in->image);
  if (!works_in_any_range(&params) &&
      !gst_ek_range_check(&memory->scene, &filter->engine, &settings->range,
                          &GST_VIDEO_FILTER(filter)->in_info, &in->image))
    return FALSE;

  const EkStatus status = ek_canny(filter->engine.context, &out->image, &in->image, &params,
                                   posts ? &measures.stats : NULL);
  if (!gst_ek_engine_check(&filter->engine, status)) {
    g_free(points.points);
    return FALSE;
  }
  if (settings->edge_points || settings->contours)
    gst_canny_edge_meta_attach(out->video.buffer, settings->edge_points ? &points : NULL,
                               params.contours);
  if (posts)
    post_stats(filter, in->video.buffer, &measures);
  return TRUE;
}
