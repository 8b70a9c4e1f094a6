/* Canny's public calls: they check their arguments and pick the back end. */
#include "job.h"

#include <math.h>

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
  return ek_border_mode_check(context, params->border_mode);
}

static EkStatus check_images(EkContext *context, const EkImage *dst, const EkImage *src,
                             const EkCannyParams *params)
{
  EK_TRY(ek_image_check(context, dst, "dst", EK_TYPES_PIXELS, 1));
  EK_TRY(ek_image_check(context, src, "src", EK_TYPES_PIXELS, 1));
  EK_TRY(check_same_size(context, dst, src));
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

static int32_t to_magnitude(double threshold, const EkCannyParams *params)
{
  const double plain = fmin(threshold / threshold_unit(params), INT16_MAX);
  return (int32_t)(params->norm == EK_NORM_L2 ? plain * plain : plain);
}

EkStatus ek_canny(EkContext *context, const EkImage *dst, const EkImage *src,
                  const EkCannyParams *params, EkCannyStats *stats)
{
  EkCannyParams whole = EK_CANNY_PARAMS_INIT;
  EK_TRY(ek_params_read(context, &whole, params, EK_SIZE_THROUGH(EkCannyParams, background)));
  params = &whole;
  EK_TRY(check_params(context, params));
  EK_TRY(check_images(context, dst, src, params));

  const double low = fmin(params->low, params->high), high = fmax(params->low, params->high);
  EkCannyResult result = {0};
  const EkCannyJob job = {
      .dst = dst,
      .src = src,
      .params = params,
      .thresholds = {to_magnitude(low, params), to_magnitude(high, params)},
      .count_edges = stats != NULL,
      .result = &result,
  };
  EK_TRY((context->cuda ? ek_canny_cuda : ek_canny_cpu)(context, &job));

  if (stats) {
    stats->edge_pixels = result.edge_pixels;
    stats->low = params->automatic ? result.chosen.low * threshold_unit(params) : low;
    stats->high = params->automatic ? result.chosen.high * threshold_unit(params) : high;
  }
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
