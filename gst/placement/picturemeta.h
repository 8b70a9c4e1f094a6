/* GstPadBorderMeta: a GstCustomMeta that says where the original picture lies in a padded frame. */
#pragma once

#include "placement/mapping.h"

/* Call from class_init. It may be called more than once. */
void edgekit_picture_meta_register(void);

gboolean edgekit_is_picture_meta(const GstMeta *meta);

/* Sets the meta's six fields, for a frame that shows `input` as `mapping` says. If `input` was
 * padded before, they describe both steps. `input` may be NULL. */
void edgekit_picture_fields_set(GstStructure *fields, const EdgekitMapping *mapping,
                                GstBuffer *input);

/* Adds the meta with those fields. */
void edgekit_picture_meta_add(GstBuffer *output, const EdgekitMapping *mapping, GstBuffer *input);
