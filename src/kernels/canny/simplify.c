/* From chains to polygons, in linear time.
 *
 * Douglas and Peucker split a chain at the point that lies furthest from its chord, which finds
 * corners well. But on a spiral each split takes off only one turn, and the time is quadratic. So
 * here each side is split off a stretch that is only a few times as long as itself. Two passes then
 * move each vertex to the corner between its neighbours, or drop it if there is none. */
#include <math.h>
#include <string.h>

#include "bits.h"
#include "chains.h"
#include "core/scratch.h"

enum {
  LOOK_AHEAD = 4,     /* a side is split off a stretch so many times as long as one that fits */
  FIRST_STRETCH = 16, /* and never off a shorter one */
  MAX_SPLITS = 8,
  MAX_MERGED = 4, /* a pass looks back over so many sides at most */

  /* A chain of so many points is closed over a gap of up to so many pixels. */
  LEAST_LOOP = 16,
  MAX_GAP = 4,
};

typedef struct {
  EkChainPoint *points; /* a loop's first point is also its last */
  double limit;         /* the tolerance, squared */
  int *vertices, *spare;
  uint64_t work;
} Chain;

typedef struct {
  int index;
  bool fits; /* it lies within the tolerance */
} Furthest;

/* The point between two others that lies furthest from the line segment that joins them. Distances
 * are squared, and multiplied by the segment's squared length. */
static Furthest furthest(Chain *chain, int from, int to)
{
  const EkChainPoint a = chain->points[from], b = chain->points[to];
  const bool is_point = a.x == b.x && a.y == b.y;
  const double dx = is_point ? 1 : (double)b.x - a.x, dy = (double)b.y - a.y;
  const double squared_length = dx * dx + dy * dy, end = is_point ? 0 : squared_length;
  double most = 0;
  int index = from;

  for (int i = from + 1; i < to; i++) {
    const double x = (double)chain->points[i].x - a.x, y = (double)chain->points[i].y - a.y;
    const double along = x * dx + y * dy, aside = x * dy - y * dx;
    const double short_of_end = along < end ? along : end;
    const double beyond = along - (short_of_end > 0 ? short_of_end : 0);
    const double distance = aside * aside + beyond * beyond;

    index = distance > most ? i : index;
    most = distance > most ? distance : most;
  }
  chain->work += to - from;
  return (Furthest){index, most <= chain->limit * squared_length};
}

static int at_most(int64_t index, int last)
{
  return index < last ? (int)index : last;
}

/* The work is in proportion to `fit`, and so is the length of the side. */
static int next_vertex(Chain *chain, int from, int last)
{
  int fit = 1;

  for (int64_t length = FIRST_STRETCH; from + fit < last; length *= 2) {
    if (!furthest(chain, from, at_most(from + length, last)).fits)
      break;
    fit = at_most(length, last - from);
  }
  if (from + fit == last)
    return last;

  int to = at_most(from + (fit > 1 ? (int64_t)LOOK_AHEAD * fit : FIRST_STRETCH), last);
  for (int i = 0; i < MAX_SPLITS && to - from > fit / LOOK_AHEAD; i++) {
    const Furthest corner = furthest(chain, from, to);
    if (corner.fits)
      return to;
    to = corner.index;
  }
  return from + fit;
}

/* Returns how many of the vertices are left. The first and the last stay. */
static int settle_vertices(Chain *chain, int *to, const int *from, int count)
{
  int kept = 1;

  to[0] = from[0];
  for (int i = 1; i + 1 < count; i++) {
    const int before = to[kept - 1], after = from[i + 1];
    int vertex = from[i];

    if (before >= from[ek_max(i - MAX_MERGED, 0)]) {
      const Furthest corner = furthest(chain, before, after);
      if (corner.fits)
        continue;
      if (corner.index != vertex && furthest(chain, before, corner.index).fits &&
          furthest(chain, corner.index, after).fits)
        vertex = corner.index;
    }
    to[kept++] = vertex;
  }
  to[kept++] = from[count - 1];
  return kept;
}

