#include "expected.h"

#include <math.h>

const char *const output_names[6] = {"edges",      "overlay",   "mask",
                                     "candidates", "magnitude", "direction"};

EkCannyParams params_for(EkCannyOutput output)
{
  EkCannyParams params = EK_CANNY_PARAMS_INIT;
  params.output = output;
  return params;
}

/* In the default colorimetry of small frames. */
static void choose_colors(EkCannyParams *params, const GstVideoInfo *info)
{
  const guint32 most = (1U << GST_VIDEO_INFO_COMP_DEPTH(info, 0)) - 1, step = (most + 1) / 256;
  const gboolean red = params->output == EK_CANNY_OVERLAY;

  if (GST_VIDEO_INFO_IS_YUV(info)) {
    const EkColor white = {{235 * step, 128 * step, 128 * step, most}};
    const EkColor bt601_red = {{lround(81.481 * step), lround(90.203 * step), 240 * step, most}};
    params->foreground = red ? bt601_red : white;
    params->background = (EkColor){{16 * step, 128 * step, 128 * step, most}};
  } else {
    const guint32 first = red && GST_VIDEO_INFO_IS_GRAY(info) ? lround(0.299 * most) : most;
    params->foreground = (EkColor){{first, red ? 0 : most, red ? 0 : most, most}};
    params->background = (EkColor){{0, 0, 0, most}};
  }
}

void expect_canny(const GstVideoInfo *out_info, GstBuffer *output, const GstVideoInfo *in_info,
                  GstBuffer *input, EkCannyParams params, int fields)
{
  g_autoptr(GstBuffer) expected = frame_new(out_info, 0);
  const EkImage frames[] = {frame_view(out_info, output), frame_view(out_info, expected),
                            frame_view(in_info, input)};

  choose_colors(&params, out_info);
  for (int field = 0; field < fields; field++) {
    EkImage views[3];
    for (int i = 0; i < 3; i++)
      views[i] = fields == 2 ? ref_field(&frames[i], field) : frames[i];
    ref_canny(&views[1], &views[2], &params);
    assert_views_equal(&views[0], &views[1]);
  }
}
