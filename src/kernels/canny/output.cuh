/* Writes Canny's results in the destination's format. */
#pragma once

#include "input.cuh"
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

/* A warp writes its span of the plane's rows, a word for each lane at a time. `edges` are each
 * lane's resolve_cells(). No period is longer than 16 pixels or straddles them. */
template <int PERIOD>
static __device__ __forceinline__ void paint_span(const CannyPaintPlane &plane, uint32_t edges,
                                                  int cell_row)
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
      if (plane.spare_luma && left == 4)
        painted = __byte_perm(painted, 0, plane.spare_luma == 2 ? 0x3010 : 0x1210);
      store_part(row_of(plane.to, y) + x, painted, left);
    }
  }
}

/* Blocks are 32 threads wide. */
extern "C" __global__ void __launch_bounds__(CANNY_THREADS)
    ek_canny_paint(const __grid_constant__ CannyPaintArgs args)
{
  const int column = 4 * (blockIdx.x * 32 + threadIdx.x),
            row = blockIdx.y * blockDim.y + threadIdx.y;
  const uint32_t edges =
      column < args.cells.pitch ? resolve_cells(args.cells, row * args.cells.pitch + column) : 0;

  for (int p = 0; p < args.n_planes; p++) {
    const CannyPaintPlane &plane = args.planes[p];
    if (plane.period == 1)
      paint_span<1>(plane, edges, row);
    else if (plane.period == 2)
      paint_span<2>(plane, edges, row);
    else
      paint_span<3>(plane, edges, row);
  }

  if (args.state) {
    uint32_t count = __popc(edges);
    for (int reach = 16; reach > 0; reach /= 2)
      count += __shfl_xor_sync(~0U, count, reach);
    if (threadIdx.x == 0 && count)
      atomicAdd(&args.state->result.edge_pixels, count);
  }
}

/* A thread for each pixel writes the samples that start there. */
extern "C" __global__ void ek_canny_shade(const __grid_constant__ CannyShadeArgs args)
{
  const EkFormat &format = args.to.format;
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= args.width || y >= args.to.height)
    return;

  const uint32_t level = args.levels[y * args.to.width + min(x, args.to.width - 1)];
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
