/* Borders, with rows seen as bytes. A chunk is the constant, a plain copy, or else gathered byte by
 * byte from offsets that are worked out once for all of a thread's rows.
 *
 * In place, a chunk on the picture's edge is stored whole. The bytes that other threads may be
 * reading from it keep their values. */
#include "cuda_args.h"

namespace
{

constexpr int chunk_size = EK_BORDER_CHUNK, chunk_words = chunk_size / 4;
constexpr int n_rows = EK_BORDER_THREAD_ROWS;
constexpr int block_size = EK_BORDER_BLOCK_WIDTH * EK_BORDER_BLOCK_HEIGHT;

struct Chunk {
  uint32_t words[chunk_words];
};

/* A thread's chunks. */
struct Column {
  int x; /* their first byte's place in a row; negative if it starts before */
  const uint8_t *source[n_rows]; /* the rows that they show */
  bool shown[n_rows];            /* false for a constant row, and for one with nothing to write */
  Chunk chunks[n_rows];
};

/* The chunk that starts `skip` bytes into five words. */
template <typename Load> __device__ Chunk shifted_chunk(Load word, int skip)
{
  Chunk chunk;
#pragma unroll
  for (int w = 0; w < chunk_words; w++)
    chunk.words[w] = __funnelshift_r(word(w), word(w + 1), 8 * skip);
  return chunk;
}

__device__ Chunk constant_chunk(const EkBorderPlane &plane, int x)
{
  const unsigned phase = unsigned(x + EK_BORDER_UNITS_LCM) % EK_BORDER_UNITS_LCM;
  return shifted_chunk([&](int w) { return plane.color[phase / 4 + w]; }, phase % 4);
}

__device__ void copy_aligned(Column &column, int from)
{
#pragma unroll
  for (int r = 0; r < n_rows; r++)
    if (column.shown[r]) {
      const uint4 loaded = __ldg(reinterpret_cast<const uint4 *>(column.source[r] + from));
      column.chunks[r] = {{loaded.x, loaded.y, loaded.z, loaded.w}};
    }
}

/* Reads up to a word past either end of the chunk. */
__device__ void copy_unaligned(Column &column, int from)
{
#pragma unroll
  for (int r = 0; r < n_rows; r++) {
    const uint8_t *start = column.source[r] + from;
    const int skip = int(reinterpret_cast<uintptr_t>(start) % 4);
    const uint32_t *words = reinterpret_cast<const uint32_t *>(start - skip);
    const Chunk chunk = shifted_chunk([&](int w) { return __ldg(words + w); }, skip);
    if (column.shown[r])
      column.chunks[r] = chunk;
  }
}

/* Steps through a row byte by byte, and knows the source of each with no division. */
class Walk
{
public:
  /* Starts at byte x, and stays at the unit `last` once it gets there. */
  __device__ Walk(EkAxis axis, EkBorderMode mode, int unit, int x, int last)
      : unit(unit), length(axis.length), constant(mode == EK_BORDER_CONSTANT)
  {
    const unsigned biased = x + chunk_size * unit; /* so that the division rounds down */
    const int position = min(int(biased / unit) - chunk_size, last);
    channel = int(biased % unit);
    steps = last - position;
    phase = position - axis.offset;
    period = ek_border_period(length, mode);
    turn = mode == EK_BORDER_WRAP ? 2 * period : period - (mode == EK_BORDER_REFLECT);
    if (period == 1) {
      period = turn = never;
    } else {
      phase %= period;
      phase += phase < 0 ? period : 0;
    }
  }

