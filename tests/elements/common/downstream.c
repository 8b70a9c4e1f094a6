/* The manual's table of what reaches downstream, cell by cell. */
#include "rig.h"

static const struct {
  const char *row, *element;
} cases[] = {
    {"`nonlinearfilter`", "nonlinearfilter function=open"},
    {"`cannyedge`, `overlay` or `mask`", "cannyedge output=overlay"},
    {"`cannyedge`, other outputs", "cannyedge"},
    {"`padborder`", "padborder width=8 height=8 scale=fit"},
    {"`padstack`", "padstack"},
    {"`cropstack`", "cropstack width=8 height=8 slots=1"},
    {"`totensor`", "totensor width=8 height=8 scale=fit"},
};

static GstBuffer *laden_frame(const GstVideoInfo *info)
{
  GstBuffer *frame = frame_new(info, 0);
  const GstVideoInfo small = video_info("BGRA", 2, 2, NULL);
  g_autoptr(GstBuffer) pixels = frame_new(&small, 0);

  gst_buffer_add_video_meta(pixels, 0, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 2, 2);
  g_autoptr(GstVideoOverlayRectangle) rectangle =
      gst_video_overlay_rectangle_new_raw(pixels, 4, 4, 2, 2, 0);
  g_autoptr(GstVideoOverlayComposition) overlay = gst_video_overlay_composition_new(rectangle);

  GST_BUFFER_PTS(frame) = 0;
  gst_buffer_add_video_caption_meta(frame, GST_VIDEO_CAPTION_TYPE_CEA608_RAW, (const guint8 *)"hi",
                                    2);
  gst_buffer_add_video_time_code_meta_full(frame, 30, 1, NULL, 0, 1, 2, 3, 4, 0);
  gst_buffer_add_video_region_of_interest_meta(frame, "face", 2, 2, 8, 8);
  gst_buffer_add_video_overlay_composition_meta(frame, overlay);
  return frame;
}

static GStrv cells_of(const char *row)
{
  g_autofree char *page = NULL, *start = g_strdup_printf("\n| %s | ", row);

  fail_unless(g_file_get_contents(MANUAL_PAGE, &page, NULL, NULL) && strstr(page, start));
  return g_strsplit(strstr(page, start) + strlen(start), " | ", 6);
}

GST_START_TEST(the_table_is_true)
{
  const GstVideoInfo info = video_info("RGB", 16, 16, NULL);
  g_autoptr(GstCaps) hdr = gst_video_info_to_caps(&info);
  GstHarness *rig = rig_new("%s", cases[__i__].element);
  g_auto(GStrv) cells = cells_of(cases[__i__].row);

  gst_harness_use_systemclock(rig); /* for padstack's deadline */
  gst_caps_set_simple(hdr, "content-light-level", G_TYPE_STRING, "1000:400", NULL);
  gst_harness_set_src_caps(rig, gst_caps_ref(hdr));
  g_autoptr(GstBuffer) output = rig_process_owned(rig, laden_frame(&info));
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->sinkpad);
  const gboolean reached[] = {
      gst_buffer_get_video_caption_meta(output) != NULL,
      gst_buffer_get_video_time_code_meta(output) != NULL,
      gst_structure_has_field(gst_caps_get_structure(caps, 0), "content-light-level"),
      gst_buffer_get_video_region_of_interest_meta_id(output, 0) != NULL,
      gst_buffer_get_video_overlay_composition_meta(output) != NULL,
  };

  for (gsize i = 0; i < G_N_ELEMENTS(reached); i++)
    fail_unless(reached[i] != g_str_has_prefix(cells[i], "no"), "%s, column %zu", cases[__i__].row,
                i + 1);
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *downstream_suite(void)
{
  Suite *suite = suite_create("downstream");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, the_table_is_true, 0, G_N_ELEMENTS(cases));
  return suite;
}

GST_CHECK_MAIN(downstream)
