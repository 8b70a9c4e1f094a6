/* attach-frames: a result takes its source's frame along as a GstSample, for unpad. */
#pragma once

#include "input.h"

/* What unpad needs to know of an attached frame. The sample owns it. */
typedef struct {
  GstPad *pad; /* that the frame came in on */
  EkOrientation tagged;
  GstEkAffine from_source; /* from where the result's `matrix` leads, to this frame */

  /* A frame of cropstack may fill several results, which share a serial number. */
  guint serial;
  gboolean has_more;
  gboolean is_tile;
  int object; /* the crop's, in gst_ek_objects_of() the frame; or -1 */

  /* For a batch. */
  GstEkSize slot_size;
  gboolean is_repeat; /* the frame was in an earlier one */

  /* What went into the result: guint numbers of objects, and GstEkMovedEntry. NULL stands for all
   * that the frame has, in order. */
  GArray *objects, *entries;
} GstEkOrigin;

/* `to_source` is the matrix of the frame itself. The origin has a new serial number, and no crop.
 */
GstSample *gst_ek_attachment_new(GstBuffer *frame, GstPad *pad, const GstEkInput *input,
                                 const GstSegment *segment, GstEkAffine to_source);

/* NULL for any other sample. */
GstEkOrigin *gst_ek_origin_of(GstSample *sample);

/* For another process, an attached frame would become megabytes of text. This leaves it behind. */
void gst_ek_meta_keep_samples_local(const GstMetaInfo *info);

/* The frames of a pool that may run out, which downstream may still hold. NULL is empty. */
typedef GstBufferList GstEkLoans;

/* A new reference to the frame, or a copy if upstream cannot spare it. Upstream has been asked for
 * `promised` buffers, of which `most` may be lent. */
GstBuffer *gst_ek_lend_frame(GstEkLoans **loans, GstBuffer *frame, int promised, int most);

/* A writable buffer with the frame's memory and metas. It keeps the frame from its pool. */
GstBuffer *gst_ek_share_frame(GstBuffer *frame);
