#include "transposer.h"

#include "core/image.h"

/* Bytes of each row: whole cache lines, and whole pixels of any format. */
enum {
  STRIP_SIZE = 3 * EK_ALIGN
};

void ek_transposer_init(EkTransposer *transposer, EkCarver *carver, const EkPlane *plane,
                        const EkSampleLayout *layout, const EkPicks *wanted, EkIsa isa)
{
  const int n_rows = (int)ek_round_up(wanted->count, ek_isa_block_size(isa));

  *transposer =
      (EkTransposer){.n_rows = n_rows, .row_size = layout->row_size, .start = -STRIP_SIZE};
  transposer->rows = (const uint8_t **)ek_carve(carver, n_rows * sizeof *transposer->rows);
  transposer->strip = ek_carve_rows(carver, ek_min(STRIP_SIZE, layout->row_size), n_rows);
  for (int i = 0; !ek_is_measuring(carver) && i < n_rows; i++)
    transposer->rows[i] = ek_row(plane, wanted->offsets[ek_min(i, wanted->count - 1)]);
}

const uint8_t *ek_transposed_row(EkTransposer *transposer, const EkPixelRows *kernels, int offset)
{
  const int start = offset / STRIP_SIZE * STRIP_SIZE;
  const ptrdiff_t pitch = ek_padded_pitch(transposer->n_rows);

  if (start != transposer->start) {
    transposer->goes_back = start < transposer->start ||
                            (transposer->start < 0 && start + STRIP_SIZE >= transposer->row_size);
    transposer->start = start;
    transposer->n_fetched = 0;
    kernels->to_columns(transposer->strip, pitch, transposer->rows, transposer->n_rows, start,
                        ek_min(STRIP_SIZE, transposer->row_size - start), 0);
  }
  return transposer->strip + (offset - start) * pitch;
}

void ek_fetch_next_strip(EkTransposer *transposer, int offset, EkFetches *fetches)
{
  const int place = offset - transposer->start, first = transposer->n_fetched;
  const int n_read = transposer->goes_back ? STRIP_SIZE - place : place;
  const int end = transposer->n_rows * ek_min(n_read + STRIP_SIZE / 16, STRIP_SIZE) / STRIP_SIZE;
  /* Of the lines that it touches, those that this strip does not. */
  const int next =
      transposer->start + (transposer->goes_back ? -STRIP_SIZE : STRIP_SIZE + EK_ALIGN - 1);

  for (int line = 0; first < end && line < STRIP_SIZE; line += EK_ALIGN)
    ek_fetch_column(fetches, transposer->rows + first, end - first, next + line);
  transposer->n_fetched = ek_max(first, end);
}
