/* Negotiation, changes of size, pads that come and go, and what is refused. */
#include "stack.h"

/* Gives each input one frame, and ends them. It may be refused once the error is out. */
static void expect_clean_stop(Stack *stack, int count)
{
  for (int i = 0; i < count; i++)
    gst_harness_push(stack->inputs[i], gst_buffer_new_allocate(NULL, 64, NULL));
  stack_end_inputs(stack);
  stack_expect_end(stack);
}

GST_START_TEST(mixed_formats_are_an_error_that_names_both)
{
  g_autoptr(Stack) stack = stack_new(2, "");

  stack_set_input(stack, 0, "I420", 4, 4, NULL);
  stack_set_input(stack, 1, "NV12", 4, 4, NULL);
  expect_clean_stop(stack, 2);
  rig_expect_error(stack->out, "sink_0", "I420", "sink_1", "NV12");
}
GST_END_TEST

GST_START_TEST(a_batch_past_the_limit_is_an_error_that_names_its_causes)
{
  g_autoptr(Stack) stack = stack_new(3, "");

  stack_set_input(stack, 0, "GRAY8", 4, 4, NULL);
  stack_set_input(stack, 1, "GRAY8", 32768, 1, NULL);
  stack_set_input(stack, 2, "GRAY8", 1, 30000, NULL);
  expect_clean_stop(stack, 3);
  rig_expect_error(stack->out, "3 slots of 32768x30000", "2 GiB", "width comes from sink_1",
                   "height from sink_2");
}
GST_END_TEST

static const struct {
  const char *properties, *format;
  int width;
  const char *words;
} refusals[] = {
    {"multiple=20000", "GRAY8", 20001, "32768 a side"},
    {"scale=fit height=32768", "GRAY8", 32768, "32768 a side"},
    {"width=32768 height=32768", "RGBA", 4, "from `width`"},
    {"", "GRAY8", 32769, "32769"},
    {"", "GRAY8", 100, "too small"},
    {"border-values=\"<1,2>\"", "RGB", 4, "border-values"},
    {"border-values=\"<1,2,3,4,5>\"", "RGB", 4, "border-values"},
};

GST_START_TEST(bad_input_is_an_error_that_names_the_cause)
{
  g_autoptr(Stack) stack = stack_new(1, refusals[__i__].properties);

  stack_set_input(stack, 0, refusals[__i__].format, refusals[__i__].width, 1, NULL);
  expect_clean_stop(stack, 1);
  rig_expect_error(stack->out, refusals[__i__].words);
}
GST_END_TEST

GST_START_TEST(a_size_that_downstream_refuses_at_the_start_is_an_error)
{
  g_autoptr(Stack) stack = stack_new(1, "");

  gst_harness_set_sink_caps_str(stack->out, "video/x-raw,width=[640,1280]");
  stack_set_rate(stack, 0, 30);
  expect_clean_stop(stack, 1);
  rig_expect_error(stack->out, "4x2", "`width`");
}
GST_END_TEST

GST_START_TEST(a_rate_that_downstream_refuses_is_named)
{
  g_autoptr(Stack) stack = stack_new(1, "");

  gst_harness_set_sink_caps_str(stack->out, "video/x-raw,framerate=10/1");
  stack_set_rate(stack, 0, 30);
  expect_clean_stop(stack, 1);
  rig_expect_error(stack->out, "framerate=30/1", "input");
}
GST_END_TEST

GST_START_TEST(a_fixed_size_downstream_sets_the_slots)
{
  g_autoptr(Stack) stack = stack_new(2, __i__ ? "scale=fit" : "");

  gst_harness_set_sink_caps_str(stack->out, "video/x-raw,width=16,height=20");
  for (int i = 0; i < 2; i++) {
    stack_set_rate(stack, i, 30);
    stack_push_digit(stack, i, 1, 0);
  }
  g_autoptr(GstBuffer) batch = stack_pull(stack);
  assert_rect(batch_slot(batch, 1).picture, __i__ ? (EkRect){0, 1, 16, 8} : (EkRect){6, 4, 4, 2});
  rig_expect_silence(stack->out);
}
GST_END_TEST

