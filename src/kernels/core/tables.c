#include "tables.h"

#include <string.h>

/* FNV-1a, by words. It only saves comparisons. */
static uint64_t hash_of(const void *key, size_t size)
{
  uint64_t hash = size;
  for (size_t i = 0; i + sizeof(uint32_t) <= size; i += sizeof(uint32_t)) {
    uint32_t word;
    memcpy(&word, (const uint8_t *)key + i, sizeof word);
    hash = (hash ^ word) * 0x100000001b3;
  }
  return hash;
}

const EkTable *ek_table(EkContext *context, const void *key, size_t key_size, EkTableMaker make)
{
  const uint64_t hash = hash_of(key, key_size), now = ++context->table_clock;
  EkTable *oldest = context->tables;

  for (EkTable *table = context->tables; table < context->tables + EK_TABLES; table++) {
    if (table->made && table->hash == hash && table->block.size >= key_size &&
        memcmp(table->block.data, key, key_size) == 0) {
      table->used = now;
      return table;
    }
    oldest = table->used < oldest->used ? table : oldest;
  }

  EkCarver carver = {0};
  make(&carver, key);
  oldest->made = 0;
  carver = (EkCarver){ek_block_reserve(context, &oldest->block, 1, carver.used), 0};
  if (!carver.block)
    return NULL;
  make(&carver, key);
  *oldest = (EkTable){oldest->block, hash, now, now};
  return oldest;
}
