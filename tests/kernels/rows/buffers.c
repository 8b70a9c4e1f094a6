#include "buffers.h"

#include <sys/mman.h>

#include "check.h"

enum {
  SLOT_SIZE = 1 << 20,
  GUARD_SIZE = 1 << 16, /* whole pages on any system */
  CANARY_SIZE = 256,
  CANARY = 0xa5,
};

/* Mapping pages costs more than a case, so the slots are kept. */
static struct {
  uint8_t *bytes, *canary;
} slots[192];
static int n_used;
static bool is_timed;

/* Ties, flat stretches and saturation are rare in noise. */
static enum Content {
  NOISE,
  EXTREMES,
  RUNS
} content;

void buffers_begin(bool timed)
{
  is_timed = timed;
  n_used = 0;
  content = timed || random_in(0, 1) ? NOISE : (enum Content)random_in(EXTREMES, RUNS);
}

void buffers_end(void)
{
  for (int s = 0; s < n_used; s++) {
    uint8_t changes = 0;
    for (int i = 0; i < CANARY_SIZE; i++)
      changes |= slots[s].canary[i] ^ CANARY;
    if (changes)
      fail("a kernel wrote outside buffer %d", s);
  }
}

/* It takes one random number whatever the size, which may differ between the two runs. */
static void fill(uint8_t *bytes, size_t size)
{
  uint32_t state = random_bits();
  for (size_t i = 0; i < size; i++) {
    state = state * 1664525 + 1013904223;
    const uint8_t noise = state >> 24;
    const bool repeats = content == RUNS && i >= 2 && (state >> 16 & 63);
    bytes[i] = repeats ? bytes[i - 2] : content == EXTREMES ? (uint8_t)(noise % 4 - 2) : noise;
  }
}

static uint8_t *map_slot(void)
{
  uint8_t *mapping =
      mmap(NULL, SLOT_SIZE + 2 * GUARD_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED || mprotect(mapping + GUARD_SIZE, SLOT_SIZE, PROT_READ | PROT_WRITE))
    fail("the test cannot map a buffer");
  return mapping + GUARD_SIZE;
}

void *exact(size_t size)
{
  if (n_used == EK_COUNT(slots) || size > SLOT_SIZE / 4 * 3)
    fail("the test has no room for buffer %d, of %zu bytes", n_used, size);
  if (!slots[n_used].bytes)
    slots[n_used].bytes = map_slot();

  const bool at_end = random_in(0, 1) && !is_timed;
  const size_t skew = is_timed ? n_used * 5 * EK_ALIGN : 0;
  uint8_t *bytes = slots[n_used].bytes + (at_end ? SLOT_SIZE - size : skew);
  slots[n_used++].canary = memset(at_end ? bytes - CANARY_SIZE : bytes + size, CANARY, CANARY_SIZE);
  fill(bytes, size);
  return bytes;
}

void *zeros(size_t size)
{
  return memset(exact(size), 0, size);
}

static size_t padded_size(int count, size_t size)
{
  return (count - 1) * ek_padded_pitch(size) + ek_round_up(size, EK_ROW_MARGIN) + 2 * EK_ROW_MARGIN;
}

void *padded(int count, size_t size)
{
  return (uint8_t *)exact(padded_size(count, size)) + EK_ROW_MARGIN;
}

void *padded_zeros(int count, size_t size)
{
  return (uint8_t *)zeros(padded_size(count, size)) + EK_ROW_MARGIN;
}
