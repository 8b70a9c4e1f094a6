#include "warp.h"

#include <math.h>

#include "core/image.h"

typedef struct {
  double x, y;
} Point;

/* From a place in the picture's result to one in its source. A pixel's corners are whole numbers.
 */
static Point in_source(const EkPicture *picture, Point result)
{
  const EkRect from = picture->from;
  const EkTurn turn = ek_turn(picture->source->meaning.orientation, 2, 2);
  const double u = result.x / picture->to.width - 0.5, v = result.y / picture->to.height - 0.5;
  const double x = (turn.transposes ? v : u) * (turn.last_column ? -from.width : from.width);
  const double y = (turn.transposes ? u : v) * (turn.last_row ? -from.height : from.height);
  const double cosine = cos(picture->angle), sine = sin(picture->angle);

  return (Point){from.x + from.width / 2.0 + x * cosine - y * sine,
                 from.y + from.height / 2.0 + x * sine + y * cosine};
}

/* The same from one of a component's results to its samples. */
static Point among_samples(const EkPicture *picture, int component, int x, int y)
{
  const EkComponent *own = &picture->source->format.components[component];
  const EkChromaSite site = picture->source->meaning.chroma_site;
  const Point size = {1 << own->shift_x, 1 << own->shift_y};
  const Point first = {site & EK_CHROMA_LEFT ? 0.5 : size.x / 2,
                       site & EK_CHROMA_TOP ? 0.5 : size.y / 2};
  const Point at = in_source(picture, (Point){first.x + x * size.x, first.y + y * size.y});

  return (Point){(at.x - first.x) / size.x, (at.y - first.y) / size.y};
}

static EkPosition between(Point from, Point to)
{
  return (EkPosition){llrint(ldexp(to.x - from.x, EK_POSITION_BITS)),
                      llrint(ldexp(to.y - from.y, EK_POSITION_BITS))};
}

EkWarp ek_warp_of(const EkPicture *picture, int component, EkPoint start)
{
  const Point first = among_samples(picture, component, 0, 0);
  EkWarp warp = {between((Point){0, 0}, first),
                 between(first, among_samples(picture, component, 1, 0)),
                 .down = between(first, among_samples(picture, component, 0, 1))};

  warp.first = ek_advance(ek_advance(warp.first, warp.across, start.x), warp.down, start.y);
  return warp;
}

/* A last chroma result can lie up to a cell of the grid past the picture's edge, and each result
 * reads a sample on either side. */
EkRect ek_warped_part(const EkPicture *picture, EkBorderMode mode)
{
  const EkImage *source = picture->source;
  const EkSize grid = ek_format_grid(&source->format);
  Point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};

  for (int corner = 0; corner < 4; corner++) {
    const Point at =
        in_source(picture, (Point){corner % 2 ? picture->to.width + grid.width - 1 : 0,
                                   corner / 2 ? picture->to.height + grid.height - 1 : 0});
    low = (Point){fmin(low.x, at.x - grid.width - 1), fmin(low.y, at.y - grid.height - 1)};
    high = (Point){fmax(high.x, at.x + grid.width + 2), fmax(high.y, at.y + grid.height + 2)};
  }
  if (mode != EK_BORDER_CONSTANT &&
      (low.x < 0 || low.y < 0 || high.x > source->width || high.y > source->height))
    return ek_image_rect(source);

  const int x = ek_clamp((int)low.x, 0, source->width - 1) & -grid.width;
  const int y = ek_clamp((int)low.y, 0, source->height - 1) & -grid.height;
  return (EkRect){x, y, ek_clamp((int)high.x, x + 1, source->width) - x,
                  ek_clamp((int)high.y, y + 1, source->height) - y};
}
