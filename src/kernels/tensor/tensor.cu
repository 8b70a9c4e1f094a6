/* Tensors, a thread for a few samples of a channel. All its loads go out before the first is
 * needed. */
#include "arithmetic.h"
#include "cuda_args.h"

namespace
{

constexpr int n_pixels = EK_TENSOR_PIECE / EK_TENSOR_THREADS;

template <typename Sample>
__device__ __forceinline__ void convert(const EkTensorArguments &arguments, int channel)
{
  const EkTensorChannel &own = arguments.channels[channel];
  const int y = blockIdx.x, first = blockIdx.y * EK_TENSOR_PIECE + threadIdx.x;
  const uint8_t *in = static_cast<const uint8_t *>(own.samples.data) + y * own.samples.stride;
  int samples[n_pixels];

#pragma unroll
  for (int i = 0; i < n_pixels; i++) {
    const int x = min(first + i * EK_TENSOR_THREADS, arguments.width - 1);
    samples[i] = __ldg(reinterpret_cast<const Sample *>(in + x * own.step));
    if (sizeof(Sample) == 2 && arguments.source_type == EK_SAMPLE_U16_SWAPPED)
      samples[i] = int(__byte_perm(samples[i], 0, 0x4401));
  }

  const int row =
      arguments.interleaves ? y : ek_planar_row(y, arguments.height, channel, arguments.n_channels);
  uint8_t *out = static_cast<uint8_t *>(arguments.dst.data) + row * arguments.dst.stride;
#pragma unroll
  for (int i = 0; i < n_pixels; i++) {
    const int x = first + i * EK_TENSOR_THREADS;
    const int place = arguments.interleaves ? x * arguments.n_channels + channel : x;
    if (x >= arguments.width)
      break;

    const float value = ek_normalise(samples[i], arguments.divisor, own.mean, own.std);
    if (arguments.type == EK_SAMPLE_F32)
      reinterpret_cast<float *>(out)[place] = value;
    else if (arguments.type == EK_SAMPLE_F16)
      reinterpret_cast<uint16_t *>(out)[place] = ek_half_bits(value);
    else
      out[place] = uint8_t(samples[i]);
  }
}

} // namespace

extern "C" __global__ void __launch_bounds__(EK_TENSOR_THREADS)
    ek_tensor(const __grid_constant__ EkTensorArguments arguments)
{
  if (arguments.source_type == EK_SAMPLE_U8)
    convert<uint8_t>(arguments, blockIdx.z);
  else
    convert<uint16_t>(arguments, 0);
}
