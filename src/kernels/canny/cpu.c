/* The detector on the CPU. Each band makes one pass over its rows, a few rows deep, that leaves two
 * bits per pixel; it traces those; and once the bands are joined, the bits become the output.
 * Points take a second pass, since the first cannot know which candidates will be edges. */
#include <string.h>

#include "groups.h"
#include "passes.h"

/* A pixel costs about as much as copying this many bytes. */
enum {
  WORK_PER_PIXEL = 8
};

/* The bands' memory serves again, now that they have finished. */
static EkOutputRoom open_room(const EkDetector *detector, int index)
{
  EkCarver carver = ek_band_carver(&detector->bands, index);
  const EkOutputRoom room = ek_output_carve(&detector->output, &carver);
  memset(carver.block, 0, carver.used);
  return room;
}

static void paint_band(void *data, int index)
{
  const EkDetector *detector = data;
  const EkOutputRoom room = open_room(detector, index);
  ek_output_paint(&detector->output, &room, &detector->bits, index, detector->bands.count);
}

static uint32_t count_edges(EkDetector *detector)
{
  const int n_bands = detector->bands.count, height = detector->src.height;
  uint32_t count = 0;

  for (int band = 0; band < n_bands; band++) {
    count += (uint32_t)ek_count_edges(&detector->bits, ek_band_start(band, n_bands, height),
                                      ek_band_start(band + 1, n_bands, height));
    detector->edges_above[band + 1] = count;
  }
  return count;
}

static EkStatus detect(EkDetector *detector, const EkPasses *passes)
{
  const EkCannyJob *job = detector->job;
  const EkBands *bands = &detector->bands;

  if (job->params->automatic) {
    EkPieces pieces = ek_threshold_pieces(detector->src.width, detector->src.height);
    EK_TRY(ek_pieces_reserve(detector->context, &pieces));
    passes->choose_thresholds(detector, &pieces);
  }
  ek_bands_run(detector->context, bands, passes->detect, detector);
  for (int band = 0; band < bands->count; band++)
    job->result->energy += detector->energies[band];

  if (detector->traced) {
    EkCarver carver = ek_band_carver(bands, 0);
    EkTracer tracer;
    ek_tracer_init(&tracer, &carver, &detector->bits, 0, bands->count);
    ek_tracer_join_bands(&tracer, bands->count);
  }
  if (detector->traced && job->params->min_length > 1)
    EK_TRY(ek_remove_short_groups(detector->context, detector->bits.edges, detector->bits.pitch,
                                  detector->src.width, detector->src.height,
                                  job->params->min_length));
  if (job->count_edges)
    job->result->edge_pixels = count_edges(detector);
  if (job->params->reserve_points)
    EK_TRY(ek_reserve_points(detector->context, job->params, job->result->edge_pixels,
                             &detector->points));
  if (detector->points)
    ek_bands_run(detector->context, bands, passes->locate, detector);
  return EK_OK;
}

EkStatus ek_canny_cpu(EkContext *context, const EkCannyJob *job)
{
  const int width = job->region.width, height = job->region.height;
  const bool painted = !ek_output_is_levels(job->params->output);
  const EkPasses *passes = ek_is_precise(job->params) ? &ek_precise_passes : &ek_opencv_passes;
  EkDetector detector = {
      .context = context,
      .job = job,
      .src = ek_region_view(job->src, job->region),
      .range = job->params->automatic_range ? (EkRange){0, 0} : job->params->range,
      .traced = painted || job->count_edges,
      .bands = ek_bands_for(context, ek_max(height, 1), (double)width * height * WORK_PER_PIXEL),
  };
  if (job->params->automatic_range && width) {
    EK_TRY(ek_canny_survey_cpu(
        context, &(EkSurveyJob){&detector.src, job->adaptation, .result = job->result}));
    detector.range = job->result->range;
  }
  EK_TRY(ek_bit_planes_init(&detector.bits, context, width, height));
  ek_output_init(&detector.output, job, detector.range, context->isa);

  EkCarver measure = {0};
  passes->measure(&detector, &measure);
  EK_TRY(ek_bands_reserve(context, &detector.bands, measure));

  if (width)
    EK_TRY(detect(&detector, passes));
  if (painted) {
    ek_bands_run(context, &detector.bands, paint_band, &detector);
  } else {
    const EkOutputRoom room = open_room(&detector, 0);
    ek_output_blank_rows(&detector.output, &room);
  }
  return EK_OK;
}
