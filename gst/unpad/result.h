/* What a network has made of a placed picture or a batch, sorted by slot. */
#pragma once

#include "placement/attach.h"
#include "placement/edgemove.h"
#include "placement/objects.h"

typedef struct {
  guint serial; /* of its frame; 0 if it has none */
  int crop;     /* the number of the frame's object that it shows, or -1 */

  EkRect shown; /* the part of the result that is its picture; empty if it has none */
  GstEkAffine to_frame;
  GQuark ended_input; /* the name of its pad on padstack, if that has ended; or else 0 */
} UnpadSlot;

/* An object on the result. */
typedef struct {
  GstEkObject object;
  const UnpadSlot *slot;
  int own; /* if it only came along, its number among the frame's own objects; or else -1 */
} UnpadSighting;

/* It holds no picture, so a frame's batches go back to their pool one by one. */
typedef struct {
  UnpadSlot *slots;
  int n_slots;
  GstEkSize slot_size;

  GstBuffer *metas; /* a copy of the regions and the analytics meta */
  GstMeta *analytics;
  GArray *sightings, *relations;
  guint *own_entries; /* for each entry, the frame's own that it is a copy of, or GST_EK_NO_ENTRY */
  int *entry_slots;   /* and the slot that such a copy went into */
  GstEkEdgeSource edges;
} UnpadResult;

/* Is told of a slot's frame, and gives gst_ek_objects_of() that. */
typedef const GArray *(*UnpadFrameFunc)(GstSample *sample, int slot, gpointer data);

/* NULL if the buffer has no attached frame. It calls `func` for each slot that has a new one. */
UnpadResult *unpad_result_new(GstBuffer *buffer, UnpadFrameFunc func, gpointer data);
UnpadResult *unpad_result_ref(UnpadResult *result);
void unpad_result_unref(UnpadResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UnpadResult, unpad_result_unref)
