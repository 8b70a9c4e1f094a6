/* The `mask` property and its parser. */
#include "nonlinearfilter/mask.h"

#include "rig.h"

/* As 010/111/010. */
static char *mask_to_text(const GstEkMask *mask)
{
  GString *text = g_string_new(NULL);

  for (int i = 0; i < mask->width * mask->height; i++)
    g_string_append_printf(text, i > 0 && i % mask->width == 0 ? "/%d" : "%d", mask->cells[i]);
  return g_string_free(text, FALSE);
}

static const char *const spellings[][2] = {
    {"110/111/010", "110/111/010"},
    {" 110 / 111 / 010 /", "110/111/010"},
    {"'110/111/010'", "110/111/010"},
    {"110 111 010", "110/111/010"},
    {"110,111,010", "110/111/010"},
    {"110|111|010", "110/111/010"},
    {"[\"110\", \"111\", \"010\"]", "110/111/010"},
    {"1,1,0/1,1,1/0,1,0", "110/111/010"},
    {"[1 1 0; 1 1 1; 0 1 0]", "110/111/010"},
    {"[[1, 1, 0],\n [1, 1, 1],\n [0, 1, 0]]", "110/111/010"},
    {"\xef\xbb\xbf"
     "1\t1\t0\r\n1\t1\t1\r\n0\t1\t0\r\n",
     "110/111/010"},
    {"1;1;0\n1;1;1\n0;1;0\n", "110/111/010"},
    {"1;1;0\r\n1;1;1\r\n0;1;0", "110/111/010"},
    {"|1|1|0|\n|1|1|1|\n|0|1|0|", "110/111/010"},
    {"110/111/\n010", "110/111/010"},
    {"[[1. 1. 0.]\n [1. 1. 1.]\n [0. 1. 0.]]", "110/111/010"},
    {"[[1. 1.\n  0.]\n [1. 1.\n  1.]\n [0. 1.\n  0.]]", "110/111/010"},
    {"1.0,1.0,0.0\n1.0,1.0,1.0\n0.0,1.0,0.0", "110/111/010"},
    {"1.000e+00 0.000000000000000000e+00 1.00E+00\n", "101"},
    {"1,,\n,1,\n,,1\n", "100/010/001"},
    {"1,,/,1,/,,1", "100/010/001"},
    {",,\r\n1,,\r\n,,\r\n", "000/100/000"},
    {"\t\t1\n\t1\t\n1\t\t", "001/010/100"},
    {",,,\n,1,,\n,,1,\n,,,1", "100/010/001"},
    {";;;;\n;;1;1;0\n;;1;1;1\n;;;1;0", "110/111/010"},
    {"1,1,0,\n1,1,1,\n0,1,0", "110/111/010"},
    {"1,1,0,\n1,1,1,\n0,1,0,\n", "110/111/010"},
    {"\t110\n\t111\n\t010", "110/111/010"},
    {"0,00;1,00;0,00\n1,00;1,00;1,00\n0,00;1,00;0,00", "010/111/010"},
    {"\"1,0\",\"1,0\",\"0,0\"", "110"},
    {"1,0,0; 1, 0,0;1,0, 0", "100/100/100"},
    {"1\t\t0\t\t1\n1\t\t1\t\t1\n1\t\t0\t\t1", "101/111/101"},
    {"1E+00 0E+00 1E+00", "101"},
    {"1\n0\n1\n", "1/0/1"},
    {"1 0 1", "101"},
    {"1/0/1", "1/0/1"},
    {"1", "1"},
    {"", ""},
    {" \n", ""},
    {"''", ""},
    {NULL, ""},
};

GST_START_TEST(masks_are_read_as_people_write_them)
{
  GstEkMask mask = {.width = 1, .height = 1};

  fail_unless(gst_ek_mask_parse(&mask, spellings[__i__][0], NULL));
  g_autofree char *text = mask_to_text(&mask);
  fail_unless_equals_string(text, spellings[__i__][1]);
}
GST_END_TEST

static void expect_fault(const char *text, const char *fault)
{
  g_autoptr(GError) error = NULL;
  GstEkMask mask = {.width = 7};

  fail_if(gst_ek_mask_parse(&mask, text, &error), "%s", text);
  fail_unless(strstr(error->message, fault) != NULL, "%s: %s", text, error->message);
  fail_unless_equals_int(mask.width, 7);
}

