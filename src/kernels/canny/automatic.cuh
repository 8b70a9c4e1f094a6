/* Automatic thresholds and ranges, chosen on the device so that the host need not wait. The kernels
 * that choose are one block, with a thread for each bin. */
#pragma once

#include "measure.cuh"

struct BinOfRank {
  uint32_t bin, below;
};

/* The bin of a rank is the number of bins whose running total does not exceed it. */
static __device__ BinOfRank bin_of_rank(uint32_t count, uint32_t rank)
{
  __shared__ uint32_t warp_totals[EK_BINS / 32], below;
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;

  uint32_t total = running_total(count);
  if (lane == 31)
    warp_totals[warp] = total;
  __syncthreads();
  total += sum_lanes(lane < warp ? warp_totals[lane] : 0);

  const uint32_t bin = min(__syncthreads_count(total <= rank), EK_BINS - 1);
  if (threadIdx.x == bin)
    below = total - count;
  __syncthreads();
  return {bin, below};
}

/* Value number `rank` in order, or EK_LEFT_OUT if there is none. A thread reads only the values
 * whose index is its own, modulo the block. */
static __device__ int select_rank(const int32_t *values, int count, uint32_t rank)
{
  __shared__ uint32_t histogram[EK_BINS];
  uint32_t found = 0;

#pragma unroll 1
  for (int round = 0; round < 2; round++) {
    histogram[threadIdx.x] = 0;
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += EK_BINS) {
      const uint32_t value = values[i];
      if (round == 0 || value / EK_BINS == found)
        atomicAdd(histogram + (round == 0 ? value / EK_BINS : value % EK_BINS), 1U);
    }
    __syncthreads();
    const BinOfRank place = bin_of_rank(histogram[threadIdx.x], rank);
    found = found * EK_BINS + place.bin;
    rank -= place.below;
  }
  return static_cast<int>(found);
}

static __device__ EkQuietPieces quiet_pieces(const EkPieces &pieces)
{
  const int count = pieces.across * pieces.rows;
  int kept = 0;

  for (int first = 0; first < count; first += EK_BINS) {
    const int i = first + static_cast<int>(threadIdx.x);
    if (i < count)
      pieces.noises[i] = ek_piece_noise(&pieces, i % pieces.across, i / pieces.across);
    kept += __syncthreads_count(i < count && pieces.noises[i] != EK_LEFT_OUT);
  }
  const int tenth = select_rank(pieces.noises, count, kept / 10);
  return {tenth, select_rank(pieces.noises, count, kept / 2), kept, count};
}

static __device__ EkAdaptation recall(const CannyAdaptation &adaptation)
{
  EkAdaptation how = adaptation.how;
  if (adaptation.before)
    how.memory = *adaptation.before;
  return how;
}

static __device__ void remember(const CannyAdaptation &adaptation, const EkCannyResult &result)
{
  if (adaptation.after)
    *adaptation.after = result.memory;
}

/* A pixel's bin, and the activity of its piece. */
struct Sampled {
  int bin, activity;
};

static __device__ Sampled sample_pixel(const CannyDetectArgs &detect, int x, int y)
{
  const int magnitude = magnitude_of(sobel_of_pixel(detect, x, y, false), false);
  const int sum = sum_lanes<EK_PIECE>(magnitude), zeros = sum_lanes<EK_PIECE>(magnitude ? 0 : 1);
  return {ek_magnitude_bin(magnitude, detect.aperture), ek_activity(sum, zeros)};
}

static __device__ Sampled sample_precisely(const CannyDetectArgs &detect, int x, int y)
{
  const float2 gradient = precise_sobel_of_pixel(detect, x, y, false);
  const float level = ek_precise_magnitude(gradient.x, gradient.y, false) *
                      scale_of(detect.range, detect.aperture).to_levels;
  const float sum = sum_lanes<EK_PIECE>(level);
  const int zeros = sum_lanes<EK_PIECE>(level == 0 ? 1 : 0);
  return {ek_precise_bin(level), ek_precise_activity(sum, zeros)};
}

