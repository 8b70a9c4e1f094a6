/* The statistics behind automatic values, on the CPU. automatic.h has the rules. */
#pragma once

#include "job.h"

/* Gives the pieces their arrays. */
EkStatus ek_pieces_reserve(EkContext *context, EkPieces *pieces);

/* Once the activities are set, and the histogram has the sampled rows of `width` pixels. */
EkGradientRanks ek_rank_gradients(const EkPieces *pieces, const uint32_t histogram[EK_BINS],
                                  int width);
