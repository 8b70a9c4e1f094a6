#include "frames.h"

#include "caps.h"
#include "common/log.h"
#include "points.h"

/* Of deep grey frames with no range, one in so many is looked at. */
#define SURVEY_PERIOD 32

typedef struct {
  EkContext *context;
  EkCannyParams params;
  int n_fields;
  gboolean post_messages;
  EkCannyHistory *history; /* or NULL */

  /* By field. */
  EkCannyStats stats[2];
  EkRange ranges[2];
  double sharpness[2];
  int rows[2];
  GstCannyEdgePoints points[2];
} Call;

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
    gst_ek_color_check_alpha(GST_ELEMENT(filter), "edge-color", ink, &video->out_info);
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
    memset(memory->history, 0, sizeof memory->history);
  memory->last = *settings;
  return smoothed ? memory->history : NULL;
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

/* How many of a field's rows lie above the frame's row y. */
static int rows_above(int y, int field, int n_fields)
{
  return (MAX(y, 0) - field + n_fields - 1) / n_fields;
}

static EkStatus detect(gpointer data, const EkImage *dst, const EkImage *src, int field)
{
  Call *call = data;
  EkCannyParams params = call->params;
  EkRect *region = &params.region;

  call->rows[field] = src->height;
  if (region->width) {
    const int top = rows_above(region->y, field, call->n_fields);
    const int bottom =
        MIN(rows_above(region->y + region->height, field, call->n_fields), src->height);

    /* With no rows it goes below the field, since an empty region would be all of it. */
    call->rows[field] = MAX(bottom - top, 0);
    region->y = call->rows[field] ? top : src->height;
    region->height = MAX(call->rows[field], 1);
  }
  params.history = call->history ? &call->history[field] : NULL;
  params.range_used = call->post_messages ? &call->ranges[field] : NULL;
  params.sharpness = call->post_messages ? &call->sharpness[field] : NULL;
  params.user = &call->points[field];
  return ek_canny(call->context, dst, src, &params,
                  call->post_messages ? &call->stats[field] : NULL);
}

/* The thresholds and the range are the top field's. */
static void post_stats(GstEkFilter *filter, const GstBuffer *buffer, const Call *call)
{
  const GstSegment *segment = &GST_BASE_TRANSFORM(filter)->segment;
  const GstClockTime running_time =
      segment->format == GST_FORMAT_TIME
          ? gst_segment_to_running_time(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer))
          : GST_CLOCK_TIME_NONE;
  const guint64 edge_pixels = call->stats[0].edge_pixels + call->stats[1].edge_pixels;
  const double lower_share = call->rows[1] / MAX(call->rows[0] + call->rows[1], 1.0);
  const double sharpness =
      call->sharpness[0] + (call->sharpness[1] - call->sharpness[0]) * lower_share;

  /* clang-format off */
  GstStructure *stats = gst_structure_new("cannyedge",
      "running-time", GST_TYPE_CLOCK_TIME, running_time,
      "edge-pixels", G_TYPE_UINT64, edge_pixels,
      "low-threshold", G_TYPE_DOUBLE, call->stats[0].low,
      "high-threshold", G_TYPE_DOUBLE, call->stats[0].high,
      "sharpness", G_TYPE_DOUBLE, sharpness,
      "range-low", G_TYPE_INT, call->ranges[0].low,
      "range-high", G_TYPE_INT, call->ranges[0].high, NULL);
  /* clang-format on */
  gst_element_post_message(GST_ELEMENT(filter), gst_message_new_element(GST_OBJECT(filter), stats));
}

gboolean gst_canny_edge_process(GstEkFilter *filter, const GstCannyEdgeSettings *settings,
                                EkCannyOutput output, GstCannyEdgeMemory *memory,
                                const GstEkFrame *out, const GstEkFrame *in)
{
  Call call = {
      .context = filter->engine.context,
      .params = frame_params(filter, settings, output),
      .n_fields = MIN(in->n_fields, in->image.height),
      .post_messages = settings->post_messages,
      .history = history_for(memory, settings),
  };

  check_region(filter, call.params.region, &in->image);
  const gboolean done =
      check_range(filter, &call.params, memory, &in->image) &&
      gst_ek_engine_each_field(&filter->engine, out, in, detect, &call) &&
      (!settings->edge_points || gst_canny_edge_meta_attach(GST_ELEMENT(filter), out->video.buffer,
                                                            call.points, call.n_fields));

  if (done && call.post_messages)
    post_stats(filter, in->video.buffer, &call);
  g_free(call.points[0].points);
  g_free(call.points[1].points);
  return done;
}
