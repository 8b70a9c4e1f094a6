/* Buffers as the kernel layer's views, checked so that every row lies in mapped memory. */
#pragma once

#include "format.h"

typedef struct {
  GstVideoFrame video;
  EkImage image; /* at the size in the caps, from the corner of gst_ek_frame_crop() */

  /*< private >*/
  GstMapFlags flags;
  GstVideoFrame original; /* mapped if `video` is a copy of it */
} GstEkFrame;

/* Elements call gst_ek_engine_map(), which knows where the frame should be. This posts an error if
 * the buffer cannot be mapped or is too small for `info` or its GstVideoMeta. The frame holds no
 * reference, so the buffer stays writable. */
gboolean gst_ek_frame_map(GstElement *element, GstEkFrame *frame, const GstVideoInfo *info,
                          GstBuffer *buffer, GstMapFlags flags);
void gst_ek_frame_unmap(GstEkFrame *frame);

/* The same checks for a buffer that is only passed on. Mapping it could download it from a GPU. */
gboolean gst_ek_frame_check(GstElement *element, const GstVideoInfo *info, GstBuffer *buffer);

/* The buffer's GstVideoCropMeta, if it says where a picture of the caps' size lies in a larger
 * frame. One of another size says which part of that picture to show, and gives NULL. */
const GstVideoCropMeta *gst_ek_frame_crop(const GstVideoInfo *info, GstBuffer *buffer);

/* Whether that picture lies anywhere but in the frame's top left corner. */
gboolean gst_ek_frame_is_offset(const GstVideoInfo *info, GstBuffer *buffer);

/* As in GStreamer, each field of 4:2:0 has its own chroma rows, rounded up, so a height of 6 takes
 * 4 of them. A buffer that lacks the last one is mapped through a copy, on the host. */
gboolean gst_ek_needs_extra_chroma_row(const GstVideoInfo *info, const GstBuffer *buffer);

/* Whether the buffer reads the same without its GstVideoMeta. */
gboolean gst_ek_has_default_layout(const GstVideoInfo *info, GstBuffer *buffer);
