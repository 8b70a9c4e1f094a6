/* Any rank of an 8-bit box, at a cost that does not grow with it. Each column has a histogram, and
 * the window's is their running sum (Perreault and Hébert, "Median filtering in constant time",
 * 2007). */
#include <string.h>

#include "method.h"

/* Odd, so that a column's histograms do not all compete for one set of the cache. */
static int column_count(const EkStrip *strip)
{
  return (strip->width + 2 * strip->window->radius_x) | 1;
}

static size_t channel_size(const EkStrip *strip)
{
  return ek_round_up((1 + EK_BINS) * sizeof(EkColumnBins) * column_count(strip), EK_ALIGN);
}

static void filter(const EkStrip *strip, EkCarver *carver)
{
  const EkWindow *window = strip->window;
  const int channels = strip->view->pixel_size, height = ek_window_height(window);
  uint8_t *histograms = ek_carve(carver, channels * channel_size(strip));
  uint16_t *work = ek_carve(carver, strip->width * sizeof *work);
  EkSource source;
  ek_source_open(&source, strip, carver, height + 1, false);
  if (ek_is_measuring(carver))
    return;

  memset(histograms, 0, channels * channel_size(strip));
  for (int y = strip->top - 2 * window->radius_y; y < strip->bottom; y++) {
    ek_source_push(&source, y + window->radius_y);
    for (int c = 0; c < channels; c++) {
      EkColumnBins *bins = (EkColumnBins *)(histograms + c * channel_size(strip));
      const EkColumnHistograms columns = {bins, bins + column_count(strip), column_count(strip),
                                          channels};
      strip->kernels->update_columns(&columns, ek_ring_row(&source.ring, 0) + c,
                                     y > strip->top ? ek_ring_row(&source.ring, height) + c : NULL);
      if (y >= strip->top)
        strip->kernels->select_from_columns(ek_strip_target(strip, y) + c, &columns, strip->width,
                                            ek_window_width(window), window->rank, work);
    }
    ek_strip_commit(strip, y);
  }
}

static EkRankOffer offer(const EkWindow *window, const EkRankRows *kernels, int sample_size)
{
  if (!kernels->update_columns || !ek_window_is_box(window) || window->holes)
    return (EkRankOffer){0};
  return (EkRankOffer){22, 2048, 1};
}

const EkRankMethod ek_rank_columns = {"columns", offer, filter};
