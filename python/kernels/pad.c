#include "functions.h"
#include "placing.h"

typedef struct {
  EkBorderParams params;
  EkRect picture;
} Border;

static EkStatus copy_with_border(EkContext *context, const Call *call, void *data)
{
  const Border *job = data;

  return ek_copy_with_border(context, &call->result.image, &call->source.image, job->picture.x,
                             job->picture.y, &job->params);
}

/* The library only puts borders around the types that are no pixels. */
static bool pad_numbers(Call *call, const Placing *placing, const Place *place)
{
  const EkScaleParams *drawing = &placing->drawing;
  Border job = {{drawing->border_mode, drawing->border_color}, place->mapping.picture};

  if (gst_ek_mapping_scales(&place->mapping) || place->window.width || placing->orientation ||
      drawing->backdrop || call->result.image.format.type != call->source.image.format.type)
    return fail(PyExc_TypeError, "Only uint8 and uint16 are scaled, turned or converted; an image "
                                 "of another dtype can only get a border");
  return call_run(call, copy_with_border, &job);
}

bool run_pad(Call *call)
{
  Placing placing = read_placing(call->keywords);
  EkSize canvas = {0};
  Place place = {0};

  if (!call_open_source(call, TAKES_ANY_TYPE | TAKES_ANY_RGB) ||
      !place_on_canvas(call, &placing, &canvas, &place) ||
      !open_pictures(call, &placing, canvas, -1) || !report_place(call, &place))
    return false;
  return is_pixel_type(call->source.image.format.type) ? draw_pictures(call, &placing, &place)
                                                       : pad_numbers(call, &placing, &place);
}
