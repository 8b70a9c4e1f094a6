/* Sizes, alignment and tiles: known cases, the header's promises on many others, and bad input. */
#include <math.h>
#include <string.h>

#include "check.h"
#include "edgekit.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static bool sizes_equal(EkSize a, EkSize b)
{
  return a.width == b.width && a.height == b.height;
}

static bool rects_equal(EkRect a, EkRect b)
{
  return memcmp(&a, &b, sizeof a) == 0;
}

static int random_in(int low, int high)
{
  static uint64_t state;
  state = state * 6364136223846793005 + 1442695040888963407;
  return low + (int)((state >> 33) % (unsigned)(high - low + 1));
}

static EkSize random_size(int most)
{
  const int width = random_in(1, most);
  return (EkSize){width, random_in(1, most)};
}

static EkSize random_grid(void)
{
  const int width = 1 << random_in(0, 2);
  return (EkSize){width, 1 << random_in(0, 2)};
}

static void grids_follow_the_format_and_the_meaning(void)
{
  EkImage nv12 = {.format = {.n_components = 3,
                             .components = {{0, 0, 1, 0, 0}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}}}};
  EkImage grey = ek_image(NULL, 0, 0, 0, 1, EK_SAMPLE_U16);

  CHECK(sizes_equal(ek_image_grid(&nv12), (EkSize){2, 2}));
  CHECK(sizes_equal(ek_image_grid(&grey), (EkSize){1, 1}));
  nv12.meaning.fields = grey.meaning.fields = EK_FIELDS_INTERLEAVED;
  CHECK(sizes_equal(ek_image_grid(&nv12), (EkSize){2, 4}));
  CHECK(sizes_equal(ek_image_grid(&grey), (EkSize){1, 2}));
  grey.meaning = (EkMeaning){.bayer = EK_BAYER_GRBG};
  CHECK(sizes_equal(ek_image_grid(&grey), (EkSize){2, 2}));
  nv12.format.n_components = 200;
  CHECK(sizes_equal(ek_image_grid(&nv12), (EkSize){1, 1}));
  CHECK(sizes_equal(ek_image_grid(NULL), (EkSize){1, 1}));
}

static void known_sizes(void)
{
  static const struct {
    EkSizing sizing;
    EkSize source, room, expected;
    int cell;
    double zoom;
  } cases[] = {
      {EK_SIZING_NONE, {1920, 1080}, {640, 640}, {1920, 1080}, 1, 1},
      {EK_SIZING_FIT, {1920, 1080}, {640, 640}, {640, 360}, 1, 1},
      {EK_SIZING_FIT, {320, 240}, {640, 640}, {640, 480}, 1, 1},
      {EK_SIZING_FIT, {1920, 1080}, {0, 720}, {1280, 720}, 1, 1},
      {EK_SIZING_FIT, {1920, 1080}, {1000, 0}, {1000, 562}, 1, 1}, /* 562.5 */
      {EK_SIZING_FIT, {1920, 1080}, {1000, 0}, {1000, 562}, 2, 1},
      {EK_SIZING_FIT, {1920, 1080}, {1001, 0}, {1000, 564}, 2, 1},
      {EK_SIZING_FIT, {4000, 1}, {100, 100}, {100, 2}, 2, 1},
      {EK_SIZING_FIT, {321, 241}, {321, 500}, {321, 241}, 2, 1},
      {EK_SIZING_FIT, {EK_MAX_SIDE, 1}, {0, EK_MAX_SIDE}, {EK_MAX_REACH, EK_MAX_SIDE}, 1, 1},
      {EK_SIZING_DOWN, {320, 240}, {640, 640}, {320, 240}, 1, 1},
      {EK_SIZING_DOWN, {1920, 1080}, {640, 640}, {640, 360}, 1, 1},
      {EK_SIZING_STRETCH, {1920, 1080}, {641, 0}, {641, 1080}, 2, 1},
      {EK_SIZING_COVER, {640, 427}, {224, 224}, {335, 224}, 1, 1}, /* 335.7 */
      {EK_SIZING_COVER, {640, 427}, {224, 224}, {336, 224}, 2, 1},
      {EK_SIZING_COVER, {375, 500}, {224, 224}, {256, 341}, 1, 1.143},
  };

  for (size_t i = 0; i < COUNT(cases); i++) {
    EkPlaceParams params = EK_PLACE_PARAMS_INIT;
    EkSize size;

    check_describe("case %zu", i);
    params.sizing = cases[i].sizing;
    params.zoom = cases[i].zoom;
    params.grid = (EkSize){cases[i].cell, cases[i].cell};
    CHECK(ek_scaled_size(NULL, &size, cases[i].source, cases[i].room, &params) == EK_OK);
    CHECK(sizes_equal(size, cases[i].expected));
  }
}

