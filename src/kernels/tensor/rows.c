#include "rows.h"

#include "arithmetic.h"

static void split(uint8_t *const out[4], const uint8_t *in, int n, int count)
{
  for (int c = 0; c < n; c++)
    for (int x = 0; out[c] && x < count; x++)
      out[c][x] = in[x * n + c];
}

static void merge(uint8_t *out, const uint8_t *const in[3], int count)
{
  for (int x = 0; x < count; x++)
    for (int c = 0; c < 3; c++)
      out[3 * x + c] = in[c][x];
}

static void normalise(uint8_t *out, const uint8_t *in, const EkNormaliser *how, int count)
{
  for (int x = 0; x < count; x++) {
    uint16_t sample = in[x];
    if (how->deep)
      memcpy(&sample, in + x * sizeof sample, sizeof sample);

    const float value = ek_normalise(sample, how->divisor, how->mean[x % 3], how->std[x % 3]);
    if (how->halves)
      memcpy(out + x * sizeof(uint16_t), &(uint16_t){ek_half_bits(value)}, sizeof(uint16_t));
    else
      memcpy(out + x * sizeof value, &value, sizeof value);
  }
}

void ek_tensor_rows_scalar(EkTensorRows *rows)
{
  *rows = (EkTensorRows){split, merge, normalise};
}
