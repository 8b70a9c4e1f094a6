/* Settings as people type them: what is meant is done, or one message says what to write. */
#include "rig.h"

static const char *const fillers[] = {"padborder left=2", "padstack width=12 halign=1",
                                      "nonlinearfilter border-mode=constant mask=100"};

static GstHarness *rig_for(const char *element, const char *settings)
{
  return rig_new("%s %s", element, settings);
}

static GstBuffer *first_frame(GstHarness *rig, const GstVideoInfo *info)
{
  rig_set_input(rig, info);
  return rig_process_owned(rig, frame_new(info, 1));
}

static guint32 corner_color(GstHarness *rig)
{
  const GstVideoInfo info = video_info("ARGB", 8, 4, NULL);
  g_autoptr(GstBuffer) output = first_frame(rig, &info);
  guint32 argb = 0;

  gst_buffer_extract(output, 0, &argb, sizeof argb);
  return GUINT32_FROM_BE(argb);
}

GST_START_TEST(fill_takes_colours_as_people_write_them)
{
  static const struct {
    const char *text;
    guint32 argb;
  } colors[] = {
      {"white", 0xffffffff},
      {"Navy", 0xff000080},
      {"GREEN", 0xff008000},
      {"lime", 0xff00ff00},
      {"grey", 0xff808080},
      {"#FF8000", 0xffff8000},
      {"#0a0b0c", 0xff0a0b0c},
      {"114", 0xff727272},
      {"0", 0xff000000},
      {"1,2,3", 0xff010203},
      {" 255, 0 , 010 ", 0xffff000a},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(colors); i++) {
    g_autofree char *settings = g_strdup_printf("border-color=0 fill=\"%s\"", colors[i].text);
    GstHarness *rig = rig_for(fillers[__i__], settings);

    fail_unless_equals_int_hex(corner_color(rig), colors[i].argb);
    rig_expect_silence(rig);
    gst_harness_teardown(rig);
  }
}
GST_END_TEST

GST_START_TEST(any_other_fill_is_told_the_forms)
{
  static const char *const texts[] = {"whit", "256",     "-1",       "1,2", "1,2,3,4", "1,,3",
                                      "#fff", "#12345g", "0xff0000", "1.5", "#+12345", "000080"};
  GstHarness *rig = rig_for(fillers[__i__], "fill=teal");

  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
    rig_set(rig, "fill=%s", texts[i]);
    rig_expect_warning(rig, texts[i], "white", "#rrggbb", "114", "r, g, b", "stays");
  }
  rig_set(rig, "fill=000080");
  rig_expect_warning(rig, "#000080");
  fail_unless_equals_int_hex(corner_color(rig), 0xff008080);

  gst_element_set_state(rig->element, GST_STATE_READY);
  rig_set(rig, "fill=whit");
  fail_unless_equals_int(gst_element_set_state(rig->element, GST_STATE_PAUSED),
                         GST_STATE_CHANGE_FAILURE);
  rig_expect_error(rig, "whit", "#rrggbb");
  gst_harness_teardown(rig);
}
GST_END_TEST

