/* Canny's public calls: they check their arguments and pick the back end. */
#include "job.h"

#include <math.h>

#include "core/parts.h"
#include "cuda/range.h"
#include "fields.h"

_Static_assert(2 * sizeof(EkCannyMemory) <= EK_LATEST_RANGE_OFFSET,
               "a history holds that of each field");

static EkStatus check_same_size(EkContext *context, const EkImage *a, const EkImage *b)
{
  EK_REQUIRE(context, a->width == b->width && a->height == b->height,
             "the images must have one size, but one is %dx%d and another %dx%d", a->width,
             a->height, b->width, b->height);
  return EK_OK;
}

static EkStatus check_norm(EkContext *context, EkNorm norm)
{
  EK_REQUIRE(context, (unsigned)norm <= EK_NORM_L2, "the norm is %d; it must be 0 or 1", norm);
  return EK_OK;
}

static bool is_kernel_size(int size)
{
  return size == 3 || size == 5 || size == 7;
}

static EkStatus check_within(EkContext *context, const char *name, double value, double least,
                             double most)
{
  EK_REQUIRE(context, value >= least && value <= most, "the %s is %g; it must be %g to %g", name,
             value, least, most);
  return EK_OK;
}

static EkStatus check_extras(EkContext *context, const EkCannyParams *params)
{
  EK_TRY(ek_range_check(context, params->range));
  EK_REQUIRE(context, params->region.width >= 0 && params->region.height >= 0,
             "the region is %dx%d; its size must not be negative", params->region.width,
             params->region.height);
  EK_REQUIRE(context, params->edge_width % 2 == 1 && params->edge_width <= EK_MAX_EDGE_WIDTH,
             "the edge width is %d; it must be odd, from 1 to %d", params->edge_width,
             EK_MAX_EDGE_WIDTH);
  EK_REQUIRE(context, (unsigned)params->precision <= EK_PRECISION_FULL,
             "the precision is %d; it must be 0 or 1", params->precision);
  EK_REQUIRE(context, params->min_length >= 0, "the least length is %d; it must be 0 or more",
             params->min_length);
  EK_REQUIRE(context, params->contour_tolerance >= 0,
             "the contour tolerance is %g; it must be 0 or more", params->contour_tolerance);
  EK_TRY(check_within(context, "sigma", params->sigma, 0, EK_MAX_SIGMA));
  EK_TRY(check_within(context, "sensitivity", params->sensitivity, 0.01, 100));
  EK_TRY(check_within(context, "smoothing", params->smoothing, 0, 1));
  return check_within(context, "opacity", params->opacity, 0, 1);
}

static EkStatus check_params(EkContext *context, const EkCannyParams *params)
{
  EK_REQUIRE(context, params->low >= 0 && params->high >= 0,
             "the thresholds are %g and %g; they must be 0 or more", params->low, params->high);
  EK_REQUIRE(context, is_kernel_size(params->aperture), "the aperture is %d; it must be 3, 5 or 7",
             params->aperture);
  EK_REQUIRE(context, params->blur == 0 || is_kernel_size(params->blur),
             "the blur is %d; it must be 0, 3, 5 or 7", params->blur);
  EK_REQUIRE(context, (unsigned)params->output <= EK_CANNY_DIRECTION,
             "the output is %d; it must be 0 to 5", params->output);
  EK_TRY(check_norm(context, params->norm));
  EK_TRY(check_extras(context, params));
  return ek_border_mode_check(context, params->border_mode);
}

static EkStatus check_images(EkContext *context, const EkImage *dst, const EkImage *src,
                             const EkCannyParams *params)
{
  EK_TRY(ek_image_check(context, dst, "dst", EK_TYPES_PIXELS, 1));
  EK_TRY(ek_image_check(context, src, "src", EK_TYPES_PIXELS, 1));
  EK_TRY(check_same_size(context, dst, src));
  EK_REQUIRE(context, !src->meaning.bayer, "src is a Bayer mosaic; demosaic it first");
  EK_TRY(ek_parts_check(context, dst, 1, src));
  EK_REQUIRE(context, src->format.rgb || !params->color, "edges by colour need an RGB source");

  for (int c = 0; ek_output_is_levels(params->output) && c < dst->format.n_components; c++)
    EK_REQUIRE(context,
               !(dst->format.components[c].shift_x || dst->format.components[c].shift_y) ||
                   ek_color_sample(&dst->format, &params->foreground, c) ==
                       ek_color_sample(&dst->format, &params->background, c),
               "levels need a foreground and a background that agree in subsampled components");

  if (ek_output_shows_source(params->output)) {
    EK_REQUIRE(context, ek_format_equal(&dst->format, &src->format),
               "an overlay or a mask must have its source's format");
    if (ek_image_same_view(dst, src))
      return EK_OK;
  }
  return ek_image_check_apart(context, dst, src);
}

/* OpenCV's thresholds are in the units of the sums, before aperture 7's are divided. */
static double threshold_unit(const EkCannyParams *params)
{
  return params->aperture == 7 ? 16 : 1;
}

