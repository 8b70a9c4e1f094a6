/* Sizes, alignment and tiles: where pictures go, with no pixels. */
#include <math.h>

#include "core/context.h"

/* Checks ======================================================================================= */

static EkStatus check_size(EkContext *context, const char *name, EkSize size, int least, int most)
{
  EK_REQUIRE(context,
             ek_min(size.width, size.height) >= least && ek_max(size.width, size.height) <= most,
             "%s is %dx%d; each side must be %d to %d", name, size.width, size.height, least, most);
  return EK_OK;
}

static EkStatus check_grid(EkContext *context, EkSize grid)
{
  EK_TRY(check_size(context, "the grid", grid, 1, EK_MAX_SIDE));
  EK_REQUIRE(context, !(grid.width & (grid.width - 1)) && !(grid.height & (grid.height - 1)),
             "the grid is %dx%d; each side must be a power of two", grid.width, grid.height);
  return EK_OK;
}

static EkStatus check_placing(EkContext *context, const void *result, const EkPlaceParams *params)
{
  EK_REQUIRE(context, result && params, "the result or the parameters are NULL");

  const EkRatio from = params->source_par, to = params->par;
  EK_REQUIRE(context, (unsigned)params->sizing <= EK_SIZING_COVER,
             "the sizing is %d; it must be 0 to %d", params->sizing, EK_SIZING_COVER);
  EK_REQUIRE(context, params->zoom >= 0.01 && params->zoom <= 100,
             "the zoom is %g; it must be 0.01 to 100", params->zoom);
  EK_REQUIRE(
      context,
      params->halign >= 0 && params->halign <= 1 && params->valign >= 0 && params->valign <= 1,
      "halign and valign are %g and %g; they must be 0 to 1", params->halign, params->valign);
  EK_REQUIRE(context, from.n > 0 && from.d > 0 && to.n > 0 && to.d > 0,
             "the pixel aspect ratios are %d/%d and %d/%d; each number must be above 0", from.n,
             from.d, to.n, to.d);
  return check_grid(context, params->grid);
}

static EkStatus check_tiling(EkContext *context, const void *result, EkSize frame,
                             const EkTileParams *params)
{
  EK_REQUIRE(context, result && params, "the result or the parameters are NULL");
  EK_TRY(check_size(context, "the frame", frame, 1, EK_MAX_SIDE));
  EK_TRY(check_size(context, "the tile", params->size, 1, EK_MAX_SIDE));
  EK_REQUIRE(context, params->overlap >= 0 && params->overlap < 1,
             "the overlap is %g; it must be from 0 to below 1", params->overlap);
  return check_grid(context, params->grid);
}

/* Sizes ======================================================================================== */

/* A picture's shape in the result's pixels. */
typedef struct {
  double across, down;
} Shape;

static int saturate(double side)
{
  return (int)fmin(side, EK_MAX_REACH);
}

/* The nearest multiple of `cell` that is within `bound`, but at least one. */
static int snap(double side, int cell, int bound)
{
  const int cells = ek_min(saturate(cell == 1 ? rint(side) : side / cell + 0.5),
                           (bound ? bound : EK_MAX_REACH) / cell);
  return ek_max(cells, 1) * cell;
}

static int tighter(int bound, int other)
{
  return bound ? ek_min(bound, other) : other;
}

/* As Python's round(side * ratio), by which Ultralytics letterboxes: halves go to even. */
static EkSize fit(EkSize source, Shape shape, EkSize room, EkSize grid)
{
  const double by_width = room.width / shape.across;
  const double by_height = (room.height ? room.height : source.height) / shape.down;
  const double ratio = room.width && (!room.height || by_width < by_height) ? by_width : by_height;
  const double width = shape.across * ratio, height = shape.down * ratio;

  if (saturate(rint(width)) == source.width && saturate(rint(height)) == source.height)
    return source;
  return (EkSize){snap(width, grid.width, room.width), snap(height, grid.height, room.height)};
}

static EkSize cover(EkSize source, Shape shape, EkSize room, EkSize grid, double zoom)
{
  EkSize size;

  if (room.width * shape.down > room.height * shape.across) {
    size.width = ek_max(saturate(room.width * zoom + 0.5), 1);
    size.height = ek_max(saturate(size.width * shape.down / shape.across), 1);
  } else {
    size.height = ek_max(saturate((room.height ? room.height : source.height) * zoom + 0.5), 1);
    size.width = ek_max(saturate(size.height * shape.across / shape.down), 1);
  }
  if (size.width == source.width && size.height == source.height)
    return source;
  return (EkSize){(int)ek_round_up(size.width, grid.width),
                  (int)ek_round_up(size.height, grid.height)};
}

