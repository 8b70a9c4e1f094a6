/* Moves samples between images and shared memory, for the kernels of rank.cu.
 *
 * A tile holds a plane's samples as they lie, two to a word: one from its upper half and the one
 * that is HALF rows below. So a neighbour in any direction is a whole word away, and one
 * instruction compares both. */
#pragma once

#include "cuda_args.h"

#define DEVICE static __device__ __forceinline__

typedef uint32_t Lanes;

constexpr int WIDTH = EK_RANK_TILE_WIDTH, HALF = EK_RANK_TILE_HEIGHT / 2, CHUNK = EK_RANK_CHUNK;
static_assert(WIDTH / CHUNK * HALF == WIDTH, "each thread stores one chunk");

/* Single samples =============================================================================== */

DEVICE uint8_t *row_of(const EkPlane &plane, int y)
{
  return (uint8_t *)plane.data + y * plane.stride;
}

DEVICE Lanes in_order(const EkRankImages &images, Lanes lanes)
{
  return __byte_perm(lanes, 0, images.type == EK_SAMPLE_U16_SWAPPED ? 0x2301 : 0x3210);
}

/* Any x and y will do. */
DEVICE uint32_t load_sample(const EkRankImages &images, const EkRankPlane &plane,
                            const EkRankChannel &channel, int x, int y)
{
  x = ek_border_index(x, channel.width, images.border_mode);
  y = ek_border_index(y, plane.height, images.border_mode);
  if (x < 0 || y < 0)
    return channel.border_value;

  const uint8_t *row = row_of(plane.src, y);
  const int at = channel.offset + x * channel.step;
  return images.type == EK_SAMPLE_U8 ? __ldg(row + at)
                                     : in_order(images, __ldg((const uint16_t *)row + at));
}

DEVICE void store_sample(const EkRankImages &images, const EkRankPlane &plane, int at, int y,
                         uint32_t value)
{
  if (images.type == EK_SAMPLE_U8)
    row_of(plane.dst, y)[at] = (uint8_t)value;
  else
    ((uint16_t *)row_of(plane.dst, y))[at] = (uint16_t)in_order(images, value);
}

/* `at` may lie up to a rim's width before the row. */
DEVICE const EkRankChannel &channel_at(const EkRankPlane &plane, int at)
{
  return plane.channels[plane.n_channels == 3 ? (at + 3 * WIDTH) % 3 : at & (plane.n_channels - 1)];
}

DEVICE Lanes load_lanes(const EkRankImages &images, const EkRankPlane &plane, int at, int y)
{
  const EkRankChannel &channel = channel_at(plane, at);
  const int offset = at - channel.offset,
            x = channel.step == 3 ? offset / 3 : offset >> channel.step / 2;
  return load_sample(images, plane, channel, x, y) |
         load_sample(images, plane, channel, x, y + HALF) << 16;
}

/* Chunks of eight samples, two to a word in the order of a row ================================= */

DEVICE uint4 in_order(const EkRankImages &images, uint4 chunk)
{
  return make_uint4(in_order(images, chunk.x), in_order(images, chunk.y), in_order(images, chunk.z),
                    in_order(images, chunk.w));
}

DEVICE uint4 load_chunk(const EkRankImages &images, const EkRankPlane &plane, int at, int y)
{
  const uint8_t *row = row_of(plane.src, ek_border_index(y, plane.height, images.border_mode));
  if (images.type != EK_SAMPLE_U8)
    return in_order(images, __ldg((const uint4 *)(row + 2 * at)));
  const uint2 bytes = __ldg((const uint2 *)(row + at));
  return make_uint4(__byte_perm(bytes.x, 0, 0x4140), __byte_perm(bytes.x, 0, 0x4342),
                    __byte_perm(bytes.y, 0, 0x4140), __byte_perm(bytes.y, 0, 0x4342));
}

DEVICE void store_chunk(const EkRankImages &images, const EkRankPlane &plane, int at, int y,
                        uint4 chunk)
{
  uint8_t *row = row_of(plane.dst, y);
  if (images.type != EK_SAMPLE_U8)
    *(uint4 *)(row + 2 * at) = in_order(images, chunk);
  else
    *(uint2 *)(row + at) =
        make_uint2(__byte_perm(chunk.x, chunk.y, 0x6420), __byte_perm(chunk.z, chunk.w, 0x6420));
}

DEVICE Lanes lows(Lanes a, Lanes b)
{
  return __byte_perm(a, b, 0x5410);
}

DEVICE Lanes highs(Lanes a, Lanes b)
{
  return __byte_perm(a, b, 0x7632);
}

/* Tiles ======================================================================================== */

