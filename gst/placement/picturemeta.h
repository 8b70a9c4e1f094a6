/* GstPadBorderMeta: a GstCustomMeta that says where the original picture lies in a padded frame. */
#pragma once

#include "mapping.h"

void gst_ek_picture_meta_register(void);

gboolean gst_ek_is_picture_meta(const GstMeta *meta);

/* Sets the meta's six fields, for a frame that shows `input` as `mapping` says. If `input` was
 * padded before, they describe both steps. `input` may be NULL. */
void gst_ek_picture_fields_set(GstStructure *fields, const GstEkMapping *mapping, GstBuffer *input);

/* The same for a frame that shows only the part `from` of `input`, with source-x and source-y. That
 * part is given in whole pixels of the picture before any padding. */
void gst_ek_part_fields_set(GstStructure *fields, EkRect picture, EkRect from, GstBuffer *input);

/* Adds the meta with those fields, and the size of the frame that they are true of. */
void gst_ek_picture_meta_add(GstBuffer *output, const GstEkMapping *mapping, GstEkSize frame,
                             GstBuffer *input);
