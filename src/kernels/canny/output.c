#include "output.h"

#include <string.h>

#include "pixels/weights.h"

static unsigned samples_read(const EkFormat *format, int plane)
{
  const EkPlaneLayout layout = ek_plane_layout(format, plane);
  unsigned samples = 0;

  for (int i = 0; i < layout.channels; i++)
    samples |= (unsigned)(layout.component[i] < ek_components_read(format)) << i;
  return samples;
}

static void plane_init(EkOutput *output, const EkCannyParams *params, int index, EkIsa isa)
{
  const EkFormat *format = &output->dst->format;
  EkPaint *edges = &output->planes[index].edges;

  output->planes[index].layout = ek_plane_layout(format, index);
  output->planes[index].row_size = (int)ek_plane_row_size(output->dst, index);
  output->planes[index].rows = ek_plane_rows(output->dst, index);
  output->planes[index].shown = output->showing.span ? samples_read(format, index) : 0;

  if (params->output == EK_CANNY_CANDIDATES) {
    const EkColor none = ek_level_color(format, params, 0),
                  edge = ek_level_color(format, params, EK_EDGE);
    const EkColor maybe = ek_level_color(format, params, EK_MAYBE);
    ek_paint_init(&output->planes[index].maybes, format, index, (EkBrush){&maybe, &none, false},
                  isa);
    ek_paint_init(edges, format, index, (EkBrush){&edge, NULL, false}, isa);
  } else {
    ek_paint_init(edges, format, index, ek_edge_brush(params), isa);
  }
}

void ek_output_init(EkOutput *output, const EkCannyJob *job, EkRange range, EkIsa isa)
{
  const EkFormat *format = &job->dst->format;

  output->dst = job->dst;
  output->src = ek_output_shows_source(job->params->output) ? job->src : NULL;
  output->rows = ek_pixel_rows(isa);
  output->region = job->region;
  output->radius = ek_output_is_levels(job->params->output) ? 0 : job->params->edge_width / 2;
  output->opacity = job->opacity;
  output->as_found = ek_is_drawn_as_found(job);
  output->showing = output->src && range.high ? ek_showing(range, ek_black_and_white(output->src))
                                              : (EkShowing){0};
  output->n_planes = ek_plane_count(format);
  for (int plane = 0; plane < output->n_planes; plane++)
    plane_init(output, job->params, plane, isa);

  if (ek_output_is_levels(job->params->output) && format->n_components > 1)
    for (uint32_t level = 0; level < 256; level++) {
      const EkColor color = ek_level_color(format, job->params, level);
      for (int c = 0; c < format->n_components; c++)
        output->shades[c][level] = (uint16_t)ek_color_sample(format, &color, c);
    }
}

static void fill_spare_luma(const EkOutput *output, int y)
{
  const EkImage *dst = output->dst;
  if (output->planes[0].layout.packed_422)
    ek_fill_spare_luma(ek_row(&dst->planes[0], y), dst->width, dst->format.components[0].offset);
}

/* Painting reads two words past a row, and so does placing. */
static int drawn_words(const EkOutput *output)
{
  return ek_div_up(output->dst->width, 64) + 2;
}

EkOutputRoom ek_output_carve(const EkOutput *output, EkCarver *carver)
{
  const size_t size = drawn_words(output) * sizeof(uint64_t);
  EkOutputRoom room = {0};

  room.drawn[0] = ek_carve_rows(carver, 1, size);
  room.drawn[1] = ek_carve_rows(carver, 1, size);
  room.gathered = ek_carve_rows(carver, 1, size);
  room.thickened = ek_carve_rows(carver, 1, size);
  if (!output->as_found)
    room.levels = ek_carve(carver, output->dst->width * sizeof *room.levels);
  if (output->opacity < EK_FULL_OPACITY)
    room.ink = ek_carve(carver, 8 * ek_round_up(output->dst->width, 2));
  if (output->showing.span)
    room.shown = ek_carve(carver, 8 * ek_round_up(output->dst->width, 2));
  return room;
}

/* Row y of the destination: a plane's bits, dilated, cut to the region and moved to its place. */
static const uint64_t *draw_row(const EkOutput *output, const EkOutputRoom *room, uint64_t *to,
                                const EkBitPlanes *bits, const uint64_t *plane, int y)
{
  const EkRect region = output->region;
  const int row = y - region.y, words = ek_div_up(region.width, 64), shift = region.x % 64;
  if (output->as_found)
    return plane + (ptrdiff_t)y * bits->pitch;

  memset(to, 0, drawn_words(output) * sizeof *to);
  if (row < 0 || row >= region.height)
    return to;

  uint64_t *restrict gathered = room->gathered, *thick = room->thickened;
  memset(gathered, 0, words * sizeof *gathered);
  for (int j = ek_max(row - output->radius, 0);
       j <= ek_min(row + output->radius, region.height - 1); j++)
    for (int i = 0; i < words; i++)
      gathered[i] |= plane[(ptrdiff_t)j * bits->pitch + i];
  bits->rows.thicken(thick, gathered, output->radius, words);
  thick[words - 1] &= UINT64_MAX >> (64 * words - region.width);

  for (int i = 0; i <= words; i++)
    to[region.x / 64 + i] = thick[i] << shift | thick[i - 1] >> 1 >> (63 - shift);
  return to;
}

/* All samples go through the range, and then chroma and alpha are put back. */
static const uint8_t *show_row(const EkOutput *output, const EkOutputRoom *room,
                               const EkBitRows *kernels, const uint8_t *source, int plane)
{
  const EkPlaneLayout *layout = &output->planes[plane].layout;
  const int size = output->planes[plane].row_size, sample = layout->unit_size / layout->channels;

  kernels->show(room->shown, source, &output->dst->format, &output->showing, size);
  for (int byte = 0; byte < layout->unit_size; byte++)
    if (!(output->planes[plane].shown >> byte / sample & 1))
      for (int i = byte, step = layout->unit_size; i < size; i += step)
        room->shown[i] = source[i];
  return room->shown;
}

