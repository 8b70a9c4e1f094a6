/* Writes Canny's results in the destination's format. */
#pragma once

#include "measure.cuh"
#include "trace.cuh"

/* The edges of four cells: eight pixels of the upper row in byte 0, and of the lower in byte 2. */
static __device__ uint32_t resolve_cells(const CannyCells &frame, int first)
{
  const uint32_t cells = *reinterpret_cast<const uint32_t *>(frame.cells + first);
  uint32_t kept = cells;
  Walk<false> walks[4];

#pragma unroll
  for (int i = 0; i < 4; i++) {
    const uint32_t cell = cells >> 8 * i & 255;
    walks[i] = {frame.parents, cell - 1 < CELL_STRONG - 1 ? frame.parents[first + i + 1] : 0};
  }
  /* The four walks go in step, so that their loads overlap. Each ends at node 0 or another root. */
  while (walks[0].node | walks[1].node | walks[2].node | walks[3].node) {
    uint32_t parents[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
      parents[i] = walks[i].parent();
#pragma unroll
    for (int i = 0; i < 4; i++) {
      const bool is_weak = parents[i] && parents[i] == walks[i].node;
      walks[i].climb(parents[i]);
      kept &= is_weak ? ~(255U << 8 * i) : ~0U;
      walks[i].node = is_weak ? 0 : parents[i];
    }
  }

  /* A product brings a pair of bits from each byte together in the top one. */
  const uint32_t upper = (kept & 0x03030303) * 0x01041040, lower = (kept & 0x0c0c0c0c) * 0x00410410;
  return upper >> 24 | lower >> 24 << 16;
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
  add_lanes(total, static_cast<uint32_t>(__popc(edges)));
}

/* For all that does not paint edges where they are found. */
extern "C" __global__ void __launch_bounds__(CANNY_THREADS)
    ek_canny_resolve(const __grid_constant__ CannyResolveArgs args)
{
  ek_follow_last_kernel();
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

/* `hit` has all ones in the bytes that an edge covers. */
static __device__ uint32_t ink_word(const CannyStroke &stroke, uint32_t hit, uint32_t source)
{
  return (hit & (stroke.on | (source & stroke.keep_on))) |
         (~hit & (stroke.off | (source & stroke.keep_off)));
}

static __device__ uint32_t apply_stroke(const CannyStroke &stroke, uint32_t edges, uint32_t source)
{
  uint32_t hit = 0;
#pragma unroll
  for (int i = 0; i < 4; i++)
    hit |= edges & stroke.covered[i] ? 255U << 8 * i : 0;
  return ink_word(stroke, hit, source);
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

static __device__ void paint_eight(const CannyPaintPlane &plane, uint32_t edges, int x, int y)
{
  if (x >= plane.row_size || y >= plane.rows)
    return;
  const uint2 source =
      plane.source.data ? row_of<uint2>(plane.source, y)[x / 8U] : make_uint2(0, 0);
  row_of<uint2>(plane.to, y)[x / 8U] =
      make_uint2(ink_word(plane.strokes[0], spread_bits(edges), source.x),
                 ink_word(plane.strokes[0], spread_bits(edges >> 4), source.y));
}

/* For a plane that is plain, each thread stores its own eight pixels of two rows. */
static __device__ __forceinline__ void paint_own_bytes(const CannyPaintPlane &plane, uint32_t edges,
                                                       int x, int cell_row)
{
  if (plane.shift_x)
    edges = ((edges | edges >> 1) & 0x550055) * 3;
  if (plane.shift_y) {
    paint_eight(plane, edges | edges >> 16, x, cell_row);
  } else {
    paint_eight(plane, edges, x, 2 * cell_row);
    paint_eight(plane, edges >> 16, x, 2 * cell_row + 1);
  }
}

/* Blocks are 32 threads wide. */
extern "C" __global__ void __launch_bounds__(CANNY_THREADS)
    ek_canny_paint(const __grid_constant__ CannyPaintArgs args)
{
  ek_follow_last_kernel();
  const int x = 8 * (blockIdx.x * 32 + threadIdx.x), row = blockIdx.y * blockDim.y + threadIdx.y;
  const uint32_t edges = args.cells.cells ? resolve_own_cells(args.cells)
                                          : draw_byte(args.bits, x, 2 * row) |
                                                draw_byte(args.bits, x, 2 * row + 1) << 16;

  /* Unrolled, the plain planes' arguments lie at fixed places. */
#pragma unroll
  for (int p = 0; p < 4; p++)
    if (p < args.n_plain)
      paint_own_bytes(args.planes[p], edges, x, row);

  for (int p = args.n_plain; p < args.n_planes; p++) {
    const CannyPaintPlane &plane = args.planes[p];
    if (plane.period == 1)
      paint_span<1>(args, plane, edges, row);
    else if (plane.period == 2)
      paint_span<2>(args, plane, edges, row);
    else
      paint_span<3>(args, plane, edges, row);
  }

  if (args.state)
    count_edges(&args.state->result.edge_pixels, edges);
}

static __device__ bool has_sample_at(const EkComponent &component, int x, int y)
{
  return x % (1 << component.shift_x) == 0 && y % (1 << component.shift_y) == 0;
}

/* That of component c at the pixel (x, y). */
template <class Sample>
static __device__ Sample &sample_at(const EkImage &image, int c, int x, int y)
{
  const EkComponent &component = image.format.components[c];
  return row_of<Sample>(
      image.planes[component.plane],
      y >> component.shift_y)[component.offset + (x >> component.shift_x) * component.step];
}

/* Between the stored byte order of a 16-bit sample and the device's. */
static __device__ uint32_t reorder(uint32_t sample, EkSampleType type)
{
  return __byte_perm(sample, 0, type == EK_SAMPLE_U16 ? 0x4410 : 0x4401);
}

static __device__ uint32_t load_sample(const EkImage &image, int c, int x, int y)
{
  return image.format.type == EK_SAMPLE_U8
             ? sample_at<uint8_t>(image, c, x, y)
             : reorder(sample_at<uint16_t>(image, c, x, y), image.format.type);
}

static __device__ void store_sample(const EkImage &image, int c, int x, int y, uint32_t value)
{
  if (image.format.type == EK_SAMPLE_U8)
    sample_at<uint8_t>(image, c, x, y) = static_cast<uint8_t>(value);
  else
    sample_at<uint16_t>(image, c, x, y) = static_cast<uint16_t>(reorder(value, image.format.type));
}

/* Here and in the next kernel, a thread for each pixel writes the samples that start there. */
extern "C" __global__ void ek_canny_show(const __grid_constant__ CannyShowArgs args)
{
  ek_follow_last_kernel();
  const EkFormat &format = args.to.format;
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= args.to.width || y >= args.to.height)
    return;

  const EkShowing showing = ek_showing(range_of(args.range), args.black_and_white);
#pragma unroll
  for (int c = 0; c < 4; c++) {
    if (c >= format.n_components || !has_sample_at(format.components[c], x, y))
      continue;
    const int stored = static_cast<int>(load_sample(args.from, c, x, y));
    store_sample(args.to, c, x, y,
                 c < args.n_shown
                     ? ek_shown_sample(stored >> format.shift, &showing) << format.shift
                     : stored);
  }
}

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
    if (!has_sample_at(format.components[c], x, y))
      continue;
    const uint32_t value = format.n_components == 1
                               ? min(level, args.white.u[0])
                               : ek_shade(min(level, 255U), args.black.u[c], args.white.u[c]);
    store_sample(args.to, c, x, y, value << format.shift);
  }
}
