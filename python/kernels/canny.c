#include <limits.h>
#include <rules/argb.h>

#include "functions.h"
#include "settings.h"

#define MAX_THRESHOLD 1e6

static const Choice threshold_modes[] = {{"manual", false}, {"auto", true}, {0}};
static const Choice apertures[] = {{"3", 3}, {"5", 5}, {"7", 7}, {0}};
static const Choice norms[] = {{"l1", EK_NORM_L1}, {"l2", EK_NORM_L2}, {0}};
static const Choice blurs[] = {{"none", 0}, {"0", 0}, {"3", 3}, {"5", 5}, {"7", 7}, {0}};
static const Choice sources[] = {{"luma", false}, {"color", true}, {0}};
static const Choice precisions[] = {
    {"opencv", EK_PRECISION_OPENCV}, {"full", EK_PRECISION_FULL}, {0}};
static const Choice outputs[] = {
    {"edges", EK_CANNY_EDGES},
    {"overlay", EK_CANNY_OVERLAY},
    {"mask", EK_CANNY_MASK},
    {"candidates", EK_CANNY_CANDIDATES},
    {"magnitude", EK_CANNY_MAGNITUDE},
    {"direction", EK_CANNY_DIRECTION},
    {0},
};

static EkRect read_region(PyObject *keywords)
{
  int region[4] = {0};

  if (keyword_ints(keywords, "region", region, 4, -EK_MAX_SIDE, EK_MAX_SIDE) &&
      (region[2] < 1 || region[3] < 1))
    fail(PyExc_ValueError, "region is %dx%d, but must be at least 1x1", region[2], region[3]);
  return (EkRect){region[0], region[1], region[2], region[3]};
}

/* What decides where the edges are. */
static EkCannyParams read_detector(PyObject *keywords)
{
  EkCannyParams params = EK_CANNY_PARAMS_INIT;
  const int border_value =
      keyword(keywords, "border_value") ? keyword_int(keywords, "border_value", -1, UINT16_MAX) : 0;

  params.low = keyword_double(keywords, "low_threshold", 0, MAX_THRESHOLD);
  params.high = keyword_double(keywords, "high_threshold", 0, MAX_THRESHOLD);
  params.automatic = keyword_choice(keywords, "threshold_mode", threshold_modes);
  params.sensitivity = keyword_double(keywords, "sensitivity", 0.01, 100);
  params.aperture = keyword_choice(keywords, "aperture", apertures);
  params.norm = keyword_choice(keywords, "norm", norms);
  params.blur = keyword_choice(keywords, "blur", blurs);
  params.sigma = keyword_double(keywords, "sigma", 0, EK_MAX_SIGMA);
  params.precision = keyword_choice(keywords, "precision", precisions);
  params.color = keyword_choice(keywords, "source", sources);
  params.min_length = keyword_int(keywords, "min_length", 0, INT_MAX);
  params.range = read_input_range(keywords);
  params.automatic_range = keyword_bool(keywords, "auto_range");
  params.region = read_region(keywords);
  params.border_mode = read_border_mode(keywords);
  params.border_value = GST_EK_CLAMP(border_value, 0, UINT8_MAX);
  return params;
}

static EkStatus detect(EkContext *context, const Call *call, void *params)
{
  return ek_canny(context, &call->result.image, &call->source.image, params, NULL);
}

static bool open_source(Call *call, EkCannyParams *params, unsigned takes)
{
  if (!call_open_source(call, takes))
    return false;
  if (call->source.image.format.n_components == 2)
    return fail(PyExc_ValueError, "image has 2 channels; it must have 1, 3 or 4");
  /* As for cv2.Canny(), the strongest channel of a grey picture is its only one. */
  params->color &= call->source.image.format.rgb;
  return true;
}

static bool detect_into_grey(Call *call, EkCannyParams *params, EkSampleType type)
{
  const EkFormat grey = interleaved_format(1, type, false);

  if (!open_source(call, params, TAKES_ANY_RGB))
    return false;

  Shape shape = call_source_shape(call);
  shape.channels = -1;
  return call_open_result(call, shape, type, &grey) && call_run(call, detect, params);
}

static bool paint(Call *call, EkCannyParams *params, uint32_t ink)
{
  const EkFormat *format = &call->source.image.format;

  if (!open_source(call, params, 0))
    return false;
  params->foreground = color_of_argb(ink, format, has_four_channels(format));
  params->background = color_of_argb(GST_EK_BLACK, format, has_four_channels(format));
  return call_open_result(call, call_source_shape(call), format->type, format) &&
         call_run(call, detect, params);
}

bool run_canny(Call *call)
{
  PyObject *keywords = call->keywords;
  EkCannyParams params = read_detector(keywords);
  const uint32_t ink = (uint32_t)keyword_integer(keywords, "edge_color", 0, UINT32_MAX);

  params.output = keyword_choice(keywords, "output", outputs);
  params.edge_width = keyword_int(keywords, "edge_width", 1, EK_MAX_EDGE_WIDTH) | 1;
  params.opacity = keyword_double(keywords, "edge_opacity", 0, 1);
  if (params.output == EK_CANNY_OVERLAY || params.output == EK_CANNY_MASK)
    return paint(call, &params, ink);

  PyObject *out = params.output == EK_CANNY_MAGNITUDE ? keyword(keywords, "out") : NULL;
  const bool is_deep = out && has_sample_type(out, EK_SAMPLE_U16);
  return detect_into_grey(call, &params, is_deep ? EK_SAMPLE_U16 : EK_SAMPLE_U8);
}

bool run_contours(Call *call)
{
  EkCannyParams params = read_detector(call->keywords);
  EkContours found = {0};

  params.contour_tolerance = keyword_double(call->keywords, "contour_tolerance", 0, EK_MAX_SIDE);
  params.contours = &found;
  if (!detect_into_grey(call, &params, EK_SAMPLE_U8))
    return false;
  call->extra = Py_BuildValue(
      "NN",
      PyByteArray_FromStringAndSize((const char *)found.points,
                                    (Py_ssize_t)(found.n_points * 2 * sizeof *found.points)),
      PyByteArray_FromStringAndSize((const char *)found.chains,
                                    (Py_ssize_t)(found.n_chains * sizeof *found.chains)));
  return call->extra != NULL;
}