static void paint_row(const EkOutput *output, const EkOutputRoom *room, const EkBitRows *kernels,
                      const uint64_t *edges, int plane, int y)
{
  uint8_t *to = ek_row(&output->dst->planes[plane], y);
  const uint8_t *source = output->src ? ek_row(&output->src->planes[plane], y) : NULL;
  const int size = output->planes[plane].row_size;

  if (source && output->planes[plane].shown)
    source = show_row(output, room, kernels, source, plane);
  kernels->paint(room->ink ? room->ink : to, source, edges, &output->planes[plane].edges, size);
  if (room->ink) {
    kernels->blend(room->ink, source, &output->dst->format, output->opacity, size);
    memcpy(to, room->ink, size);
  }
  fill_spare_luma(output, y);
}

/* Rows go in pairs, which may share their chroma. */
void ek_output_paint(const EkOutput *output, const EkOutputRoom *room, const EkBitPlanes *bits,
                     int band, int n_bands)
{
  const int height = output->dst->height, pairs = ek_div_up(height, 2);
  const int bottom = 2 * ek_band_start(band + 1, n_bands, pairs), words = drawn_words(output);

  for (int y = 2 * ek_band_start(band, n_bands, pairs); y < bottom; y += 2) {
    const int rows = y + 1 < height ? 2 : 1;
    const uint64_t *edges[2] = {NULL, NULL};
    for (int j = 0; j < rows; j++) {
      edges[j] = draw_row(output, room, room->drawn[j], bits, bits->edges, y + j);
      for (int p = 0; p < output->n_planes; p++)
        if (!output->planes[p].layout.shift_y)
          paint_row(output, room, &bits->rows, edges[j], p, y + j);
    }
    for (int p = 0; p < output->n_planes; p++)
      if (output->planes[p].layout.shift_y) {
        for (int i = 0; i < words; i++)
          room->drawn[0][i] = edges[0][i] | edges[rows - 1][i];
        paint_row(output, room, &bits->rows, room->drawn[0], p, y / 2);
      }
  }
}

/* Levels leave subsampled components constant, so one of the rows that share them writes them. */
static uint8_t *row_to_write(const EkOutput *output, int plane, int y)
{
  const int shift = output->planes[plane].layout.shift_y;
  return shift && y % 2 ? NULL : ek_row(&output->dst->planes[plane], y >> shift);
}

void ek_output_candidates(const EkOutput *output, const EkOutputRoom *room, const EkBitPlanes *bits,
                          int y)
{
  y += output->region.y;
  const uint64_t *maybes = draw_row(output, room, room->drawn[0], bits, bits->candidates, y);
  const uint64_t *edges = draw_row(output, room, room->drawn[1], bits, bits->edges, y);

  for (int p = 0; p < output->n_planes; p++) {
    uint8_t *row = row_to_write(output, p, y);
    const int size = output->planes[p].row_size;
    if (row) {
      bits->rows.paint(row, NULL, maybes, &output->planes[p].maybes, size);
      bits->rows.paint(row, row, edges, &output->planes[p].edges, size);
    }
  }
  fill_spare_luma(output, y);
}

static void write_plain_levels(const EkOutput *output, const uint16_t *levels, uint8_t *row)
{
  const EkFormat *format = &output->dst->format;
  const int width = output->dst->width;

  if (format->type == EK_SAMPLE_U8)
    output->rows.narrow(row, (const uint8_t *)levels, 0, false, width);
  else if (format->type == EK_SAMPLE_U16 && ek_format_depth(format) == 16)
    memcpy(row, levels, width * sizeof *levels);
  else
    for (int x = 0; x < width; x++)
      ek_color_unit(row + x * sizeof *levels, format, 0, &(EkColor){.u = {levels[x]}});
}

static void write_shades(const EkOutput *output, const uint16_t *levels, uint8_t *row, int c)
{
  const EkComponent *component = &output->dst->format.components[c];
  const bool wide = output->dst->format.type != EK_SAMPLE_U8;

  for (int x = 0; x < ek_shift_up(output->dst->width, component->shift_x); x++) {
    const uint16_t shade = output->shades[c][ek_min(levels[x], 255)];
    const int sample = component->offset + x * component->step;
    if (wide)
      memcpy(row + sample * sizeof shade, &shade, sizeof shade);
    else
      row[sample] = (uint8_t)shade;
  }
}

static void write_levels(const EkOutput *output, const uint16_t *levels, int y)
{
  const EkFormat *format = &output->dst->format;

  for (int c = 0; c < format->n_components; c++) {
    uint8_t *row = row_to_write(output, format->components[c].plane, y);
    if (row && format->n_components == 1)
      write_plain_levels(output, levels, row);
    else if (row)
      write_shades(output, levels, row, c);
  }
  fill_spare_luma(output, y);
}

void ek_output_levels(const EkOutput *output, const EkOutputRoom *room, const uint16_t *levels,
                      int y)
{
  if (!output->as_found)
    memcpy(room->levels + output->region.x, levels, output->region.width * sizeof *levels);
  write_levels(output, output->as_found ? levels : room->levels, output->region.y + y);
}

void ek_output_blank_rows(const EkOutput *output, const EkOutputRoom *room)
{
  for (int y = 0; y < output->dst->height; y++)
    if (y < output->region.y || y >= output->region.y + output->region.height)
      write_levels(output, room->levels, y);
}
