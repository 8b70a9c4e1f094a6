#include "demosaicer.h"

#include <string.h>

/* The turn of the whole mosaic, where the reading has the picture's. */
static EkTurn whole_turn(const EkReading *reading)
{
  return (EkTurn){reading->turn.transposes,
                  reading->turn.last_column ? reading->mosaic.width - 1 : 0,
                  reading->turn.last_row ? reading->mosaic.height - 1 : 0};
}

static EkPoint upright_point(EkTurn turn, EkPoint stored)
{
  const int x = ek_counted_from(turn.last_column, stored.x);
  const int y = ek_counted_from(turn.last_row, stored.y);

  return turn.transposes ? (EkPoint){y, x} : (EkPoint){x, y};
}

static EkMosaic upright_mosaic(const EkReading *reading)
{
  const EkMosaic stored = reading->mosaic;
  const EkPoint red = upright_point(whole_turn(reading), stored.red);

  return reading->turn.transposes ? (EkMosaic){stored.height, stored.width, red}
                                  : (EkMosaic){stored.width, stored.height, red};
}

/* Where the picture starts in the upright mosaic. */
static EkPoint upright_corner(const EkReading *reading)
{
  const EkPoint first = ek_stored_point(reading->turn, 0, 0);

  return upright_point(whole_turn(reading),
                       (EkPoint){first.x + reading->phase_x, first.y + reading->phase_y});
}

/* All of the mosaic, as a grey image. */
static EkReading samples_reading(const EkReading *reading)
{
  EkReading samples = {.n_inputs = 1,
                       .n_channels = 1,
                       .n_colors = 1,
                       .inputs = {reading->inputs[0]},
                       .turn = whole_turn(reading),
                       .input_size = reading->input_size,
                       .output_size = reading->input_size,
                       .low_byte = reading->low_byte,
                       .shift = reading->shift,
                       .depth = reading->depth,
                       .widest_window = reading->widest_window};

  samples.inputs[0].range = (EkRange){0};
  return samples;
}

EkReading ek_demosaiced_reading(const EkReading *reading)
{
  EkReading colors = *reading;

  colors.turn = (EkTurn){0};
  colors.mosaic = (EkMosaic){0};
  colors.phase_x = upright_corner(reading).x;
  colors.low_byte = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
  colors.shift = 0;
  for (int c = 0; c < 3; c++)
    colors.inputs[c].row_size = upright_mosaic(reading).width * reading->input_size;
  return colors;
}

EkColumns ek_carve_mosaic_columns(EkCarver *carver, const EkReading *reading)
{
  const EkReading samples = samples_reading(reading);
  const int width = upright_mosaic(reading).width;
  int32_t *all = ek_carve(carver, width * sizeof *all);
  EkColumns columns = ek_carve_columns(carver, &samples, 1, width);

  if (ek_is_measuring(carver))
    return columns;
  for (int x = 0; x < width; x++)
    all[x] = x;
  ek_choose_columns(&columns, &samples, all, width, 1);
  return columns;
}

void ek_demosaicer_init(EkDemosaicer *demosaicer, EkCarver *carver, const EkReading *reading,
                        const EkPlane planes[4], const EkColumns *columns, EkIsa isa)
{
  const EkReading samples = samples_reading(reading);
  const size_t size = (size_t)columns->count * reading->input_size;

  *demosaicer = (EkDemosaicer){.upright = upright_mosaic(reading),
                               .top = upright_corner(reading).y,
                               .row_numbers = {-1, -1, -1}};
  ek_reader_for_columns(&demosaicer->samples, carver, &samples, planes, columns, isa);
  for (int i = 0; i < 3; i++) {
    demosaicer->rows[i] = ek_carve_rows(carver, 1, size);
    demosaicer->planes[i].data = ek_carve_rows(carver, 1, size);
  }
}

static const uint8_t *samples_of(EkDemosaicer *demosaicer, int y, int ahead)
{
  if (demosaicer->row_numbers[y % 3] != y)
    ek_read_columns(&demosaicer->samples, y, ahead, &demosaicer->rows[y % 3]);
  demosaicer->row_numbers[y % 3] = y;
  return demosaicer->rows[y % 3];
}

/* As in OpenCV, the outermost rows and columns repeat their neighbours' results. */
void ek_demosaic_row(EkDemosaicer *demosaicer, int y, int ahead)
{
  const EkMosaic *mosaic = &demosaicer->upright;
  const EkDepth depth = ek_reading_depth(&demosaicer->samples.reading);
  const int middle = ek_clamp(demosaicer->top + y, 1, mosaic->height - 2);
  const int is_blue = (middle ^ mosaic->red.y) & 1;
  const ptrdiff_t size = depth.size, last = (mosaic->width - 1) * size;
  /* The kernel starts on a red or blue sample, which may lie in the margin. */
  const int lead = (mosaic->red.x ^ is_blue) & 1;
  const uint8_t *in[3];
  uint8_t *out[3];

  for (int i = 0; i < 3; i++) {
    in[i] = samples_of(demosaicer, middle - 1 + i, ahead) - lead * size;
    out[i] = (uint8_t *)demosaicer->planes[is_blue ? 2 - i : i].data - lead * size;
  }
  demosaicer->samples.kernels.demosaic(out, in, depth, mosaic->width + lead);
  for (int c = 0; c < 3; c++) {
    uint8_t *row = demosaicer->planes[c].data;
    memcpy(row, row + size, size);
    memcpy(row + last, row + last - size, size);
  }
}
