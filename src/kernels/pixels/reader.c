#include "reader.h"

#include <string.h>

#include "core/image.h"

static bool is_deep_yuv(const EkReading *reading)
{
  return reading->conversion == EK_CONVERT_DEEP_YUV_TO_RGB;
}

static void reader_init(EkReader *reader, EkCarver *carver, const EkReading *reading,
                        const EkPlane planes[4], int count, EkIsa isa)
{
  *reader = (EkReader){.kernels = ek_pixel_rows(isa),
                       .reading = *reading,
                       .block_size = ek_isa_block_size(isa),
                       .count = count};
  memcpy(reader->planes, planes, sizeof reader->planes);
  for (int i = 0; reading->conversion && i < EK_COUNT(reader->gathered); i++) {
    reader->unconverted[i] = reader->gathered[i] =
        ek_carve_rows(carver, is_deep_yuv(reading) ? 2 : 1, count);
    reader->unconverted_row[i] = -1;
  }
}

static bool changes_samples(const EkReader *reader)
{
  return reader->reading.range.high || reader->reading.input_size > reader->reading.output_size;
}

static void bring_to_8_bits(const EkReader *reader, uint8_t *to, const uint8_t *from, int count)
{
  const EkReading *reading = &reader->reading;
  const bool swapped = ek_is_swapped(reading);
  const EkSampleType deep = swapped ? EK_SAMPLE_U16_SWAPPED : EK_SAMPLE_U16;

  if (reader->reading.range.high)
    reader->kernels.stretch(to, from, reading->input_size == 1 ? EK_SAMPLE_U8 : deep,
                            reading->shift, reader->reading.range, count);
  else
    reader->kernels.narrow(to, from, ek_excess_bits(reading), swapped, count);
}

static void convert(const EkReader *reader, uint8_t *const channels[], bool new_chroma)
{
  const EkPixelRows *kernels = &reader->kernels;
  const EkYuvWeights *matrix = &reader->reading.matrix;
  const uint8_t *const *in = reader->unconverted;

  if (reader->reading.conversion == EK_CONVERT_RGB_TO_GREY) {
    kernels->rgb_to_grey(channels[0], in, reader->count);
  } else if (reader->reading.conversion == EK_CONVERT_LUMA_TO_GREY) {
    kernels->luma_to_grey(channels[0], in[0], matrix, reader->count);
  } else if (is_deep_yuv(&reader->reading)) {
    kernels->deep_yuv_to_rgb(channels, in, ek_reading_depth(&reader->reading), matrix,
                             reader->count);
  } else if (reader->terms) {
    if (new_chroma)
      kernels->chroma_terms(reader->terms, in[1], in[2], matrix, reader->count);
    kernels->add_luma(channels, in[0], reader->terms, matrix, reader->count);
  } else {
    kernels->yuv_to_rgb(channels, in, matrix, reader->count);
  }
}

/* Whole rows =================================================================================== */

static EkInputGroup *group_of(EkReader *reader, int input)
{
  const EkPlane *plane = &reader->planes[input];
  const int step = reader->reading.inputs[input].step / reader->reading.input_size;

  for (EkInputGroup *group = reader->groups; group < reader->groups + reader->n_groups; group++) {
    const EkPlane *other = &reader->planes[group->first];
    const int place = reader->reading.inputs[input].offset / reader->reading.input_size;

    /* Two planes may be the same memory. */
    if (other->data == plane->data && other->stride == plane->stride && group->step == step &&
        group->input_at[place] < 0)
      return group;
  }
  reader->groups[reader->n_groups] = (EkInputGroup){input, step, {-1, -1, -1, -1}};
  return &reader->groups[reader->n_groups++];
}

void ek_reader_for_rows(EkReader *reader, EkCarver *carver, const EkSource *source, EkRange range,
                        EkIsa isa)
{
  const EkReading *reading = &source->reading;

  reader_init(reader, carver, reading, source->planes, source->width, isa);
  reader->reading.range = range;
  reader->is_plain = !reading->conversion && !changes_samples(reader);
  for (int i = 0; i < reading->n_inputs; i++) {
    EkInputGroup *group = group_of(reader, i);
    group->input_at[reading->inputs[i].offset / reading->input_size] = i;
    reader->is_plain &= group->step == 1;
  }
  if (changes_samples(reader))
    reader->work = ek_carve_rows(carver, 4, source->width);
}