/* The element, its settings, a format, and a part of the one warning, if there should be one. */
static const char *const slips[][4] = {
    {"cannyedge", "output=overlay edge-color=0x00ff00", "BGRA", NULL},
    {"padborder left=2", "border-color=0xff0000 border-value=3", "RGBA",
     "border-color has no effect"},
    {"nonlinearfilter", "mask=010111010", "GRAY8", "010/111/010"},
    {"nonlinearfilter", "mask=\"[0, 1, 0, 1, 1, 1, 0, 1, 0]\"", "GRAY8", "010/111/010"},
    {"nonlinearfilter", "mask=010111010/", "GRAY8", NULL},
    {"nonlinearfilter", "mask=1111111", "GRAY8", NULL},
    {"nonlinearfilter", "percentile=90 function=open", "GRAY8", "percentile has no effect"},
    {"nonlinearfilter", "mask=111 radius=3", "GRAY8", "radius has no effect"},
    {"nonlinearfilter", "mask=111 pattern=disk", "GRAY8", "pattern has no effect"},
    {"nonlinearfilter", "fill=red", "RGB", "fill has no effect without border-mode=constant"},
    {"padborder width=16 scale=fit", "zoom=2", "RGB", "zoom has no effect without scale=cover"},
    {"padborder width=16 scale=cover", "zoom=2", "RGB", NULL},
    {"padstack", "zoom=2", "RGB", "zoom has no effect"},
    {"cropstack regions=tiles", "zoom=2", "RGB", "zoom has no effect"},
    {"padborder left=2", "fill=red border-mode=reflect", "RGB", "fill has no effect"},
    {"padborder left=2 format=BGR", "fill=red border-mode=reflect", "NV12", "fill has no effect"},
    {"totensor left=2", "fill=red border-mode=reflect", "NV12", "fill has no effect"},
    {"totensor left=2", "fill=red pad-value=0", "NV12", "fill has no effect while pad-value"},
    {"totensor left=2", "fill=red pad-value=0", "RGBA", NULL}, /* it shows through the picture */
    {"padborder left=2", "border-value=3 border-mode=wrap", "RGB", "border-value has no effect"},
    {"padborder left=2", "border-color=7 backdrop=true", "RGB", "border-color has no effect"},
    {"padborder left=2", "border-mode=wrap backdrop=true", "RGB", "border-mode has no effect"},
    {"padborder left=2", "fill=red border-values=<1,2,3>", "RGB", "while border-values is set"},
    {"padstack", "fill=red border-mode=reflect", "RGB", NULL}, /* it fills empty slots */
    {"padborder width=16", "scale-method=cubic", "RGB", "scale-method has no effect"},
    {"padborder width=16", "scale-like=opencv", "RGB", "scale-like has no effect"},
    {"padborder width=16 height=16", "multiple=32", "RGB", "multiple has no effect"},
    {"padborder width=16 height=16", "multiple=4 trim=true", "RGB", NULL},
    {"padborder width=16 height=16", "aspect-ratio=2/1", "RGB", "aspect-ratio has no effect"},
    {"padborder left=2", "trim=true", "RGB", "trim has no effect"},
    {"cropstack regions=tiles", "margin=0.1", "RGB", "margin has no effect"},
    {"cropstack regions=tiles", "label=face", "RGB", "label has no effect"},
    {"totensor type=uint8", "mean=<0.5>", "RGB", "mean has no effect with type=uint8"},
    {"totensor type=uint8", "std=<0.5>", "RGB", "std has no effect"},
    {"totensor type=uint8", "divisor=2", "RGB", "divisor has no effect"},
    {"totensor type=int8", "zero-point=3", "RGB", "zero-point has no effect with type=int8 and no"},
    {"totensor type=int8", "quant-scale=0.1 mean=0.5", "RGB", NULL},
    {"totensor", "quant-scale=0.1", "RGB", "quant-scale has no effect"},
    {"totensor", "pad-value=0", "RGB", "pad-value has no effect unless"},
    {"totensor left=2", "pad-value=0 border-mode=wrap", "RGB", "pad-value has no effect without"},
    {"cannyedge", "sensitivity=2", "GRAY8",
     "sensitivity has no effect without threshold-mode=auto"},
    {"cannyedge", "sensitivity=2 threshold-mode=auto", "GRAY8", NULL},
    {"cannyedge", "low-threshold=9 threshold-mode=auto", "GRAY8", "low-threshold has no effect"},
    {"cannyedge", "high-threshold=9 threshold-mode=auto", "GRAY8", "high-threshold has no effect"},
    {"cannyedge", "smoothing=0.5", "GRAY8", "smoothing has no effect"},
    {"cannyedge", "input-range=<1,9> auto-range=true", "GRAY8", "input-range has no effect"},
    {"cannyedge", "edge-color=0xff00ff00", "RGB", "edge-color has no effect"},
    {"cannyedge", "edge-opacity=0.5", "RGB", "edge-opacity has no effect"},
    {"cannyedge", "edge-width=3 output=magnitude", "RGB", "edge-width has no effect"},
    {"cannyedge", "min-length=9 output=candidates", "RGB", "min-length has no effect"},
    {"cannyedge", "min-length=9 output=candidates contours=true", "RGB", NULL},
    {"cannyedge", "sigma=4", "RGB", "few gradients reach the default thresholds"},
    {"cannyedge", "sigma=4 low-threshold=10 high-threshold=30", "RGB", NULL},
    {"cannyedge", "sigma=4 threshold-mode=auto", "RGB", NULL},
    {"cannyedge", "sigma=2", "RGB", NULL},
    {"cannyedge", "border-value=3", "RGB", "border-value has no effect"},
};

