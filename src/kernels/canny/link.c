/* From edge points to chains.
 *
 * Two edge pixels are linked if they share a side. They are also linked if they share a corner,
 * unless a third pixel leads around it. So the pixels of a staircase have two links each:
 *
 *   a - b
 *       |
 *       c - d     and neither a - c nor b - d
 *
 * A pixel with more links is a junction. It keeps the two that make the straightest line, and the
 * others are cut. What is left are plain paths and loops, and each of those is a chain. */
#include <math.h>
#include <string.h>

#include "bits.h"
#include "chains.h"
#include "core/scratch.h"

/* A pixel's links are a bit for each of its sides. The sides run clockwise, so a turn is a sum.
 *
 *   5 6 7
 *   4 . 0
 *   3 2 1   */
enum {
  N_SIDES = 8,
  TURN_BACK = 4,
  LINK_SETS = 1 << N_SIDES,
  NEIGHBOURHOODS = 1 << 9, /* of 3x3 pixels, row by row */

  BRANCH_LENGTH = 5, /* pixels that tell a branch's direction; a shorter one is a spur */
  MAX_BRANCHES = 4,
};

static const int side_dx[N_SIDES] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int side_dy[N_SIDES] = {0, 1, 1, 1, 0, -1, -1, -1};

/* A pixel is the number of its bit in the map. Around the rows lie zero words. */
typedef uint32_t Pixel;

typedef struct {
  const EkEdgePoint *points;
  size_t n_points, n_words;
  ptrdiff_t pitch; /* in words */
  uint64_t *edges, *unchained;
  uint32_t *first_point; /* of each word that has any */
  uint8_t *links;        /* of each pixel that is an edge */
  Pixel *pixels;         /* of the points, and then of the junctions */
} Map;

typedef struct {
  int32_t steps[N_SIDES];
  uint8_t links[NEIGHBOURHOODS];
  int32_t step_sums[LINK_SETS];
  uint8_t least_turns[LINK_SETS]; /* for one who is heading to side 0 */
} Tables;

static unsigned links_among(unsigned neighbourhood)
{
  unsigned sides = 0;

  for (int side = 0; side < N_SIDES; side++)
    sides |= (neighbourhood >> (4 + 3 * side_dy[side] + side_dx[side]) & 1) << side;

  const unsigned straight = sides & 0x55, bypassed = straight << 1 | straight * 0x101 >> 1;
  return sides & ~bypassed;
}

static void fill_tables(Tables *tables, ptrdiff_t pitch)
{
  static const uint8_t from_worst_turn[] = {3, 5, 2, 6, 1, 7, 0};

  for (int side = 0; side < N_SIDES; side++)
    tables->steps[side] = side_dy[side] * 64 * (int32_t)pitch + side_dx[side];
  for (unsigned neighbourhood = 0; neighbourhood < NEIGHBOURHOODS; neighbourhood++)
    tables->links[neighbourhood] = (uint8_t)links_among(neighbourhood);
  for (unsigned links = 0; links < LINK_SETS; links++) {
    tables->step_sums[links] =
        links ? tables->step_sums[links & (links - 1)] + tables->steps[__builtin_ctz(links)] : 0;
    tables->least_turns[links] = TURN_BACK;
    for (int i = 0; i < EK_COUNT(from_worst_turn); i++)
      if (links >> from_worst_turn[i] & 1)
        tables->least_turns[links] = from_worst_turn[i];
  }
}

static void carve_map(Map *map, EkCarver *carver)
{
  map->edges = ek_carve(carver, map->n_words * sizeof *map->edges);
  map->unchained = ek_carve(carver, map->n_words * sizeof *map->unchained);
  map->first_point = ek_carve(carver, map->n_words * sizeof *map->first_point);
  map->links = ek_carve(carver, map->n_words * 64);
  map->pixels = ek_carve(carver, ek_room_for(map->n_points) * sizeof *map->pixels);
}

/* Backward, so that each word is left with the number of its first point. */
static void draw_points(Map map, EkRect region)
{
  const Pixel row = 64 * (Pixel)map.pitch, origin = 64 + (1 - region.y) * row - region.x;
  uint64_t bits = 0;

  memset(map.edges, 0, map.n_words * sizeof *map.edges);
  for (size_t i = map.n_points, last_word = 0; i-- > 0;) {
    const Pixel pixel = origin + (int)map.points[i].y * row + (int)map.points[i].x;
    const size_t word = pixel / 64;

    bits = (bits & -(uint64_t)(word == last_word)) | UINT64_C(1) << pixel % 64;
    map.edges[word] = bits;
    map.first_point[word] = (uint32_t)i;
    map.pixels[i] = pixel;
    last_word = word;
  }
  memcpy(map.unchained, map.edges, map.n_words * sizeof *map.edges);
}

EK_INLINE unsigned neighbourhood_of(const Map *map, Pixel pixel)
{
  const uint64_t *word = map->edges + (pixel - 1) / 64;
  const unsigned shift = (pixel - 1) % 64;
  uint64_t above = word[-map->pitch] >> shift, here = word[0] >> shift;
  uint64_t below = word[map->pitch] >> shift;

  if (__builtin_expect(shift > 61, false)) {
    above |= word[1 - map->pitch] << (64 - shift);
    here |= word[1] << (64 - shift);
    below |= word[1 + map->pitch] << (64 - shift);
  }
  return (above & 7) + (here & 7) * 8 + (below & 7) * 64;
}

EK_INLINE bool is_junction(unsigned links)
{
  links &= links - 1;
  return (links & (links - 1)) != 0;
}

