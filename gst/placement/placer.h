/* The base class of the filters that place their input's picture. It follows the orientation tag
 * and the crop meta, negotiates again when they change, and says downstream what has been turned.
 *
 * A subclass implements GstVideoDirection, has GST_EK_PLACEMENT_PARTS, and sets `placement`. */
#pragma once

#include "attach.h"
#include "common/filter.h"
#include "tags.h"

#define GST_TYPE_EK_PLACER (gst_ek_placer_get_type())
#define GST_EK_PLACER(object) G_TYPE_CHECK_INSTANCE_CAST(object, GST_TYPE_EK_PLACER, GstEkPlacer)
#define GST_EK_PLACER_CLASS(klass)                                                                 \
  G_TYPE_CHECK_CLASS_CAST(klass, GST_TYPE_EK_PLACER, GstEkPlacerClass)

/* It belongs to the streaming thread, which writes input.tagged with the object lock. */
typedef struct {
  GstEkFilter parent;
  const GstEkPlacement *placement; /* in the active settings */
  GstEkInput input;
  gboolean input_is_placed; /* as a batch is, so that no tag or crop applies; a subclass sets it */
  guint64 n_frames;         /* with the one under way */
  GstEkRangeMemory range;
  gboolean input_has_changed; /* since negotiate(), other than in its caps */

  /*< private >*/
  GstEkTags tags;
  gboolean tags_say_upright; /* those that downstream has got */
  GstCaps *output;
  GstEkLoans *loans;
} GstEkPlacer;

typedef struct {
  GstEkFilterClass parent_class;

  /* Makes the element ready for `input` and the active settings, and gives the output's caps. Or it
   * changes nothing, and gives NULL. */
  GstCaps *(*negotiate)(GstEkPlacer *placer, GError **error);

  /* Whether the stream would go on with that input and the requested settings; from any thread. */
  gboolean (*would_place)(GstEkPlacer *placer, const GstEkInput *input, GError **error);
} GstEkPlacerClass;

GType gst_ek_placer_get_type(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstEkPlacer, gst_object_unref)

/* What attach-frames is to send along with the input frame's results, or NULL if it is off. */
GstBuffer *gst_ek_placer_lend_frame(GstEkPlacer *self, GstBuffer *frame);
