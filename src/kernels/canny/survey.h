/* The statistics behind automatic values, on the CPU. automatic.h has the rules. */
#pragma once

#include "job.h"

/* Gives the pieces their arrays. */
EkStatus ek_pieces_reserve(EkContext *context, EkPieces *pieces);

/* ek_noise_ceiling(), once the activities are set. */
int64_t ek_pieces_noise(const EkPieces *pieces);

/* The bin that holds value number `rank`, and how many lie in the bins below. */
int ek_bin_of_rank(const uint32_t histogram[EK_BINS], uint32_t rank, uint32_t *below);
