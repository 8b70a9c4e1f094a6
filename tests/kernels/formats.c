#include <string.h>

#include "harness.h"

#define U8 EK_SAMPLE_U8, 0, 0

/* Components are {plane, offset, step, shift_x, shift_y}. */
/* clang-format off */
const NamedFormat video_formats[] = {
  {"GRAY8", {U8, false, 1, {{0, 0, 1, 0, 0}}}},
  {"I420", {U8, false, 3, {{0, 0, 1, 0, 0}, {1, 0, 1, 1, 1}, {2, 0, 1, 1, 1}}}},
  {"Y41B", {U8, false, 3, {{0, 0, 1, 0, 0}, {1, 0, 1, 2, 0}, {2, 0, 1, 2, 0}}}},
  {"A420", {U8, false, 4, {{0, 0, 1, 0, 0}, {1, 0, 1, 1, 1}, {2, 0, 1, 1, 1}, {3, 0, 1, 0, 0}}}},
  {"NV12", {U8, false, 3, {{0, 0, 1, 0, 0}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}}}},
  {"NV61", {U8, false, 3, {{0, 0, 1, 0, 0}, {1, 1, 2, 1, 0}, {1, 0, 2, 1, 0}}}},
  {"NV24", {U8, false, 3, {{0, 0, 1, 0, 0}, {1, 0, 2, 0, 0}, {1, 1, 2, 0, 0}}}},
  {"YUY2", {U8, false, 3, {{0, 0, 2, 0, 0}, {0, 1, 4, 1, 0}, {0, 3, 4, 1, 0}}}},
  {"VYUY", {U8, false, 3, {{0, 1, 2, 0, 0}, {0, 2, 4, 1, 0}, {0, 0, 4, 1, 0}}}},
  {"AYUV", {U8, false, 4, {{0, 1, 4, 0, 0}, {0, 2, 4, 0, 0}, {0, 3, 4, 0, 0}, {0, 0, 4, 0, 0}}}},
  {"v308", {U8, false, 3, {{0, 0, 3, 0, 0}, {0, 1, 3, 0, 0}, {0, 2, 3, 0, 0}}}},
  {"RGB", {U8, true, 3, {{0, 0, 3, 0, 0}, {0, 1, 3, 0, 0}, {0, 2, 3, 0, 0}}}},
  {"BGR", {U8, true, 3, {{0, 2, 3, 0, 0}, {0, 1, 3, 0, 0}, {0, 0, 3, 0, 0}}}},
  {"RGBA", {U8, true, 4, {{0, 0, 4, 0, 0}, {0, 1, 4, 0, 0}, {0, 2, 4, 0, 0}, {0, 3, 4, 0, 0}}}},
  {"ABGR", {U8, true, 4, {{0, 3, 4, 0, 0}, {0, 2, 4, 0, 0}, {0, 1, 4, 0, 0}, {0, 0, 4, 0, 0}}}},
  {"GBR", {U8, true, 3, {{2, 0, 1, 0, 0}, {0, 0, 1, 0, 0}, {1, 0, 1, 0, 0}}}},
  {"GRAY16_LE", {EK_SAMPLE_U16, 16, 0, false, 1, {{0, 0, 1, 0, 0}}}},
  {"GRAY16_BE", {EK_SAMPLE_U16_SWAPPED, 16, 0, false, 1, {{0, 0, 1, 0, 0}}}},
  {"P010_10LE", {EK_SAMPLE_U16, 10, 6, false, 3,
                 {{0, 0, 1, 0, 0}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}}}},
  {"I422_10LE", {EK_SAMPLE_U16, 10, 0, false, 3,
                 {{0, 0, 1, 0, 0}, {1, 0, 1, 1, 0}, {2, 0, 1, 1, 0}}}},
  {"GBR_12LE", {EK_SAMPLE_U16, 12, 0, true, 3,
                {{2, 0, 1, 0, 0}, {0, 0, 1, 0, 0}, {1, 0, 1, 0, 0}}}},
  {"RGBA64_LE", {EK_SAMPLE_U16, 16, 0, true, 4,
                 {{0, 0, 4, 0, 0}, {0, 1, 4, 0, 0}, {0, 2, 4, 0, 0}, {0, 3, 4, 0, 0}}}},
  {"AYUV64", {EK_SAMPLE_U16, 16, 0, false, 4,
              {{0, 1, 4, 0, 0}, {0, 2, 4, 0, 0}, {0, 3, 4, 0, 0}, {0, 0, 4, 0, 0}}}},
};
/* clang-format on */

const int n_video_formats = sizeof video_formats / sizeof *video_formats;

const EkFormat *video_format(const char *name)
{
  for (int i = 0; i < n_video_formats; i++)
    if (strcmp(video_formats[i].name, name) == 0)
      return &video_formats[i].format;
  fail("the tests know no format %s", name);
}

EkFormat packed_format(int channels, EkSampleType type)
{
  return ek_image(NULL, 0, 0, 0, channels, type).format;
}