/* A thread for each pixel of the sampled rows. */
extern "C" __global__ void ek_canny_sample(const __grid_constant__ CannyChooseArgs args)
{
  __shared__ uint32_t histogram[EK_BINS];
  const CannyDetectArgs &detect = args.detect;
  const int x = blockIdx.x * CANNY_THREADS + threadIdx.x;
  const int y = ek_sampled_row(blockIdx.y, detect.from.height);

  for (int bin = threadIdx.x; bin < EK_BINS; bin += CANNY_THREADS)
    histogram[bin] = 0;
  __syncthreads();

  const Sampled sampled =
      detect.precise ? sample_precisely(detect, x, y) : sample_pixel(detect, x, y);
  if (x < detect.from.width)
    atomicAdd(histogram + sampled.bin, 1U);
  if (x % EK_PIECE == 0 && x / EK_PIECE < args.pieces.across)
    args.pieces.activities[blockIdx.y * args.pieces.across + x / EK_PIECE] = sampled.activity;
  __syncthreads();

  for (int bin = threadIdx.x; bin < EK_BINS; bin += CANNY_THREADS)
    if (histogram[bin])
      atomicAdd(detect.state->histogram + bin, histogram[bin]);
}

extern "C" __global__ void __launch_bounds__(EK_BINS)
    ek_canny_choose(const __grid_constant__ CannyChooseArgs args)
{
  ek_follow_last_kernel();
  const CannyDetectArgs &detect = args.detect;
  const uint32_t samples = args.pieces.rows * detect.from.width;
  const uint32_t count = detect.state->histogram[threadIdx.x];
  const int median = static_cast<int>(bin_of_rank(count, samples / 2).bin);
  const int top = static_cast<int>(bin_of_rank(count, samples * 9 / 10).bin);
  const EkGradientRanks ranks = {median, top, quiet_pieces(args.pieces)};
  if (threadIdx.x != 0)
    return;

  EkCannyResult *result = &detect.state->result;
  const EkAdaptation how = recall(args.adaptation);
  if (detect.precise) {
    const EkCountScale scale = scale_of(detect.range, detect.aperture);
    ek_choose_precise_thresholds(result, &how, ranks, &scale, &args.blur, detect.aperture,
                                 detect.l2);
  } else {
    ek_choose_thresholds(result, &how, ranks, &args.blur, detect.aperture, detect.l2);
  }
  remember(args.adaptation, *result);
}

/* A thread for each piece. */
extern "C" __global__ void ek_canny_survey_pieces(const __grid_constant__ CannySurveyArgs args)
{
  const int i = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  const int height = args.source.height, rows = ek_sampled_rows(height);

  if (i < args.pieces.across && row < args.pieces.rows)
    ek_survey_piece(&args.pieces, row * args.pieces.across + i, &args.source, row / rows,
                    i * EK_PIECE, ek_sampled_row(row % rows, height));
}

extern "C" __global__ void __launch_bounds__(EK_BINS)
    ek_canny_choose_range(const __grid_constant__ CannySurveyArgs args)
{
  ek_follow_last_kernel();
  const int count = args.pieces.across * args.pieces.rows, strays = ek_stray_pieces(count);
  const int low = select_rank(args.pieces.lows, count, strays);
  const int high = select_rank(args.pieces.highs, count, count - 1 - strays);
  const int outliers = ek_outlying_pieces(count);
  const int bulk_low = select_rank(args.pieces.lows, count, outliers);
  const int bulk_high = select_rank(args.pieces.highs, count, count - 1 - outliers);
  const EkQuietPieces quiet = quiet_pieces(args.pieces);

  if (threadIdx.x == 0) {
    const EkAdaptation how = recall(args.adaptation);
    ek_choose_range(&args.state->result, &how, EkRange{low, high}, EkRange{bulk_low, bulk_high},
                    quiet, args.most);
    remember(args.adaptation, args.state->result);
    if (args.kept_range)
      *args.kept_range = args.state->result.range;
  }
}