static void read_group(const EkReader *reader, const EkInputGroup *group, int y,
                       uint8_t *const inputs[])
{
  const uint8_t *row = ek_row(&reader->planes[group->first], y);
  uint8_t *by_place[4];

  if (group->step == 1) {
    if (changes_samples(reader))
      bring_to_8_bits(reader, inputs[group->first], row, reader->count);
    else
      memcpy(inputs[group->first], row, (size_t)reader->count * reader->reading.output_size);
    return;
  }
  if (changes_samples(reader)) {
    bring_to_8_bits(reader, reader->work, row, reader->count * group->step);
    row = reader->work;
  }
  for (int place = 0; place < 4; place++)
    by_place[place] = group->input_at[place] < 0 ? NULL : inputs[group->input_at[place]];
  reader->kernels.split(by_place, row, group->step, reader->count);
}

void ek_read_row(const EkReader *reader, int y, uint8_t *const channels[])
{
  const bool converts = reader->reading.conversion;

  for (int i = 0; i < reader->n_groups; i++)
    read_group(reader, &reader->groups[i], y, converts ? reader->gathered : channels);
  if (converts)
    convert(reader, channels, true);
}

/* Chosen columns =============================================================================== */

void ek_reader_for_columns(EkReader *reader, EkCarver *carver, const EkReading *reading,
                           const EkPlane planes[4], const EkColumns *columns, EkIsa isa)
{
  reader_init(reader, carver, reading, planes, columns->count, isa);
  reader->columns = columns;
  if (columns->pairs_share_chroma && reader->kernels.chroma_terms)
    reader->terms = ek_carve_rows(carver, EK_TERMS_SIZE, columns->count);
  if (changes_samples(reader))
    reader->work = ek_carve_rows(carver, 1, 2 * (size_t)columns->count);
}

static void pick_row(const EkReader *reader, int input, int row_number, int ahead, uint8_t *out)
{
  const EkPicks *picks = &reader->columns->picks[input];
  const uint8_t *row = ek_row(&reader->planes[input], row_number);
  const bool stays_deep = is_deep_yuv(&reader->reading) && input < EK_COUNT(reader->gathered);
  uint8_t *picked = reader->work && !stays_deep ? reader->work : out;

  if (picks->is_run)
    memcpy(picked, row + picks->offsets[0], picks->count);
  else
    reader->kernels.pick(picked, row, ahead * reader->planes[input].stride, picks);
  if (picked != out)
    bring_to_8_bits(reader, out, picked, reader->count);
}

/* Returns whether the row is a new one. A run of samples is converted from where it lies, if the
 * kernel's last vector ends within the row. */
static bool read_unconverted(EkReader *reader, int input, int row_number, int ahead)
{
  const EkPicks *picks = &reader->columns->picks[input];
  const int size = reader->reading.input_size;
  const int end = picks->offsets[0] + size * (int)ek_round_up(reader->count, reader->block_size);

  if (reader->unconverted_row[input] == row_number)
    return false;
  reader->unconverted_row[input] = row_number;
  if (picks->is_run && (size == 1 || is_deep_yuv(&reader->reading)) &&
      end <= reader->reading.inputs[input].row_size)
    reader->unconverted[input] = ek_row(&reader->planes[input], row_number) + picks->offsets[0];
  else
    pick_row(reader, input, row_number, ahead, reader->gathered[input]);
  return true;
}

void ek_read_columns(EkReader *reader, int y, int ahead, uint8_t *const channels[])
{
  const EkReading *reading = &reader->reading;
  bool new_chroma = false;

  for (int i = 0; i < reader->columns->n_picks; i++) {
    const int shift = reading->inputs[i].shift_y, row_number = (y + reading->phase_y) >> shift;
    const int rows_ahead = ((y + ahead + reading->phase_y) >> shift) - row_number;

    if (reading->conversion && i < EK_COUNT(reader->gathered))
      new_chroma |= read_unconverted(reader, i, row_number, rows_ahead) && i > 0;
    else
      pick_row(reader, i, row_number, rows_ahead, channels[i]);
  }
  if (reading->conversion)
    convert(reader, channels, new_chroma);
}
