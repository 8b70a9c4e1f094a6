#include "writer.h"

#include <string.h>

#include "core/image.h"

void ek_writer_init(EkWriter *writer, EkCarver *carver, const EkTarget *target, int left, int count,
                    EkIsa isa)
{
  writer->kernels = ek_pixel_rows(isa);
  writer->target = target;
  writer->left = left;
  writer->count = count;
  writer->merges = target->count > 1 && target->sample_size == 1 && ek_target_is_one_plane(target);
  writer->opaque = ek_carve(carver, count);
  if (!ek_is_measuring(carver))
    memset(writer->opaque, 255, count);
  if (target->takes_values)
    ek_value_writer_init(&writer->values, carver, &target->values, target->samples, count,
                         target->count, isa);
}

void ek_fetch_written_row(const EkWriter *writer, int y, int part, int n_parts, EkFetches *fetches)
{
  const EkTargetComponent *components = writer->target->components;
  const int count = writer->count / n_parts, left = writer->left + part * count;

  for (int i = 0; i < writer->target->count; i++)
    if (i == 0 || components[i].plane.data != components[0].plane.data)
      ek_fetch_bytes(fetches, (uintptr_t)ek_target_at(writer->target, i, left, y),
                     (size_t)count * components[i].step);
}

static void find_values(uint8_t *to[3], const EkWriter *writer, int y)
{
  for (int i = 0; i < writer->target->count; i++)
    to[i] = ek_target_at(writer->target, i, writer->left, y);
}

static void write_values(const EkWriter *writer, int y, uint8_t *const channels[4])
{
  const uint8_t *in_order[4] = {0};
  uint8_t *to[3] = {0};

  find_values(to, writer, y);
  for (int i = 0; i < writer->target->count; i++)
    in_order[i] = channels[writer->target->components[i].channel];
  ek_write_values(&writer->values, to, in_order);
}

static uint8_t *first_pixel(const EkWriter *writer, int y)
{
  return ek_target_at(writer->target, 0, writer->left, y) - writer->target->components[0].offset;
}

static void write_spaced(uint8_t *to, const uint8_t *row, int step, int size, int count)
{
  if (step == size)
    memcpy(to, row, (size_t)count * size);
  else
    for (int byte = 0; byte < size; byte++)
      for (ptrdiff_t x = 0; x < count; x++)
        to[x * step + byte] = row[x * size + byte];
}

void ek_write_row(const EkWriter *writer, int y, uint8_t *const channels[4])
{
  const EkTarget *target = writer->target;
  const uint8_t *by_place[4] = {0};

  if (target->takes_values) {
    write_values(writer, y, channels);
    return;
  }
  for (int i = 0; i < target->count; i++) {
    const EkTargetComponent *own = &target->components[i];
    const uint8_t *row =
        own->channel == EK_CHANNEL_OPAQUE ? writer->opaque : channels[own->channel];

    if (writer->merges)
      by_place[own->offset] = row;
    else
      write_spaced(ek_target_at(target, i, writer->left, y), row, own->step, target->sample_size,
                   writer->count);
  }
  if (writer->merges)
    writer->kernels.merge(first_pixel(writer, y), by_place, target->count, writer->count);
  if (target->has_spare_luma && writer->left + writer->count == target->width)
    ek_fill_spare_luma(ek_row(&target->components[0].plane, y), target->width,
                       target->components[0].offset);
}

void ek_write_interleaved_row(const EkWriter *writer, int y, const uint8_t *pixels)
{
  uint8_t *to[3] = {0};

  if (!writer->target->takes_values) {
    memcpy(first_pixel(writer, y), pixels,
           (size_t)writer->count * writer->target->components[0].step);
    return;
  }
  find_values(to, writer, y);
  ek_write_pixel_values(&writer->values, to, pixels);
}
