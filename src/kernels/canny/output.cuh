/* Writes Canny's results in the destination's format. */
#pragma once

#include "measure.cuh"
#include "trace.cuh"

/* The edges of four cells: eight pixels of the upper row in byte 0, and of the lower in byte 2. */
static __device__ uint32_t resolve_cells(const CannyCells &frame, int first)
{
  const uint32_t cells = *reinterpret_cast<const uint32_t *>(frame.cells + first);
  uint32_t nodes[4], edges = 0;

#pragma unroll
  for (int i = 0; i < 4; i++) {
    const uint32_t cell = cells >> 8 * i & 255;
    nodes[i] = cell && !(cell & CELL_STRONG) ? frame.parents[first + i + 1] : 0;
  }
  /* The four walks go in step, so that their loads overlap. */
  for (bool moved = true; moved;) {
    uint32_t parents[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
      parents[i] = nodes[i] ? frame.parents[nodes[i]] : 0;
    moved = false;
#pragma unroll
    for (int i = 0; i < 4; i++) {
      moved |= parents[i] && parents[i] != nodes[i];
      nodes[i] = parents[i];
    }
  }
#pragma unroll
  for (int i = 0; i < 4; i++) {
    const uint32_t cell = nodes[i] ? 0 : cells >> 8 * i;
    edges |= ((cell & 3) | (cell & 12) << 14) << 2 * i;
  }
  return edges;
}

/* The same for a thread's place in the grid, which is 32 threads wide. */
static __device__ uint32_t resolve_own_cells(const CannyCells &frame)
{
  const int column = 4 * (blockIdx.x * 32 + threadIdx.x),
            row = blockIdx.y * blockDim.y + threadIdx.y;
  return column < frame.pitch ? resolve_cells(frame, row * frame.pitch + column) : 0;
}

static __device__ void count_edges(uint32_t *total, uint32_t edges)
{
  const uint32_t count = sum_lanes(__popc(edges));
  if (threadIdx.x == 0 && count)
    atomicAdd(total, count);
}

/* For all that does not paint edges where they are found. */
extern "C" __global__ void __launch_bounds__(CANNY_THREADS)
    ek_canny_resolve(const __grid_constant__ CannyResolveArgs args)
{
  const int byte = blockIdx.x * 32 + threadIdx.x, top = 2 * (blockIdx.y * blockDim.y + threadIdx.y);
  const uint32_t edges = resolve_own_cells(args.cells);

  for (int j = 0; j < 2; j++) {
    if (byte < 4 * args.bits.pitch)
      reinterpret_cast<uint8_t *>(args.bits.words + (top + j) * args.bits.pitch)[byte] =
          static_cast<uint8_t>(edges >> 16 * j);
    if (args.row_counts)
      count_edges(args.row_counts + top + j, edges >> 16 * j & 255);
  }
  if (args.state)
    count_edges(&args.state->result.edge_pixels, edges);
}

/* Eight pixels of a row of the destination, dilated and cut to the region. They are bits 8 to 15 of
 * `near`. */
static __device__ uint32_t draw_byte(const CannyBits &bits, int frame_x, int frame_y)
{
  const int x = frame_x - bits.region.x, y = frame_y - bits.region.y;
  const int width = bits.region.width, height = bits.region.height;
  if (x <= -8 || x >= width || y < 0 || y >= height)
    return 0;

  const int word = (x - 8) >> 5;
  uint32_t near = 0, drawn = 0;
  for (int row = max(y - bits.radius, 0); row <= min(y + bits.radius, height - 1); row++) {
    const uint32_t *words = bits.words + row * bits.pitch;
    near |= __funnelshift_r(word < 0 ? 0 : words[word], word + 1 < bits.pitch ? words[word + 1] : 0,
                            (x - 8) & 31);
  }
  for (int by = -bits.radius; by <= bits.radius; by++)
    drawn |= near >> (8 + by);
  return drawn & 255U << max(-x, 0) & 255U >> max(x + 8 - width, 0);
}

static __device__ bool is_word_aligned(const void *address)
{
  return reinterpret_cast<uintptr_t>(address) % 4 == 0;
}

static __device__ uint32_t load_part(const uint8_t *from, int size)
{
  if (size >= 4 && is_word_aligned(from))
    return *reinterpret_cast<const uint32_t *>(from);
  uint32_t word = 0;
  for (int i = 0; i < min(size, 4); i++)
    word |= static_cast<uint32_t>(from[i]) << 8 * i;
  return word;
}

static __device__ void store_part(uint8_t *to, uint32_t word, int size)
{
  if (size >= 4 && is_word_aligned(to))
    *reinterpret_cast<uint32_t *>(to) = word;
  else
    for (int i = 0; i < min(size, 4); i++)
      to[i] = static_cast<uint8_t>(word >> 8 * i);
}

static __device__ uint32_t apply_stroke(const CannyStroke &stroke, uint32_t edges, uint32_t source)
{
  uint32_t hit = 0;
#pragma unroll
  for (int i = 0; i < 4; i++)
    hit |= edges & stroke.covered[i] ? 255U << 8 * i : 0;
  return (hit & (stroke.on | (source & stroke.keep_on))) |
         (~hit & (stroke.off | (source & stroke.keep_off)));
}

static __device__ uint32_t blend_word(const CannyPaintArgs &args, uint32_t source, uint32_t ink)
{
  const int bits = args.type == EK_SAMPLE_U8 ? 8 : 16;
  const uint32_t most = (1U << bits) - 1,
                 order = args.type == EK_SAMPLE_U16_SWAPPED ? 0x2301 : 0x3210;
  const uint32_t under = __byte_perm(source, 0, order), over = __byte_perm(ink, 0, order);
  uint32_t word = 0;

  for (int at = 0; at < 32; at += bits)
    word |= static_cast<uint32_t>(
                ek_blend(under >> at & most, over >> at & most, args.opacity, args.shift))
            << at;
  return __byte_perm(word, 0, order);
}

/* A warp writes its span of the plane's rows, a word for each lane at a time. `edges` are each
 * lane's resolve_cells(). No period is longer than 16 pixels or straddles them. */
template <int PERIOD>
static __device__ __forceinline__ void
paint_span(const CannyPaintArgs &args, const CannyPaintPlane &plane, uint32_t edges, int cell_row)
{
  const uint32_t sixteen = edges | __shfl_down_sync(~0U, edges, 1) << 8;
  const int start = static_cast<int>(blockIdx.x) * plane.span_size;
  const int size = min(plane.span_size, plane.row_size - start);

  for (int first = 0; 4 * first < size; first += 32) {
    const int word = first + static_cast<int>(threadIdx.x), pixel = word / PERIOD * plane.pixels;
    const uint32_t both = __shfl_sync(~0U, sixteen, pixel / 16 * 2 % 32) >> pixel % 16;
    const int x = start + 4 * word, left = plane.row_size - x;

#pragma unroll
    for (int j = 0; j < 2; j++) {
      const int y = plane.shift_y ? cell_row : 2 * cell_row + j;
      if (4 * word >= size || y >= plane.rows || j + plane.shift_y > 1)
        break;
      const uint32_t source = plane.source.data ? load_part(row_of(plane.source, y) + x, left) : 0;
      uint32_t painted = apply_stroke(plane.strokes[word % PERIOD],
                                      plane.shift_y ? both | both >> 16 : both >> 16 * j, source);
      if (args.opacity < EK_FULL_OPACITY)
        painted = blend_word(args, source, painted);
      if (plane.spare_luma && left == 4)
        painted = __byte_perm(painted, 0, plane.spare_luma == 2 ? 0x3010 : 0x1210);
      store_part(row_of(plane.to, y) + x, painted, left);
    }
  }
}

/* Four bits as four bytes of all ones or zeros. */
static __device__ uint32_t spread_bits(uint32_t bits)
{
  return ((bits & 15) * 0x204081 & 0x01010101) * 255;
}

/* For a plane that is plain, each thread stores its own eight pixels of two rows. */
static __device__ void paint_own_bytes(const CannyPaintPlane &plane, uint32_t edges, int x,
                                       int cell_row)
{
  const uint32_t on = plane.strokes[0].on, off = plane.strokes[0].off;

#pragma unroll
  for (int j = 0; j < 2; j++) {
    const uint32_t first = spread_bits(edges >> 16 * j),
                   second = spread_bits(edges >> (16 * j + 4));
    if (x < plane.row_size && 2 * cell_row + j < plane.rows)
      *reinterpret_cast<uint2 *>(row_of(plane.to, 2 * cell_row + j) + x) =
          make_uint2((first & on) | (~first & off), (second & on) | (~second & off));
  }
}

/* Blocks are 32 threads wide. */
extern "C" __global__ void __launch_bounds__(CANNY_THREADS)
    ek_canny_paint(const __grid_constant__ CannyPaintArgs args)
{
  const int x = 8 * (blockIdx.x * 32 + threadIdx.x), row = blockIdx.y * blockDim.y + threadIdx.y;
  const uint32_t edges = args.cells.cells ? resolve_own_cells(args.cells)
                                          : draw_byte(args.bits, x, 2 * row) |
                                                draw_byte(args.bits, x, 2 * row + 1) << 16;

  for (int p = 0; p < args.n_planes; p++) {
    const CannyPaintPlane &plane = args.planes[p];
    if (plane.is_plain)
      paint_own_bytes(plane, edges, x, row);
    else if (plane.period == 1)
      paint_span<1>(args, plane, edges, row);
    else if (plane.period == 2)
      paint_span<2>(args, plane, edges, row);
    else
      paint_span<3>(args, plane, edges, row);
  }

  if (args.state)
    count_edges(&args.state->result.edge_pixels, edges);
}

/* A thread for each pixel writes the samples that start there. */
extern "C" __global__ void ek_canny_shade(const __grid_constant__ CannyShadeArgs args)
{
  const EkFormat &format = args.to.format;
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= args.width || y >= args.to.height)
    return;

  const int column = min(x, args.to.width - 1) - args.region.x, row = y - args.region.y;
  const bool inside =
      column >= 0 && column < args.region.width && row >= 0 && row < args.region.height;
  const uint32_t level = inside ? args.levels[row * args.region.width + column] : 0;
  for (int c = 0; c < format.n_components; c++) {
    const EkComponent &component = format.components[c];
    if (x % (1 << component.shift_x) || y % (1 << component.shift_y))
      continue;
    const uint32_t value = format.n_components == 1
                               ? min(level, args.white.u[0])
                               : ek_shade(min(level, 255U), args.black.u[c], args.white.u[c]);
    const EkPlane &plane = args.to.planes[component.plane];
    const int sample = component.offset + (x >> component.shift_x) * component.step;
    if (format.type == EK_SAMPLE_U8)
      row_of(plane, y >> component.shift_y)[sample] = static_cast<uint8_t>(value);
    else
      row_of<uint16_t>(plane, y >> component.shift_y)[sample] = static_cast<uint16_t>(
          __byte_perm(value << format.shift, 0, format.type == EK_SAMPLE_U16 ? 0x10 : 0x01));
  }
}
