/* Moves samples between images and shared memory, for the kernels of rank.cu.
 *
 * A tile holds a plane's samples as they lie, two to a word: one from its upper half and the one
 * that is HALF rows below. So a neighbour in any direction is a whole word away, and one
 * instruction compares both. */
#pragma once

#include "lanes.cuh"

constexpr int WIDTH = EK_RANK_TILE_WIDTH, HALF = EK_RANK_TILE_HEIGHT / 2, CHUNK = EK_RANK_CHUNK;
static_assert(WIDTH / CHUNK * HALF == WIDTH, "each thread stores one chunk");

/* Single samples =============================================================================== */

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

/* Holes ======================================================================================== */

/* The invalid value becomes the greatest, and those above it close up. For a maximum, the order is
 * turned round first, so that it becomes a minimum. */
struct Holes {
  Lanes flip, invalid;

  __device__ Holes(int value, bool upside_down)
      : flip(upside_down ? UINT32_MAX : 0), invalid(lanes_splat(value) ^ flip)
  {
  }

  /* 1 in the lanes where a > b. */
  static __device__ Lanes exceeds(Lanes a, Lanes b)
  {
    return __vminu2(__vmaxu2(a, b) - b, lanes_splat(1));
  }

  /* All ones in the lanes where a == b. */
  static __device__ Lanes matches(Lanes a, Lanes b)
  {
    return ~(__vminu2(a ^ b, lanes_splat(1)) * UINT16_MAX);
  }

  __device__ Lanes encoded(Lanes samples) const
  {
    samples ^= flip;
    return (samples - exceeds(samples, invalid)) | matches(samples, invalid);
  }

  __device__ Lanes decoded(Lanes codes) const
  {
    const Lanes is_hole = matches(codes, UINT32_MAX);
    const Lanes steps = (exceeds(invalid, codes) ^ lanes_splat(1)) & ~is_hole;
    return lanes_select(is_hole, invalid, codes + steps) ^ flip;
  }
};

/* Loading and storing ========================================================================== */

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

/* For the rows that load_tile() has filled. */
DEVICE void encode_tile(const Tile &tile, Lanes *words, int rows, const Holes &holes)
{
#pragma unroll 1
  for (int i = threadIdx.x; i < rows * tile.pitch / 2; i += WIDTH) {
    uint2 &pair = ((uint2 *)words)[i];
    pair = make_uint2(holes.encoded(pair.x), holes.encoded(pair.y));
  }
  __syncthreads();
}

/* Copies a tile of a plane that is not filtered, if it is all whole chunks. */
DEVICE bool copy_tile(const Tile &tile)
{
  const EkRankPlane &plane = tile.plane;
  if (plane.filtered || !plane.aligned || plane.spare >= 0 ||
      ek_min(WIDTH, plane.samples - tile.left) % CHUNK)
    return false;

  const int at = tile.left + threadIdx.x * CHUNK % WIDTH,
            y = tile.top + threadIdx.x * CHUNK / WIDTH;
  if (at >= plane.samples || y >= plane.height)
    return true;
  const int lower = y + HALF < plane.height ? y + HALF : y;
  const uint4 a = load_chunk(tile.images, plane, at, y),
              b = load_chunk(tile.images, plane, at, lower);
  store_chunk(tile.images, plane, at, y, a);
  store_chunk(tile.images, plane, at, lower, b);
  return true;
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
