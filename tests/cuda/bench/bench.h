#pragma once

#include "edgekit.h"

enum {
  MAX_BATCH = 32,
};

typedef enum {
  CONTENT_PHOTOS, /* camera and astronaut of data/photos in grey, mirrored to fill the frame */
  CONTENT_NOISE,
  CONTENT_SPIRAL, /* one faint line through the whole frame, strong only at its start */
} Content;

typedef struct {
  int width, height;
} Size;

/* One line of the report: a call from `count` sources into a stack of as many pictures. */
typedef struct Row {
  EkStatus (*call)(const struct Row *row, EkContext *context, const EkImage *dst,
                   const EkImage *sources);
  const void *params;
  const EkFormat *format;
  Content content;
  Size size, padded_size;     /* the second may be left out */
  int count;                  /* 0 counts as 1 */
  const EkFormat *dst_format; /* NULL is the sources' */
} Row;

/* Measures and prints the row, if its name was asked for. */
void measure(Row row, const char *name_format, ...) __attribute__((format(printf, 2, 3)));

void measure_all_rows(void);

/* One byte a pixel, with no row padding. The caller frees it. */
uint8_t *content_new(Content content, Size size);