/* A block's part of a plane, and the thread's column in it. */
struct Tile {
  const EkRankImages &images;
  const EkRankPlane &plane;
  int left, top;
  int rim, pitch; /* in words: the rim on each side, and a row with both */
  int column, step;
  bool filtered;

  __device__ explicit Tile(const EkRankImages &all) : images(all), plane(all.planes[blockIdx.z])
  {
    left = blockIdx.x * WIDTH;
    top = blockIdx.y * 2 * HALF;
    rim = ek_div_up(images.radius_x * plane.n_channels, CHUNK) * CHUNK;
    pitch = WIDTH + 2 * rim;
    column = left + (int)threadIdx.x == plane.spare ? threadIdx.x - 2 : threadIdx.x;
    step = channel_at(plane, left + column).step;
    filtered = channel_at(plane, left + column).filtered;
  }

  __device__ bool is_outside() const
  {
    return left >= plane.samples || top >= plane.height;
  }

  /* The word of a loaded row where the thread's window starts. */
  __device__ int window_start() const
  {
    return rim + column - images.radius_x * step;
  }
};

/* Fills `rows` rows of words, from row `y` of the plane on. Whole chunks within the plane come in
 * wide loads, and the rest sample by sample. */
DEVICE void load_tile(const Tile &tile, Lanes *words, int y, int rows)
{
  const EkRankImages &images = tile.images;
  const EkRankPlane &plane = tile.plane;
  const bool has_constant_rows =
      images.border_mode == EK_BORDER_CONSTANT && (y < 0 || y + HALF + rows > plane.height);
  const int origin = tile.left - tile.rim, first = ek_max(0, -origin);
  const int end = ek_min(tile.pitch, (plane.spare < 0 ? plane.samples : plane.spare) - origin);
  const unsigned chunks = plane.aligned && !has_constant_rows ? (end - first) / CHUNK : 0;
  const unsigned singles = tile.pitch - chunks * CHUNK;

#pragma unroll 1
  for (unsigned i = threadIdx.x; i < rows * chunks; i += WIDTH) {
    const int row = i / chunks, x = first + i % chunks * CHUNK;
    const uint4 a = load_chunk(images, plane, origin + x, y + row);
    const uint4 b = load_chunk(images, plane, origin + x, y + row + HALF);
    uint4 *to = (uint4 *)(words + row * tile.pitch + x);
    to[0] = make_uint4(lows(a.x, b.x), highs(a.x, b.x), lows(a.y, b.y), highs(a.y, b.y));
    to[1] = make_uint4(lows(a.z, b.z), highs(a.z, b.z), lows(a.w, b.w), highs(a.w, b.w));
  }
#pragma unroll 1
  for (unsigned i = WIDTH - 1 - threadIdx.x; i < rows * singles; i += WIDTH) {
    const int row = i / singles, nth = i % singles, x = nth < first ? nth : nth + chunks * CHUNK;
    words[row * tile.pitch + x] = load_lanes(images, plane, origin + x, y + row);
  }
  __syncthreads();
}

/* `results` has HALF rows of WIDTH words. Threads of unfiltered channels need not have set theirs.
 */
DEVICE void store_tile(const Tile &tile, Lanes *results)
{
  const EkRankImages &images = tile.images;
  const EkRankPlane &plane = tile.plane;
  if (!tile.filtered) {
#pragma unroll 1
    for (int row = 0; row < HALF; row++)
      results[row * WIDTH + threadIdx.x] =
          load_lanes(images, plane, tile.left + tile.column, tile.top + row);
  }
  __syncthreads();

  const Lanes *from = results + threadIdx.x * CHUNK;
  const int at = tile.left + threadIdx.x * CHUNK % WIDTH,
            y = tile.top + threadIdx.x * CHUNK / WIDTH;
  if (plane.aligned && at + CHUNK <= plane.samples) {
    const uint4 a = ((const uint4 *)from)[0], b = ((const uint4 *)from)[1];
    if (y < plane.height)
      store_chunk(images, plane, at, y,
                  make_uint4(lows(a.x, a.y), lows(a.z, a.w), lows(b.x, b.y), lows(b.z, b.w)));
    if (y + HALF < plane.height)
      store_chunk(images, plane, at, y + HALF,
                  make_uint4(highs(a.x, a.y), highs(a.z, a.w), highs(b.x, b.y), highs(b.z, b.w)));
    return;
  }
#pragma unroll 1
  for (int i = 0; i < CHUNK && at + i < plane.samples; i++) {
    if (y < plane.height)
      store_sample(images, plane, at + i, y, from[i]);
    if (y + HALF < plane.height)
      store_sample(images, plane, at + i, y + HALF, from[i] >> 16);
  }
}
