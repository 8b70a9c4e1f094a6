/* System memory that counts how often it is mapped for writing. A pool's tensor that nobody has
 * written to still has its border, which would take a fifth of a letterbox's time to write. */
#pragma once

#include <gst/gst.h>

/* What the last writer left, for the next to compare. It has no padding. */
typedef struct {
  guint64 version;         /* of all that decides the border */
  guint32 values[3][3][4]; /* by row, column and channel: some of the border's */
} ToTensorBorder;

GstAllocator *to_tensor_allocator_new(void);

/* These are for memory that the caller has mapped for writing, once. The first is TRUE if the last
 * such map before that noted a border. Any other allocator's memory gives FALSE. */
gboolean to_tensor_memory_is_untouched(GstMemory *memory);

/* For untouched memory: whether it was this border. */
gboolean to_tensor_memory_noted_border(GstMemory *memory, const ToTensorBorder *border);

/* When all has been written. */
void to_tensor_memory_note_border(GstMemory *memory, const ToTensorBorder *border);
