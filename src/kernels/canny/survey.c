#include "survey.h"

#include "core/scratch.h"

static int count_of(const EkPieces *pieces)
{
  return pieces->across * pieces->rows;
}

EkStatus ek_pieces_reserve(EkContext *context, EkPieces *pieces)
{
  const int count = ek_max(count_of(pieces), 1);

  pieces->activities = ek_scratch(context, EK_SCRATCH_IMAGE, count, 4 * sizeof(int32_t));
  if (!pieces->activities)
    return EK_ERROR_MEMORY;
  pieces->noises = pieces->activities + count;
  pieces->lows = pieces->noises + count;
  pieces->highs = pieces->lows + count;
  return EK_OK;
}

/* The bin that holds value number `rank`, and how many lie in the bins below. */
static int bin_of_rank(const uint32_t histogram[EK_BINS], uint32_t rank, uint32_t *below)
{
  int bin = 0;
  for (*below = 0; bin < EK_BINS - 1 && *below + histogram[bin] <= rank; bin++)
    *below += histogram[bin];
  return bin;
}

/* Value number `rank` in order, or EK_LEFT_OUT if there is none. */
static int select_rank(const int32_t *values, int count, uint32_t rank)
{
  uint32_t coarse[EK_BINS] = {0}, fine[EK_BINS] = {0}, below;

  for (int i = 0; i < count; i++)
    coarse[(uint32_t)values[i] / EK_BINS]++;
  const uint32_t bin = bin_of_rank(coarse, rank, &below);
  for (int i = 0; i < count; i++)
    fine[(uint32_t)values[i] % EK_BINS] += (uint32_t)values[i] / EK_BINS == bin;
  return (int)bin * EK_BINS + bin_of_rank(fine, rank - below, &below);
}

static EkQuietPieces quiet_pieces(const EkPieces *pieces)
{
  int kept = 0;
  for (int y = 0; y < pieces->rows; y++)
    for (int x = 0; x < pieces->across; x++) {
      pieces->noises[kept] = ek_piece_noise(pieces, x, y);
      kept += pieces->noises[kept] != EK_LEFT_OUT;
    }
  return (EkQuietPieces){select_rank(pieces->noises, kept, kept / 10),
                         select_rank(pieces->noises, kept, kept / 2), kept, count_of(pieces)};
}

EkGradientRanks ek_rank_gradients(const EkPieces *pieces, const uint32_t histogram[EK_BINS],
                                  int width)
{
  EkGradientRanks ranks = {.quiet = quiet_pieces(pieces)};
  uint32_t below;

  ranks.median_bin = bin_of_rank(histogram, pieces->rows * width / 2, &below);
  ranks.top_bin = bin_of_rank(histogram, pieces->rows * width * 9 / 10, &below);
  return ranks;
}

/* Without so many of the lowest and of the highest pieces. */
static EkRange range_without(const EkPieces *pieces, int ignored)
{
  const int count = count_of(pieces);
  return (EkRange){select_rank(pieces->lows, count, ignored),
                   select_rank(pieces->highs, count, count - 1 - ignored)};
}

EkStatus ek_canny_survey_cpu(EkContext *context, const EkSurveyJob *job)
{
  const EkImage *src = job->src;
  const EkSource source = ek_canny_source(src, false);
  const int rows = ek_sampled_rows(src->height);
  EkPieces pieces = ek_range_pieces(src);
  EK_TRY(ek_pieces_reserve(context, &pieces));

  for (int row = 0; row < pieces.rows; row++) {
    const int y = ek_sampled_row(row % rows, src->height);
    for (int i = 0; i < pieces.across; i++)
      ek_survey_piece(&pieces, row * pieces.across + i, &source, row / rows, i * EK_PIECE, y);
  }

  ek_choose_range(job->result, &job->adaptation,
                  range_without(&pieces, ek_stray_pieces(count_of(&pieces))),
                  range_without(&pieces, ek_outlying_pieces(count_of(&pieces))),
                  quiet_pieces(&pieces), ek_format_most(&src->format));
  return EK_OK;
}