/* Writes the polygon from point `first` up to point `last`, without that, and returns its end. */
static EkChainPoint *write_sides(Chain *chain, EkChainPoint *to, int first, int last)
{
  int *vertices = chain->vertices, count = 1;

  for (vertices[0] = first; vertices[count - 1] < last; count++)
    vertices[count] = next_vertex(chain, vertices[count - 1], last);
  if (count > 2) {
    count = settle_vertices(chain, chain->spare, vertices, count);
    count = settle_vertices(chain, vertices, chain->spare, count);
  }
  for (int i = 0; i + 1 < count; i++)
    *to++ = chain->points[vertices[i]];
  return to;
}

/* `to` may be `from`, or lie before it. */
static EkChainPoint *write_path(Chain *chain, EkChainPoint *to, const EkChainPoint *from, int count)
{
  memcpy(chain->points, from, count * sizeof *from);
  to = write_sides(chain, to, 0, count - 1);
  *to = chain->points[count - 1];
  return to + 1;
}

/* Takes a loop from point `start` on, and returns the point that lies furthest from that. */
static int take_loop(Chain *chain, const EkChainPoint *from, int count, int start)
{
  memcpy(chain->points, from + start, (count - start) * sizeof *from);
  memcpy(chain->points + count - start, from, (start + 1) * sizeof *from);
  return furthest(chain, 0, count).index;
}

/* A loop is cut in two at points that lie far apart, since those are corners. */
static EkChainPoint *write_loop(Chain *chain, EkChainPoint *to, const EkChainPoint *from, int count)
{
  const int middle = take_loop(chain, from, count, take_loop(chain, from, count, 0));
  return write_sides(chain, write_sides(chain, to, 0, middle), middle, count);
}

/* Canny often misses a pixel at a corner. The bridge over such a gap stays within the tolerance. */
static bool is_nearly_closed(const EkChainPoint *points, int count, double tolerance)
{
  const double dx = points[count - 1].x - points[0].x, dy = points[count - 1].y - points[0].y;
  const double gap = fmin(2 * tolerance, MAX_GAP);
  return count >= LEAST_LOOP && dx * dx + dy * dy <= gap * gap;
}

static bool runs_clockwise(const EkChainPoint *points, int count)
{
  double area = 0;
  for (int i = 0, before = count - 1; i < count; before = i++)
    area += (double)points[before].x * points[i].y - (double)points[i].x * points[before].y;
  return area >= 0;
}

EkStatus ek_simplify_chains(EkContext *context, EkChains *chains, double tolerance, uint64_t *work)
{
  Chain chain = {.limit = tolerance * tolerance};
  EkChainPoint *to = chains->points;
  int longest = 0;

  for (size_t i = 0; i < chains->n_chains; i++)
    longest = ek_max(longest, chains->chains[i].count);

  const size_t room = ek_room_for(longest + 1);
  chain.points = ek_scratch(context, EK_SCRATCH_FRAME, room, sizeof *to + 2 * sizeof(int));
  if (!chain.points)
    return EK_ERROR_MEMORY;
  chain.vertices = (int *)(chain.points + room);
  chain.spare = chain.vertices + room;

  for (size_t i = 0; i < chains->n_chains; i++) {
    EkContour *contour = &chains->chains[i];
    EkChainPoint *from = chains->points + contour->first, *first = to;

    if (!contour->closed && is_nearly_closed(from, contour->count, tolerance)) {
      contour->closed = true;
      if (!runs_clockwise(from, contour->count))
        ek_reverse_points(from, from + contour->count);
    }
    to = (contour->closed ? write_loop : write_path)(&chain, to, from, contour->count);
    contour->first = (int32_t)(first - chains->points);
    contour->count = (int32_t)(to - first);
  }
  chains->n_points = to - chains->points;
  if (work)
    *work = chain.work;
  return EK_OK;
}
