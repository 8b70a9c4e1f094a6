/* What pad(), crops() and to_tensor() share: the keywords that place a picture, and its drawing. */
#pragma once

#include <rules/affine.h>

#include "settings.h"

typedef struct {
  EkPlaceParams params;
  EkSize size; /* `width` and `height` */
  int multiple;
  EkOrientation orientation;
  EkScaleParams drawing; /* its colour waits for the result's format */
  EkRange range;
  bool has_automatic_range;
} Placing;

Placing read_placing(PyObject *keywords);

static inline bool has_range(const Placing *placing)
{
  return placing->range.high || placing->has_automatic_range;
}

/* The size of the source's picture once it is upright. */
EkSize upright_size(const Call *call, const Placing *placing);

/* Where one picture goes. */
typedef struct {
  GstEkMapping mapping; /* for an empty slot, `from` is empty */
  EkRect window;        /* as in EkPicture */
} Place;

/* For the whole picture on a canvas of its own. It also reads `backdrop`. */
bool place_on_canvas(const Call *call, Placing *placing, EkSize *canvas, Place *place);

/* Opens a result of `count` pictures, or of one with no such axis if `count` is -1, by `format`.
 * It also reads the border's colour. */
bool open_pictures(Call *call, Placing *placing, EkSize size, int count);

/* The range of the source's picture number `index`. It needs no GIL. */
EkStatus find_range(EkContext *context, EkRange *range, const Call *call, const Placing *placing,
                    int index);

/* `source` is turned as the place says, and must outlive the result. */
EkPicture picture_at(const Place *place, EkImage *source, EkRange range);

/* Draws parts of the source into the result's pictures, of which each has a place. */
bool draw_pictures(Call *call, const Placing *placing, const Place *places);

/* If the caller wants them, adds a place to the call's extra. */
bool report_place(Call *call, const Place *place);
