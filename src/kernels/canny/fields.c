#include "fields.h"

#include <math.h>

#include "core/scratch.h"

/* How many of a field's rows lie above the frame's row y. */
static int rows_above(int y, EkPart field)
{
  return ek_div_up(y - field.index, field.count);
}

EkRect ek_field_region(EkRect region, EkPart field)
{
  const int top = rows_above(region.y, field), bottom = rows_above(region.y + region.height, field);
  return bottom > top ? (EkRect){region.x, top, region.width, bottom - top} : (EkRect){0};
}

/* The count changes with each frame, so the room grows in powers of two. */
static EkEdgePoint *reserve_in_scratch(void *user, size_t count)
{
  EkCannyField *field = user;
  size_t room = 1024;

  while (room < count)
    room *= 2;
  field->points = ek_scratch(field->context, field->area, room, sizeof *field->points);
  return field->points;
}

void ek_field_keep_points(EkCannyField *field, EkContext *context, int index, EkCannyParams *params)
{
  field->context = context;
  field->area = index ? EK_SCRATCH_BOTTOM_FIELD : EK_SCRATCH_TOP_FIELD;
  params->reserve_points = reserve_in_scratch;
  params->user = field;
}

/* A field's rows lie two apart, so a point's offset from the middle of its row doubles. */
EkStatus ek_fields_weave_points(EkContext *context, const EkCannyField fields[2],
                                const EkCannyParams *params)
{
  const uint32_t counts[2] = {fields[0].result.edge_pixels, fields[1].result.edge_pixels};
  uint32_t next[2] = {0, 0};
  EkEdgePoint *to;

  EK_TRY(ek_reserve_points(context, params, counts[0] + counts[1], &to));
  for (int y = 0; next[0] < counts[0] || next[1] < counts[1]; y++) {
    const EkEdgePoint *points = fields[y % 2].points;

    for (uint32_t *i = &next[y % 2]; *i < counts[y % 2] && (int)points[*i].y == y / 2; ++*i, to++) {
      const float offset = points[*i].y - floorf(points[*i].y) - 0.5F;
      *to = points[*i];
      to->y = (float)y + 0.5F + 2 * offset;
    }
  }
  return EK_OK;
}

static double sharpness_of(const EkCannyField *field)
{
  const double pixels = (double)field->region.width * field->region.height;
  return pixels > 0 ? (double)field->result.energy / pixels : 0;
}

double ek_fields_sharpness(const EkCannyField fields[2])
{
  const double top = sharpness_of(&fields[0]), bottom = sharpness_of(&fields[1]);
  const double rows = ek_max(fields[0].region.height + fields[1].region.height, 1);

  return top + (bottom - top) * (fields[1].region.height / rows);
}
