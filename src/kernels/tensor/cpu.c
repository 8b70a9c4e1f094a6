/* A tensor on the CPU: each row goes from a reader to a writer of values. */
#include "core/bands.h"
#include "job.h"
#include "pixels/reader.h"
#include "pixels/value_writer.h"
#include "pixels/values.h"

typedef struct {
  const EkTensorJob *job;
  EkSource source;
  EkBands bands;
  EkIsa isa;
} Run;

typedef struct {
  EkReader reader;
  EkValueWriter writer;
  uint8_t *channels[3];
} Band;

static void carve_band(Band *band, EkCarver *carver, const Run *run)
{
  const EkTensorJob *job = run->job;
  const int width = run->source.width;

  ek_reader_for_rows(&band->reader, carver, &run->source, (EkRange){0}, run->isa);
  ek_value_writer_init(&band->writer, carver, &job->params, job->src.format.type, width,
                       job->n_channels, run->isa);
  for (int c = 0; c < EK_COUNT(band->channels); c++)
    band->channels[c] = ek_carve_rows(carver, 1, width);
}

/* The first value of a channel for row y of the stack. Interleaved channels share the first's. */
static uint8_t *values_of(const EkTensorJob *job, int y, int channel)
{
  const int height = job->src.height / job->count;

  return ek_row(job->dst.planes, job->params.layout == EK_LAYOUT_NHWC
                                     ? y
                                     : ek_planar_row(y, height, channel, job->n_channels));
}

/* Whether the source's rows are whole pixels in the tensor's order. */
static bool is_in_tensor_order(const Run *run)
{
  const EkSampleLayout *inputs = run->source.reading.inputs;
  bool is = true;

  for (int c = 0; c < 3; c++)
    is &= inputs[c].step == 3 && inputs[c].offset == c;
  return is;
}

static void run_band(void *data, int index)
{
  const Run *run = data;
  const EkSource *source = &run->source;
  const int end = ek_band_start(index + 1, run->bands.count, source->height);
  const bool is_in_order = is_in_tensor_order(run);
  EkCarver carver = ek_band_carver(&run->bands, index);
  Band band;

  carve_band(&band, &carver, run);
  for (int y = ek_band_start(index, run->bands.count, source->height); y < end; y++) {
    const uint8_t *channels[4] = {band.channels[0], band.channels[1], band.channels[2]};
    uint8_t *to[3] = {0};

    for (int c = 0; c < run->job->n_channels; c++)
      to[c] = values_of(run->job, y, c);
    if (is_in_order) {
      ek_write_pixel_values(&band.writer, to, ek_row(source->planes, y));
      continue;
    }
    if (band.reader.is_plain)
      for (int c = 0; c < source->reading.n_channels; c++)
        channels[c] = ek_row(&source->planes[c], y);
    else
      ek_read_row(&band.reader, y, band.channels);
    ek_write_values(&band.writer, to, channels);
  }
}

EkStatus ek_to_tensor_on_cpu(EkContext *context, const EkTensorJob *job)
{
  const EkImage *src = &job->src;
  const double size = (double)job->dst.planes[0].stride * job->dst.height;
  Run run = {job, .source = ek_tensor_source(src),
             .bands = ek_bands_for(context, src->height, size), .isa = context->isa};
  EkCarver measured = {0};
  Band band;

  carve_band(&band, &measured, &run);
  EK_TRY(ek_bands_reserve(context, &run.bands, measured));
  ek_bands_run(context, &run.bands, run_band, &run);
  return EK_OK;
}