static void pixel_shapes_are_corrected(void)
{
  EkPlaceParams params = EK_PLACE_PARAMS_INIT;
  EkSize size;

  params.source_par = (EkRatio){64, 45}; /* widescreen PAL */
  CHECK(ek_scaled_size(NULL, &size, (EkSize){720, 576}, (EkSize){640, 640}, &params) == EK_OK);
  CHECK(sizes_equal(size, (EkSize){640, 360}));
  params.par = params.source_par;
  CHECK(ek_scaled_size(NULL, &size, (EkSize){720, 576}, (EkSize){640, 640}, &params) == EK_OK);
  CHECK(sizes_equal(size, (EkSize){640, 512}));
}

static void known_places(void)
{
  static const struct {
    EkSizing sizing;
    int size, room, cell;
    double align;
    int expected;
  } cases[] = {
      {EK_SIZING_FIT, 360, 640, 1, 0.5, 140},  {EK_SIZING_FIT, 361, 640, 1, 0.5, 139},
      {EK_SIZING_FIT, 361, 640, 4, 0.5, 136},  {EK_SIZING_FIT, 361, 640, 1, 1, 279},
      {EK_SIZING_FIT, 361, 640, 1, 0, 0},      {EK_SIZING_NONE, 229, 224, 1, 0.5, -3},
      {EK_SIZING_COVER, 229, 224, 1, 0.5, -2}, {EK_SIZING_COVER, 231, 224, 1, 0.5, -4},
      {EK_SIZING_COVER, 231, 224, 2, 1, -6},
  };

  for (size_t i = 0; i < COUNT(cases); i++) {
    const int size = cases[i].size, room = cases[i].room;
    EkPlaceParams across = EK_PLACE_PARAMS_INIT, down = EK_PLACE_PARAMS_INIT;
    EkRect to;

    check_describe("case %zu", i);
    across.sizing = down.sizing = cases[i].sizing;
    across.halign = down.valign = cases[i].align;
    across.grid.width = down.grid.height = cases[i].cell;
    CHECK(ek_align(NULL, &to, (EkSize){size, 10}, (EkSize){room, 20}, &across) == EK_OK);
    CHECK(rects_equal(to, (EkRect){cases[i].expected, 5, size, 10}));
    CHECK(ek_align(NULL, &to, (EkSize){10, size}, (EkSize){20, room}, &down) == EK_OK);
    CHECK(rects_equal(to, (EkRect){5, cases[i].expected, 10, size}));
  }
}

static void fit_stays_inside_and_cover_leaves_no_gap(void)
{
  for (int i = 0; i < 20000; i++) {
    const EkSize source = random_size(300), grid = random_grid(), given = random_size(300);
    const EkSize room = {given.width + grid.width, given.height + grid.height};
    EkPlaceParams params = EK_PLACE_PARAMS_INIT;
    EkSize size;
    EkRect to;

    check_describe("%dx%d in %dx%d", source.width, source.height, room.width, room.height);
    params.sizing = i % 2 ? EK_SIZING_COVER : EK_SIZING_FIT;
    params.grid = grid;
    params.halign = random_in(0, 4) / 4.0;
    params.valign = random_in(0, 4) / 4.0;
    CHECK(ek_scaled_size(NULL, &size, source, room, &params) == EK_OK);
    CHECK(ek_align(NULL, &to, size, room, &params) == EK_OK);
    CHECK(to.x % grid.width == 0 && to.y % grid.height == 0);
    CHECK(sizes_equal(size, source) ||
          (size.width % grid.width == 0 && size.height % grid.height == 0));

    const int right = room.width - to.x - to.width, bottom = room.height - to.y - to.height;
    if (params.sizing == EK_SIZING_COVER) {
      CHECK(to.x <= 0 && to.y <= 0 && right <= 0 && bottom <= 0);
    } else {
      CHECK(to.x >= 0 && to.y >= 0 && right >= 0 && bottom >= 0);
      CHECK(room.width - size.width < grid.width || room.height - size.height < grid.height);
    }
  }
}

static void known_tiles(void)
{
  static const int lefts[] = {0, 512, 1024, 1280}, tops[] = {0, 440};
  const EkSize frame = {1920, 1080};
  EkTileParams params = EK_TILE_PARAMS_INIT;
  EkRect tile;
  int count;

  params.overlap = 0.2;
  CHECK(ek_tile_count(NULL, &count, frame, &params) == EK_OK && count == 8);
  for (int i = 0; i < count; i++) {
    CHECK(ek_tile(NULL, &tile, frame, i, &params) == EK_OK);
    CHECK(rects_equal(tile, (EkRect){lefts[i % 4], tops[i / 4], 640, 640}));
  }

  params = (EkTileParams){{1, 1}, 0, {1, 1}};
  CHECK(ek_tile_count(NULL, &count, (EkSize){EK_MAX_SIDE, EK_MAX_SIDE}, &params) == EK_OK);
  CHECK(count == EK_MAX_SIDE * EK_MAX_SIDE);
}