GST_START_TEST(a_new_size_that_downstream_refuses_keeps_the_old)
{
  g_autoptr(Stack) stack = stack_new(1, "");

  gst_harness_set_sink_caps_str(stack->out, "video/x-raw,width=[4,8]");
  stack_set_rate(stack, 0, 30);
  for (int n = 0; n < 3; n++) {
    static const int asked[] = {6, 10, 8}, got[] = {6, 6, 8};
    g_object_set(stack->element, "width", asked[n], NULL);
    stack_push_digit(stack, 0, 1, tick(n));
    stack_expect(stack, tick(n), "1");
    stack_expect_size(stack, got[n], 2);
  }
  rig_expect_warning(stack->out, "10x2", "old value stays");
  rig_expect_silence(stack->out);
}
GST_END_TEST

/* The new caps wait at the slow pad one batch before their frame is due. */
GST_START_TEST(a_new_size_starts_with_its_first_frame)
{
  g_autoptr(Stack) stack = stack_new(2, "missing=repeat");

  stack_set_rate(stack, 0, 30);
  stack_set_rate(stack, 1, 15);
  stack_push_digit(stack, 1, 5, 0);
  stack_set_input(stack, 1, "GRAY8", 12, 6, "framerate=15/1");
  stack_push_digit(stack, 1, 6, tick(2));
  for (int n = 0; n < 3; n++) {
    stack_push_digit(stack, 0, n + 1, tick(n));
    stack_expect(stack, tick(n), (const char *[]){"15", "2e", "36"}[n]);
    stack_expect_size(stack, n < 2 ? 4 : 12, n < 2 ? 4 : 12);
  }
  rig_expect_silence(stack->out);
}
GST_END_TEST

GST_START_TEST(the_first_pad_sets_the_look_and_the_fastest_the_rate)
{
  g_autoptr(Stack) stack = stack_new(2, "border-color=0xffff0000 width=8 scale=none");

  stack_set_input(stack, 0, "I420", 4, 400, "framerate=25/1,pixel-aspect-ratio=4/3");
  stack_set_input(stack, 1, "I420", 4, 2, "framerate=60000/1001,colorimetry=bt709");
  for (int n = 0; n < 2; n++) {
    stack_push_digit(stack, 0, 1, n * GST_SECOND);
    stack_push_digit(stack, 1, 2, n * GST_SECOND);
    g_autoptr(GstBuffer) batch = stack_pull(stack);
    const GstVideoInfo info = rig_output_info(stack->out);
    const EkImage view = frame_view(&info, batch);

    fail_unless(gst_video_colorimetry_matches(&info.colorimetry, "bt601"));
    fail_unless(info.par_n == 4 && info.par_d == 3 && info.fps_n == 60000 && info.fps_d == 1001);
    fail_unless_equals_int(ref_get(&view, 0, 0, 0), 81);
  }
  rig_expect_warning(stack->out, "sink_1", "1/1", "4/3", "scale=down");
  rig_expect_silence(stack->out);
}
GST_END_TEST

GST_START_TEST(pads_come_and_go_while_playing)
{
  g_autoptr(Stack) stack = stack_new(1, "");

  stack_set_rate(stack, 0, 30);
  stack_push_digit(stack, 0, 1, 0);
  stack_expect(stack, 0, "1");

  for (int i = 7; i > 0; i -= 4) {
    stack_request(stack, i);
    stack_set_rate(stack, i, 30);
    stack_push_digit(stack, i, i, tick(1));
  }
  stack_push_digit(stack, 0, 1, tick(1));
  stack_expect(stack, tick(1), "137");
  stack_expect_size(stack, 4, 6);

  /* This batch waits for the pad that is released. */
  stack_push_digit(stack, 0, 1, tick(2));
  stack_push_digit(stack, 7, 7, tick(2));
  stack_release(stack, 3);
  stack_expect(stack, tick(2), "17");
  stack_expect_size(stack, 4, 4);
  fail_unless_equals_int(gst_child_proxy_get_children_count(GST_CHILD_PROXY(stack->element)), 2);
}
GST_END_TEST

GST_START_TEST(there_are_256_pads_at_most)
{
  g_autoptr(GstElement) element = gst_element_factory_make("padstack", NULL);

  for (int i = 0; i <= 256; i++) {
    g_autoptr(GstPad) pad = gst_element_request_pad_simple(element, "sink_%u");
    fail_unless((pad != NULL) == (i < 256));
  }
}
GST_END_TEST

