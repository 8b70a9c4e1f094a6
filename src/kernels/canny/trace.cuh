/* Tracing by union-find: first within each tile, in shared memory, and then across their seams. */
#pragma once

#include "cuda/early.cuh"
#include "cuda_args.h"

/* Parents only ever decrease, so every root is the least node of its tree, and node 0 stays one.
 * A stale parent is still in the same group, so threads need no order among themselves. */
template <bool SHARED> struct Walk {
  uint32_t *parents;
  uint32_t node, behind = 0;

  /* In shared memory an atomic lets the race checker tell this from a fault. */
  __device__ uint32_t parent() const
  {
    return !node ? 0 : SHARED ? atomicOr(parents + node, 0U) : __ldcg(parents + node);
  }

  /* The node behind gets its grandparent, so later walks are half as long. */
  __device__ void climb(uint32_t up)
  {
    if (up == node)
      return;
    if (behind)
      atomicMin(parents + behind, up);
    behind = node;
    node = up;
  }
};

template <bool SHARED> static __device__ uint32_t root_of(uint32_t *parents, uint32_t node)
{
  Walk<SHARED> walk = {parents, node};
  for (uint32_t up = walk.parent(); up != walk.node; up = walk.parent())
    walk.climb(up);
  return walk.node;
}

/* The greater node takes the lesser as its parent, and the parent that it had is joined in turn.
 * That is mostly one atomic, but it shortens no path, so it suits only a tile's few nodes. */
static __device__ void join_near(uint32_t *parents, uint32_t a, uint32_t b)
{
  while (a != b) {
    const uint32_t least = min(a, b), other = max(a, b);
    a = atomicMin(parents + other, least);
    b = a == other ? a : least;
  }
}

/* Joins the roots. The two walks go in step, so that their loads overlap. */
static __device__ void join_far(uint32_t *parents, uint32_t first, uint32_t second)
{
  for (Walk<false> a = {parents, first}, b = {parents, second}; a.node != b.node;) {
    const uint32_t above_a = a.parent(), above_b = b.parent();
    if (above_a != a.node || above_b != b.node) {
      a.climb(above_a);
      b.climb(above_b);
      continue;
    }
    const uint32_t least = min(a.node, b.node), other = max(a.node, b.node);
    const uint32_t was = atomicCAS(parents + other, other, least);
    if (was == other)
      return;
    a = {parents, was};
    b = {parents, least};
  }
}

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

static __device__ uint32_t node_of(uint32_t cell, uint32_t index)
{
  return cell & CELL_STRONG ? 0 : index + 1;
}

/* A warp calls this for 32 cells side by side. Those that touch are joined at once, by a vote: each
 * points to the first of its run, and a run with one strong cell is strong. */
static __device__ void set_cell(TileCells &tile, uint32_t index, uint32_t cell)
{
  const uint32_t lane = threadIdx.x % 32;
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
    join_near(tile.parents, node_of(cell, index), node_of(tile.cells[other], other));
  }
}

static __device__ int index_in_frame(const CannyCells &frame, uint32_t index)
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
        static_cast<int>(root_of<true>(tile.parents, node_of(tile.cells[index], index)));
    if (root)
      frame.parents[index_in_frame(frame, index) + 1] = index_in_frame(frame, root - 1) + 1;
    else
      tile.cells[index] |= CELL_STRONG;
  }
  __syncthreads();

  static_assert(TILE_CELLS <= 4 * CANNY_THREADS, "a thread for each word of cells");
  const int first = 4 * static_cast<int>(threadIdx.x);
  if (first < TILE_CELLS)
    *reinterpret_cast<uint32_t *>(frame.cells + index_in_frame(frame, first)) =
        *reinterpret_cast<const uint32_t *>(tile.cells + first);
}

/* The same from `candidate(x, y)`, which is 0, EK_MAYBE or EK_EDGE for each pixel of the tile. */
template <class Candidate>
static __device__ __forceinline__ void trace_candidates(TileCells &tile, const CannyCells &frame,
                                                        Candidate candidate)
{
  for (uint32_t index = threadIdx.x; index < TILE_CELLS; index += CANNY_THREADS) {
    uint32_t cell = 0;
#pragma unroll
    for (uint32_t i = 0; i < 4; i++) {
      const int level =
          candidate(index % TILE_COLUMNS * 2 + i % 2, index / TILE_COLUMNS * 2 + i / 2);
      cell |= level == EK_EDGE ? 1U << i | CELL_STRONG : level == EK_MAYBE ? 1U << i : 0;
    }
    set_cell(tile, index, cell);
  }
  trace_tile(tile, frame);
}

/* A block for each tile, and a thread for each contact that a seam above it or to its left cuts. */
extern "C" __global__ void ek_canny_join_tiles(const __grid_constant__ CannyCells frame)
{
  static_assert(3 * (TILE_COLUMNS + TILE_ROWS) <= CANNY_THREADS, "a thread for each contact");
  ek_follow_last_kernel();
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
    join_far(frame.parents, node_of(cell, index), node_of(neighbour, other));
}