static EkSize scaled_size(EkSize source, EkSize room, const EkPlaceParams *params)
{
  const Shape shape = {(double)source.width * params->source_par.n * params->par.d,
                       (double)source.height * params->source_par.d * params->par.n};

  switch (params->sizing) {
  case EK_SIZING_DOWN:
    room = (EkSize){tighter(room.width, source.width), tighter(room.height, source.height)};
    return fit(source, shape, room, params->grid);
  case EK_SIZING_FIT:
    return fit(source, shape, room, params->grid);
  case EK_SIZING_STRETCH:
    return (EkSize){room.width ? room.width : source.width,
                    room.height ? room.height : source.height};
  case EK_SIZING_COVER:
    return cover(source, shape, room, params->grid, params->zoom);
  default:
    return source;
  }
}

EkStatus ek_scaled_size(EkContext *context, EkSize *size, EkSize source, EkSize room,
                        const EkPlaceParams *params)
{
  EK_TRY(check_placing(context, size, params));
  EK_TRY(check_size(context, "the source", source, 1, EK_MAX_REACH));
  EK_TRY(check_size(context, "the room", room, 0, EK_MAX_REACH));
  *size = scaled_size(source, room, params);
  return EK_OK;
}

/* Alignment ==================================================================================== */

static int align_axis(int spare, double align, int cell, bool covers)
{
  const double cells = spare * align / cell;

  if (covers && spare < 0)
    return ek_max((int)rint(cells), spare / cell) * cell;
  return (int)floor(cells) * cell;
}

EkStatus ek_align(EkContext *context, EkRect *to, EkSize size, EkSize room,
                  const EkPlaceParams *params)
{
  EK_TRY(check_placing(context, to, params));
  EK_TRY(check_size(context, "the size", size, 1, EK_MAX_REACH));
  EK_TRY(check_size(context, "the room", room, 1, EK_MAX_REACH));

  const bool covers = params->sizing == EK_SIZING_COVER;
  *to = (EkRect){align_axis(room.width - size.width, params->halign, params->grid.width, covers),
                 align_axis(room.height - size.height, params->valign, params->grid.height, covers),
                 size.width, size.height};
  return EK_OK;
}

/* Tiles ======================================================================================== */

/* The tiles along one axis. All but the last start `step` apart. */
typedef struct {
  int count, step, size;
  int last_start, last_size;
} Tiling;

static Tiling tile_axis(int frame, int tile, double overlap, int cell)
{
  const int step = ek_max((tile - (int)(tile * overlap)) / cell, 1) * cell;
  const int last = ek_max(frame - tile, 0) / cell * cell;

  return (Tiling){ek_div_up(last, step) + 1, step, ek_max(tile, cell), last, frame - last};
}

static Tiling tile_columns(EkSize frame, const EkTileParams *params)
{
  return tile_axis(frame.width, params->size.width, params->overlap, params->grid.width);
}

static Tiling tile_rows(EkSize frame, const EkTileParams *params)
{
  return tile_axis(frame.height, params->size.height, params->overlap, params->grid.height);
}

static void find_span(int32_t *start, int32_t *size, Tiling tiling, int index)
{
  const bool is_last = index == tiling.count - 1;

  *start = is_last ? tiling.last_start : index * tiling.step;
  *size = is_last ? tiling.last_size : tiling.size;
}

EkStatus ek_tile_count(EkContext *context, int *count, EkSize frame, const EkTileParams *params)
{
  EK_TRY(check_tiling(context, count, frame, params));
  *count = tile_columns(frame, params).count * tile_rows(frame, params).count;
  return EK_OK;
}

EkStatus ek_tile(EkContext *context, EkRect *tile, EkSize frame, int index,
                 const EkTileParams *params)
{
  EK_TRY(check_tiling(context, tile, frame, params));

  const Tiling columns = tile_columns(frame, params), rows = tile_rows(frame, params);
  EK_REQUIRE(context, index >= 0 && index < columns.count * rows.count,
             "the index is %d, but the frame has %d tiles", index, columns.count * rows.count);
  find_span(&tile->x, &tile->width, columns, index % columns.count);
  find_span(&tile->y, &tile->height, rows, index / columns.count);
  return EK_OK;
}
