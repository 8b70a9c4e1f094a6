/* Tensors, a thread for a few samples of a channel. All its loads go out before the first is
 * needed. */
#include "cuda_args.h"
#include "pixels/source.cuh"
#include "pixels/values.h"

namespace
{

constexpr int n_pixels = EK_TENSOR_PIECE / EK_TENSOR_THREADS;

template <typename Sample>
__device__ __forceinline__ void convert(const EkTensorArguments &arguments, int channel)
{
  const EkTensorParams &params = arguments.params;
  const int width = arguments.source.width, n_channels = arguments.source.reading.n_channels;
  const int y = blockIdx.x, first = blockIdx.y * EK_TENSOR_PIECE + threadIdx.x;
  const bool interleaves = params.layout == EK_LAYOUT_NHWC;
  const int size = params.type == EK_SAMPLE_F32 ? 4 : params.type == EK_SAMPLE_F16 ? 2 : 1;
  int samples[n_pixels];

#pragma unroll
  for (int i = 0; i < n_pixels; i++)
    samples[i] = ek_load_sample<Sample>(arguments.source, channel,
                                        min(first + i * EK_TENSOR_THREADS, width - 1), y);

  const int row = interleaves ? y : ek_planar_row(y, arguments.height, channel, n_channels);
  uint8_t *out = static_cast<uint8_t *>(arguments.dst.data) + row * arguments.dst.stride;
#pragma unroll
  for (int i = 0; i < n_pixels; i++) {
    const int x = first + i * EK_TENSOR_THREADS;
    const int place = interleaves ? x * n_channels + channel : x;
    if (x >= width)
      break;

    ek_store_value(out + place * size, params.type, ek_sample_bits(&params, channel, samples[i]));
  }
}

} // namespace

extern "C" __global__ void __launch_bounds__(EK_TENSOR_THREADS)
    ek_tensor(const __grid_constant__ EkTensorArguments arguments)
{
  if (arguments.source.reading.input_size == 1)
    convert<uint8_t>(arguments, blockIdx.z);
  else
    convert<uint16_t>(arguments, 0);
}
