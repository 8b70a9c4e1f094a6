/* What check.c needs of the buffers that check.h hands out. */
#pragma once

#include <stdbool.h>

/* Buffers that are timed hold noise, and are spread over the cache. Others touch guard pages, and
 * hold one of a few kinds of content. */
void buffers_begin(bool timed);

/* Fails if a canary has changed. */
void buffers_end(void);
