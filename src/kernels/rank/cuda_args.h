/* What cuda.c passes to the kernels of rank.cu and direct.cu. */
#pragma once

#include "ranks.h"

/* In each row of a thread of the direct kernel. tests/cuda/bench/variants.txt tries others. */
#ifndef EK_RANK_DIRECT_WORDS
#define EK_RANK_DIRECT_WORDS 2
#endif

enum {
  /* A block of the network and extreme kernels has a thread for each column of a tile of samples.
   */
  EK_RANK_TILE_WIDTH = 128,
  EK_RANK_TILE_HEIGHT = 16,
  EK_RANK_CHUNK = 8, /* samples that a thread moves at once */
  EK_RANK_LEVELS = 6,
  EK_RANK_LIGHT_OPERATIONS = 200, /* larger networks have their own kernel, with more registers */
  EK_RANK_MOST_OPERATIONS = 500,  /* still larger ones take too long to compile */

  /* A thread of the direct kernel filters a few rows, in a block of this shape. */
  EK_RANK_DIRECT_ROWS = 4,
  EK_RANK_DIRECT_WIDTH = 32 / EK_RANK_DIRECT_WORDS, /* a cache line */
  EK_RANK_DIRECT_HEIGHT = 8,

  /* A block of the bit-plane kernels filters a square of one component. */
  EK_RANK_SQUARE = 32,
  EK_RANK_SQUARE_WARPS = 8,
};

/* Sample x of a channel is number `offset + x * step` of a row. */
typedef struct EkRankChannel {
  int offset, step, width;
  uint32_t border_value; /* in the host's byte order */
  bool filtered;
} EkRankChannel;

typedef struct EkRankPlane {
  EkPlane dst, src;
  int samples, height;
  int n_channels;
  EkRankChannel channels[4]; /* of each sample in a unit */
  bool aligned;              /* every row starts on a whole chunk */
  bool filtered;             /* in any channel */
  int spare;                 /* the place of the spare Y of packed 4:2:2, or -1 */
} EkRankPlane;

typedef struct EkRankImages {
  EkRankPlane planes[4];
  struct {
    uint8_t plane, channel;
  } components[4];
  int n_components, width, height;
  EkSampleType type;
  EkBorderMode border_mode;
  int radius_x, radius_y;
  int invalid; /* as samples are stored, or -1 */
} EkRankImages;

typedef struct EkRankNetworkArgs {
  EkRankImages images;
  int network;
} EkRankNetworkArgs;

typedef struct EkRankExtremeArgs {
  EkRankImages images;
  bool maximum;
  int n_levels;
  /* For each row of the window, a bit where a stretch of 2^level cells starts. */
  uint64_t taps[EK_RANK_LEVELS][EK_MAX_MASK_SIDE];
} EkRankExtremeArgs;

typedef struct EkRankFinishArgs {
  EkRankImages images;
  EkPlane others[4]; /* of the difference; NULL for none */
  bool from_other;
  EkLevels levels;
  int threshold;
  unsigned neutral; /* the components that become `middle` */
  uint32_t middle;
} EkRankFinishArgs;

typedef struct EkRankBitsArgs {
  EkRankImages images;
  int rank;
  double percentile; /* gives the rank where there are invalid samples */
  uint64_t rows[EK_MAX_MASK_SIDE + 1];
} EkRankBitsArgs;

/* Selectors of __byte_perm(). One takes two samples of a word into lanes, from the word and 0. The
 * other puts the lanes of the filtered ones back, from the word and the lanes. */
typedef struct EkRankDirectTurn {
  uint32_t take, put;
} EkRankDirectTurn;

/* A short stride takes half the instructions. */
typedef struct EkRankDirectRows {
  void *data;
  int stride;
} EkRankDirectRows;

typedef struct EkRankDirectPlane {
  EkRankDirectRows dst, src;
  int words, height;
  int row_above, row_below; /* those that the border shows */

  /* More selectors, for the word that lies a pixel to the left or right: from the two that it
   * overlaps, and at the end of a row. */
  uint32_t to_left[2], to_right[2];
  int n_turns; /* 0 copies the plane */
  EkRankDirectTurn turns[2];
} EkRankDirectPlane;

typedef struct EkRankDirectArgs {
  EkRankDirectPlane planes[4];
  bool has_bytes;
} EkRankDirectArgs;
