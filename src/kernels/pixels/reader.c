#include "reader.h"

#include <stdlib.h>
#include <string.h>

#include "core/image.h"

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
        ek_carve_rows(carver, ek_converts_all_bits(reading) ? reading->input_size : 1, count);
    reader->unconverted_row[i] = -1;
  }
}

static bool changes_samples(const EkReading *reading, int input)
{
  return reading->inputs[input].range.high ||
         (reading->input_size > reading->output_size && !ek_converts_all_bits(reading));
}

static void bring_to_8_bits(const EkReader *reader, int input, uint8_t *to, const uint8_t *from,
                            int count)
{
  const EkReading *reading = &reader->reading;
  const EkRange range = reading->inputs[input].range;

  if (range.high)
    reader->kernels.stretch(to, from, ek_sample_type(ek_reading_depth(reading)), reading->shift,
                            range, count);
  else
    reader->kernels.narrow(to, from, ek_excess_bits(reading), ek_is_swapped(reading), count);
}

/* Only YUV to RGB takes the fetches, and whole rows are never that. */
static void convert(const EkReader *reader, uint8_t *const channels[], bool new_chroma,
                    EkFetches *fetches)
{
  const EkPixelRows *kernels = &reader->kernels;
  const EkReading *reading = &reader->reading;
  const EkYuvWeights *matrix = &reading->matrix;
  const EkDepth depth = ek_reading_depth(reading);
  const uint8_t *const *in = reader->unconverted;
  const int count = reader->count, n_out = reading->n_channels - ek_keeps_alpha(reading);

  switch (reading->conversion) {
  case EK_CONVERT_RGB_TO_GREY:
    kernels->rgb_to_grey(channels[0], in, count);
    break;
  case EK_CONVERT_LUMA_TO_GREY:
    kernels->luma_to_grey(channels[0], in[0], matrix, count);
    break;
  case EK_CONVERT_DEEP_YUV_TO_RGB:
    kernels->deep_yuv_to_rgb(channels, in, depth, matrix, count, fetches);
    break;
  case EK_CONVERT_MIX:
    kernels->mix(channels, n_out, depth, in, depth, &reading->mix, count);
    break;
  case EK_CONVERT_PQ:
  case EK_CONVERT_HLG:
    ek_map_tones(&reader->tone_mapper, kernels, channels, n_out, in, depth, &reading->mix,
                 reading->conversion == EK_CONVERT_HLG);
    break;
  default:
    if (reader->terms && new_chroma)
      kernels->chroma_terms(reader->terms, in[1], in[2], matrix, count);
    if (reader->terms)
      kernels->add_luma(channels, in[0], reader->terms, matrix, count, fetches);
    else
      kernels->yuv_to_rgb(channels, in, matrix, count, fetches);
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
  for (int i = 0; i < reading->n_inputs; i++)
    reader->reading.inputs[i].range = range;
  reader->is_plain = !reading->conversion && !changes_samples(&reader->reading, 0);
  for (int i = 0; i < reading->n_inputs; i++) {
    EkInputGroup *group = group_of(reader, i);
    group->input_at[reading->inputs[i].offset / reading->input_size] = i;
    reader->is_plain &= group->step == 1;
  }
  if (changes_samples(&reader->reading, 0))
    reader->work = ek_carve_rows(carver, 4, source->width);
}

static void read_group(const EkReader *reader, const EkInputGroup *group, int y,
                       uint8_t *const inputs[])
{
  const uint8_t *row = ek_row(&reader->planes[group->first], y);
  uint8_t *by_place[4];

  if (group->step == 1) {
    if (changes_samples(&reader->reading, group->first))
      bring_to_8_bits(reader, group->first, inputs[group->first], row, reader->count);
    else
      memcpy(inputs[group->first], row, (size_t)reader->count * reader->reading.output_size);
    return;
  }
  if (changes_samples(&reader->reading, group->first)) {
    bring_to_8_bits(reader, group->first, reader->work, row, reader->count * group->step);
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
    convert(reader, channels, true, NULL);
}

/* Chosen columns =============================================================================== */

static bool share_rows(const EkReader *reader, int a, int b)
{
  const EkSampleLayout *inputs = reader->reading.inputs;

  return reader->planes[a].data == reader->planes[b].data &&
         reader->planes[a].stride == reader->planes[b].stride &&
         inputs[a].row_size == inputs[b].row_size && inputs[a].shift_y == inputs[b].shift_y;
}

static void add_transposer(EkReader *reader, EkCarver *carver, int input, EkIsa isa)
{
  int first = 0;

  while (first < input && !share_rows(reader, first, input))
    first++;
  reader->transposer_of[input] = first < input ? reader->transposer_of[first] : input;
  if (first == input)
    ek_transposer_init(&reader->transposers[input], carver, &reader->planes[input],
                       &reader->reading.inputs[input], &reader->columns->picks[input], isa);
}

void ek_reader_for_columns(EkReader *reader, EkCarver *carver, const EkReading *reading,
                           const EkPlane planes[4], const EkColumns *columns, EkIsa isa)
{
  reader_init(reader, carver, reading, planes, columns->count, isa);
  reader->columns = columns;
  reader->fetches_as_it_converts = reading->conversion == EK_CONVERT_YUV_TO_RGB ||
                                   reading->conversion == EK_CONVERT_DEEP_YUV_TO_RGB;
  reader->work = ek_carve_rows(carver, 1, (size_t)reading->input_size * columns->count);
  if (columns->pairs_share_chroma && reader->kernels.chroma_terms)
    reader->terms = ek_carve_rows(carver, EK_TERMS_SIZE, columns->count);
  if (reading->conversion >= EK_CONVERT_PQ)
    reader->tone_mapper = ek_carve_tone_mapper(carver, columns->count);
  if (reading->lays_over)
    reader->alpha = ek_carve_rows(carver, 1, columns->count);
  for (int i = 0; reading->turn.transposes && i < columns->n_picks; i++)
    add_transposer(reader, carver, i, isa);
}

/* The stored row of an input that has upright row y, or its column if the source is transposed. */
EK_INLINE int stored_line(const EkReading *reading, int input, int y)
{
  const EkSampleLayout *layout = &reading->inputs[input];

  if (reading->turn.transposes)
    return (ek_counted_from(reading->turn.last_column, y) + reading->phase_x) >> layout->shift_x;
  return (ek_counted_from(reading->turn.last_row, y) + reading->phase_y) >> layout->shift_y;
}

/* The next two return the samples in `room`, or where they lie if whole blocks can be read there.
 */

static const uint8_t *pick_column(EkReader *reader, int input, int column, uint8_t *room)
{
  EkTransposer *transposer = &reader->transposers[reader->transposer_of[input]];
  const EkSampleLayout *layout = &reader->reading.inputs[input];
  const int size = reader->reading.input_size, offset = column * layout->step + layout->offset;
  const uint8_t *bytes[4] = {0};

  for (int i = 0; i < size; i++)
    bytes[i] = ek_transposed_row(transposer, &reader->kernels, offset + i);
  if (size == 1)
    return bytes[0];
  reader->kernels.merge(room, bytes, size, reader->count);
  return room;
}

EK_INLINE const uint8_t *pick_row(const EkReader *reader, int input, int row_number, int ahead,
                                  uint8_t *room)
{
  const EkPicks *picks = &reader->columns->picks[input];
  const uint8_t *row = ek_row(&reader->planes[input], row_number);
  const int size = reader->reading.input_size * (int)ek_round_up(reader->count, reader->block_size);

  if (!picks->is_run)
    reader->kernels.pick(room, row, ahead * reader->planes[input].stride, picks);
  else if (picks->offsets[0] + size <= reader->reading.inputs[input].row_size)
    return row + picks->offsets[0];
  else
    memcpy(room, row + picks->offsets[0], picks->count);
  return room;
}

/* As those, with samples that are ready for the conversion. */
EK_INLINE const uint8_t *read_input(EkReader *reader, int input, int y, int ahead, uint8_t *room)
{
  const EkReading *reading = &reader->reading;
  const bool changes = changes_samples(reading, input);
  const int line = stored_line(reading, input, y);
  uint8_t *own_room = changes ? reader->work : room;
  const uint8_t *samples =
      reading->turn.transposes
          ? pick_column(reader, input, line, own_room)
          : pick_row(reader, input, line, stored_line(reading, input, y + ahead) - line, own_room);

  if (!changes)
    return samples;
  bring_to_8_bits(reader, input, room, samples, reader->count);
  return room;
}

EK_INLINE void read_channel(EkReader *reader, int input, int y, int ahead, uint8_t *channel)
{
  const uint8_t *samples = read_input(reader, input, y, ahead, channel);

  if (samples != channel)
    memcpy(channel, samples, (size_t)reader->count * reader->reading.output_size);
}

/* Unless the input before it has the same row. */
static void fetch_row(EkReader *reader, int input, int row)
{
  const EkPlane *plane = &reader->planes[input];
  const EkPicks *picks = &reader->columns->picks[input];
  const int first = picks->offsets[0], last = picks->offsets[picks->count - 1];

  if (input == 0 || plane->data != plane[-1].data)
    ek_fetch_bytes(&reader->fetches,
                   (uintptr_t)plane->data + row * plane->stride + ek_min(first, last),
                   abs(last - first) + 1);
}

static void read_converted(EkReader *reader, int y, int ahead, uint8_t *const channels[])
{
  const bool fetches = reader->fetches_as_it_converts;
  bool new_chroma = false;

  for (int i = 0; i < reader->reading.n_colors; i++) {
    const int line = stored_line(&reader->reading, i, y);

    if (reader->unconverted_row[i] == line)
      continue;
    reader->unconverted_row[i] = line;
    reader->unconverted[i] = read_input(reader, i, y, fetches ? 0 : ahead, reader->gathered[i]);
    if (fetches && reader->reading.turn.transposes)
      ek_fetch_next_strip(&reader->transposers[reader->transposer_of[i]],
                          line * reader->reading.inputs[i].step, &reader->fetches);
    else if (fetches)
      fetch_row(reader, i, stored_line(&reader->reading, i, y + ahead));
    new_chroma |= i > 0;
  }
  if (fetches)
    ek_fetches_share_out(&reader->fetches, ek_div_up(reader->count, EK_FETCH_STEP));
  convert(reader, channels, new_chroma, &reader->fetches);
  ek_fetches_clear(&reader->fetches);
}

void ek_read_columns(EkReader *reader, int y, int ahead, uint8_t *const channels[])
{
  const EkReading *reading = &reader->reading;
  const int n_picks = reader->columns->n_picks, alpha = reading->n_colors;

  if (reading->conversion)
    read_converted(reader, y, ahead, channels);
  else
    for (int i = 0; i < ek_min(n_picks, reading->n_colors); i++)
      read_channel(reader, i, y, ahead, channels[i]);

  if (reading->lays_over) {
    const uint8_t *alphas = read_input(reader, alpha, y, ahead, reader->alpha);
    for (int c = 0; c < reading->n_channels; c++)
      reader->kernels.lay_over(channels[c], alphas, reading->ground[c], reading->premultiplied,
                               reader->count);
  } else if (alpha < n_picks) {
    read_channel(reader, alpha, y, ahead, channels[reading->n_channels - 1]);
  }
}