static char *ones(int width, int height)
{
  char *text = g_strnfill((width + 1) * height - 1, '1');
  for (int y = 1; y < height; y++)
    text[(width + 1) * y - 1] = '/';
  return text;
}

GST_START_TEST(a_bad_mask_is_told_what_is_wrong)
{
  g_autofree char *largest = ones(63, 63), *wide = ones(65, 1), *high = ones(1, 65);
  GstEkMask mask;

  expect_fault("010/11/010", "ragged: row 2 is 2 wide and row 1 is 3 wide");
  expect_fault("0110/1111/0110", "4 wide and 3 high, and both must be odd");
  expect_fault("111/111", "3 wide and 2 high");
  expect_fault("000/000/000", "all zeros");
  expect_fault("010/121/010", "character 6 is '2'");
  expect_fault("1\xc3\x97", "character 2 is '\xc3\x97'");
  expect_fault("1.0 0.5 1.0", "character 6 is '.'");
  expect_fault("1.0e+01", "character 4 is 'e'");
  expect_fault("0;1;0\n1;1\n0;1;0;1", "ragged");
  expect_fault("1\n,1\n,,1", "ragged");
  expect_fault("0,10;1,00;0,00", "character 2 is ','");
  expect_fault("1,\n,1", "2 wide and 2 high");
  expect_fault("1,0\n1,0\n1,0", "2 wide and 3 high");
  expect_fault("\t\t1\t1\t1\n\t\t1\t1\t1\n\t\t1\t1\t1", "centre is unclear");
  expect_fault("1,,\n1,,\n1,,", "centre is unclear");
  expect_fault("//", "no cells");
  expect_fault(wide, "65 cells, and the most is 63");
  expect_fault(high, "more than 63 rows");
  fail_unless(gst_ek_mask_parse(&mask, largest, NULL) && mask.width == 63 && mask.height == 63);
}
GST_END_TEST

/* The ways to write a mask that the manual allows. */
static const struct {
  const char *start, *between_cells, *between_rows, *end, *zero, *one;
} forms[] = {
    {"", "", "/", "/", "0", "1"},
    {"", "", " ", "", "0", "1"},
    {"", " ", "; ", "", "0", "1"},
    {"[[", ", ", "], [", "]]", "0", "1"},
    {"[[", " ", "]\n [", "]]", "0.", "1."},
    {"", " ", "\n", "\n", "0.000000000000000000e+00", "1.000000000000000000e+00"},
    {"\xef\xbb\xbf", ",", "\r\n", "\r\n", "0", "1"},
    {"", ",", "\n", "", "", "1"},
    {"'", ",", "\r", "'", "", "1.0"},
    {"", "\t", "\r\n", "\r\n", "", "1"},
    {"", ";", "\n", "\n", "", "1,00"},
    {"", ";", "\r\n", "", "0,00", "1,00"},
    {"", "\t", "\n", "\n", "0,0", "1,0"},
    {"", ",", "\n", "\n", "\"0,00E+00\"", "\"1,00E+00\""},
};

/* Sides of 1 are among the spellings: in some forms a row and a column look alike. */
static GstEkMask random_mask(GRand *random)
{
  const int most = g_rand_int_range(random, 0, 50) ? 4 : EK_MAX_MASK_SIDE / 2 + 1;
  const double density = g_rand_double(random);
  GstEkMask mask = {.width = 2 * g_rand_int_range(random, 1, most) + 1};

  mask.height = 2 * g_rand_int_range(random, 1, most) + 1;
  for (int i = 0; i < mask.width * mask.height; i++)
    mask.cells[i] = g_rand_double(random) < density * density;
  mask.cells[g_rand_int_range(random, 0, mask.width * mask.height)] = 1;
  return mask;
}

static GString *spell(const GstEkMask *mask, int form)
{
  GString *text = g_string_new(forms[form].start);

  for (int i = 0; i < mask->width * mask->height; i++) {
    if (i > 0)
      g_string_append(text, i % mask->width ? forms[form].between_cells : forms[form].between_rows);
    g_string_append(text, mask->cells[i] ? forms[form].one : forms[form].zero);
  }
  return g_string_append(text, forms[form].end);
}

/* The manual does not allow such a mask to be written with blanks. */
static gboolean is_block_off_centre(const GstEkMask *mask)
{
  int left = G_MAXINT, top = G_MAXINT, right = 0, bottom = 0, count = 0;

  for (int i = 0; i < mask->width * mask->height; i++)
    if (mask->cells[i]) {
      left = MIN(left, i % mask->width);
      right = MAX(right, i % mask->width);
      top = MIN(top, i / mask->width);
      bottom = i / mask->width;
      count++;
    }
  return count > 1 && count % 2 == 1 && count == (right - left + 1) * (bottom - top + 1) &&
         (left + right != mask->width - 1 || top + bottom != mask->height - 1);
}