static void tiles_cover_the_frame(void)
{
  enum {
    MOST = 40
  };

  for (int i = 0; i < 2000; i++) {
    const EkSize frame = random_size(MOST), size = random_size(MOST), grid = random_grid();
    const EkTileParams params = {size, random_in(0, 9) / 10.0, grid};
    bool covered[MOST][MOST] = {0};
    int count, area = 0;

    check_describe("%dx%d in tiles of %dx%d", frame.width, frame.height, size.width, size.height);
    CHECK(ek_tile_count(NULL, &count, frame, &params) == EK_OK);
    for (int index = 0; index < count; index++) {
      const int before = area;
      EkRect tile;

      CHECK(ek_tile(NULL, &tile, frame, index, &params) == EK_OK);
      CHECK(tile.x >= 0 && tile.x % grid.width == 0 && tile.x + tile.width <= frame.width);
      CHECK(tile.y >= 0 && tile.y % grid.height == 0 && tile.y + tile.height <= frame.height);
      CHECK(tile.width < size.width + grid.width && tile.height < size.height + grid.height);
      for (int y = tile.y; y < tile.y + tile.height; y++)
        for (int x = tile.x; x < tile.x + tile.width; x++) {
          area += !covered[y][x];
          covered[y][x] = true;
        }
      CHECK(area > before);
    }
    CHECK(area == frame.width * frame.height);
  }
}

static EkContext *context;
static EkPlaceParams place;
static EkTileParams tiles;

static void start_afresh(const char *fault)
{
  check_describe("%s", fault);
  place = (EkPlaceParams)EK_PLACE_PARAMS_INIT;
  tiles = (EkTileParams)EK_TILE_PARAMS_INIT;
}

static void expect_refusal(EkStatus status, const char *words)
{
  CHECK(status == EK_ERROR_ARGUMENT);
  CHECK_CONTAINS(ek_context_error(context), words);
}

/* The last argument is the call, and any before it spoil it. */
#define REFUSES(words, ...) (start_afresh(#__VA_ARGS__), expect_refusal((__VA_ARGS__), words))

static void refuses_bad_arguments(void)
{
  const EkSize good = {64, 48}, huge = {EK_MAX_REACH + 1, 1}, empty = {0, 1};
  EkSize size = good;
  EkRect rect = {1, 2, 3, 4};
  int count = 7;

  context = ek_context_new();
  REFUSES("NULL", ek_scaled_size(context, NULL, good, good, &place));
  REFUSES("source is 0x1", ek_scaled_size(context, &size, empty, good, &place));
  REFUSES("NULL", ek_scaled_size(context, &size, good, good, NULL));
  REFUSES("the room", ek_scaled_size(context, &size, good, huge, &place));
  REFUSES("room is -1x0", ek_scaled_size(context, &size, good, (EkSize){-1, 0}, &place));
  REFUSES("sizing is 5", place.sizing = 5, ek_scaled_size(context, &size, good, good, &place));
  REFUSES("zoom", place.zoom = NAN, ek_scaled_size(context, &size, good, good, &place));
  REFUSES("1/0", place.par.d = 0, ek_scaled_size(context, &size, good, good, &place));
  REFUSES("grid is 0x1", place.grid.width = 0, ek_scaled_size(context, &size, good, good, &place));
  REFUSES("power of two", place.grid.height = 3, ek_align(context, &rect, good, good, &place));
  REFUSES("valign", place.valign = 1.5, ek_align(context, &rect, good, good, &place));
  REFUSES("room is 0x1", ek_align(context, &rect, good, empty, &place));
  REFUSES("the size", ek_align(context, &rect, huge, good, &place));
  REFUSES("NULL", ek_tile_count(context, NULL, good, &tiles));
  REFUSES("the frame", ek_tile_count(context, &count, (EkSize){1, EK_MAX_SIDE + 1}, &tiles));
  REFUSES("the tile", tiles.size = empty, ek_tile_count(context, &count, good, &tiles));
  REFUSES("overlap is 1", tiles.overlap = 1, ek_tile_count(context, &count, good, &tiles));
  REFUSES("the grid", tiles.grid = empty, ek_tile(context, &rect, good, 0, &tiles));
  REFUSES("index is 1", ek_tile(context, &rect, good, 1, &tiles));
  REFUSES("index is -1", ek_tile(context, &rect, good, -1, &tiles));
  CHECK(ek_tile(NULL, &rect, good, 1, &tiles) == EK_ERROR_ARGUMENT);
  CHECK(sizes_equal(size, good) && rects_equal(rect, (EkRect){1, 2, 3, 4}) && count == 7);
  ek_context_free(context);
}

int main(void)
{
  RUN(grids_follow_the_format_and_the_meaning);
  RUN(known_sizes);
  RUN(pixel_shapes_are_corrected);
  RUN(known_places);
  RUN(fit_stays_inside_and_cover_leaves_no_gap);
  RUN(known_tiles);
  RUN(tiles_cover_the_frame);
  RUN(refuses_bad_arguments);
  return check_done();
}