/* Leaves the junctions in `pixels`, and returns their number. */
static size_t find_links(Map map, const Tables *tables)
{
  size_t n_junctions = 0;

  for (size_t i = 0; i < map.n_points; i++) {
    const Pixel pixel = map.pixels[i];
    const unsigned links = map.links[pixel] = tables->links[neighbourhood_of(&map, pixel)];

    map.pixels[n_junctions] = pixel;
    n_junctions += is_junction(links);
  }
  return n_junctions;
}

/* Junctions ==================================================================================== */

typedef struct {
  int side;
  float dx, dy;  /* its direction, of length 1 */
  float penalty; /* for a spur, more than any turn costs */
} Branch;

/* The walk goes as straight as it can. It has no condition, since none could be guessed. */
EK_INLINE Branch explore(const uint8_t *links, const Tables *tables, Pixel pixel, int first_side)
{
  int dx = side_dx[first_side], dy = side_dy[first_side];
  bool is_spur = false;

  for (int length = 1, side = first_side; length < BRANCH_LENGTH; length++) {
    pixel += tables->steps[side];

    const int turn = tables->least_turns[(uint8_t)(links[pixel] * 0x101 >> side)];
    is_spur |= turn == TURN_BACK;
    side = (side + turn) & (N_SIDES - 1);
    dx += side_dx[side];
    dy += side_dy[side];
  }

  const float scale = 1 / sqrtf((float)ek_max(dx * dx + dy * dy, 1));
  return (Branch){first_side, (float)dx * scale, (float)dy * scale, (float)(2 * is_spur)};
}

/* The cosine between two branches is -1 for a straight line. */
EK_INLINE float cost_of_joining(const Branch *a, const Branch *b)
{
  return a->dx * b->dx + a->dy * b->dy + (a->penalty + b->penalty);
}

static void cut_junction(uint8_t *links, const Tables *tables, Pixel junction)
{
  const unsigned all = links[junction];
  Branch branches[MAX_BRANCHES];
  unsigned kept = all;
  float least = INFINITY;
  int count = 0;

  for (unsigned rest = all; rest; rest &= rest - 1)
    branches[count++] = explore(links, tables, junction, __builtin_ctz(rest));
  for (int a = 0; a < count; a++)
    for (int b = a + 1; b < count; b++) {
      const float cost = cost_of_joining(&branches[a], &branches[b]);
      const unsigned pair = 1U << branches[a].side | 1U << branches[b].side;

      kept ^= (kept ^ pair) & -(unsigned)(cost < least);
      least = cost < least ? cost : least;
    }

  links[junction] = (uint8_t)kept;
  for (unsigned cut = all & ~kept; cut; cut &= cut - 1) {
    const int side = __builtin_ctz(cut);
    links[junction + tables->steps[side]] &= ~(1U << (side ^ TURN_BACK));
  }
}

/* Chains ======================================================================================= */

EK_INLINE void take_point(const Map *map, EkChainPoint *to, Pixel pixel)
{
  const uint64_t bit = UINT64_C(1) << pixel % 64;
  const size_t word = pixel / 64;

  memcpy(to, &map->points[map->first_point[word] + ek_count_bits(map->edges[word] & (bit - 1))],
         sizeof *to);
  map->unchained[word] ^= bit;
}

/* Writes the points that follow `start` on one side, and returns the place after them. One of a
 * pixel's links leads back and cancels the last step. That leaves the next one, or 0 at an end. */
EK_INLINE EkChainPoint *follow(const Map *map, const Tables *tables, EkChainPoint *to, Pixel start,
                               int side, bool *closed)
{
  int32_t step = tables->steps[side];

  for (Pixel pixel = start + step; step && pixel != start; pixel += step) {
    step += tables->step_sums[map->links[pixel]];
    take_point(map, to++, pixel);
  }
  *closed = step != 0;
  return to;
}

/* `start` is its chain's first pixel in row order, so its links are among sides 0 to 3. To leave by
 * the first of them makes a loop run clockwise. */
EK_INLINE void add_chain(const Map *map, const Tables *tables, EkChains *to, Pixel start)
{
  const unsigned links = map->links[start], second = links & (links - 1);
  EkChainPoint *first = to->points + to->n_points, *end = first + 1;
  bool closed = false;

  take_point(map, first, start);
  if (links)
    end = follow(map, tables, end, start, __builtin_ctz(links), &closed);
  if (second && !closed) {
    ek_reverse_points(first, end);
    end = follow(map, tables, end, start, __builtin_ctz(second), &closed);
  }
  to->chains[to->n_chains++] = (EkContour){(int32_t)to->n_points, (int32_t)(end - first), closed};
  to->n_points += end - first;
}

static void add_chains(Map map, const Tables *tables, EkChains *to)
{
  for (size_t word = 0; word < map.n_words; word++)
    while (map.unchained[word])
      add_chain(&map, tables, to, 64 * word + __builtin_ctzll(map.unchained[word]));
}

EkStatus ek_link_points(EkContext *context, EkChains *to, const EkEdgePoint *points, size_t count,
                        EkRect region)
{
  Map map = {.points = points, .n_points = count, .pitch = ek_div_up(region.width, 64) + 1};
  EkCarver carver = {0};
  Tables tables;

  map.n_words = (region.height + 2) * map.pitch + 2;
  carve_map(&map, &carver);
  EK_TRY(ek_frame_reserve(context, &carver));
  carve_map(&map, &carver);
  fill_tables(&tables, map.pitch);
  draw_points(map, region);

  /* The cuts at one junction may leave the next one with two links. */
  const size_t n_junctions = find_links(map, &tables);
  for (size_t i = 0; i < n_junctions; i++)
    if (is_junction(map.links[map.pixels[i]]))
      cut_junction(map.links, &tables, map.pixels[i]);
  add_chains(map, &tables, to);
  return EK_OK;
}
