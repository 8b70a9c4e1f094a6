/* Tables that depend on a geometry alone, kept from call to call. A new one takes the memory of the
 * one that has lain unused longest, so a table outlives the next EK_TABLES - 1 others. */
#pragma once

#include "scratch.h"

/* Lays a table out, and fills it unless the carver is measuring. Its first part is a copy of the
 * key. */
typedef void (*EkTableMaker)(EkCarver *carver, const void *key);

/* The table of `key`, which has no padding. NULL, with the error recorded, when there is no memory.
 */
const EkTable *ek_table(EkContext *context, const void *key, size_t key_size, EkTableMaker make);
