#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "check.h"

enum {
  PHOTO_WIDTH = 1024,
  PHOTO_HEIGHT = 512,
  PEN = 4,
  FAINT = 20, /* a step of 20 has a magnitude of 80 to 120, between the default thresholds */
};

static int mirror(int i, int n)
{
  return i / n % 2 ? n - 1 - i % n : i % n;
}

static void draw_photos(uint8_t *pixels, EkSize size)
{
  static uint8_t photo[PHOTO_HEIGHT][PHOTO_WIDTH];
  FILE *file = fopen("tests/cuda/bench/photos.pgm", "rb");
  if (!file)
    check_fail(__FILE__, __LINE__, "to run at the top of the checkout", "");
  CHECK(fseek(file, -(long)sizeof photo, SEEK_END) == 0 && fread(photo, sizeof photo, 1, file));
  (void)fclose(file);

  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++)
      *pixels++ = photo[mirror(y, PHOTO_HEIGHT)][mirror(x, PHOTO_WIDTH)];
}

static void draw_holes(uint8_t *pixels, EkSize size)
{
  uint64_t state = 0;
  draw_photos(pixels, size);
  for (int i = 0; i < size.width * size.height; i++)
    if (next_random(&state) % 10 == 0)
      pixels[i] = 0;
}

static void draw_noise(uint8_t *pixels, EkSize size)
{
  uint64_t state = 0;
  for (int i = 0; i < size.width * size.height; i++)
    pixels[i] = next_random(&state) >> 24;
}

static void dab(uint8_t *pixels, EkSize size, int column, int row, uint8_t value)
{
  for (int y = row * PEN; y < (row + 1) * PEN; y++)
    memset(pixels + y * size.width + column * PEN, value, PEN);
}

static void draw_spiral(uint8_t *pixels, EkSize size)
{
  int position[] = {1, 1}, length[] = {size.width / PEN - 3, size.height / PEN - 3};
  for (int side = 0; length[side % 2] > 0; side++) {
    for (int step = 0; step < length[side % 2]; step++) {
      position[side % 2] += side % 4 < 2 ? 1 : -1;
      dab(pixels, size, position[0], position[1], FAINT);
    }
    length[side % 2] -= side > 0 ? 2 : 0;
  }
  dab(pixels, size, 1, 1, 2 * FAINT);
}

uint8_t *content_new(Content content, EkSize size)
{
  static void (*const draw[])(uint8_t *, EkSize) = {draw_photos, draw_holes, draw_noise,
                                                    draw_spiral};
  uint8_t *pixels = calloc(size.width, size.height);
  CHECK(pixels);
  draw[content](pixels, size);
  return pixels;
}