static double to_level(double threshold, const EkCannyParams *params)
{
  return fmin(threshold / threshold_unit(params), INT16_MAX);
}

static int32_t to_magnitude(double level, const EkCannyParams *params)
{
  return (int32_t)(params->norm == EK_NORM_L2 ? level * level : level);
}

static int cut_to(int64_t position, int size)
{
  return position < 0 ? 0 : position > size ? size : (int)position;
}

static EkRect region_within(EkRect region, const EkImage *image)
{
  if (region.width == 0 || region.height == 0)
    return (EkRect){0, 0, image->width, image->height};

  const int x = cut_to(region.x, image->width), y = cut_to(region.y, image->height);
  const int width = cut_to((int64_t)region.x + region.width, image->width) - x;
  const int height = cut_to((int64_t)region.y + region.height, image->height) - y;
  return width && height ? (EkRect){x, y, width, height} : (EkRect){0};
}

static bool has_range(const EkCannyParams *params)
{
  return params->range.high || params->automatic_range;
}

/* With no range and no spare luma to write, an overlay in place changes nothing beyond the samples
 * that cover the region. */
static void shrink_to_region(EkCannyJob *job, EkImage *view)
{
  const EkSize grid = ek_format_grid(&job->dst->format);
  EkRect *region = &job->region;
  const int right = (int)ek_round_up(region->x + region->width, grid.width);
  const int bottom = (int)ek_round_up(region->y + region->height, grid.height);

  job->left = region->x - region->x % grid.width;
  job->top = region->y - region->y % grid.height;
  *view = ek_image_view(job->dst,
                        (EkRect){job->left, job->top, ek_min(right, job->dst->width) - job->left,
                                 ek_min(bottom, job->dst->height) - job->top});
  job->dst = job->src = view;
  region->x -= job->left;
  region->y -= job->top;
}

/* Where a field's memory lies in the history. */
static uint8_t *memory_of(EkCannyHistory *history, int field)
{
  return (uint8_t *)history + field * sizeof(EkCannyMemory);
}

static EkAdaptation adaptation_of(const EkCannyParams *params, int field)
{
  EkAdaptation how = {
      (int)lround(params->smoothing * EK_UNIT), (int)lround(params->sensitivity * EK_UNIT), {0}};
  if (params->history)
    memcpy(&how.memory, memory_of(params->history, field), sizeof how.memory);
  return how;
}

/* A progressive image counts as one field. */
static EkStatus detect_field(EkContext *context, EkCannyField *field, const EkImage *dst,
                             const EkImage *src, const EkCannyParams *given, EkPart part,
                             bool count_edges)
{
  const bool overlay = given->output == EK_CANNY_OVERLAY;
  const EkImage to = ek_image_part(dst, part), from = ek_image_part(src, part);
  const double low = to_level(fmin(given->low, given->high), given);
  const double high = to_level(fmax(given->low, given->high), given);
  EkCannyParams params = *given;
  EkImage view;

  *field = (EkCannyField){.region = ek_field_region(region_within(given->region, src), part)};
  if (given->reserve_points || given->contours)
    ek_field_keep_points(field, context, part, &params);

  EkCannyJob job = {
      .dst = &to,
      .src = &from,
      .params = &params,
      .region = field->region,
      .thresholds = {to_magnitude(low, given), to_magnitude(high, given)},
      .precise_thresholds = {(float)low, (float)high},
      .blur = ek_precise_blur(given),
      .adaptation = adaptation_of(given, part.index),
      .opacity = overlay ? (int)lround(given->opacity * EK_FULL_OPACITY) : EK_FULL_OPACITY,
      .count_edges = count_edges,
      .result = &field->result,
  };
  if (overlay && !has_range(given) && !ek_has_spare_luma(dst) && job.region.width &&
      ek_image_same_view(dst, src))
    shrink_to_region(&job, &view);
  return (context->cuda ? ek_canny_cuda : ek_canny_cpu)(context, &job);
}

static void report(const EkCannyField fields[2], int n_fields, const EkFormat *format,
                   const EkCannyParams *params, EkCannyStats *stats)
{
  const EkCannyResult *top = &fields[0].result;
  const uint64_t edge_pixels = (uint64_t)top->edge_pixels + fields[1].result.edge_pixels;
  const EkRange range = params->automatic_range ? top->range : params->range;
  const bool precise = ek_is_precise(params);
  const double low = precise ? top->precise.low : (double)top->chosen.low;
  const double high = precise ? top->precise.high : (double)top->chosen.high;

  if (stats && params->automatic)
    *stats =
        (EkCannyStats){edge_pixels, low * threshold_unit(params), high * threshold_unit(params)};
  else if (stats)
    *stats = (EkCannyStats){edge_pixels, fmin(params->low, params->high),
                            fmax(params->low, params->high)};
  for (int i = 0; params->history && i < n_fields; i++)
    memcpy(memory_of(params->history, i), &fields[i].result.memory, sizeof(EkCannyMemory));
  if (params->range_used)
    *params->range_used = range.high ? range : (EkRange){0, ek_format_most(format)};
  if (params->sharpness)
    *params->sharpness =
        ek_fields_sharpness(fields) / (precise ? ek_energy_units(params->aperture) : 1);
}

