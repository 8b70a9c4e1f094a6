#include "sizes.h"

#include <math.h>

int gst_ek_round_up(int size, int multiple)
{
  return (size + multiple - 1) / multiple * multiple;
}

static int common_divisor(int a, int b)
{
  while (b) {
    const int rest = a % b;

    a = b;
    b = rest;
  }
  return a;
}

int gst_ek_common_multiple(int a, int b)
{
  return a / common_divisor(a, b) * b;
}

static int saturate(double side)
{
  return (int)fmin(side, GST_EK_HUGE_SIDE);
}

EkSize gst_ek_grow_to_aspect(EkSize size, EkRatio aspect, EkRatio par)
{
  const double across = (double)aspect.n * par.d;
  const double down = (double)aspect.d * par.n;

  if (size.width * down < size.height * across)
    size.width = saturate(ceil(size.height * across / down));
  else
    size.height = saturate(ceil(size.width * down / across));
  return size;
}

EkSize gst_ek_scaled_size(const EkPlaceParams *params, EkSize source, EkSize room)
{
  (void)ek_scaled_size(NULL, &source, source, room, params);
  return source;
}

EkRect gst_ek_align(const EkPlaceParams *params, EkSize size, EkSize space)
{
  EkRect to = {0, 0, size.width, size.height};

  (void)ek_align(NULL, &to, size, space, params);
  return to;
}
