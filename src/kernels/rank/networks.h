/* The windows that have a sorting network. networks.py writes the list. */
#pragma once

#include "edgekit.h"
#include "rank_network_shapes.h"

/* Every back end has the small ones. */
#define EK_NETWORKS(X) EK_SMALL_NETWORKS(X) EK_LARGE_NETWORKS(X) EK_HOLED_NETWORKS(X)

#define EK_NETWORK_ID(name, ...) EK_NETWORK_##name,
typedef enum EkNetworkId {
  EK_NETWORKS(EK_NETWORK_ID) EK_NETWORK_NONE /* also their number */
} EkNetworkId;

/* What follows the name in each entry of EK_NETWORKS. */
typedef struct EkNetworkShape {
  EkPattern pattern;
  int radius, percentile;
  int rows;   /* of results, in a step */
  int slots;  /* values that a step keeps */
  int memory; /* for how many steps */
  int operations;
  bool holes;
} EkNetworkShape;

/* The quickest medians, beside which a pass of its own for the threshold would show. */
static inline bool ek_network_has_threshold(const EkNetworkShape *shape)
{
  return shape->percentile == 50 && !shape->memory && !shape->holes;
}

/* Those that would wait for memory. They take smaller blocks, and fetch the next meanwhile. */
static inline bool ek_network_is_quick(const EkNetworkShape *shape)
{
  return shape->memory <= 2;
}

extern const EkNetworkShape ek_network_shapes[EK_NETWORK_NONE];
