/* GstPadBorderMeta: a GstCustomMeta that says where the original picture lies in a padded frame. */
#pragma once

#include "mapping.h"

void gst_ek_picture_meta_register(void);

gboolean gst_ek_is_picture_meta(const GstMeta *meta);

/* Sets the meta's six ints and its matrix, for a frame that shows `input` as `mapping` says. If
 * `input` was placed before, they describe both steps. */
void gst_ek_picture_fields_set(GstStructure *fields, const GstEkMapping *mapping, GstBuffer *input);

/* The same with source-x and source-y, where the mapping takes only a part of `input`, whose size
 * is `frame`. That part is given in whole pixels of the upright picture before any padding. */
void gst_ek_part_fields_set(GstStructure *fields, const GstEkMapping *mapping, GstBuffer *input,
                            GstEkSize frame);

/* All those fields as 0, for a slot with no picture. */
void gst_ek_empty_fields_set(GstStructure *fields);

/* Adds the meta with those fields, and the size of the frame that they are true of. */
void gst_ek_picture_meta_add(GstBuffer *output, const GstEkMapping *mapping, GstEkSize frame,
                             GstBuffer *input);
