#include <float.h>
#include <rules/values.h>

#include "functions.h"
#include "placing.h"

typedef struct {
  Placing placing;
  Place place;  /* of each picture */
  EkImage slot; /* the samples that are normalised, with no planes */
  EkTensorParams params;
  EkImage *sources;
  EkPicture *pictures;
} Tensor;

/* Deep grey keeps its bits, unless a range maps them to 8. */
static EkFormat format_of_samples(const EkFormat *source, const Placing *placing)
{
  if (source->rgb)
    return interleaved_format(3, EK_SAMPLE_U8, false);
  return interleaved_format(1, has_range(placing) ? EK_SAMPLE_U8 : source->type, false);
}

static GstEkNumbers read_numbers(PyObject *keywords, const char *name)
{
  GstEkNumbers numbers = {{0}, 0};

  numbers.count = keyword_numbers(keywords, name, numbers.values, 3);
  return numbers;
}

static bool read_params(EkTensorParams *params, const Call *call, const EkFormat *samples)
{
  static const Choice types[] = {{"float32", 0}, {"float16", 1}, {"uint8", 2}, {"int8", 3}, {0}};
  static const EkSampleType sample_types[] = {EK_SAMPLE_F32, EK_SAMPLE_F16, EK_SAMPLE_U8,
                                              EK_SAMPLE_S8};
  static const Choice layouts[] = {{"nchw", EK_LAYOUT_NCHW}, {"nhwc", EK_LAYOUT_NHWC}, {0}};
  static const Choice orders[] = {{"rgb", false}, {"bgr", true}, {0}};
  PyObject *keywords = call->keywords;
  const bool is_deep = samples->type != EK_SAMPLE_U8;
  GstEkValues values = {
      .format_name = samples->rgb ? "colour"
                     : is_deep    ? "16-bit grey"
                                  : "grey",
      .n_channels = samples->n_components,
      .depth = is_deep ? 16 : 8,
      .were_deeper = !is_deep && call->source.image.format.type != EK_SAMPLE_U8,
      .way_to_rgb = "call pad(image, format='RGB') first",
  };
  GstEkReason reason;

  values.divisor = keyword_double(keywords, "divisor", -FLT_MAX, FLT_MAX);
  values.mean = read_numbers(keywords, "mean");
  values.std = read_numbers(keywords, "std");
  values.pad = read_numbers(keywords, "pad_value");
  values.quant_scale = keyword_double(keywords, "quant_scale", 0, FLT_MAX);
  values.zero_point = keyword_int(keywords, "zero_point", INT8_MIN, UINT8_MAX);
  params->type = sample_types[keyword_choice(keywords, "type", types)];
  params->layout = keyword_choice(keywords, "layout", layouts);
  params->bgr = keyword_choice(keywords, "channels", orders);
  return !PyErr_Occurred() &&
         (gst_ek_values_to_params(params, &values, &reason) || call_refuse(call, &reason));
}

static bool only_normalises(const Tensor *job, const EkImage *source)
{
  const EkRect whole = {0, 0, job->slot.width, job->slot.height};
  const GstEkMapping *mapping = &job->place.mapping;

  return gst_ek_rect_equal(mapping->from, whole) && gst_ek_rect_equal(mapping->picture, whole) &&
         !job->place.window.width && !mapping->orientation && !has_range(&job->placing) &&
         source->format.type == job->slot.format.type && !has_four_channels(&source->format);
}

static EkStatus fill_tensor(EkContext *context, const Call *call, void *data)
{
  const Tensor *job = data;
  const EkTensor tensor = {call->result.view.buf, call->result.view.len, EK_MEMORY_HOST};
  const int count = call->source.count;
  EkImage stack;

  if (count == 0)
    return EK_OK;
  if (array_as_stack(&call->source, &stack) && only_normalises(job, &stack))
    return ek_to_tensor(context, &tensor, &stack, count, &job->params);
  for (int i = 0; i < count; i++) {
    EkRange range;
    const EkStatus status = find_range(context, &range, call, &job->placing, i);

    if (status != EK_OK)
      return status;
    job->sources[i] = array_picture(&call->source, i);
    job->pictures[i] = picture_at(&job->place, &job->sources[i], range);
  }
  return ek_scale_to_tensor(context, &tensor, &job->slot, job->pictures, count,
                            &job->placing.drawing, &job->params);
}

bool run_to_tensor(Call *call)
{
  Tensor job = {.placing = read_placing(call->keywords), .params = EK_TENSOR_PARAMS_INIT};
  EkSize canvas = {0};

  if (!call_open_source(call, TAKES_ANY_RGB | TAKES_BATCH) ||
      !place_on_canvas(call, &job.placing, &canvas, &job.place))
    return false;
  if (call->source.image.format.n_components == 2)
    return fail(PyExc_ValueError, "image has 2 channels; it must have 1, 3 or 4");

  const int count = call->source.count;
  const EkFormat format = format_of_samples(&call->source.image.format, &job.placing);
  job.slot = (EkImage){.format = format, .width = canvas.width, .height = canvas.height};
  job.placing.drawing.border_color = read_border_color(call->keywords, &format, false);
  if (!read_params(&job.params, call, &format))
    return false;

  const Shape shape = {count, canvas.height, canvas.width, format.n_components,
                       job.params.layout == EK_LAYOUT_NCHW};
  job.sources = PyMem_Calloc(count, sizeof *job.sources);
  job.pictures = PyMem_Calloc(count, sizeof *job.pictures);

  bool is_done = ((job.sources && job.pictures) || PyErr_NoMemory()) &&
                 call_open_result(call, shape, job.params.type, NULL) &&
                 call_run(call, fill_tensor, &job);
  for (int i = 0; i < count && is_done; i++)
    is_done = report_place(call, &job.place);
  PyMem_Free(job.sources);
  PyMem_Free(job.pictures);
  return is_done;
}