EkStatus ek_canny(EkContext *context, const EkImage *dst, const EkImage *src,
                  const EkCannyParams *params, EkCannyStats *stats)
{
  EK_REQUIRE_PARAMS(context, params);
  EK_TRY(check_params(context, params));
  EK_TRY(check_images(context, dst, src, params));

  EkCannyField fields[2] = {0};
  EkPart part = ek_first_part(dst, 1, src);

  for (; part.index < part.count; part.index++)
    EK_TRY(detect_field(context, &fields[part.index], dst, src, params, part,
                        stats || params->reserve_points || params->contours));
  if (params->reserve_points && part.count > 1)
    EK_TRY(ek_fields_weave_points(context, fields, params));
  if (params->contours)
    EK_TRY(ek_fields_link_points(context, fields, part.count, params));
  report(fields, part.count, &src->format, params, stats);
  return EK_OK;
}

EkStatus ek_canny_survey(EkContext *context, EkRange *found, const EkImage *src)
{
  EK_TRY(ek_image_check(context, src, "src", EK_TYPES_PIXELS, 1));
  EK_REQUIRE(context, found, "the range is NULL");

  EkCannyResult result = {0};
  const EkSurveyJob job = {.src = src, .result = &result};
  EK_TRY((context->cuda ? ek_canny_survey_cuda : ek_canny_survey_cpu)(context, &job));
  *found = result.found;
  return EK_OK;
}

/* A stage's image: one component, of the size of `like`, which has been checked or is itself. */
static EkStatus check_map(EkContext *context, const EkImage *map, const char *name, unsigned types,
                          const EkImage *like)
{
  EK_TRY(ek_image_check(context, map, name, types, 1));
  EK_REQUIRE(context, map->format.n_components == 1, "%s has %d components; it must have one", name,
             map->format.n_components);
  return check_same_size(context, map, like);
}

EkStatus ek_canny_polar(EkContext *context, const EkImage *magnitude, const EkImage *direction,
                        const EkImage *gx, const EkImage *gy, EkNorm norm)
{
  EK_TRY(check_map(context, gx, "gx", 1 << EK_SAMPLE_S16 | 1 << EK_SAMPLE_S32, gx));
  EK_TRY(check_map(context, gy, "gy", 1 << gx->format.type, gx));
  EK_TRY(check_map(context, magnitude, "magnitude",
                   1 << (gx->format.type == EK_SAMPLE_S16 ? EK_SAMPLE_U32 : EK_SAMPLE_U64), gx));
  EK_TRY(check_map(context, direction, "direction", 1 << EK_SAMPLE_U8, gx));
  EK_TRY(check_norm(context, norm));

  const EkImage *images[] = {magnitude, direction, gx, gy};
  for (int written = 0; written < 2; written++)
    for (int other = written + 1; other < EK_COUNT(images); other++)
      EK_TRY(ek_image_check_apart(context, images[written], images[other]));

  const EkPolarJob job = {magnitude, direction, gx, gy, norm};
  return (context->cuda ? ek_canny_polar_cuda : ek_canny_polar_cpu)(context, &job);
}

EkStatus ek_canny_suppress(EkContext *context, const EkImage *candidates, const EkImage *magnitude,
                           const EkImage *direction, uint64_t low, uint64_t high)
{
  EK_TRY(check_map(context, candidates, "candidates", 1 << EK_SAMPLE_U8, candidates));
  EK_TRY(check_map(context, magnitude, "magnitude", 1 << EK_SAMPLE_U32 | 1 << EK_SAMPLE_U64,
                   candidates));
  EK_TRY(check_map(context, direction, "direction", 1 << EK_SAMPLE_U8, candidates));
  EK_TRY(ek_image_check_apart(context, candidates, magnitude));
  EK_TRY(ek_image_check_apart(context, candidates, direction));

  const EkSuppressJob job = {candidates, magnitude, direction, low < high ? low : high,
                             low < high ? high : low};
  return (context->cuda ? ek_canny_suppress_cuda : ek_canny_suppress_cpu)(context, &job);
}

EkStatus ek_canny_trace(EkContext *context, const EkImage *edges, const EkImage *candidates)
{
  EK_TRY(check_map(context, edges, "edges", 1 << EK_SAMPLE_U8, edges));
  EK_TRY(check_map(context, candidates, "candidates", 1 << EK_SAMPLE_U8, edges));
  if (!ek_image_same_view(edges, candidates))
    EK_TRY(ek_image_check_apart(context, edges, candidates));

  const EkTraceJob job = {edges, candidates};
  return (context->cuda ? ek_canny_trace_cuda : ek_canny_trace_cpu)(context, &job);
}
