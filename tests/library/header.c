/* Compiled as C and as C++, with nothing before the header, and linked to the shared library. */
#include <edgekit.h>

int main(void)
{
  uint8_t dot[3][3] = {{0, 0, 0}, {0, 200, 0}, {0, 0, 0}}, result[3][3];
  const EkImage src = ek_image(dot, 3, 3, 3, 1, EK_SAMPLE_U8);
  const EkImage dst = ek_image(result, 3, 3, 3, 1, EK_SAMPLE_U8);
  const EkBorderParams border = EK_BORDER_PARAMS_INIT;
  const EkCannyParams canny = EK_CANNY_PARAMS_INIT;
  const EkRankParams rank = EK_RANK_PARAMS_INIT;

  EkContext *context = ek_context_new();
  const bool moved =
      !ek_copy_with_border(context, &dst, &src, 1, 1, &border) && result[2][2] == 200;
  const bool outlined = !ek_canny(context, &dst, &src, &canny, NULL) && result[0][1] == 255;
  const bool removed = !ek_rank_filter(context, &dst, &src, &rank) && result[1][1] == 0;
  ek_context_free(context);
  return !(moved && outlined && removed);
}
