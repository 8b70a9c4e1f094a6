/* Tracing by union-find: first within each tile, in shared memory, and then across their seams. */
#pragma once

#include "cuda_args.h"

/* Parents only ever decrease, so every root is the least node of its tree, and node 0 stays one.
 * A stale parent is still an ancestor, so threads need no order among themselves. */
template <bool SHARED> struct Forest {
  uint32_t *parents;

  /* In shared memory an atomic is as quick, and lets the race checker tell this from a fault. */
  __device__ uint32_t parent(uint32_t node) const
  {
    return !node ? 0 : SHARED ? atomicOr(parents + node, 0U) : __ldcg(parents + node);
  }

  /* Halves the path as it goes. */
  __device__ uint32_t root(uint32_t node) const
  {
    for (;;) {
      const uint32_t up = parent(node);
      if (up == node)
        return node;
      const uint32_t further = parent(up);
      if (further == up)
        return up;
      atomicMin(parents + node, further);
      node = further;
    }
  }

  __device__ void join(uint32_t a, uint32_t b) const
  {
    for (a = root(a), b = root(b); a != b;) {
      const uint32_t least = min(a, b), other = max(a, b);
      const uint32_t was = atomicCAS(parents + other, other, least);
      if (was == other)
        return;
      a = root(least);
      b = root(was);
    }
  }
};

/* A cell's neighbours that come before it: north-west, north, north-east and west. */
constexpr int NEIGHBOURS = 4, WEST = 3;

static __device__ constexpr int neighbour_dx(int n)
{
  return n == WEST ? -1 : n - 1;
}

static __device__ constexpr int neighbour_dy(int n)
{
  return n == WEST ? 0 : -1;
}

static __device__ bool touches(uint32_t cell, uint32_t neighbour, int n)
{
  return (cell & (0x5231 >> 4 * n & 15)) && (neighbour & (0xa4c8 >> 4 * n & 15));
}

constexpr int TILE_CELLS = TILE_COLUMNS * TILE_ROWS;

struct TileCells {
  alignas(4) uint8_t cells[TILE_CELLS];
  uint32_t parents[1 + TILE_CELLS];
  uint16_t busy[TILE_CELLS]; /* the cells with candidates, so that whole warps have work */
  uint32_t n_busy;           /* the caller zeroes it */
};

static __device__ uint32_t node_of(uint32_t cell, int index)
{
  return cell & CELL_STRONG ? 0 : index + 1;
}

/* A warp calls this for 32 cells side by side. Those that touch are joined at once, by a vote: each
 * points to the first of its run, and a run with one strong cell is strong. */
static __device__ void set_cell(TileCells &tile, int index, uint32_t cell)
{
  const int lane = index % 32;
  const uint32_t west = __shfl_up_sync(~0U, cell, 1);
  const uint32_t starts = __ballot_sync(~0U, lane == 0 || !touches(cell, west, WEST));
  const uint32_t strong = __ballot_sync(~0U, cell & CELL_STRONG);

  if (cell) {
    const uint32_t up_to_own = ~0U >> (31 - lane), later = starts & ~up_to_own;
    const int first = 31 - __clz(static_cast<int>(starts & up_to_own));
    cell |= (strong & (later ^ (later - 1)) & ~later) >> first ? CELL_STRONG : 0;
    tile.parents[index + 1] = node_of(cell, index - lane + first);
    tile.busy[atomicAdd(&tile.n_busy, 1U)] = static_cast<uint16_t>(index);
  }
  tile.cells[index] = static_cast<uint8_t>(cell);
}

static __device__ void join_within_tile(TileCells &tile, int index)
{
  const int x = index % TILE_COLUMNS;
  const uint32_t cell = tile.cells[index];
  uint32_t contacts = 0;

#pragma unroll
  for (int n = 0; n < NEIGHBOURS; n++) {
    const int other = index + neighbour_dy(n) * TILE_COLUMNS + neighbour_dx(n);
    if ((n != WEST || x % 32 == 0) && other >= 0 &&
        static_cast<unsigned>(x + neighbour_dx(n)) < TILE_COLUMNS &&
        touches(cell, tile.cells[other], n) && !(cell & tile.cells[other] & CELL_STRONG))
      contacts |= 1U << n;
  }
  for (; contacts; contacts &= contacts - 1) {
    const int n = __ffs(static_cast<int>(contacts)) - 1;
    const int other = index + neighbour_dy(n) * TILE_COLUMNS + neighbour_dx(n);
    Forest<true>{tile.parents}.join(node_of(cell, index), node_of(tile.cells[other], other));
  }
}

static __device__ int index_in_frame(const CannyCells &frame, int index)
{
  return static_cast<int>(blockIdx.y * TILE_ROWS + index / TILE_COLUMNS) * frame.pitch +
         static_cast<int>(blockIdx.x * TILE_COLUMNS + index % TILE_COLUMNS);
}

/* The whole block calls this once every cell is set. It leaves the frame's forest with one flat
 * tree for each group of the tile that is not strong. */
static __device__ void trace_tile(TileCells &tile, const CannyCells &frame)
{
  __syncthreads();
  const uint32_t n_busy = tile.n_busy;
  for (uint32_t i = threadIdx.x; i < n_busy; i += CANNY_THREADS)
    join_within_tile(tile, tile.busy[i]);
  __syncthreads();

  for (uint32_t i = threadIdx.x; i < n_busy; i += CANNY_THREADS) {
    const int index = tile.busy[i];
    const int root =
        static_cast<int>(Forest<true>{tile.parents}.root(node_of(tile.cells[index], index)));
    if (root)
      frame.parents[index_in_frame(frame, index) + 1] = index_in_frame(frame, root - 1) + 1;
    else
      tile.cells[index] |= CELL_STRONG;
  }
  __syncthreads();

  static_assert(TILE_CELLS == 4 * CANNY_THREADS, "each thread stores one word of cells");
  const int first = 4 * static_cast<int>(threadIdx.x);
  *reinterpret_cast<uint32_t *>(frame.cells + index_in_frame(frame, first)) =
      *reinterpret_cast<const uint32_t *>(tile.cells + first);
}

/* A block for each tile, and a thread for each contact that a seam above it or to its left cuts. */
extern "C" __global__ void ek_canny_join_tiles(const __grid_constant__ CannyCells frame)
{
  static_assert(3 * (TILE_COLUMNS + TILE_ROWS) <= CANNY_THREADS, "a thread for each contact");
  const int place = static_cast<int>(threadIdx.x) / 3, turn = static_cast<int>(threadIdx.x) % 3;
  const bool on_top = place < TILE_COLUMNS;
  if (place >= TILE_COLUMNS + TILE_ROWS)
    return;

  /* The left seam cuts west and north-west of this tile's cells, and north-east of those beside. */
  const int n = on_top || turn != 1 ? turn : WEST;
  const int x = static_cast<int>(blockIdx.x) * TILE_COLUMNS + (on_top ? place : -(n == 2));
  const int y = static_cast<int>(blockIdx.y) * TILE_ROWS + (on_top ? 0 : place - TILE_COLUMNS);
  const int other_x = x + neighbour_dx(n), other_y = y + neighbour_dy(n);
  if (x < 0 || other_x < 0 || other_x >= frame.pitch || other_y < 0)
    return;

  const int index = y * frame.pitch + x, other = other_y * frame.pitch + other_x;
  const uint32_t cell = frame.cells[index], neighbour = frame.cells[other];
  if (touches(cell, neighbour, n))
    Forest<false>{frame.parents}.join(node_of(cell, index), node_of(neighbour, other));
}