  /* Where in a source row the next byte lies, or -1 for the constant. */
  __device__ int next()
  {
    const int index = ek_clamp(min(phase, turn - phase), 0, length - 1);
    const int offset = constant && index != phase ? -1 : index * unit + channel;
    if (++channel == unit) {
      channel = 0;
      phase += steps-- > 0;
      phase = phase == period ? 0 : phase;
    }
    return offset;
  }

private:
  static constexpr int never = 1 << 30;
  const int unit, length;
  const bool constant;
  int channel, steps, phase, period, turn;
};

/* Moves each chunk down a word, and puts the source's bytes into the word that comes round. Every
 * load is made, needed or not, so that none waits behind a branch. */
__device__ void gather_word(Column &column, const int (&offsets)[4])
{
  uint32_t from_source = 0;
#pragma unroll
  for (int b = 0; b < 4; b++)
    from_source |= offsets[b] < 0 ? 0 : 0xffU << 8 * b;

#pragma unroll
  for (int r = 0; r < n_rows; r++) {
    uint32_t word = 0;
#pragma unroll
    for (int b = 0; b < 4; b++)
      word |= uint32_t(__ldg(column.source[r] + unsigned(max(offsets[b], 0)))) << 8 * b;

    const uint32_t *old = column.chunks[r].words, mask = column.shown[r] ? from_source : 0;
    column.chunks[r] = {{old[1], old[2], old[3], (word & mask) | (old[0] & ~mask)}};
  }
}

template <bool packed_422>
__device__ void gather(Column &column, const EkBorderArguments &job, const EkBorderSource &source,
                       int unit)
{
  Walk units(source.x, job.mode, unit, column.x, EK_MAX_SIDE);
  Walk pixels(source.luma_x, job.mode, 2, column.x, job.width - 1);

#pragma unroll
  for (int w = 0; w < chunk_words; w++) {
    int offsets[4];
#pragma unroll
    for (int b = 0; b < 4; b++) {
      const int luma = pixels.next();
      offsets[b] = units.next();
      if (packed_422 && ((column.x + b) & 1) == job.luma_parity)
        offsets[b] = luma < 0 ? luma : source.luma_start + luma;
    }
    gather_word(column, offsets);
  }
}

__device__ bool lies_within(int x, int margin, EkExtent range)
{
  return x - margin >= range.start && x + chunk_size + margin <= range.end;
}

__device__ void load(Column &column, const EkBorderArguments &job, const EkBorderSource &source,
                     int unit)
{
  const int from = column.x - source.x.offset * unit;
  const uintptr_t address = reinterpret_cast<uintptr_t>(source.plane.data) + from;

  if ((address | source.plane.stride) % chunk_size == 0 &&
      lies_within(column.x, 0, source.straight)) {
    copy_aligned(column, from);
  } else if (lies_within(column.x, 4, source.straight)) {
    copy_unaligned(column, from);
  } else if (job.luma_parity < 0) {
    gather<false>(column, job, source, unit);
  } else {
    gather<true>(column, job, source, unit);
  }
}

__device__ bool is_constant(const EkBorderArguments &job, const EkBorderSource &source, int unit,
                            int x)
{
  const int from = x - source.x.offset * unit;
  const int units = source.x.length + (job.luma_parity >= 0); /* luma may reach into one more */
  return !source.x.length ||
         (job.mode == EK_BORDER_CONSTANT && (from <= -chunk_size || from >= units * unit));
}

__device__ void store(uint8_t *row, int row_size, int x, const Chunk &chunk)
{
  const uint32_t *words = chunk.words;
  if (lies_within(x, 0, {0, row_size})) {
    *reinterpret_cast<uint4 *>(row + x) = make_uint4(words[0], words[1], words[2], words[3]);
    return;
  }
#pragma unroll
  for (int b = 0; b < chunk_size; b++)
    if (unsigned(x + b) < unsigned(row_size))
      row[x + b] = uint8_t(words[b / 4] >> 8 * (b % 4));
}

/* The short way, for chunks that are all plain copies of aligned ones. False if they are not. */
__device__ bool copy_interior(const EkBorderPlane &plane, const EkBorderSource &source,
                              uint8_t *first_row, int x, int y)
{
  constexpr int reach = (n_rows - 1) * EK_BORDER_ROW_STEP;
  const int top = y - source.y.offset;
  if (!lies_within(x, 0, source.straight) || top < 0 || top + reach >= source.y.length ||
      y + reach >= plane.rows)
    return false;

  const uint8_t *from = static_cast<const uint8_t *>(source.plane.data) +
                        top * source.plane.stride + (x - source.x.offset * plane.unit);
  if ((reinterpret_cast<uintptr_t>(from) | source.plane.stride) % chunk_size ||
      from == first_row + x)
    return false;

  uint4 chunks[n_rows];
#pragma unroll
  for (int r = 0; r < n_rows; r++)
    chunks[r] =
        __ldg(reinterpret_cast<const uint4 *>(from + r * EK_BORDER_ROW_STEP * source.plane.stride));
#pragma unroll
  for (int r = 0; r < n_rows; r++)
    *reinterpret_cast<uint4 *>(first_row + r * EK_BORDER_ROW_STEP * plane.dst.stride + x) =
        chunks[r];
  return true;
}

__device__ void write_column(const EkBorderArguments &job, const EkBorderPlane &plane,
                             const EkBorderSource &source, int y)
{
  uint8_t *const first_row = static_cast<uint8_t *>(plane.dst.data) +
                             (int(blockIdx.z) * plane.rows + y) * plane.dst.stride;
  const ptrdiff_t step = EK_BORDER_ROW_STEP * plane.dst.stride;

  Column column;
  column.x = int(blockIdx.x * EK_BORDER_BLOCK_WIDTH + threadIdx.x) * chunk_size -
             int(reinterpret_cast<uintptr_t>(first_row) % chunk_size);
  if (column.x >= plane.row_size)
    return;
  if (copy_interior(plane, source, first_row, column.x, y))
    return;

  const Chunk color = constant_chunk(plane, column.x);
  const bool straight = lies_within(column.x, 0, source.straight);
  bool wanted[n_rows], any_shown = false;
#pragma unroll
  for (int r = 0; r < n_rows; r++) {
    const int source_y = ek_axis_index(source.y, y + r * EK_BORDER_ROW_STEP, job.mode);
    column.source[r] =
        static_cast<const uint8_t *>(source.plane.data) + max(source_y, 0) * source.plane.stride;
    const bool in_place = straight && source_y >= 0 &&
                          column.source[r] == first_row + r * step + source.x.offset * plane.unit;
    wanted[r] = y + r * EK_BORDER_ROW_STEP < plane.rows && !in_place;
    column.shown[r] = wanted[r] && source_y >= 0;
    column.chunks[r] = color;
    any_shown |= column.shown[r];
  }

  if (any_shown && !is_constant(job, source, plane.unit, column.x))
    load(column, job, source, plane.unit);
#pragma unroll
  for (int r = 0; r < n_rows; r++)
    if (wanted[r])
      store(first_row + r * step, plane.row_size, column.x, column.chunks[r]);
}

} // namespace

extern "C" __global__ void __launch_bounds__(block_size)
    ek_border(const __grid_constant__ EkBorderArguments job)
{
  const int block = int(blockIdx.y);
  const int index = (block >= job.planes[1].first_block) + (block >= job.planes[2].first_block) +
                    (block >= job.planes[3].first_block);
  const EkBorderPlane &plane = job.planes[index];

  const unsigned row = (block - plane.first_block) * EK_BORDER_BLOCK_HEIGHT + threadIdx.y;
  const int y = int(row / EK_BORDER_ROW_STEP * EK_BORDER_TILE_ROWS + row % EK_BORDER_ROW_STEP);
  const int number = int(blockIdx.z) * job.n_planes + index;
  EkBorderSource source;
  if (job.uploaded_sources)
    source = job.uploaded_sources[number];
  else
    source = job.sources[number];
  write_column(job, plane, source, y);
}
