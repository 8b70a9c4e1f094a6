/* Loads from a source whose inputs are not subsampled. */
#pragma once

#include "source.h"

/* ek_stored_sample() in one load, through the read-only cache. */
template <typename Sample>
static __device__ __forceinline__ int ek_load_sample(const EkSource &source, int input, int x,
                                                     int y)
{
  const EkSampleLayout &layout = source.reading.inputs[input];
  const uint8_t *row = static_cast<const uint8_t *>(source.planes[input].data) +
                       y * source.planes[input].stride + layout.offset;
  const uint32_t stored = __ldg(reinterpret_cast<const Sample *>(row + x * layout.step));

  return static_cast<int>(
      sizeof(Sample) == 2 && source.reading.low_byte ? __byte_perm(stored, 0, 0x4401) : stored);
}
