/* The formats and sizes that all elements take, and how GStreamer's map to the kernel layer's. */
#pragma once

#include <gst/video/video.h>

#include "edgekit.h"

#define GST_EK_MAX_FRAME_SIZE (G_GUINT64_CONSTANT(2) << 30)

/* For a pad template: every format in system memory, then those that CUDA memory has. Sizes are
 * unlimited, so that a frame past the limits links and gets its error. `with_overlays` adds the
 * same with meta:GstVideoOverlayComposition. */
GstCaps *gst_ek_template_caps(gboolean with_overlays);

/* The same, and Bayer mosaics after them. */
GstCaps *gst_ek_template_caps_with_bayer(gboolean with_overlays);

gboolean gst_ek_features_are_cuda(const GstCapsFeatures *features);

/* Whether the first structure is in CUDA memory. */
gboolean gst_ek_caps_are_cuda(const GstCaps *caps);

/* Whether any structure is. One that takes any memory does not count. */
gboolean gst_ek_caps_name_cuda(const GstCaps *caps);

/* The structures that are in CUDA memory, or else the others. */
GstCaps *gst_ek_caps_in_memory(const GstCaps *caps, gboolean cuda);

EkFormat gst_ek_format(const GstVideoFormatInfo *finfo);

/* A frame's format, size and meaning, with no planes. This is the one place where caps and buffer
 * flags become an EkMeaning. With no buffer, mixed video counts as interlaced. */
EkImage gst_ek_describe_frame(const GstVideoInfo *info, const GstBuffer *buffer);

static inline EkTransfer gst_ek_transfer(const GstVideoInfo *info)
{
  if (info->colorimetry.transfer == GST_VIDEO_TRANSFER_SMPTE2084)
    return EK_TRANSFER_PQ;
  return info->colorimetry.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67 ? EK_TRANSFER_HLG
                                                                       : EK_TRANSFER_SDR;
}

/* Where the caps do not say, only YUV has limited range. Grey never has, though v4l2src says so. */
static inline gboolean gst_ek_has_limited_range(const GstVideoInfo *info)
{
  if (info->colorimetry.range == GST_VIDEO_COLOR_RANGE_UNKNOWN)
    return GST_VIDEO_INFO_IS_YUV(info);
  return info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235 && !GST_VIDEO_INFO_IS_GRAY(info);
}

/* Whether a frame of `count` stacked pictures is within the limits. The error names the limit. */
gboolean gst_ek_check_size(GstVideoFormat format, int width, int height, int count, GError **error);

/* gst_video_info_from_caps(), with what it misses: Bayer formats, a chroma site that comes with no
 * colorimetry, on 1.22, and alpha-mode=premultiplied. */
gboolean gst_ek_parse_caps(GstVideoInfo *info, const GstCaps *caps);

/* Parses fixed caps of `count` stacked pictures. Caps that are past the limits, or otherwise of no
 * use, post an error on the element. */
gboolean gst_ek_info_from_caps(GstElement *element, GstVideoInfo *info, const GstCaps *caps,
                               int count);

/* Writes the colorimetry and chroma site of `source` into a caps structure, since their defaults
 * depend on the height. Where the structure has a choice it takes them, if they are on offer. */
void gst_ek_keep_colorimetry(GstStructure *structure, const GstVideoInfo *source);

/* Bytes from the start of a plane to its sample for the pixel (x, y). */
gssize gst_ek_plane_offset(const GstVideoFormatInfo *format, guint plane, gssize stride, int x,
                           int y);
