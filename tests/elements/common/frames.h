/* Video frames for the element tests. Their layouts come from a table of the tests' own, which
 * test-formats checks against videoconvert, and not from the plugin. */
#pragma once

#include <gst/video/video.h>

#include "reference.h"

enum {
  N_FORMATS = 50
};

/* For tcase_add_loop_test(), from 0 to N_FORMATS. */
const char *format_name(int index);
EkFormat format_layout(const char *name);

/* At 30 frames a second. `fields` is NULL or more of the caps: "interlace-mode=interleaved". */
GstVideoInfo video_info(const char *format, int width, int height, const char *fields);

/* In the default layout, with every byte set to `fill`. */
GstBuffer *frame_new(const GstVideoInfo *info, guint8 fill);

/* Random samples in the default layout, seeded by `seed`. */
GstBuffer *frame_new_random(const GstVideoInfo *info, guint32 seed);

/* All zeros but for component 0, which is sample(x, y). */
GstBuffer *frame_new_drawn(const GstVideoInfo *info, guint (*sample)(int x, int y));

/* The same samples, timestamps and flags behind a GstVideoMeta: each plane in a memory of its own
 * that ends with its last row, with an odd stride and offset, and 250 in all padding. */
GstBuffer *frame_restride(const GstVideoInfo *info, GstBuffer *buffer);

/* A view for ref_get(), ref_set() and the reference, valid while the buffer lives. The buffer is in
 * system memory, and no plane spans two memories. */
EkImage frame_view(const GstVideoInfo *info, GstBuffer *buffer);

/* FALSE where the default layout has no room for the bottom field's last chroma row. */
gboolean has_room_for_fields(const GstVideoInfo *info);

/* Fail, naming the first sample that differs. */
void assert_views_equal(const EkImage *actual, const EkImage *expected);
void assert_frames_equal(const GstVideoInfo *info, GstBuffer *actual, GstBuffer *expected);

/* How many samples of a component have this value. */
int count_samples(const EkImage *view, int component, guint value);

/* Writes the reference's result into `dst`, a view in the format `to`, field by field where `input`
 * has fields. Of `geometry`, the rectangles count; an empty `from` is the whole input. */
void reference_placing(const EkImage *dst, const GstVideoInfo *to, const GstVideoInfo *from,
                       GstBuffer *input, EkPicture geometry, const EkScaleParams *params);

gboolean frame_has_fields(const GstVideoInfo *info, GstBuffer *buffer);

/* A copy of all that is in a buffer. */
GBytes *bytes_of(GstBuffer *buffer);

/* A field of the buffer's GstCannyEdgeMeta, which owns it; NULL if there is no such field or meta.
 */
GBytes *edge_field(GstBuffer *buffer, const char *name);
