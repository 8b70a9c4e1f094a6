#include <math.h>
#include <rules/crop.h>
#include <rules/slot.h>

#include "functions.h"
#include "placing.h"

typedef struct {
  Placing placing;
  EkRect whole; /* the source, as it is stored */
  EkSize slot, room;
  int count;
  Place *places;
} Crops;

/* `picture` is what a slot shows if `width` or `height` is left to it. */
static void size_slots(Crops *crops, EkSize picture)
{
  const Placing *placing = &crops->placing;

  crops->room = placing->size.width || placing->size.height ? placing->size : picture;
  crops->slot =
      gst_ek_slot_size(&placing->params, placing->size, placing->multiple,
                       gst_ek_scaled_size(&placing->params, picture, crops->room), &crops->room);
}

static bool reserve_places(Crops *crops, Py_ssize_t count)
{
  if (count > GST_EK_MAX_TILES)
    return fail(PyExc_ValueError, "There are %zd crops, and the limit is %d", count,
                GST_EK_MAX_TILES);
  crops->count = (int)count;
  crops->places = PyMem_Calloc(count, sizeof(Place));
  return crops->places || PyErr_NoMemory();
}

/* `grown` is as gst_ek_cut_box() gives it. */
static Place place_in_slot(const Crops *crops, GstEkBox cut, EkRect grown)
{
  const Placing *placing = &crops->placing;
  const EkRect placed = grown.width ? grown : cut.rect;
  const EkOrientation orientation =
      cut.angle == 0 ? placing->orientation : gst_ek_orientation_of_oriented(placing->orientation);
  const EkSize source = gst_ek_turned_size((EkSize){placed.width, placed.height}, orientation);
  EkPlaceParams params = placing->params;
  Place place = {0};

  if (grown.width)
    params.sizing = gst_ek_sizing_of_grown(params.sizing);
  place.mapping = (GstEkMapping){
      placed, orientation,
      gst_ek_align(&params, gst_ek_scaled_size(&params, source, crops->room), crops->slot),
      cut.angle};
  if (!gst_ek_rect_equal(placed, cut.rect))
    place.mapping = gst_ek_mapping_of_part(&place.mapping, cut.rect, params.grid);
  if (params.sizing == EK_SIZING_COVER || cut.angle != 0)
    place.window = (EkRect){0, 0, crops->slot.width, crops->slot.height};
  return place;
}

/* Boxes ======================================================================================== */

static bool read_box(GstEkBox *box, const Py_buffer *boxes, const Py_buffer *angles, int index)
{
  const double *sides = (const double *)boxes->buf + index * boxes->shape[1];
  const int left = gst_ek_round_position(sides[0]), top = gst_ek_round_position(sides[1]);

  *box = (GstEkBox){
      {left, top, gst_ek_round_position(sides[2]) - left, gst_ek_round_position(sides[3]) - top},
      angles->buf ? ((const double *)angles->buf)[index] : 0};
  return isfinite(sides[0] + sides[1] + sides[2] + sides[3] + box->angle) ||
         fail(PyExc_ValueError, "box %d has a side or an angle that is not finite", index);
}

static bool cut_boxes(Crops *crops, GstEkCutParams params, const Py_buffer *boxes,
                      const Py_buffer *angles)
{
  const bool is_empty = boxes->ndim > 0 && boxes->shape[0] == 0;

  if (!is_empty && (boxes->ndim != 2 || boxes->shape[1] < 4))
    return fail(PyExc_ValueError, "boxes must have a row of left, top, right and bottom for each");
  if (angles->obj && (angles->ndim != 1 || angles->shape[0] != boxes->shape[0]))
    return fail(PyExc_ValueError, "angles must have one number for each of the %zd boxes",
                boxes->shape[0]);
  if (!reserve_places(crops, boxes->shape[0]))
    return false;
  for (int i = 0; i < crops->count; i++) {
    GstEkBox box;
    EkRect grown;

    if (!read_box(&box, boxes, angles, i))
      return false;
    box = gst_ek_cut_box(&params, box, &grown);
    if (box.rect.width)
      crops->places[i] = place_in_slot(crops, box, grown);
  }
  return true;
}

