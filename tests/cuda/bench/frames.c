#include "frames.h"

#include <math.h>
#include <stdlib.h>

#include "core/image.h"

enum {
  PITCH = 512, /* as in GStreamer's CUDA memory */
  UNWRITTEN = 0x3c,
};

static size_t row_bytes(const EkImage *image)
{
  size_t size = 0;
  for (int plane = 0; plane < ek_plane_count(&image->format); plane++)
    size += ek_plane_row_size(image, plane) * ek_plane_rows(image, plane);
  return size;
}

static EkImage moved_to(EkImage image, uintptr_t address, EkMemory memory)
{
  for (int plane = 0; plane < 4; plane++)
    if (image.planes[plane].stride)
      image.planes[plane].data = (void *)(address + (uintptr_t)image.planes[plane].data);
  image.memory = memory;
  return image;
}

/* Each byte of a pixel gets the pixel's grey. */
static void draw_source(const EkImage *image, Content content)
{
  uint8_t *grey = content_new(content, (EkSize){image->width, image->height});
  const unsigned low_byte_mask = 0xff << image->format.shift;
  for (int plane = 0; plane < ek_plane_count(&image->format); plane++) {
    const unsigned row_size = ek_plane_row_size(image, plane), rows = ek_plane_rows(image, plane);
    for (unsigned y = 0; y < rows; y++) {
      const uint8_t *from = grey + y * image->height / rows * image->width;
      uint8_t *to = ek_row(&image->planes[plane], (int)y);
      for (unsigned x = 0; x < row_size; x++)
        to[x] = from[x * image->width / row_size] & (x % 2 ? 0xff : low_byte_mask);
    }
  }
  free(grey);
}

static void fill_sets(const Frames *frames)
{
  const EkImage first = moved_to(frames->source, (uintptr_t)frames->expected, EK_MEMORY_HOST);
  memset(frames->expected, UNWRITTEN, frames->set_size);
  draw_source(&first, frames->row.content);
  for (int i = 1; i < frames->row.n_sources; i++)
    memcpy(frames->expected + i * frames->source_size, frames->expected, frames->source_size);

  CU(cuMemcpyHtoDAsync, frames->device, frames->expected, frames->set_size, frames->stream);
  for (int set = 1; set < frames->n_sets; set++)
    CU(cuMemcpyDtoDAsync, frames_set(frames, set), frames->device, frames->set_size,
       frames->stream);
  CU(cuStreamSynchronize, frames->stream);
}

Frames frames_new(Row row, size_t room, CUstream stream)
{
  Frames frames = {
      .row = row,
      .source = {*row.format, row.size.width, row.size.height, .meaning = row.meaning},
      .dst = {*row.dst_format, row.dst_size.width, row.dst_size.height * row.count,
              .memory = EK_MEMORY_HOST},
      .stream = stream,
  };
  if (row.dst_format == row.format)
    frames.dst.meaning = row.meaning;
  frames.source_size = ek_image_pack(&frames.source, 0, PITCH);
  frames.dst_offset = frames.source_size * row.n_sources;
  const size_t dst_size = ek_image_pack(&frames.dst, frames.dst_offset, row.is_tensor ? 1 : PITCH);
  frames.set_size = frames.dst_offset + ek_round_up(dst_size, PITCH);
  frames.moved = row_bytes(&frames.source) * row.n_sources + row_bytes(&frames.dst);
  frames.n_sets = (int)(room / (frames.moved + 1) + 1);

  frames.expected = malloc(frames.set_size);
  frames.found = malloc(frames.set_size);
  CHECK(frames.expected && frames.found);
  CU(cuMemAlloc, &frames.device, frames.n_sets * frames.set_size);
  fill_sets(&frames);
  return frames;
}

void frames_free(Frames *frames)
{
  CU(cuStreamSynchronize, frames->stream);
  CU(cuMemFree, frames->device);
  free(frames->expected);
  free(frames->found);
}

void frames_describe(Call *call, const Frames *frames, uintptr_t address, EkMemory memory)
{
  call->row = &frames->row;
  call->dst = moved_to(frames->dst, address, memory);
  for (int i = 0; i < frames->row.n_sources; i++)
    call->sources[i] = moved_to(frames->source, address + i * frames->source_size, memory);
}

/* Comparing ==================================================================================== */

void frames_spoil_dst(const Frames *frames)
{
  CU(cuMemsetD8Async, frames->device + frames->dst_offset, UNWRITTEN,
     frames->set_size - frames->dst_offset, frames->stream);
}

static void download_dst(const Frames *frames)
{
  CU(cuMemcpyDtoHAsync, frames->found + frames->dst_offset, frames->device + frames->dst_offset,
     frames->set_size - frames->dst_offset, frames->stream);
  CU(cuStreamSynchronize, frames->stream);
}

bool frames_are_equal(const Frames *frames)
{
  download_dst(frames);
  return memcmp(frames->found + frames->dst_offset, frames->expected + frames->dst_offset,
                frames->set_size - frames->dst_offset) == 0;
}

static double sample_at(const EkImage *image, int plane, size_t x, int y)
{
  const void *row = ek_row(&image->planes[plane], y);
  return image->format.type == EK_SAMPLE_F32 ? ((const float *)row)[x]
                                             : (float)((const uint8_t *)row)[x];
}

static double correlation(const EkImage *first, const EkImage *second, int plane)
{
  const size_t width =
      ek_plane_row_size(first, plane) / (first->format.type == EK_SAMPLE_F32 ? sizeof(float) : 1);
  double n = 0, sum_a = 0, sum_b = 0, sum_aa = 0, sum_ab = 0, sum_bb = 0;
  bool is_equal = true;
  for (int y = 0; y < ek_plane_rows(first, plane); y++)
    for (size_t x = 0; x < width; x++) {
      const double a = sample_at(first, plane, x, y), b = sample_at(second, plane, x, y);
      n++, sum_a += a, sum_b += b, sum_aa += a * a, sum_ab += a * b, sum_bb += b * b;
      is_equal &= a == b;
    }
  const double spreads = (sum_aa - sum_a * sum_a / n) * (sum_bb - sum_b * sum_b / n);
  return is_equal ? 1 : spreads > 0 ? (sum_ab - sum_a * sum_b / n) / sqrt(spreads) : 0;
}

double frames_likeness(const Frames *frames)
{
  download_dst(frames);
  const EkImage expected = moved_to(frames->dst, (uintptr_t)frames->expected, EK_MEMORY_HOST);
  const EkImage found = moved_to(frames->dst, (uintptr_t)frames->found, EK_MEMORY_HOST);
  double least = 1;
  for (int plane = 0; plane < ek_plane_count(&expected.format); plane++)
    least = fmin(least, correlation(&expected, &found, plane));
  return least;
}
