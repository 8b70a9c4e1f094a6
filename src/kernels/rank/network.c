/* Small windows, by the sorting networks that networks.py writes. */
#include "method.h"

static void filter_block(const EkSource *source, EkNetworkRows *rows, int top)
{
  const EkStrip *strip = source->strip;
  const EkRankView *view = strip->view;
  const int n_inputs = rows->count + 2 * strip->window->radius_y;

  for (int s = 0; s < source->n_stretches; s++) {
    rows->inputs = ek_source_rows(source, n_inputs, s);
    rows->input_stride = ek_source_borrows(source, s) ? view->src.plane.stride : 0;
    rows->output_stride = strip->straight ? view->dst.plane.stride : 0;
    for (int i = 0; i < rows->count; i++)
      rows->outputs[i] = ek_strip_target(strip, top + i) + source->stretches[s].start;
    strip->kernels->networks[strip->window->network](rows, source->stretches[s].size);
  }
  for (int i = 0; i < rows->count && !rows->threshold; i++)
    ek_strip_commit(strip, top + i);
}

/* The threshold that the network applies itself, where that is all that its results need. */
static int own_threshold(const EkStrip *strip, const EkNetworkShape *shape)
{
  const EkRankView *view = strip->view;
  const bool is_all = strip->straight && view->holes.invalid < 0 && !view->difference;
  const bool reads_original = view->src.plane.data == view->original.plane.data;
  return is_all && reads_original && ek_network_has_threshold(shape) ? view->threshold : 0;
}

static int source_depth(const EkStrip *strip)
{
  return strip->rows_under_way + 2 * strip->window->radius_y;
}

static void filter(const EkStrip *strip, EkCarver *carver)
{
  const EkNetworkShape *shape = &ek_network_shapes[strip->window->network];
  EkSource source;
  ek_source_open(&source, strip, carver, source_depth(strip), true);
  if (ek_is_measuring(carver))
    return;

  EkNetworkRows rows = {.pixel_size = strip->view->pixel_size,
                        .threshold = own_threshold(strip, shape)};
  for (int y = strip->top, next = y - shape->radius; y < strip->bottom; y += rows.count) {
    rows.count = ek_min(strip->rows_under_way, (int)ek_round_up(strip->bottom - y, shape->rows));
    for (; next < y + rows.count + shape->radius; next++)
      ek_source_push(&source, next);
    filter_block(&source, &rows, y);
  }
}

static EkRankOffer offer(const EkWindow *window, const EkRankRows *kernels, int sample_size)
{
  if (window->network == EK_NETWORK_NONE || !kernels->networks[window->network])
    return (EkRankOffer){0};
  const EkNetworkShape *shape = &ek_network_shapes[window->network];
  const float cost =
      (3 + (float)shape->operations / (float)(3 * shape->rows)) / (float)kernels->lanes;
  /* Each block starts with as many idle steps as the network remembers. */
  const int block = ek_network_is_quick(shape) ? EK_MAX_BLOCK_ROWS / 4 : EK_MAX_BLOCK_ROWS;
  return shape->memory ? (EkRankOffer){cost, 8192, block} : (EkRankOffer){cost, 16384, shape->rows};
}

const EkRankMethod ek_rank_network = {"network", offer, filter};
