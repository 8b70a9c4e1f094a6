/* Removes small groups of edge pixels, on the host, for any back end. */
#pragma once

#include "core/context.h"

/* Clears each 8-connected group of fewer than `least` set bits. Pixel x of row y is bit x % 64 of
 * rows[y * pitch + x / 64], and the bits past `width` are zero. It takes EK_SCRATCH_IMAGE. */
EkStatus ek_remove_short_groups(EkContext *context, uint64_t *rows, ptrdiff_t pitch, int width,
                                int height, int32_t least);
