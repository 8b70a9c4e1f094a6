/* The weights that take samples from one matrix, range or depth to another. */
#pragma once

#include "colors.h"

/* For samples of that depth. */
EkYuvWeights ek_yuv_weights(const EkMeaning *meaning, int depth);

/* The samples that are black and white, for Y or for each of R, G and B. */
EkRange ek_black_and_white(const EkImage *image);

/* From the image's samples to R', G' and B' of 0 to `white`. With `grey`, all three are luma. A
 * grey image gives its one sample three times. */
EkMix ek_mix_to_signal(const EkImage *image, bool grey, int white);

/* From the samples of `from` to those of `to`, which has its format. */
EkMix ek_mix_between(const EkImage *to, const EkImage *from);

static inline bool ek_is_yuv(const EkFormat *format)
{
  return !format->rgb && format->n_components >= 3;
}
