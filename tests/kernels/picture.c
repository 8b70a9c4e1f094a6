#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"

/* A plane's bytes from its lowest address to its highest, between guard pages. */
typedef struct {
  uint8_t *mapping, *bytes, *on_device;
  size_t mapping_size, size, device_offset;
} Block;

struct Picture {
  EkImage host, device;
  Block blocks[4];
  int n_planes;
  Picture *next;
};

/* Making a picture is no check of the library. */
#define REQUIRE(condition) ((condition) ? (void)0 : fail("the test's own %s", #condition))

static Picture *pictures;

static Picture *picture_add(void)
{
  Picture *picture = calloc(1, sizeof *picture);
  REQUIRE(picture);
  picture->next = pictures;
  return pictures = picture;
}

static void block_map(Block *block, size_t size)
{
  const size_t page = (size_t)sysconf(_SC_PAGESIZE), inner = (size + page - 1) / page * page;
  uint8_t *mapping = mmap(NULL, inner + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(mapping != MAP_FAILED);
  *block = (Block){.mapping = mapping, .mapping_size = inner + 2 * page, .size = size};
  REQUIRE(mprotect(mapping + page, inner, PROT_READ | PROT_WRITE) == 0);
  block->bytes = mapping + page + (random_in(0, 1) ? inner - size : 0);
}

static void plane_new(Picture *picture, int plane, size_t row_size, int rows, int granule)
{
  const int kind = random_in(0, 3);
  const size_t pitch = kind == 0   ? row_size
                       : kind == 1 ? (row_size + 63) / 64 * 64
                                   : row_size + (size_t)granule * random_in(1, 19);
  Block *block = &picture->blocks[plane];
  block_map(block, (rows - 1) * pitch + row_size);
  for (size_t i = 0; i < block->size; i++)
    block->bytes[i] = (uint8_t)random_bits();

  picture->host.planes[plane] =
      random_in(0, 7) ? (EkPlane){block->bytes, (ptrdiff_t)pitch}
                      : (EkPlane){block->bytes + (rows - 1) * pitch, -(ptrdiff_t)pitch};
}

bool pictures_keep_samples_aligned, pictures_keep_rows_aligned;

Picture *picture_new_meaning(const EkFormat *format, int width, int height, EkMeaning meaning)
{
  Picture *picture = picture_add();
  const int sample_size = ref_sample_size(format->type);
  picture->host =
      (EkImage){.format = *format, .width = width, .height = height, .meaning = meaning};

  /* Last component first: for packed 4:2:2, chroma decides the size of a row. */
  for (int c = format->n_components - 1; c >= 0; c--) {
    const EkComponent *component = &format->components[c];
    if (picture->blocks[component->plane].mapping)
      continue;
    const bool has_extra_row =
        meaning.fields == EK_FIELDS_INTERLEAVED && component->shift_y && height % 4 == 2;
    picture->n_planes++;
    plane_new(picture, component->plane,
              (size_t)ref_width(&picture->host, c) * component->step * sample_size,
              ref_height(&picture->host, c) + has_extra_row,
              pictures_keep_rows_aligned      ? 16
              : pictures_keep_samples_aligned ? sample_size
                                              : 1);
  }
  return picture;
}

Picture *picture_new(const EkFormat *format, int width, int height)
{
  return picture_new_meaning(format, width, height, (EkMeaning){0});
}

EkMeaning *picture_meaning(Picture *picture)
{
  return &picture->host.meaning;
}

static ptrdiff_t top_row_offset(const Picture *picture, int plane)
{
  return (uint8_t *)picture->host.planes[plane].data - picture->blocks[plane].bytes;
}

Picture *picture_clone(const Picture *picture)
{
  Picture *clone = picture_add();
  clone->host = picture->host;
  clone->n_planes = picture->n_planes;
  for (int p = 0; p < picture->n_planes; p++) {
    block_map(&clone->blocks[p], picture->blocks[p].size);
    memcpy(clone->blocks[p].bytes, picture->blocks[p].bytes, picture->blocks[p].size);
    clone->host.planes[p].data = clone->blocks[p].bytes + top_row_offset(picture, p);
  }
  return clone;
}

void pictures_free(void)
{
  while (pictures) {
    Picture *picture = pictures;
    pictures = picture->next;
    for (Block *block = picture->blocks; block < picture->blocks + 4; block++) {
      if (block->mapping)
        munmap(block->mapping, block->mapping_size);
      if (block->on_device)
        device_free(block->on_device);
    }
    free(picture);
  }
}

const EkImage *picture_host(const Picture *picture)
{
  return &picture->host;
}

const EkImage *picture_send(const Path *path, Picture *picture)
{
  if (!path->on_device)
    return &picture->host;

  picture->device = picture->host;
  picture->device.memory = EK_MEMORY_CUDA;
  for (int p = 0; p < picture->n_planes; p++) {
    Block *block = &picture->blocks[p];
    block->device_offset = (uintptr_t)block->bytes % 256;
    if (!block->on_device)
      block->on_device = device_alloc(block->device_offset + block->size);
    uint8_t *bytes = block->on_device + block->device_offset;
    device_upload(bytes, block->bytes, block->size);
    picture->device.planes[p].data = bytes + top_row_offset(picture, p);
  }
  return &picture->device;
}

void picture_fetch(const Path *path, Picture *picture)
{
  for (int p = 0; path->on_device && p < picture->n_planes; p++) {
    const Block *block = &picture->blocks[p];
    if (block->on_device)
      device_download(block->bytes, block->on_device + block->device_offset, block->size);
  }
}

void picture_expect(const Path *path, Picture *actual, const Picture *expected)
{
  n_checks++;
  picture_fetch(path, actual);
  for (int p = 0; p < actual->n_planes; p++) {
    const uint8_t *ours = actual->blocks[p].bytes, *right = expected->blocks[p].bytes;
    if (memcmp(ours, right, actual->blocks[p].size) == 0)
      continue;

    ptrdiff_t i = 0;
    while (ours[i] == right[i])
      i++;
    const ptrdiff_t stride = actual->host.planes[p].stride, pitch = labs(stride);
    fail("plane %d (stride %td), row %ld, byte %td is %d; it should be %d", p, stride,
         labs(i / pitch - top_row_offset(actual, p) / pitch), i % pitch, ours[i], right[i]);
  }
}

const uint8_t *fixture_load(const char *name, size_t *size)
{
  char path[4096];
  (void)snprintf(path, sizeof path, "%s/%s", FIXTURE_DIR, name);
  FILE *file = fopen(path, "rb");
  if (!file)
    fail("cannot open %s", path);

  Block *block = picture_add()->blocks;
  REQUIRE(fseek(file, 0, SEEK_END) == 0);
  *size = (size_t)ftell(file);
  block_map(block, *size);
  rewind(file);
  const bool whole = fread(block->bytes, 1, *size, file) == *size;
  REQUIRE(fclose(file) == 0 && whole);
  return block->bytes;
}
