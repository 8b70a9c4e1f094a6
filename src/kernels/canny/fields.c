#include "fields.h"

#include "bits.h"
#include "chains.h"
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

static EkEdgePoint *reserve_and_keep(void *user, size_t count)
{
  EkCannyField *field = user;

  field->points = field->reserve_points ? field->reserve_points(field->user, count)
                                        : ek_scratch(field->context, field->area,
                                                     ek_room_for(count), sizeof *field->points);
  return field->points;
}

void ek_field_keep_points(EkCannyField *field, EkContext *context, EkPart part,
                          EkCannyParams *params)
{
  field->context = context;
  field->area = part.index ? EK_SCRATCH_BOTTOM_FIELD : EK_SCRATCH_TOP_FIELD;
  field->reserve_points = part.count == 1 ? params->reserve_points : NULL;
  field->user = params->user;
  params->reserve_points = reserve_and_keep;
  params->user = field;
}

/* A field's rows lie two apart, so a point's offset from the middle of its row doubles. */
static float y_in_frame(float y, int field)
{
  const int row = (int)y;
  return (float)(2 * row + field) + 0.5F + 2 * (y - (float)row - 0.5F);
}

/* For the same reason, a field's gy is twice the frame's. */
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
      *to = points[*i];
      to->y = y_in_frame(to->y, y % 2);
      to->gy /= 2;
    }
  }
  return EK_OK;
}

EkStatus ek_fields_link_points(EkContext *context, const EkCannyField fields[2], int n_fields,
                               const EkCannyParams *params)
{
  const size_t room =
      ek_room_for((size_t)fields[0].result.edge_pixels + fields[1].result.edge_pixels);
  EkChains found = {0};

  found.points =
      ek_scratch(context, EK_SCRATCH_IMAGE, room, sizeof(EkChainPoint) + sizeof(EkContour));
  if (!found.points)
    return EK_ERROR_MEMORY;
  found.chains = (EkContour *)(found.points + room);

  for (int i = 0; i < n_fields; i++) {
    const size_t first = found.n_points;

    EK_TRY(ek_link_points(context, &found, fields[i].points, fields[i].result.edge_pixels,
                          fields[i].region));
    for (size_t k = first; n_fields > 1 && k < found.n_points; k++)
      found.points[k].y = y_in_frame(found.points[k].y, i);
  }
  if (params->contour_tolerance > 0)
    EK_TRY(ek_simplify_chains(context, &found, params->contour_tolerance, NULL));
  *params->contours =
      (EkContours){found.chains, (const float *)found.points, found.n_chains, found.n_points};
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
