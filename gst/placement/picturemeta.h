/* Where a source's picture lies in a result. GstPadBorderMeta, a GstCustomMeta, says that of a
 * frame, and GstPadStackMeta has the same fields for each slot. */
#pragma once

#include "mapping.h"

#define GST_EK_BATCH_META "GstPadStackMeta"

/* What the fields say. */
typedef struct {
  EkRect picture;
  EkRect source;         /* the picture before any scaling, turned as it is now */
  GstEkAffine to_source; /* as that is stored */
  GstSample *sample;     /* the attached frame, which the fields own; or NULL */
} GstEkPlace;

void gst_ek_picture_meta_register(void);

gboolean gst_ek_is_picture_meta(const GstMeta *meta);

/* Reading ====================================================================================== */

/* FALSE if the frame has no GstPadBorderMeta. `size` is that of the frame that it is true of. */
gboolean gst_ek_picture_meta_read(GstBuffer *frame, GstEkPlace *place, GstEkSize *size);

/* A batch's array of slots, or NULL. */
const GValue *gst_ek_slots_of(GstBuffer *frame);

/* The fields of one, or NULL. `place` is in the coordinates of the whole batch. */
const GstStructure *gst_ek_slot_read(const GValue *slots, int index, int slot_height,
                                     GstEkPlace *place);

/* As the frame's meta or its only slot says, or else unmoved in `picture`. */
GstEkPlace gst_ek_place_in(GstBuffer *frame, EkRect picture);

/* Writing ====================================================================================== */

/* Adds a step to the chain, for a result that shows all of the picture as `mapping` says. */
GstEkPlace gst_ek_place_whole(GstEkPlace before, const GstEkMapping *mapping);

/* The same where the mapping takes only a part, whose `source` is in whole pixels. */
GstEkPlace gst_ek_place_part(GstEkPlace before, const GstEkMapping *mapping);

/* All but the sample. */
void gst_ek_slot_write(GstStructure *fields, const GstEkPlace *place);

/* Adds the meta to a result of the size `frame`. If `input` was placed before, it describes both
 * steps, and keeps the attached frame. */
void gst_ek_picture_meta_add(GstBuffer *output, const GstEkMapping *mapping, GstEkSize frame,
                             GstBuffer *input);

/* Gives the meta its sample. A result that has none gets one that says that nothing has moved. */
void gst_ek_picture_meta_attach(GstBuffer *output, GstEkSize frame, GstSample *sample);
