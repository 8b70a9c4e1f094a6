/* The base class of the elements with one input and one output. It checks caps and buffers, syncs
 * controllers, keeps colorimetry and metas, and drives the engine.
 *
 * A subclass adds its pad templates and the shared properties (settings.h), which live in
 * engine.requested. It may override any method of GstBaseTransform, and chains up. */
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
  int n_slots; /* pictures in an input frame, for the limit on a side; it starts as 1 */

  /*< private >*/
  gboolean peer_reads_video_meta;
  int buffers_held; /* by downstream; -1 if it has not said */
  GstAllocator *peer_allocator;
  gboolean forwarding;
} GstEkFilter;

typedef struct {
  GstVideoFilterClass parent_class;

  /* Optional. Copies the requested settings for the streaming thread, with the object lock held:
   * before new caps, and before each frame once controllers are synced. */
  void (*snapshot)(GstEkFilter *filter);

  /* Optional. Follows a frame's snapshot, with no lock held. A reconfiguration that it asks for
   * takes place before that frame. */
  void (*prepare_frame)(GstEkFilter *filter);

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

/* Whether downstream has said that it follows the strides and offsets of a GstVideoMeta. */
gboolean gst_ek_filter_peer_reads_video_meta(const GstEkFilter *filter);

/* FALSE if downstream has proposed an allocator, and the buffer is not from it. */
gboolean gst_ek_filter_peer_takes_memory(const GstEkFilter *filter, GstBuffer *buffer);
