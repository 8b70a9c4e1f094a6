/* Finds the rectangles that meet another, without looking at them all. */
#pragma once

#include "geometry.h"

typedef struct GstEkBoxTree GstEkBoxTree;

GstEkBoxTree *gst_ek_box_tree_new(const EkRect *rects, guint count);
void gst_ek_box_tree_free(GstEkBoxTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstEkBoxTree, gst_ek_box_tree_free)

/* Fills `found`, an array of guint, with their numbers in ascending order. */
void gst_ek_box_tree_find(const GstEkBoxTree *tree, EkRect rect, GArray *found);

/* Calls `func` once for each two that meet, with the lower number first. */
typedef void (*GstEkPairFunc)(guint first, guint second, gpointer data);
void gst_ek_box_tree_for_pairs(const GstEkBoxTree *tree, GstEkPairFunc func, gpointer data);
