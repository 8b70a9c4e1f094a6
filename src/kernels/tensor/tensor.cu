/* Tensors, a thread for a few pixels. All its loads go out before the first is needed. */
#include "cuda/early.cuh"
#include "cuda_args.h"
#include "pixels/values.h"

namespace
{

constexpr int n_pixels = EK_TENSOR_PIECE / EK_TENSOR_THREADS;

__device__ int column_of(int pixel)
{
  return int(blockIdx.y * EK_TENSOR_PIECE + threadIdx.x) + pixel * EK_TENSOR_THREADS;
}

/* Bytes take their values from the table. */
template <typename Sample>
__device__ uint32_t value_of(const EkTensorArguments &arguments, int channel, uint32_t stored)
{
  if (sizeof(Sample) == 1)
    return __ldg(&arguments.values->bits.of[channel][stored]);
  return ek_sample_bits(
      &arguments.params, channel,
      int(arguments.source.reading.low_byte ? __byte_perm(stored, 0, 0x4401) : stored));
}

template <typename Value, int n_channels>
__device__ __forceinline__ void store(const EkTensorArguments &arguments,
                                      const uint32_t (&bits)[n_channels][n_pixels])
{
  const bool interleaves = arguments.params.layout == EK_LAYOUT_NHWC;
  const int y = int(blockIdx.x), step = interleaves ? n_channels : 1;
  const int row = interleaves ? y : ek_planar_row(y, arguments.height, 0, n_channels);
  const ptrdiff_t channel_step =
      interleaves ? ptrdiff_t(sizeof(Value)) : arguments.height * arguments.dst.stride;
  uint8_t *out = static_cast<uint8_t *>(arguments.dst.data) + row * arguments.dst.stride;

#pragma unroll
  for (int c = 0; c < n_channels; c++, out += channel_step)
#pragma unroll
    for (int i = 0; i < n_pixels; i++)
      if (column_of(i) < arguments.source.width)
        reinterpret_cast<Value *>(out)[column_of(i) * step] = Value(bits[c][i]);
}

template <typename Sample, int n_channels>
__device__ __forceinline__ void convert(const EkTensorArguments &arguments)
{
  const EkSource &source = arguments.source;
  uint32_t bits[n_channels][n_pixels];

#pragma unroll
  for (int c = 0; c < n_channels; c++) {
    const EkSampleLayout &layout = source.reading.inputs[c];
    const uint8_t *row = static_cast<const uint8_t *>(source.planes[c].data) +
                         int(blockIdx.x) * source.planes[c].stride + layout.offset;
#pragma unroll
    for (int i = 0; i < n_pixels; i++)
      bits[c][i] = *reinterpret_cast<const Sample *>(
          row + unsigned(min(column_of(i), source.width - 1) * layout.step));
  }
#pragma unroll
  for (int c = 0; c < n_channels; c++)
#pragma unroll
    for (int i = 0; i < n_pixels; i++)
      bits[c][i] = value_of<Sample>(arguments, c, bits[c][i]);

  if (arguments.params.type == EK_SAMPLE_F32)
    store<uint32_t>(arguments, bits);
  else if (arguments.params.type == EK_SAMPLE_F16)
    store<uint16_t>(arguments, bits);
  else
    store<uint8_t>(arguments, bits);
}

} // namespace

extern "C" __global__ void __launch_bounds__(EK_TENSOR_THREADS)
    ek_tensor(const __grid_constant__ EkTensorArguments arguments)
{
  ek_follow_last_kernel();
  if (arguments.source.reading.n_channels == 3)
    convert<uint8_t, 3>(arguments);
  else if (arguments.source.reading.input_size == 1)
    convert<uint8_t, 1>(arguments);
  else
    convert<uint16_t, 1>(arguments);
}