static bool find_boxes(Crops *crops, const Call *call, GstEkCutParams params)
{
  PyObject *given_angles = keyword(call->keywords, "angles");
  Array boxes = {0}, angles = {0};

  size_slots(crops, upright_size(call, &crops->placing));
  params.slot_shape = (double)crops->slot.width / crops->slot.height;

  const bool are_found = array_open_values(&boxes, keyword(call->keywords, "boxes"), "d") &&
                         (!given_angles || array_open_values(&angles, given_angles, "d")) &&
                         cut_boxes(crops, params, &boxes.view, &angles.view);
  array_close(&boxes);
  array_close(&angles);
  return are_found;
}

/* Tiles ======================================================================================== */

static int first_given(int a, int b, int c)
{
  return a ? a : b ? b : c;
}

/* The size in `params` is the one that was given. */
static bool find_tiles(Crops *crops, const Call *call, EkTileParams params, bool adds_whole)
{
  Placing *placing = &crops->placing;
  const EkSize frame = upright_size(call, placing);
  const GstEkAffine unturn = gst_ek_affine_unturn(crops->whole, placing->orientation);
  int n_tiles = 0;

  if (placing->params.sizing == EK_SIZING_FIT && gst_ek_tiles_keep_size(params.size))
    placing->params.sizing = EK_SIZING_DOWN;
  size_slots(crops, (EkSize){first_given(params.size.width, placing->size.width, frame.width),
                             first_given(params.size.height, placing->size.height, frame.height)});
  params.size = gst_ek_tile_size(params.size, crops->slot);
  if (ek_tile_count(NULL, &n_tiles, frame, &params) != EK_OK)
    return fail(PyExc_ValueError, "A tile would be %dx%d, and the limit is %d a side",
                params.size.width, params.size.height, EK_MAX_SIDE);
  if (!reserve_places(crops, (Py_ssize_t)n_tiles + (adds_whole && n_tiles > 1)))
    return false;
  for (int i = 0; i < crops->count; i++) {
    EkRect tile = crops->whole;

    if (i < n_tiles && ek_tile(NULL, &tile, frame, i, &params) == EK_OK)
      tile = gst_ek_affine_rect(unturn, tile);
    crops->places[i] = place_in_slot(crops, (GstEkBox){tile, 0}, (EkRect){0});
  }
  return true;
}

/* Either ======================================================================================= */

static bool find_places(Crops *crops, const Call *call)
{
  static const Choice sources[] = {{"meta", false}, {"tiles", true}, {0}};
  PyObject *keywords = call->keywords;
  const bool has_tiles = keyword_choice(keywords, "regions", sources);
  const bool adds_whole = keyword_bool(keywords, "full_frame");
  GstEkCutParams cut = {crops->whole, {1, 1}, crops->placing.orientation, .pixel_shape = 1};
  EkTileParams tiles = EK_TILE_PARAMS_INIT;

  cut.margin = keyword_double(keywords, "margin", 0, 100);
  cut.grow = keyword_bool(keywords, "grow");
  tiles.size.width = keyword_int(keywords, "tile_width", 0, EK_MAX_SIDE);
  tiles.size.height = keyword_int(keywords, "tile_height", 0, EK_MAX_SIDE);
  tiles.overlap = keyword_double(keywords, "overlap", 0, 0.99);
  if (has_tiles == (keyword(keywords, "boxes") != NULL))
    fail(PyExc_ValueError, "crops() takes either boxes or regions='tiles'");
  if (PyErr_Occurred())
    return false;
  return has_tiles ? find_tiles(crops, call, tiles, adds_whole) : find_boxes(crops, call, cut);
}

bool run_crops(Call *call)
{
  Crops crops = {.placing = read_placing(call->keywords)};

  if (!call_open_source(call, TAKES_ANY_RGB))
    return false;
  crops.whole = (EkRect){0, 0, call->source.image.width, call->source.image.height};

  bool is_done = find_places(&crops, call) &&
                 open_pictures(call, &crops.placing, crops.slot, crops.count) &&
                 draw_pictures(call, &crops.placing, crops.places);
  for (int i = 0; i < crops.count && is_done; i++)
    is_done = report_place(call, &crops.places[i]);
  PyMem_Free(crops.places);
  return is_done;
}
