#include "settings.h"

#include <math.h>
#include <rules/argb.h>

/* BT.601's, by which the elements make grey. */
#define RED_WEIGHT 0.299
#define BLUE_WEIGHT 0.114

enum {
  ALPHA = 3
};

EkBorderMode read_border_mode(PyObject *keywords)
{
  static const Choice modes[] = {
      {"constant", EK_BORDER_CONSTANT},     {"replicate", EK_BORDER_REPLICATE},
      {"reflect", EK_BORDER_REFLECT},       {"wrap", EK_BORDER_WRAP},
      {"reflect101", EK_BORDER_REFLECT101}, {0},
  };
  PyObject *value = keyword(keywords, "border_mode");

  if (value && PyIndex_Check(value)) /* their numbers are OpenCV's */
    return keyword_int(keywords, "border_mode", EK_BORDER_CONSTANT, EK_BORDER_REFLECT101);
  return keyword_choice(keywords, "border_mode", modes);
}

EkRange read_input_range(PyObject *keywords)
{
  int range[2] = {0, 0};

  if (keyword_ints(keywords, "input_range", range, 2, 0, UINT16_MAX) && range[0] >= range[1])
    fail(PyExc_ValueError, "input_range is (%d, %d), but its low must be less than its high",
         range[0], range[1]);
  return (EkRange){range[0], range[1]};
}

/* Colours ====================================================================================== */

static uint32_t largest_sample(const EkFormat *format)
{
  return format->type == EK_SAMPLE_U8 ? UINT8_MAX : UINT16_MAX;
}

EkColor color_of_argb(uint32_t argb, const EkFormat *format, bool has_alpha)
{
  const GstEkLevels levels = gst_ek_argb_levels(argb);
  const double grey = gst_ek_luma(levels.rgb, RED_WEIGHT, BLUE_WEIGHT);
  const uint32_t largest = largest_sample(format);
  EkColor color = {.u[ALPHA] = has_alpha ? (uint32_t)round(levels.alpha * largest) : largest};

  for (int c = 0; c < ALPHA; c++)
    color.u[c] = (uint32_t)round((format->rgb ? levels.rgb[c] : grey) * largest);
  return color;
}

static uint32_t half_bits(double value)
{
  PyObject *number = PyFloat_FromDouble(value);
  Array half = {0};
  const uint32_t bits = array_open_values(&half, number, "e") ? *(uint16_t *)half.view.buf : 0;

  array_close(&half);
  Py_XDECREF(number);
  return bits;
}

/* As in the elements, a sample that is too large for uint8 is clamped. */
static void set_sample(EkColor *color, int c, double value, const EkFormat *format,
                       const char *name)
{
  const EkSampleType type = format->type;
  const int least = type == EK_SAMPLE_S16 ? INT16_MIN : type == EK_SAMPLE_S32 ? INT32_MIN : 0;
  const uint32_t most = type == EK_SAMPLE_S16   ? INT16_MAX
                        : type == EK_SAMPLE_S32 ? INT32_MAX
                        : type == EK_SAMPLE_U32 ? UINT32_MAX
                                                : UINT16_MAX;

  if (type == EK_SAMPLE_F32)
    color->f[c] = (float)value;
  else if (type == EK_SAMPLE_F16)
    color->u[c] = half_bits(value);
  else if (value != floor(value) || value < least || value > most)
    fail(PyExc_ValueError, "%s takes integers from %d to %u", name, least, most);
  else if (least < 0)
    color->i[c] = (int32_t)value;
  else
    color->u[c] = (uint32_t)fmin(value, is_pixel_type(type) ? largest_sample(format) : most);
}

static uint32_t read_argb(PyObject *keywords)
{
  uint32_t argb = (uint32_t)keyword_integer(keywords, "border_color", 0, UINT32_MAX);
  const char *fill = keyword_text(keywords, "fill");
  GstEkReason reason;

  if (fill && !gst_ek_argb_parse(&argb, fill, &reason))
    fail(PyExc_ValueError, "fill %s", reason.text);
  return argb;
}

/* Only uint8 and uint16 have a white, and so colours and alpha. Other types hold plain numbers. */
EkColor read_border_color(PyObject *keywords, const EkFormat *format, bool has_alpha)
{
  const bool has_white = is_pixel_type(format->type);
  const int n_colors = has_white ? GST_EK_MIN(format->n_components, ALPHA) : format->n_components;
  const uint32_t argb = read_argb(keywords);
  double value = 0, values[4] = {0};
  const int n_values = keyword_numbers(keywords, "border_values", values, 4);
  const int n_single = keyword_numbers(keywords, "border_value", &value, 1);
  const bool has_value = n_single && !(has_white && value == -1);
  EkColor color = {{0}};

  if (n_single > 1)
    fail(PyExc_ValueError, "border_value is one number; border_values has one for each channel");
  if (n_values > 4 || (n_values && n_values < n_colors))
    fail(PyExc_ValueError, "border_values has %d values; it takes one for each of the %d channels",
         n_values, format->n_components);
  if (has_white)
    color = color_of_argb(n_values || has_value ? GST_EK_BLACK : argb, format, has_alpha);
  else if (argb & 0xffffff && !n_values && !has_value)
    fail(PyExc_ValueError, "Only uint8 and uint16 have colours; for this dtype set border_value");

  for (int c = 0; c < n_colors && has_value; c++)
    set_sample(&color, c, value, format, "border_value");
  for (int c = 0; c < GST_EK_MIN(n_values, has_alpha ? 4 : n_colors); c++)
    set_sample(&color, c, values[c], format, "border_values");
  return color;
}
