/* GStreamer 1.28's matrix transform for metas. It is only a quark and a struct, so spelling them
 * out lets a plugin that was built on an older release use it when it runs on a newer one. */
#pragma once

#include <gst/video/video.h>

#if !GST_CHECK_VERSION(1, 28, 0)
typedef struct {
  const GstVideoInfo *in_info;
  GstVideoRectangle in_rectangle;
  const GstVideoInfo *out_info;
  GstVideoRectangle out_rectangle;
  float matrix[3][3];
} GstVideoMetaTransformMatrix;

static inline GQuark gst_video_meta_transform_matrix_get_quark(void)
{
  return g_quark_from_static_string("gst-video-matrix");
}
#endif
