/* Joins the boxes that several tiles have of one object. */
#pragma once

#include "result.h"

/* What the network has found, on its way to the frame. */
typedef struct UnpadFinding {
  const UnpadSighting *sighting;
  const UnpadSlot *slot; /* this and the next are the sighting's, and here to spare the cache */
  GQuark label;
  GstEkBox box;                /* in the frame */
  struct UnpadFinding *keeper; /* the one that stands for it; at first, itself */

  guint entry;                          /* on the frame, once it is there; or GST_EK_NO_ENTRY */
  GstVideoRegionOfInterestMeta *region; /* the same, or NULL */
  gboolean has_parent;                  /* its detection is related to one */
} UnpadFinding;

/* The most confident of each group becomes its keeper, and gets a box that holds them all. */
void unpad_merge(UnpadFinding *findings, guint count, double least_overlap);