static void assert_offer(Stack *stack, const char *filter, const char *expected)
{
  g_autoptr(GstCaps) asked = gst_caps_from_string(filter);
  g_autoptr(GstCaps) offer = gst_pad_peer_query_caps(stack->inputs[1]->srcpad, asked);
  g_autofree char *text = gst_caps_to_string(offer);

  if (expected)
    fail_unless(!gst_caps_is_empty(offer) &&
                    !g_strcmp0(gst_structure_get_string(gst_caps_get_structure(offer, 0), "format"),
                               expected) &&
                    gst_caps_get_size(offer) == 1,
                "%s is not only %s", text, expected);
  else
    fail_unless(gst_caps_is_empty(offer), "%s was offered", text);
}

GST_START_TEST(inputs_are_steered_to_one_format)
{
  g_autoptr(Stack) stack = stack_new(2, "");

  gst_harness_set_sink_caps_str(stack->out, "video/x-raw,format={RGB,NV12},width=640");
  stack_set_input(stack, 0, "NV12", 4, 4, NULL);
  assert_offer(stack, "video/x-raw,width=100", "NV12");
  assert_offer(stack, "video/x-raw,format=RGB", "RGB");
  assert_offer(stack, "video/x-raw,format=I420", NULL);
}
GST_END_TEST

/* The first error or warning, or the end. */
static GstMessage *play(const char *description)
{
  g_autoptr(GstElement) pipeline = gst_parse_launch(description, NULL);
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  GstMessage *message = gst_bus_timed_pop_filtered(
      bus, 60 * GST_SECOND, GST_MESSAGE_EOS | GST_MESSAGE_WARNING | GST_MESSAGE_ERROR);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  fail_unless(message != NULL);
  return message;
}

GST_START_TEST(inputs_that_can_deliver_what_downstream_wants_do)
{
  g_autoptr(GstMessage) message = play(
      "padstack name=stack ! video/x-raw,format=NV12,colorimetry=bt709,framerate=10/1 ! fakesink "
      "videotestsrc num-buffers=2 ! video/x-raw,format=I420,colorimetry=bt601,width=8,height=8 "
      "! videoconvert ! stack. "
      "videotestsrc num-buffers=2 ! video/x-raw,format=RGB,width=8,height=8,framerate=5/1 "
      "! videoconvert ! stack.");

  fail_unless(GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS);
}
GST_END_TEST

/* cannyedge asks for RGB alone unless it hears that upstream has none. */
GST_START_TEST(downstream_hears_which_formats_the_inputs_have)
{
  g_autoptr(GstMessage) message = play("videotestsrc num-buffers=1 ! video/x-raw,format=YUY2 ! "
                                       "padstack ! cannyedge name=edges source=color ! fakesink");

  fail_unless_equals_string(GST_MESSAGE_SRC_NAME(message), "edges");
}
GST_END_TEST

TCase *caps_tests(void)
{
  TCase *tests = tcase_create("caps");

  tcase_add_test(tests, mixed_formats_are_an_error_that_names_both);
  tcase_add_test(tests, a_batch_past_the_limit_is_an_error_that_names_its_causes);
  tcase_add_loop_test(tests, bad_input_is_an_error_that_names_the_cause, 0, G_N_ELEMENTS(refusals));
  tcase_add_test(tests, a_size_that_downstream_refuses_at_the_start_is_an_error);
  tcase_add_test(tests, a_rate_that_downstream_refuses_is_named);
  tcase_add_loop_test(tests, a_fixed_size_downstream_sets_the_slots, 0, 2);
  tcase_add_test(tests, a_new_size_that_downstream_refuses_keeps_the_old);
  tcase_add_test(tests, a_new_size_starts_with_its_first_frame);
  tcase_add_test(tests, the_first_pad_sets_the_look_and_the_fastest_the_rate);
  tcase_add_test(tests, pads_come_and_go_while_playing);
  tcase_add_test(tests, there_are_256_pads_at_most);
  tcase_add_test(tests, inputs_are_steered_to_one_format);
  tcase_add_test(tests, inputs_that_can_deliver_what_downstream_wants_do);
  tcase_add_test(tests, downstream_hears_which_formats_the_inputs_have);
  return tests;
}
