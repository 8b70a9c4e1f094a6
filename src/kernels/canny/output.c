#include "output.h"

#include <string.h>

static void plane_init(EkOutput *output, const EkCannyParams *params, int index)
{
  const EkFormat *format = &output->dst->format;
  EkPaint *edges = &output->planes[index].edges;

  output->planes[index].layout = ek_plane_layout(format, index);
  output->planes[index].row_size = (int)ek_plane_row_size(output->dst, index);
  output->planes[index].rows = ek_plane_rows(output->dst, index);

  if (params->output == EK_CANNY_CANDIDATES) {
    const EkColor none = ek_level_color(format, params, 0),
                  edge = ek_level_color(format, params, EK_EDGE);
    const EkColor maybe = ek_level_color(format, params, EK_MAYBE);
    ek_paint_init(&output->planes[index].maybes, format, index, (EkBrush){&maybe, &none, false});
    ek_paint_init(edges, format, index, (EkBrush){&edge, NULL, false});
  } else {
    ek_paint_init(edges, format, index, ek_edge_brush(params));
  }
}

void ek_output_init(EkOutput *output, const EkCannyJob *job, EkIsa isa)
{
  const EkFormat *format = &job->dst->format;

  output->dst = job->dst;
  output->src = ek_output_shows_source(job->params->output) ? job->src : NULL;
  output->rows = ek_input_rows(isa);
  output->n_planes = ek_plane_count(format);
  for (int plane = 0; plane < output->n_planes; plane++)
    plane_init(output, job->params, plane);

  if (job->params->output > EK_CANNY_CANDIDATES && format->n_components > 1)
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

void ek_output_paint(const EkOutput *output, const EkBitPlanes *bits, int band, int n_bands)
{
  uint64_t either_row[EK_MAX_SIDE / 64 + 2];

  for (int p = 0; p < output->n_planes; p++) {
    const int shift = output->planes[p].layout.shift_y, rows = output->planes[p].rows;
    const int bottom = ek_band_start(band + 1, n_bands, rows);
    for (int y = ek_band_start(band, n_bands, rows); y < bottom; y++) {
      const uint64_t *edges = ek_edge_row(bits, y << shift);
      if (shift && 2 * y + 1 < bits->height) {
        for (int i = 0; i < bits->words + 2; i++)
          either_row[i] = edges[i] | edges[i + bits->pitch];
        edges = either_row;
      }
      bits->rows.paint(ek_row(&output->dst->planes[p], y),
                       output->src ? ek_row(&output->src->planes[p], y) : NULL, edges,
                       &output->planes[p].edges, output->planes[p].row_size);
      fill_spare_luma(output, y);
    }
  }
}

/* Levels leave subsampled components constant, so one of the rows that share them writes them. */
static uint8_t *row_to_write(const EkOutput *output, int plane, int y)
{
  const int shift = output->planes[plane].layout.shift_y;
  return shift && y % 2 ? NULL : ek_row(&output->dst->planes[plane], y >> shift);
}

void ek_output_candidates(const EkOutput *output, const EkBitPlanes *bits, int y)
{
  for (int p = 0; p < output->n_planes; p++) {
    uint8_t *row = row_to_write(output, p, y);
    const int size = output->planes[p].row_size;
    if (row) {
      bits->rows.paint(row, NULL, ek_candidate_row(bits, y), &output->planes[p].maybes, size);
      bits->rows.paint(row, row, ek_edge_row(bits, y), &output->planes[p].edges, size);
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

void ek_output_levels(const EkOutput *output, const uint16_t *levels, int y)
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
