#include <rules/mask.h>
#include <rules/ranks.h>
#include <string.h>

#include "functions.h"
#include "settings.h"

enum {
  MEDIAN,
  MINIMUM,
  MAXIMUM,
  PERCENTILE, /* the others follow in the order of EkMorphology */
};

static const Choice functions[] = {
    {"median", MEDIAN},
    {"min", MINIMUM},
    {"max", MAXIMUM},
    {"percentile", PERCENTILE},
    {"open", PERCENTILE + EK_MORPHOLOGY_OPEN},
    {"close", PERCENTILE + EK_MORPHOLOGY_CLOSE},
    {"gradient", PERCENTILE + EK_MORPHOLOGY_GRADIENT},
    {"tophat", PERCENTILE + EK_MORPHOLOGY_TOPHAT},
    {"blackhat", PERCENTILE + EK_MORPHOLOGY_BLACKHAT},
    {"erode", MINIMUM},
    {"dilate", MAXIMUM},
    {0},
};
static const Choice patterns[] = {
    {"box", EK_PATTERN_BOX}, {"cross", EK_PATTERN_CROSS}, {"disk", EK_PATTERN_DISK}, {0}};
static const Choice component_sets[] = {
    {"auto", GST_EK_COMPONENTS_AUTO},   {"all", GST_EK_COMPONENTS_ALL},
    {"color", GST_EK_COMPONENTS_COLOR}, {"luma", GST_EK_COMPONENTS_LUMA},
    {"alpha", GST_EK_COMPONENTS_ALPHA}, {0},
};

static void read_mask_array(GstEkMask *mask, PyObject *object)
{
  Array cells = {0};

  if (array_open_values(&cells, object, "?")) {
    const Py_buffer *view = &cells.view;

    if (view->ndim != 2 || !view->len ||
        GST_EK_MAX(view->shape[0], view->shape[1]) > EK_MAX_MASK_SIDE) {
      fail(PyExc_ValueError, "mask must have two axes, each of 1 to %d cells", EK_MAX_MASK_SIDE);
    } else {
      mask->height = (int)view->shape[0];
      mask->width = (int)view->shape[1];
      memcpy(mask->cells, view->buf, view->len);
    }
  }
  array_close(&cells);
}

static void read_mask(GstEkMask *mask, PyObject *keywords)
{
  PyObject *object = keyword(keywords, "mask");
  GstEkReason reason;

  mask->width = mask->height = 0;
  if (object && !PyUnicode_Check(object))
    read_mask_array(mask, object);
  else if (object && !gst_ek_mask_read(mask, keyword_text(keywords, "mask"), &reason))
    fail(PyExc_ValueError, "mask cannot be used: %s. Write rows such as 010/111/010", reason.text);
}

static EkStatus filter(EkContext *context, const Call *call, void *params)
{
  return ek_rank_filter(context, &call->result.image, &call->source.image, params);
}

bool run_rank_filter(Call *call)
{
  PyObject *keywords = call->keywords;
  const EkFormat *format = &call->source.image.format;
  const int function = keyword_choice(keywords, "function", functions);
  const double percentiles[] = {[MEDIAN] = 50,
                                [MINIMUM] = 0,
                                [MAXIMUM] = 100,
                                [PERCENTILE] = keyword_double(keywords, "percentile", 0, 100)};
  EkRankParams params = EK_RANK_PARAMS_INIT;
  GstEkMask mask;

  if (!call_open_source(call, 0))
    return false;
  if (function <= PERCENTILE)
    params.percentile = percentiles[function];
  else
    params.morphology = function - PERCENTILE;
  params.radius = keyword_int(keywords, "radius", 0, EK_MAX_MASK_SIDE / 2);
  params.pattern = keyword_choice(keywords, "pattern", patterns);
  read_mask(&mask, keywords);
  params.mask = mask.height ? mask.cells : NULL;
  params.mask_width = mask.width;
  params.mask_height = mask.height;
  params.components =
      gst_ek_rank_components(&params, keyword_choice(keywords, "components", component_sets),
                             GST_EK_MIN(format->n_components, 3), false, has_four_channels(format));
  params.threshold = keyword_int(keywords, "threshold", 0, UINT16_MAX);
  if (keyword(keywords, "invalid_value"))
    params.invalid_value = keyword_int(keywords, "invalid_value", -1, UINT16_MAX);
  params.border_mode = read_border_mode(keywords);
  params.border_color = read_border_color(keywords, format, has_four_channels(format));
  return call_open_result(call, call_source_shape(call), format->type, format) &&
         call_run(call, filter, &params);
}
