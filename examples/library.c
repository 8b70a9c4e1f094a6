/* libedgekit alone, with no GStreamer: finds the edges of a disc, and pads a float image.
 *
 *   cc library.c $(pkg-config --cflags --libs edgekit) */
#include <stdio.h>

#include <edgekit.h>

enum {
  SIDE = 16,
};

static EkStatus print_edges(EkContext *context)
{
  uint8_t disc[SIDE][SIDE], edges[SIDE][SIDE];
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      disc[y][x] = (x - 8) * (x - 8) + (y - 8) * (y - 8) < 30 ? 200 : 20;

  const EkImage src = ek_image(disc, sizeof disc[0], SIDE, SIDE, 1, EK_SAMPLE_U8);
  const EkImage dst = ek_image(edges, sizeof edges[0], SIDE, SIDE, 1, EK_SAMPLE_U8);
  EkCannyParams params = EK_CANNY_PARAMS_INIT;
  params.norm = EK_NORM_L2;
  EkCannyStats stats;
  const EkStatus status = ek_canny(context, &dst, &src, &params, &stats);
  if (status != EK_OK)
    return status;

  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      printf("%s%s", edges[y][x] ? "##" : " .", x == SIDE - 1 ? "\n" : "");
  printf("%d edge pixels\n", (int)stats.edge_pixels);
  return EK_OK;
}

static EkStatus print_padded(EkContext *context)
{
  float row[3] = {0.25F, 0.5F, 0.75F}, padded[7];
  const EkImage src = ek_image(row, sizeof row, 3, 1, 1, EK_SAMPLE_F32);
  const EkImage dst = ek_image(padded, sizeof padded, 7, 1, 1, EK_SAMPLE_F32);
  EkBorderParams params = EK_BORDER_PARAMS_INIT;
  params.mode = EK_BORDER_REFLECT101;
  const EkStatus status = ek_copy_with_border(context, &dst, &src, 2, 0, &params);
  if (status != EK_OK)
    return status;

  for (int x = 0; x < 7; x++)
    printf("%g%s", padded[x], x == 6 ? "\n" : " ");
  return EK_OK;
}

int main(void)
{
  EkContext *context = ek_context_new();
  if (!context)
    return 1;
  const bool done = print_edges(context) == EK_OK && print_padded(context) == EK_OK;
  if (!done)
    fprintf(stderr, "%s\n", ek_context_error(context));
  ek_context_free(context);
  return done ? 0 : 1;
}
