/* Small windows, by the sorting networks that networks.py writes. */
#include "method.h"

static size_t kept_size(const EkStrip *strip, const EkNetworkShape *shape)
{
  return shape->slots * ek_round_up((size_t)strip->width * strip->view->pixel_size, EK_ALIGN);
}

static void filter(const EkStrip *strip, uint8_t *scratch)
{
  const EkNetworkId id = strip->window->network;
  const EkNetworkShape *shape = &ek_network_shapes[id];
  EkRing inputs = ek_strip_ring(strip, scratch, shape->rows_in);
  EkRing kept = {scratch + ek_strip_ring_size(strip, shape->rows_in), kept_size(strip, shape),
                 shape->memory + 1, 0};
  EkNetworkRows rows = {.pixel_size = strip->view->pixel_size};

  /* Steps above the strip fill the rings. What they recall is junk, and so are their results. */
  const int lead = (int)ek_round_up(2 * shape->radius, shape->rows_out);
  for (int y = strip->top - lead; y < strip->bottom; y += shape->rows_out) {
    for (int i = 0; i < shape->rows_out; i++) {
      ek_strip_read(strip, ek_ring_push(&inputs), y + i + shape->radius);
      rows.outputs[i] = ek_strip_target(strip, y + i);
    }
    if (y < strip->top && !shape->memory)
      continue;

    ek_ring_push(&kept);
    for (int age = 0; age < inputs.depth; age++)
      rows.inputs[age] = ek_ring_row(&inputs, age);
    for (int age = 0; age < kept.depth; age++)
      rows.kept[age] = ek_ring_row(&kept, age);
    strip->kernels->networks[id](&rows, strip->size);

    for (int i = 0; i < shape->rows_out; i++)
      ek_strip_commit(strip, y + i);
  }
}

static size_t scratch_size(const EkStrip *strip)
{
  const EkNetworkShape *shape = &ek_network_shapes[strip->window->network];
  return ek_strip_ring_size(strip, shape->rows_in) + (shape->memory + 1) * kept_size(strip, shape);
}

static EkRankOffer offer(const EkWindow *window, const EkRankRows *kernels, int sample_size)
{
  if (window->network == EK_NETWORK_NONE)
    return (EkRankOffer){0};
  const EkNetworkShape *shape = &ek_network_shapes[window->network];
  const float cycles = 3 + (float)shape->operations / (float)(3 * shape->rows_out);
  return (EkRankOffer){cycles / (float)kernels->lanes, shape->memory ? 512 : 2048};
}

const EkRankMethod ek_rank_network = {offer, scratch_size, filter};
