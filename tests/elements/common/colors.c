/* Properties of the colour parser, on seeded text. */
#include "common/color.h"
#include "rig.h"

enum {
  N_TRIES = 20000
};

static const char *blanks(GRand *random)
{
  static const char *const kinds[] = {"", "", " ", "  ", "\t", "\r\n"};
  return kinds[g_rand_int_range(random, 0, G_N_ELEMENTS(kinds))];
}

/* In one of the manual's forms. */
static char *spell(guint32 rgb, GRand *random)
{
  const guint red = rgb >> 16, green = rgb >> 8 & 0xff, blue = rgb & 0xff;

  if (red == green && red == blue && g_rand_boolean(random))
    return g_strdup_printf("%u", red);
  if (g_rand_boolean(random))
    return g_rand_boolean(random) ? g_strdup_printf("#%06x", rgb) : g_strdup_printf("#%06X", rgb);
  return g_strdup_printf("%u%s,%s%u,%s%u", red, blanks(random), blanks(random), green,
                         blanks(random), blue);
}

static guint32 random_color(GRand *random)
{
  const guint32 rgb = g_rand_int(random) >> g_rand_int_range(random, 8, 32);
  return g_rand_boolean(random) ? rgb : (rgb & 0xff) * 0x010101;
}

GST_START_TEST(any_colour_in_any_form_reads_back)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (int i = 0; i < N_TRIES; i++) {
    const guint32 rgb = random_color(random);
    g_autofree char *bare = spell(rgb, random);
    g_autofree char *text = g_strconcat(blanks(random), bare, blanks(random), NULL);
    guint32 argb = 0;

    if (!gst_ek_color_parse(&argb, text, NULL) || argb != (0xff000000 | rgb))
      ck_abort_msg("\"%s\" gives %08x", text, argb);
  }
}
GST_END_TEST

GST_START_TEST(hexadecimal_without_its_sign_is_shown_with_it)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(2);

  for (int i = 0; i < N_TRIES; i++) {
    const guint32 rgb = random_color(random);
    g_autofree char *text = g_strdup_printf("%s%06x", i % 2 ? "0x" : "", rgb);
    g_autofree char *meant = g_strdup_printf("#%06x", rgb);
    g_autoptr(GError) error = NULL;
    guint32 argb = 0;

    if (gst_ek_color_parse(&argb, text, &error) || !strstr(error->message, meant))
      ck_abort_msg("\"%s\" is not told of %s", text, meant);
  }
}
GST_END_TEST

GST_START_TEST(any_text_is_an_opaque_colour_or_an_error)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  int accepted = 0;

  for (int i = 0; i < N_TRIES; i++) {
    g_autofree char *start = spell(random_color(random), random);
    g_autoptr(GString) text = g_string_new(start);
    g_autoptr(GError) error = NULL;
    guint32 argb = 7;

    damage_text(text, "0123456789,,#x -+.f%", random);
    if (gst_ek_color_parse(&argb, text->str, &error))
      accepted++;
    g_assert_true(error ? argb == 7 && g_utf8_validate(error->message, -1, NULL)
                        : argb >> 24 == 0xff);
  }
  fail_unless(accepted > N_TRIES / 20 && accepted < N_TRIES * 19 / 20, "%d were accepted",
              accepted);
}
GST_END_TEST

static Suite *colors_suite(void)
{
  Suite *suite = suite_create("colors");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_test(tests, any_colour_in_any_form_reads_back);
  tcase_add_test(tests, hexadecimal_without_its_sign_is_shown_with_it);
  tcase_add_test(tests, any_text_is_an_opaque_colour_or_an_error);
  return suite;
}

GST_CHECK_MAIN(colors)
