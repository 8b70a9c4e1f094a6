#include "transposer.h"

#include "core/image.h"

void ek_transposer_init(EkTransposer *transposer, EkCarver *carver, const EkPlane *plane,
                        const EkSampleLayout *layout, const EkPicks *wanted, EkIsa isa)
{
  const int n_rows = (int)ek_round_up(wanted->count, ek_isa_block_size(isa));
  /* Whole cache lines, and whole pixels. */
  const int strip_size = layout->step % 3 ? EK_ALIGN : 3 * EK_ALIGN;

  *transposer = (EkTransposer){
      .n_rows = n_rows, .row_size = layout->row_size, .strip_size = strip_size, .start = -1};
  transposer->rows = (const uint8_t **)ek_carve(carver, n_rows * sizeof *transposer->rows);
  transposer->strip = ek_carve_rows(carver, strip_size, n_rows);
  for (int i = 0; !ek_is_measuring(carver) && i < n_rows; i++)
    transposer->rows[i] = ek_row(plane, wanted->offsets[ek_min(i, wanted->count - 1)]);
}

const uint8_t *ek_transposed_row(EkTransposer *transposer, const EkPixelRows *kernels, int offset)
{
  const int size = transposer->strip_size, start = offset / size * size;
  const ptrdiff_t pitch = ek_padded_pitch(transposer->n_rows);

  if (start != transposer->start)
    kernels->to_columns(transposer->strip, pitch, transposer->rows, transposer->n_rows, start,
                        ek_min(size, transposer->row_size - start),
                        start < transposer->start ? -size : size);
  transposer->start = start;
  return transposer->strip + (offset - start) * pitch;
}
