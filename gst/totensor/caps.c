#include "caps.h"

#include "common/caps.h"

#define TENSOR_FIELDS "format=static, num_tensors=1, framerate=(fraction)[0, max]"
#define SYSTEM_TENSOR "other/tensors, " TENSOR_FIELDS
#define CUDA_TENSOR "other/tensors(memory:CUDAMemory), " TENSOR_FIELDS

#define PLAIN_FORMATS                                                                              \
  "{ RGBP, RGB, BGRP, BGR, RGBx, BGRx, xRGB, xBGR, RGBA, BGRA, ARGB, ABGR, GBR, GBRA, GRAY8, "     \
  "GRAY16_LE, GRAY16_BE }"

static GstStaticCaps plain_formats = GST_STATIC_CAPS("video/x-raw(ANY), format=" PLAIN_FORMATS);
static GstStaticCaps square_pixels = GST_STATIC_CAPS("video/x-raw(ANY), pixel-aspect-ratio=1/1");
static GstStaticCaps whole_frames = GST_STATIC_CAPS("video/x-raw(ANY), interlace-mode=progressive");

GstCaps *to_tensor_src_template(void)
{
  return gst_caps_from_string(SYSTEM_TENSOR "; " CUDA_TENSOR);
}

/* A tensor can leave the card, but does not go onto it. */
static GstCaps *counterpart(GstPadDirection from, gboolean in_cuda_memory)
{
  if (from == GST_PAD_SINK)
    return gst_caps_from_string(in_cuda_memory ? CUDA_TENSOR "; " SYSTEM_TENSOR : SYSTEM_TENSOR);

  if (!in_cuda_memory)
    return gst_ek_template_caps_with_bayer(FALSE);

  GstCaps *video = gst_ek_template_caps(FALSE);
  gst_caps_remove_structure(video, 0);
  return video;
}

GstCaps *to_tensor_transform_caps(GstPadDirection from, GstCaps *caps, GstCaps *filter)
{
  GstCaps *result = gst_caps_new_empty();

  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    const GValue *rate = gst_structure_get_value(gst_caps_get_structure(caps, i), "framerate");
    GstCaps *other = counterpart(from, gst_ek_features_are_cuda(gst_caps_get_features(caps, i)));

    if (rate)
      gst_caps_set_value(other, "framerate", rate);
    result = gst_caps_merge(result, other);
  }
  if (filter)
    gst_caps_take(&result, gst_caps_intersect_full(filter, result, GST_CAPS_INTERSECT_FIRST));
  return result;
}

/* Where an element upstream does the scaling, it is to convert first, and to correct the shape. */
void to_tensor_prefer_inputs(GstCaps **inputs, GstEkScale scale, gboolean upstream_is_known)
{
  g_autoptr(GstCaps) formats = gst_static_caps_get(&plain_formats);
  g_autoptr(GstCaps) square = gst_static_caps_get(&square_pixels);
  g_autoptr(GstCaps) progressive = gst_static_caps_get(&whole_frames);

  if (scale == GST_EK_SCALE_NONE) {
    gst_ek_prefer(inputs, formats, upstream_is_known);
    gst_ek_prefer(inputs, square, upstream_is_known);
  }
  gst_ek_prefer(inputs, progressive, upstream_is_known);
}

/* NNStreamer puts the innermost axis first, and takes any number of outer 1s or 0s as the same. */
static gboolean spells(const char *dimensions, const gsize dims[4])
{
  g_auto(GStrv) axes = g_strsplit(dimensions, ":", -1);
  const guint count = g_strv_length(axes);

  for (guint i = 0; i < MAX(count, 4); i++)
    if ((i < count ? MAX(g_ascii_strtoull(axes[i], NULL, 10), 1) : 1) != (i < 4 ? dims[3 - i] : 1))
      return FALSE;
  return TRUE;
}

GstCaps *to_tensor_caps(const ToTensorPlan *plan, GstCaps *input, GstPad *srcpad, GError **error)
{
  g_autoptr(GstCaps) possible = to_tensor_transform_caps(GST_PAD_SINK, input, NULL);
  g_autoptr(GstCaps) offers = gst_pad_peer_query_caps(srcpad, possible);
  const char *type = to_tensor_type_name(plan->params.type);
  const gsize *dims = plan->dims;
  g_autofree char *ours = g_strdup_printf("%zu:%zu:%zu:%zu", dims[3], dims[2], dims[1], dims[0]);

  for (guint i = 0; i < gst_caps_get_size(offers); i++) {
    g_autoptr(GstCaps) offer = gst_caps_copy_nth(offers, i);
    g_autoptr(GstCaps) wanted = gst_caps_copy(offer);
    const char *theirs = gst_structure_get_string(gst_caps_get_structure(offer, 0), "dimensions");

    gst_caps_set_simple(wanted, "types", G_TYPE_STRING, type, "dimensions", G_TYPE_STRING,
                        theirs && spells(theirs, dims) ? theirs : ours, NULL);
    if (gst_caps_can_intersect(wanted, offer))
      return gst_caps_fixate(g_steal_pointer(&wanted));
  }

  g_autofree char *text = gst_caps_to_string(offers);
  g_set_error(
      error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
      "The tensor has types=%s and dimensions=%s, innermost first, but downstream takes %s. "
      "They follow `type`, `layout`, and `width` and `height` or else the size of the frames",
      type, ours, text);
  return NULL;
}

GstVideoInfo to_tensor_carrier(const ToTensorPlan *plan)
{
  GstVideoInfo info;

  gst_video_info_set_format(&info, GST_VIDEO_FORMAT_RGBA, GST_ROUND_UP_4(plan->size) / 4, 1);
  return info;
}
