/* A tensor on the CPU: each row goes from a reader to a writer of values. */
#include "core/bands.h"
#include "job.h"
#include "pixels/reader.h"
#include "pixels/value_writer.h"

typedef struct {
  EkSource source;
  EkValueWriter writer;
  EkBands bands;
  EkIsa isa;
} Run;

typedef struct {
  EkReader reader;
  uint8_t *channels[3], *work;
} Band;

static void carve_band(Band *band, EkCarver *carver, const Run *run)
{
  const size_t width = run->source.width;

  ek_reader_for_rows(&band->reader, carver, &run->source, (EkRange){0}, run->isa);
  for (int c = 0; c < EK_COUNT(band->channels); c++)
    band->channels[c] = ek_carve_rows(carver, 1, width);
  band->work = ek_carve(carver, 3 * width);
}

/* Whether the source's rows are those of an NHWC tensor. */
static bool is_in_tensor_order(const Run *run)
{
  const EkSampleLayout *inputs = run->source.reading.inputs;
  bool is = run->writer.interleaves;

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

    if (is_in_order) {
      ek_write_interleaved_values(&run->writer, y, ek_row(source->planes, y));
      continue;
    }
    if (band.reader.is_plain)
      for (int c = 0; c < source->reading.n_channels; c++)
        channels[c] = ek_row(&source->planes[c], y);
    else
      ek_read_row(&band.reader, y, band.channels);
    ek_write_values(&run->writer, y, channels, band.work);
  }
}

EkStatus ek_to_tensor_on_cpu(EkContext *context, const EkTensorJob *job)
{
  const EkImage *src = &job->src;
  const double size = (double)job->dst.planes[0].stride * job->dst.height;
  Run run = {.source = ek_tensor_source(src),
             .bands = ek_bands_for(context, src->height, size),
             .isa = context->isa};
  EkCarver measured = {0};
  Band band;

  ek_value_writer_init(&run.writer, job->dst.planes[0], &job->params, src->format.type, src->width,
                       src->height / job->count, job->n_channels, context->isa);
  carve_band(&band, &measured, &run);
  EK_TRY(ek_bands_reserve(context, &run.bands, measured));
  ek_bands_run(context, &run.bands, run_band, &run);
  return EK_OK;
}
