/* The base class of the elements with one input and one output. It checks caps and buffers, syncs
 * controllers, keeps colorimetry and metas, and drives the engine.
 *
 * A subclass adds its pad templates and properties, and initialises the engine. It may override any
 * method of GstBaseTransform, and chains up. */
#pragma once

#include <gst/video/gstvideofilter.h>

#include "engine.h"

#define GST_TYPE_EK_FILTER (gst_ek_filter_get_type())
#define GST_EK_FILTER(object) G_TYPE_CHECK_INSTANCE_CAST(object, GST_TYPE_EK_FILTER, GstEkFilter)
#define GST_EK_FILTER_CLASS(klass)                                                                 \
  G_TYPE_CHECK_CLASS_CAST(klass, GST_TYPE_EK_FILTER, GstEkFilterClass)

typedef enum {
  GST_EK_INPUT_READ,    /* the result goes to another buffer */
  GST_EK_INPUT_UPDATE,  /* the result may be written over the input */
  GST_EK_INPUT_FORWARD, /* the result is the input, which may go on as it is */
} GstEkInputUse;

typedef struct {
  GstVideoFilter parent;
  GstEkEngine engine;
  /* Pictures in a frame on each side, for the limit on their height. Both start as 1. */
  int n_slots, n_output_slots;

  /*< private >*/
  gboolean peer_reads_video_meta;
  int buffers_held; /* by downstream; -1 if it has not said */
  GstAllocator *peer_allocator;
  gboolean forwarding;
} GstEkFilter;

typedef struct {
  GstVideoFilterClass parent_class;

  /* Optional. Before the first frame with new settings or caps: makes the stream ready for the
   * active settings, or changes nothing and fails. A reconfiguration that it asks for takes place
   * before the frame. */
  gboolean (*apply)(GstEkFilter *filter, GError **error);

  /* Answers gst_ek_peer_would_follow(), from any thread. The default checks the limits on a size.
   */
  gboolean (*would_follow)(GstEkFilter *filter, GstCaps *input, int n_slots, GError **error);

  /* Optional; the default is GST_EK_INPUT_READ. Where the buffer or downstream does not allow the
   * other uses, process() gets another buffer after all. */
  GstEkInputUse (*input_use)(GstEkFilter *filter);

  /* Calls the kernel layer, or posts an error and returns FALSE. If the output buffer is the input
   * buffer, it is mapped once, by the input caps, and `out` is `in`. */
  gboolean (*process)(GstEkFilter *filter, const GstEkFrame *out, const GstEkFrame *in);
} GstEkFilterClass;

GType gst_ek_filter_get_type(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstEkFilter, gst_object_unref)

/* Always pads "sink" and "src", with gst_ek_template_caps() and overlays. */
void gst_ek_filter_class_add_pad_templates(GstEkFilterClass *klass, gboolean with_bayer);

/* gst_ek_properties_settle(), which posts the error. For new caps, where they decide what works. */
gboolean gst_ek_filter_settle(GstEkFilter *self, GstEkApplyFunc func, gpointer data);

/* For apply(): asks for a reconfiguration if the output is to have other caps, which it takes. That
 * replaces the pool, so it is not done for less. */
void gst_ek_filter_change_caps(GstEkFilter *filter, GstCaps *caps);

/* Whether downstream has said that it follows the strides and offsets of a GstVideoMeta. */
gboolean gst_ek_filter_peer_reads_video_meta(const GstEkFilter *filter);

/* FALSE if downstream has proposed an allocator, and the buffer is not from it. */
gboolean gst_ek_filter_peer_takes_memory(const GstEkFilter *filter, GstBuffer *buffer);
