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

/* Where a thread's chunks lie. */
struct Column {
  int x;          /* their first byte's place in a row; negative if it starts before */
  uint8_t *first; /* that byte of the first row */
  const uint8_t *source[n_rows]; /* the rows that they show */
  bool wanted[n_rows];           /* false for a row with nothing to write */
  bool shown[n_rows];            /* false for a constant row too */
};

__device__ bool lies_within(int x, int size, EkExtent range)
{
  return x >= range.start && x + size <= range.end;
}

/* Loading and storing ========================================================================== */

/* The four bytes of a constant row from x on. */
__device__ uint32_t constant_word(const EkBorderPlane &plane, int x)
{
  const unsigned phase = unsigned(x + EK_BORDER_UNITS_LCM) % EK_BORDER_UNITS_LCM;
  return __funnelshift_r(plane.color[phase / 4], plane.color[phase / 4 + 1], 8 * phase);
}

/* The chunk that starts `skip` bytes into five words. */
template <typename Load> __device__ uint4 shifted_chunk(Load word, unsigned skip)
{
  const auto shifted = [&](int w) { return __funnelshift_r(word(w), word(w + 1), 8 * skip); };
  return make_uint4(shifted(0), shifted(1), shifted(2), shifted(3));
}

__device__ uint4 constant_chunk(const EkBorderPlane &plane, int x)
{
  const unsigned phase = unsigned(x + EK_BORDER_UNITS_LCM) % EK_BORDER_UNITS_LCM;
  return shifted_chunk([&](int w) { return plane.color[phase / 4 + w]; }, phase % 4);
}

/* Loads a chunk from each of the places that `from` gives. Unless they are aligned, it reads up to
 * a word past either end. */
template <typename From>
__device__ void load_chunks(uint4 (&chunks)[n_rows], bool aligned, From from)
{
  if (aligned) {
#pragma unroll
    for (int r = 0; r < n_rows; r++)
      chunks[r] = __ldg(reinterpret_cast<const uint4 *>(from(r)));
    return;
  }
#pragma unroll
  for (int r = 0; r < n_rows; r++) {
    const unsigned skip = reinterpret_cast<uintptr_t>(from(r)) % 4;
    const uint32_t *words = reinterpret_cast<const uint32_t *>(from(r) - skip);
    chunks[r] = shifted_chunk([&](int w) { return __ldg(words + w); }, skip);
  }
}

/* Whether load_chunks() may read the chunk at x. */
__device__ bool is_plain_copy(const EkBorderSource &source, int x, bool aligned)
{
  const int margin = aligned ? 0 : 4;
  return lies_within(x - margin, chunk_size + 2 * margin, source.straight);
}

__device__ uint8_t *below(const EkBorderPlane &plane, uint8_t *first, int r)
{
  return first + r * EK_BORDER_ROW_STEP * plane.dst.stride;
}

/* Writes those bytes of each row's word that lie within the row. */
template <typename Word>
__device__ void store_words(const EkBorderPlane &plane, const Column &column, int w, Word word)
{
  const int x = column.x + 4 * w;
  if (lies_within(x, 4, {0, plane.row_size})) {
#pragma unroll
    for (int r = 0; r < n_rows; r++)
      if (column.wanted[r])
        reinterpret_cast<uint32_t *>(below(plane, column.first, r))[w] = word(r);
    return;
  }
#pragma unroll 1
  for (int b = max(-x, 0); b < min(plane.row_size - x, 4); b++)
#pragma unroll
    for (int r = 0; r < n_rows; r++)
      if (column.wanted[r])
        below(plane, column.first, r)[4 * w + b] = uint8_t(word(r) >> 8 * b);
}

/* Gathering ==================================================================================== */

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

/* Puts the source's bytes over the constant. Every load is made, needed or not, so that none waits
 * behind a branch. */
__device__ void gather_words(uint32_t (&words)[n_rows], const Column &column,
                             const int (&offsets)[4], uint32_t color)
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

    const uint32_t mask = column.shown[r] ? from_source : 0;
    words[r] = (word & mask) | (color & ~mask);
  }
}

/* A word at a time, since whole chunks would take too many registers. */
template <bool packed_422>
__device__ void gather(const Column &column, const EkBorderArguments &job,
                       const EkBorderPlane &plane, const EkBorderSource &source)
{
  Walk units(source.x, job.mode, plane.unit, column.x, EK_MAX_SIDE);
  Walk pixels(source.luma_x, job.mode, 2, column.x, job.width - 1);

#pragma unroll 1
  for (int w = 0; w < chunk_words; w++) {
    int offsets[4];
#pragma unroll
    for (int b = 0; b < 4; b++) {
      const int luma = pixels.next();
      offsets[b] = units.next();
      if (packed_422 && ((column.x + b) & 1) == job.luma_parity)
        offsets[b] = luma < 0 ? luma : source.luma_start + luma;
    }
    uint32_t words[n_rows];
    gather_words(words, column, offsets, constant_word(plane, column.x + 4 * w));
    store_words(plane, column, w, [&](int r) { return words[r]; });
  }
}