GST_START_TEST(any_mask_in_any_form_reads_back)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(__i__);

  for (int i = 0; i < 500; i++) {
    const GstEkMask mask = random_mask(random);
    g_autoptr(GString) text = spell(&mask, __i__);
    GstEkMask read;

    if (!*forms[__i__].zero && is_block_off_centre(&mask))
      expect_fault(text->str, "centre is unclear");
    else if (!gst_ek_mask_parse(&read, text->str, NULL) || read.width != mask.width ||
             read.height != mask.height || memcmp(read.cells, mask.cells, sizeof mask.cells) != 0)
      ck_abort_msg("misread: %.200s", text->str);
  }
}
GST_END_TEST

static int count_bytes(const void *bytes, gsize size, int value)
{
  int count = 0;

  for (gsize i = 0; i < size; i++)
    count += ((const guint8 *)bytes)[i] == value;
  return count;
}

GST_START_TEST(any_text_is_a_legal_mask_of_its_ones_or_an_error)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int accepted = 0;

  for (int i = 0; i < 20000; i++) {
    GstEkMask mask = random_mask(random);
    g_autoptr(GString) text = spell(&mask, i % (int)G_N_ELEMENTS(forms));
    g_autoptr(GError) error = NULL;

    damage_text(text, "0011//,,. ;[]\"\t\n", random);
    if (!gst_ek_mask_parse(&mask, text->str, &error)) {
      g_assert_true(g_utf8_validate(error->message, -1, NULL));
      continue;
    }
    const int n_cells = mask.width * mask.height, n_ones = count_bytes(mask.cells, n_cells, 1);
    g_assert_true(n_ones == count_bytes(text->str, text->len, '1'));
    g_assert_true(n_ones + count_bytes(mask.cells, n_cells, 0) == n_cells);
    g_assert_true(n_cells == 0 || (n_cells % 2 == 1 && n_ones > 0));
    g_assert_true(MAX(mask.width, mask.height) <= EK_MAX_MASK_SIDE);
    accepted++;
  }
  fail_unless(accepted > 1000 && accepted < 19000, "%d were accepted", accepted);
}
GST_END_TEST

GST_START_TEST(a_bad_mask_is_an_error_at_the_start)
{
  GstHarness *rig = rig_new("nonlinearfilter");

  gst_element_set_state(rig->element, GST_STATE_READY);
  rig_set(rig, "mask=11/11");
  rig_expect_silence(rig);
  fail_unless_equals_int(gst_element_set_state(rig->element, GST_STATE_PAUSED),
                         GST_STATE_CHANGE_FAILURE);
  rig_expect_error(rig, "mask \"11/11\"", "odd", "010/111/010");
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(while_playing_it_is_a_warning_and_the_old_one_stays)
{
  const GstVideoInfo info = video_info("GRAY8", 9, 9, NULL);
  GstHarness *rig = rig_new("nonlinearfilter mask=10101");
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  g_autofree char *text = NULL;

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) before = rig_process(rig, input);
  rig_set(rig, "mask=000");
  rig_expect_warning(rig, "mask \"000\"", "all zeros", "stays");

  g_autoptr(GstBuffer) after = rig_process(rig, input);
  assert_frames_equal(&info, after, before);
  g_object_get(rig->element, "mask", &text, NULL);
  fail_unless_equals_string(text, "10101");
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *nonlinearfilter_mask_suite(void)
{
  Suite *suite = suite_create("nonlinearfilter-mask");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, masks_are_read_as_people_write_them, 0, G_N_ELEMENTS(spellings));
  tcase_add_test(tests, a_bad_mask_is_told_what_is_wrong);
  tcase_add_loop_test(tests, any_mask_in_any_form_reads_back, 0, G_N_ELEMENTS(forms));
  tcase_add_test(tests, any_text_is_a_legal_mask_of_its_ones_or_an_error);
  tcase_add_test(tests, a_bad_mask_is_an_error_at_the_start);
  tcase_add_test(tests, while_playing_it_is_a_warning_and_the_old_one_stays);
  return suite;
}

GST_CHECK_MAIN(nonlinearfilter_mask)
