/* What a row of the benchmark is. */
#pragma once

#include "edgekit.h"

enum {
  MAX_BATCH = 128,
};

typedef enum {
  CONTENT_PHOTOS, /* camera and astronaut of data/photos in grey, mirrored to fill the frame */
  CONTENT_HOLES,  /* the same, with a tenth of the pixels 0 */
  CONTENT_NOISE,
  CONTENT_SPIRAL, /* one faint line through the whole frame, strong only at its start */
} Content;

typedef struct Row Row;

/* The images of one call, on the card or on the host. */
typedef struct {
  const Row *row;
  int number; /* what changes from call to call follows from this, and 0 starts afresh */
  EkImage dst, sources[MAX_BATCH];
} Call;

/* One line of the report: a call from sources into a stack of `count` pictures. */
struct Row {
  EkStatus (*run)(EkContext *context, const Call *call);
  const void *params;
  EkPicture (*place)(const Call *call, int slot); /* for scaling */
  const char *peer;                               /* NULL, or a Peer of npp.c */

  const EkFormat *format;
  EkMeaning meaning;
  Content content;
  EkSize size;

  /* Each of these may be left out. */
  const EkFormat *dst_format;
  EkSize dst_size;
  int n_sources, count;
  bool is_tensor; /* dst has no row padding */
};

/* Queues another library's nearest match for the call on a CUstream. Returns that library's status,
 * which is negative for an error. */
typedef int Peer(const Call *call, void *stream);

/* Measures and prints the row, if its name was asked for. */
void measure(Row row, const char *name_format, ...) __attribute__((format(printf, 2, 3)));

void measure_all_rows(void);

/* One byte a pixel, with no row padding. The caller frees it. */
uint8_t *content_new(Content content, EkSize size);

static inline uint32_t next_random(uint64_t *state)
{
  *state = *state * 6364136223846793005 + 1442695040888963407;
  return *state >> 32;
}
