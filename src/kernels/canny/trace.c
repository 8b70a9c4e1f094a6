#include "trace.h"

enum {
  WORDS_BEFORE = 1,
  WORDS_AFTER = 2, /* painting reads 16 bytes at a time */
};

EkStatus ek_bit_planes_init(EkBitPlanes *planes, EkContext *context, int width, int height)
{
  const int words = (int)ek_round_up(ek_div_up(width, 64), ek_isa_block_size(context->isa) / 8);
  const int pitch = WORDS_BEFORE + words + WORDS_AFTER;
  const size_t plane_words = (size_t)pitch * height;

  uint64_t *block = ek_scratch(context, EK_SCRATCH_FRAME, pitch + 2 * plane_words, sizeof *block);
  if (!block)
    return EK_ERROR_MEMORY;
  memset(block, 0, pitch * sizeof *block);
  *planes = (EkBitPlanes){
      .rows = ek_bit_rows(context->isa),
      .height = height,
      .words = words,
      .pitch = pitch,
      .zeros = block + WORDS_BEFORE,
      .candidates = block + WORDS_BEFORE + pitch,
      .edges = block + WORDS_BEFORE + pitch + plane_words,
  };
  return EK_OK;
}

void ek_bit_planes_clear_row(const EkBitPlanes *planes, int y)
{
  memset(ek_candidate_row(planes, y) - WORDS_BEFORE, 0, planes->pitch * sizeof(uint64_t));
  memset(ek_edge_row(planes, y) - WORDS_BEFORE, 0, planes->pitch * sizeof(uint64_t));
}

uint64_t ek_count_edges(const EkBitPlanes *planes, int top, int bottom)
{
  return planes->rows.count(ek_edge_row(planes, top) - WORDS_BEFORE,
                            (size_t)planes->pitch * (bottom - top));
}

void ek_tracer_init(EkTracer *tracer, EkCarver *carver, const EkBitPlanes *planes, int band,
                    int n_bands)
{
  *tracer = (EkTracer){
      .planes = planes,
      .top = ek_band_start(band, n_bands, planes->height),
      .bottom = ek_band_start(band + 1, n_bands, planes->height),
      /* Leads that do not fit are found again by a search of all words. Each lead follows a new
       * edge pixel, so with room in proportion to the words, the time stays linear. */
      .capacity = 1 + planes->words * planes->height / (4 * n_bands),
  };
  tracer->seeds = ek_carve(carver, planes->words * sizeof *tracer->seeds);
  tracer->list = ek_carve(carver, planes->words * sizeof *tracer->list);
  tracer->leads = ek_carve(carver, tracer->capacity * sizeof *tracer->leads);
}

static const uint64_t *edges_within(const EkTracer *tracer, int y)
{
  return y >= tracer->top && y < tracer->bottom ? ek_edge_row(tracer->planes, y)
                                                : tracer->planes->zeros;
}

static void sweep_row(const EkTracer *tracer, int y, int from_y)
{
  const EkBitPlanes *planes = tracer->planes;
  planes->rows.sweep(ek_edge_row(planes, y), ek_candidate_row(planes, y),
                     edges_within(tracer, from_y), planes->words);
}

void ek_tracer_add_row(const EkTracer *tracer, int y)
{
  sweep_row(tracer, y, y - 1);
}

typedef struct {
  const uint64_t *candidates;
  uint64_t *edges;
  ptrdiff_t pitch, first, end; /* in words */
  EkLead *leads;
  int depth, capacity;
  bool dropped;
} Flood;

/* Those of `pixels` that are candidates and not yet edges. */
EK_INLINE EkLead open_pixels(const Flood *flood, ptrdiff_t word, uint64_t pixels)
{
  const bool within = word >= flood->first && word < flood->end;
  return (EkLead){within ? pixels & flood->candidates[word] & ~flood->edges[word] : 0, word};
}

EK_INLINE void put_off(Flood *flood, EkLead lead)
{
  if (lead.pixels && flood->depth < flood->capacity)
    flood->leads[flood->depth++] = lead;
  else if (lead.pixels)
    flood->dropped = true;
}

/* Makes edges of the lead's runs, and returns one lead that they open. The others are put off. */
EK_INLINE EkLead follow(Flood *flood, EkLead lead)
{
  const ptrdiff_t word = lead.word, pitch = flood->pitch;
  const uint64_t open = flood->candidates[word] & ~flood->edges[word];
  uint64_t grown = lead.pixels, reach = grown | grown << 1 | grown >> 1;

  if ((reach & open) != grown) {
    grown = ek_fill_runs(reach & open, open);
    reach = grown | grown << 1 | grown >> 1;
  }
  flood->edges[word] |= grown;

  if (grown << 63 | grown >> 63)
    for (ptrdiff_t beside = word - pitch; beside <= word + pitch; beside += pitch) {
      put_off(flood, open_pixels(flood, beside - 1, grown << 63));
      put_off(flood, open_pixels(flood, beside + 1, grown >> 63));
    }

  const EkLead up = open_pixels(flood, word - pitch, reach);
  const EkLead down = open_pixels(flood, word + pitch, reach);
  if (!up.pixels)
    return down;
  put_off(flood, down);
  return up;
}

/* Floods from the candidates in row y that touch an edge. False if some lead did not fit. */
static bool flood_from_row(const EkTracer *tracer, int y)
{
  const EkBitPlanes *planes = tracer->planes;
  const uint64_t *edges[] = {edges_within(tracer, y - 1), edges_within(tracer, y),
                             edges_within(tracer, y + 1)};
  const int count = planes->rows.find_seeds(tracer->seeds, tracer->list,
                                            ek_candidate_row(planes, y), edges, planes->words);
  Flood flood = {
      .candidates = planes->candidates,
      .edges = planes->edges,
      .pitch = planes->pitch,
      .first = (ptrdiff_t)tracer->top * planes->pitch,
      .end = (ptrdiff_t)tracer->bottom * planes->pitch - WORDS_BEFORE,
      .leads = tracer->leads,
      .capacity = tracer->capacity,
  };

  for (int i = 0; i < count; i++)
    put_off(&flood, (EkLead){tracer->seeds[tracer->list[i]], y * flood.pitch + tracer->list[i]});
  while (flood.depth > 0) {
    const EkLead next = flood.leads[--flood.depth];
    for (EkLead lead = open_pixels(&flood, next.word, next.pixels); lead.pixels;)
      lead = follow(&flood, lead);
  }
  return !flood.dropped;
}

static void flood_all_rows(const EkTracer *tracer)
{
  for (bool complete = false; !complete;) {
    complete = true;
    for (int y = tracer->top; y < tracer->bottom; y++)
      complete &= flood_from_row(tracer, y);
  }
}

void ek_tracer_finish(const EkTracer *tracer)
{
  for (int y = tracer->bottom - 2; y >= tracer->top; y--)
    sweep_row(tracer, y, y + 1);
  flood_all_rows(tracer);
}

void ek_tracer_join_bands(const EkTracer *tracer, int n_bands)
{
  EkTracer whole = *tracer;
  whole.top = 0;
  whole.bottom = tracer->planes->height;

  bool complete = true;
  for (int band = 1; band < n_bands; band++) {
    const int y = ek_band_start(band, n_bands, whole.bottom);
    complete &= flood_from_row(&whole, y - 1);
    complete &= flood_from_row(&whole, y);
  }
  if (!complete)
    flood_all_rows(&whole);
}
