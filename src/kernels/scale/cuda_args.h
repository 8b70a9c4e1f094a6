/* The scaling kernel's arguments and the shape of its grid. A block draws a tile of a layer's
 * canvas, and the grid's z runs through the layers. */
#pragma once

#include "pixels/value_table.h"
#include "weighing.h"

/* A thread has a column's results that are this far apart. tests/cuda/bench/variants.txt tries 4.
 */
#ifndef EK_SCALE_BLOCK_HEIGHT
#define EK_SCALE_BLOCK_HEIGHT 8
#endif

enum {
  EK_SCALE_TILE_WIDTH = 32, /* at most, like the height */
  EK_SCALE_TILE_HEIGHT = 4 * EK_SCALE_BLOCK_HEIGHT,
  EK_SCALE_MOST_LAYERS = 256, /* of a launch */
  EK_SCALE_LISTED_LAYERS = 3,

  /* What a filter's shared memory holds; see filter.cuh. A whole tile can shrink by 3. */
  EK_SCALE_QUAD_ROWS = 4,
  EK_SCALE_MOST_QUADS = 160 * EK_SCALE_BLOCK_HEIGHT,
  EK_SCALE_MOST_NARROWED = 15 * EK_SCALE_BLOCK_HEIGHT * EK_SCALE_TILE_WIDTH,
  EK_SCALE_MOST_PAIRS = 512,
};

/* How a layer's pixels are read. Each kind but the first has a short loop of its own. */
typedef enum EkReaderKind {
  EK_READER_ANY,
  EK_READER_BYTES,    /* each input is a channel */
  EK_READER_WORDS,    /* the same with little-endian 16-bit samples, and no weighing by alpha */
  EK_READER_YUV,      /* to RGB */
  EK_READER_DEEP_YUV, /* the same, from little-endian samples */
  EK_READER_COLORS,   /* any other conversion of either size, without alpha or ranges */
} EkReaderKind;

/* An input's sample for the upright pixel (x, y) lies at first + x * across + y * down. That covers
 * every layout and every turn. */
typedef struct __attribute__((aligned(16))) EkWalk {
  const uint8_t *first;
  int32_t across, down;
} EkWalk;

/* For chroma, a coordinate first becomes (coordinate + phase) >> shift. */
typedef struct EkSubsampling {
  int32_t phase, shift;
} EkSubsampling;

/* Places count from the first result that is shown, so a border before it has negative ones. */
typedef struct __attribute__((aligned(16))) EkTiling {
  int32_t start, end; /* of what is drawn */
  int32_t count;      /* of the results that are shown */
  int32_t size;       /* of a tile: a power of two */
} EkTiling;

typedef struct EkDeviceAxis {
  EkTiling tiling;
  EkTaps taps;         /* with no addresses if the kernel makes them, */
  EkWeighing weighing; /* by this */
} EkDeviceAxis;

typedef struct EkDeviceLayer {
  EkWalk walks[4];
  EkSubsampling chroma_x, chroma_y;
  int32_t reader;    /* an EkReaderKind */
  int32_t method;    /* the shape's, or a simpler one that its weights allow */
  bool makes_taps;   /* each block, for its own tile */
  bool is_oversized; /* even one result's taps do not fit shared memory */
  EkDeviceAxis x, y;
  EkLayer layer;
} EkDeviceLayer;

typedef struct EkTileCount {
  uint16_t across, down;
} EkTileCount;

typedef struct EkScaleArguments {
  const EkDeviceLayer *uploaded; /* NULL if they are listed here */
  uintptr_t tables;              /* is added to the taps' addresses */
  const EkValueTable *values;    /* for a tensor that is made from bytes */
  /* The grid suits the largest layer. With these, a spare block leaves without waiting for memory.
   */
  EkTileCount tiles[EK_SCALE_MOST_LAYERS];
  EkDeviceLayer listed[EK_SCALE_LISTED_LAYERS];
} EkScaleArguments;

#ifndef __CUDACC__
/* Fills in all but the taps' addresses. */
void ek_describe_for_device(EkDeviceLayer *job, const EkLayer *layer);
#endif