/* A thread's work ============================================================================== */

__device__ bool is_constant(const EkBorderArguments &job, const EkBorderSource &source, int unit,
                            int x)
{
  const int from = x - source.x.offset * unit;
  const int units = source.x.length + (job.luma_parity >= 0); /* luma may reach into one more */
  return !source.x.length ||
         (job.mode == EK_BORDER_CONSTANT && (from <= -chunk_size || from >= units * unit));
}

__device__ void write_constant(const Column &column, const EkBorderPlane &plane)
{
  if (lies_within(column.x, chunk_size, {0, plane.row_size})) {
    const uint4 color = constant_chunk(plane, column.x);
#pragma unroll
    for (int r = 0; r < n_rows; r++)
      if (column.wanted[r])
        *reinterpret_cast<uint4 *>(below(plane, column.first, r)) = color;
    return;
  }
#pragma unroll 1
  for (int w = 0; w < chunk_words; w++) {
    const uint32_t color = constant_word(plane, column.x + 4 * w);
    store_words(plane, column, w, [&](int) { return color; });
  }
}

/* False unless the chunks are plain copies. */
__device__ bool copy(const Column &column, const EkBorderPlane &plane, const EkBorderSource &source)
{
  const int from = column.x - source.x.offset * plane.unit;
  const uintptr_t address = reinterpret_cast<uintptr_t>(source.plane.data) + from;
  const bool aligned = (address | source.plane.stride) % chunk_size == 0;
  if (!is_plain_copy(source, column.x, aligned))
    return false;

  uint4 chunks[n_rows];
  load_chunks(chunks, aligned, [&](int r) { return column.source[r] + from; });
  const uint4 color = constant_chunk(plane, column.x);
#pragma unroll
  for (int r = 0; r < n_rows; r++)
    if (column.wanted[r])
      *reinterpret_cast<uint4 *>(below(plane, column.first, r)) =
          column.shown[r] ? chunks[r] : color;
  return true;
}

/* The short way, for plain copies from rows that all lie within the picture. False for others. */
__device__ bool copy_interior(const Column &column, const EkBorderPlane &plane,
                              const EkBorderSource &source, int y)
{
  constexpr int reach = (n_rows - 1) * EK_BORDER_ROW_STEP;
  const int top = y - source.y.offset;
  if (top < 0 || top + reach >= source.y.length || y + reach >= plane.rows)
    return false;

  const uint8_t *from = static_cast<const uint8_t *>(source.plane.data) +
                        top * source.plane.stride + (column.x - source.x.offset * plane.unit);
  const bool aligned = reinterpret_cast<uintptr_t>(from) % chunk_size == 0;
  if (from == column.first || !is_plain_copy(source, column.x, aligned))
    return false;

  uint4 chunks[n_rows];
  load_chunks(chunks, aligned,
              [&](int r) { return from + r * EK_BORDER_ROW_STEP * source.plane.stride; });
#pragma unroll
  for (int r = 0; r < n_rows; r++)
    *reinterpret_cast<uint4 *>(below(plane, column.first, r)) = chunks[r];
  return true;
}

__device__ void write_column(const EkBorderArguments &job, const EkBorderPlane &plane,
                             const EkBorderSource &source, int y)
{
  uint8_t *const first_row = static_cast<uint8_t *>(plane.dst.data) +
                             (int(blockIdx.z) * plane.rows + y) * plane.dst.stride;
  Column column;
  column.x = int(blockIdx.x * EK_BORDER_BLOCK_WIDTH + threadIdx.x) * chunk_size -
             int(reinterpret_cast<uintptr_t>(first_row) % chunk_size);
  column.first = first_row + column.x;
  if (column.x >= plane.row_size || copy_interior(column, plane, source, y))
    return;

  const bool straight = lies_within(column.x, chunk_size, source.straight);
  bool any_shown = false;
#pragma unroll
  for (int r = 0; r < n_rows; r++) {
    const int source_y = ek_axis_index(source.y, y + r * EK_BORDER_ROW_STEP, job.mode);
    column.source[r] =
        static_cast<const uint8_t *>(source.plane.data) + max(source_y, 0) * source.plane.stride;
    const bool in_place =
        straight && source_y >= 0 &&
        column.source[r] == below(plane, first_row, r) + source.x.offset * plane.unit;
    column.wanted[r] = y + r * EK_BORDER_ROW_STEP < plane.rows && !in_place;
    column.shown[r] = column.wanted[r] && source_y >= 0;
    any_shown |= column.shown[r];
  }

  if (!any_shown || is_constant(job, source, plane.unit, column.x))
    write_constant(column, plane);
  else if (copy(column, plane, source))
    return;
  else if (job.luma_parity < 0)
    gather<false>(column, job, plane, source);
  else
    gather<true>(column, job, plane, source);
}

} // namespace

/* With 8 blocks on each multiprocessor, an H100 starts all of a 1080p frame at once. */
extern "C" __global__ void __launch_bounds__(block_size, 8)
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
