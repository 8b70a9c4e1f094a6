/* Canny on CUDA. Three launches do the usual job: one finds candidates and traces them within
 * tiles, one joins the tiles, and one paints. A source that is not an aligned plane of bytes, a
 * blur, full precision and automatic values each add theirs in front, and a least length adds three
 * behind. A region, wide edges and points take the edges through a plane of bits. The number of
 * launches never depends on the picture. */
#include "cuda_steps.h"

static CannyResolveArgs resolve(EkContext *context, const CannyDetectArgs *found,
                                const EkCannyJob *job)
{
  const size_t rows = ek_round_up(job->region.height, TILE_HEIGHT);
  const int pitch = found->cells.pitch / 16;
  CannyResolveArgs args = {
      .cells = found->cells,
      .bits = {scratch(context, rows * pitch * sizeof(uint32_t)), pitch, job->region,
               job->params->edge_width / 2},
      .state = job->count_edges ? found->state : NULL,
  };
  if (job->params->reserve_points) {
    args.row_counts = scratch(context, rows * sizeof *args.row_counts);
    ek_cuda_clear(context, (uintptr_t)args.row_counts, rows * sizeof *args.row_counts);
  }
  ek_cuda_launch_early(
      context, over_cells("ek_canny_resolve", job->region.width, job->region.height), &args);
  return args;
}

static EkStatus fetch_points(EkContext *context, const CannyDetectArgs *found,
                             const CannyResolveArgs *edges, const EkCannyJob *job)
{
  EkEdgePoint *points;
  download_result(context, job->result, found->state);
  EK_TRY(ek_reserve_points(context, job->params, job->result->edge_pixels, &points));
  if (!points)
    return EK_OK;

  /* Room for a power of two, since scratch memory that grows costs a wait. */
  const size_t size = job->result->edge_pixels * sizeof *points;
  const CannyPointsArgs args = {*found,
                                edges->bits,
                                edges->row_counts,
                                scratch(context, (size_t)2 << (63 - __builtin_clzll(size))),
                                job->left + job->region.x,
                                job->top + job->region.y};
  ek_cuda_launch(context, (EkLaunch){"ek_canny_points", {job->region.height}, {CANNY_THREADS}},
                 &args);
  ek_cuda_download(context, points, (uintptr_t)args.points, size);
  return EK_OK;
}

/* An empty region has no automatic range. */
static CannyDetectArgs nothing_found(const EkCannyParams *params)
{
  return (CannyDetectArgs){.range.given = params->automatic_range ? (EkRange){0} : params->range};
}

typedef struct {
  const EkCannyJob *job;
  EkStatus *points_status;
} Call;

static void queue_detector(EkContext *context, const void *data)
{
  const Call *call = data;
  const EkImage src = ek_cuda_image(context, call->job->src, EK_ACCESS_READ);
  const EkImage dst = ek_cuda_image(context, call->job->dst, EK_ACCESS_WRITE);
  EkCannyJob job = *call->job;
  job.src = &src;
  job.dst = &dst;

  const bool levels = ek_output_is_levels(job.params->output);
  const CannyDetectArgs found =
      job.region.width ? ek_canny_cuda_find(context, &job) : nothing_found(job.params);
  CannyPaintArgs edges = {0};

  if (!levels && ek_is_drawn_as_found(&job) && !job.params->reserve_points) {
    edges = (CannyPaintArgs){.cells = found.cells, .state = job.count_edges ? found.state : NULL};
  } else if (job.region.width && (!levels || job.count_edges)) {
    const CannyResolveArgs resolved = resolve(context, &found, &job);
    edges.bits = resolved.bits;
    if (job.params->reserve_points) /* before an overlay changes the source */
      *call->points_status = fetch_points(context, &found, &resolved, &job);
  }
  if (ek_output_shows_source(job.params->output) && (found.range.state || found.range.given.high)) {
    ek_canny_cuda_show(context, found.range, &job);
    job.src = &dst;
  }
  if (levels)
    ek_canny_cuda_shade(context, found.levels, &job);
  else
    ek_canny_cuda_paint(context, edges, &job);
  if (job.region.width && is_awaited(&job))
    download_result(context, job.result, found.state);
}

EkStatus ek_canny_cuda(EkContext *context, const EkCannyJob *job)
{
  EkStatus points_status = EK_OK;
  EK_TRY(ek_cuda_run(context, queue_detector, &(Call){job, &points_status}));
  return points_status;
}