GST_START_TEST(a_likely_slip_gets_one_warning)
{
  const char *const *slip = slips[__i__];
  const GstVideoInfo info = video_info(slip[2], 8, 4, NULL);
  GstHarness *rig = rig_for(slip[0], slip[1]);

  gst_buffer_unref(first_frame(rig, &info));
  gst_buffer_unref(first_frame(rig, &info));
  if (slip[3])
    rig_expect_warning(rig, slip[3]);
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

GST_START_TEST(the_pixels_stay_as_they_were_typed)
{
  const GstVideoInfo info = video_info("RGBA", 12, 6, NULL);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  g_autoptr(GstBuffer) typed = rig_run_once("nonlinearfilter mask=010111010", &info, input, NULL);
  g_autoptr(GstBuffer) plain = rig_run_once("nonlinearfilter mask=010111010/", &info, input, NULL);

  assert_frames_equal(&info, typed, plain);
}
GST_END_TEST

/* gst-launch-1.0 loads a preset last, wherever it stands. */
GST_START_TEST(a_preset_holds_only_what_it_is_about)
{
  static const char *const pairs[][2] = {
      {"@preset=camera output=overlay", "threshold-mode=auto blur=5 output=overlay"},
      {"@preset=camera sensitivity=4 norm=l2", "threshold-mode=auto blur=5 sensitivity=4 norm=l2"},
      {"@preset=camera sigma=2", "threshold-mode=auto sigma=2"},
      {"@preset=outlines precision=full",
       "low-threshold=40 high-threshold=110 blur=7 norm=l2 precision=full"},
      {"@preset=opencv output=mask source=color", "output=mask source=color"},
      {"@preset=outlines output=overlay",
       "low-threshold=40 high-threshold=110 blur=7 norm=l2 output=overlay"},
      {"@preset=fine-detail output=mask",
       "low-threshold=20 high-threshold=50 blur=3 norm=l2 output=mask"},
      {"@preset=focus-peaking edge-color=0xff00ff00",
       "low-threshold=200 high-threshold=300 norm=l2 output=overlay edge-color=0xff00ff00"},
  };
  const GstVideoInfo info = video_info("RGB", 64, 64, NULL);
  g_autoptr(GstBuffer) input = frame_new_random(&info, 1);
  g_autofree char *typed = g_strconcat("cannyedge ", pairs[__i__][0], NULL);
  g_autofree char *meant = g_strconcat("cannyedge ", pairs[__i__][1], NULL);
  GstVideoInfo typed_info, meant_info;
  g_autoptr(GstBuffer) actual = rig_run_once(typed, &info, input, &typed_info);
  g_autoptr(GstBuffer) expected = rig_run_once(meant, &info, input, &meant_info);

  fail_unless(typed_info.finfo == meant_info.finfo);
  assert_frames_equal(&meant_info, actual, expected);
}
GST_END_TEST

GST_START_TEST(switching_between_presets_gets_no_warning)
{
  static const char *const presets[] = {"camera", "opencv", "outlines", "camera", "fine-detail"};
  const GstVideoInfo info = video_info("GRAY8", 8, 4, NULL);
  GstHarness *rig = rig_new("cannyedge");

  for (gsize i = 0; i < G_N_ELEMENTS(presets); i++) {
    fail_unless(gst_preset_load_preset(GST_PRESET(rig->element), presets[i]));
    gst_buffer_unref(first_frame(rig, &info));
  }
  rig_expect_silence(rig);
  gst_harness_teardown(rig);
}
GST_END_TEST

static Suite *typing_suite(void)
{
  Suite *suite = suite_create("typing");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_loop_test(tests, fill_takes_colours_as_people_write_them, 0, G_N_ELEMENTS(fillers));
  tcase_add_loop_test(tests, any_other_fill_is_told_the_forms, 0, G_N_ELEMENTS(fillers));
  tcase_add_loop_test(tests, a_likely_slip_gets_one_warning, 0, G_N_ELEMENTS(slips));
  tcase_add_test(tests, the_pixels_stay_as_they_were_typed);
  tcase_add_loop_test(tests, a_preset_holds_only_what_it_is_about, 0, 8);
  tcase_add_test(tests, switching_between_presets_gets_no_warning);
  return suite;
}

GST_CHECK_MAIN(typing)
