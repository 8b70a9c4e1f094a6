/* An interlaced frame or a Bayer mosaic is worked on in two parts: its even rows and its odd rows.
 * Each is an ordinary image, so no driver knows of either. Any other image is its own single part.
 *
 *   mosaic      R G R G        part 0   R G R G     two pixels of two channels
 *               G B G B        part 1   G B G B                                    */
#pragma once

#include "image.h"

typedef struct EkPart {
  int index, count;
  EkBayer bayer;
} EkPart;

/* The first part in which `src`, or NULL for an empty slot, goes into a stack of `n_slots`. */
EkPart ek_first_part(const EkImage *dst, int n_slots, const EkImage *src);

/* Checks that the stack can take the source's parts. Both images have been checked. */
EkStatus ek_parts_check(EkContext *context, const EkImage *dst, int n_slots, const EkImage *src);

/* Checks that a corner keeps the parts in place. Messages call it `name`. */
EkStatus ek_parts_check_corner(EkContext *context, EkPart part, const char *name, int x, int y);

/* The steps that keep the parts in place, and within each the format's components. */
EkSize ek_parts_grid(EkPart part, const EkFormat *format);

EkImage ek_image_part(const EkImage *image, EkPart part);

/* `rect` starts on an even row. If it has one row, that is in both parts. */
EkRect ek_rect_part(EkRect rect, EkPart part);

/* Which of the caller's components a part's component is: for a mosaic, red, green or blue. */
int ek_part_component(EkPart part, int component);
EkColor ek_color_part(EkColor color, EkPart part);
