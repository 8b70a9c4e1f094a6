#include "stack.h"

static Stack *stack_open(int count, const char *properties, GstClockTime latency, GstClock *clock)
{
  g_autofree char *description = g_strconcat("padstack ", properties, NULL);
  g_autoptr(GError) error = NULL;
  Stack *stack = g_new0(Stack, 1);

  stack->element = gst_object_ref_sink(gst_parse_launch(description, &error));
  fail_if(error, "%s: %s", description, error ? error->message : "");
  stack->clock = clock;
  g_object_set(stack->element, "latency", latency, NULL);
  for (int input = 0; input < count; input++)
    stack_request(stack, input);
  stack->out = stack->inputs[0];
  rig_add_bus(stack->out);
  return stack;
}

/* With inputs that are not live, `latency` only sets how much the pads queue. */
Stack *stack_new(int count, const char *properties)
{
  return stack_open(count, properties, 3600 * GST_SECOND, NULL);
}

Stack *stack_new_live(int count, const char *properties)
{
  return stack_open(count, properties, LIVE_LATENCY, gst_test_clock_new());
}

void stack_free(Stack *stack)
{
  gst_element_set_state(stack->element, GST_STATE_NULL);
  for (int input = MAX_INPUTS - 1; input >= 0; input--)
    stack_release(stack, input);
  gst_object_unref(stack->element);
  gst_clear_object(&stack->clock);
  g_free(stack);
}

void stack_request(Stack *stack, int input)
{
  static GstStaticPadTemplate src =
      GST_STATIC_PAD_TEMPLATE("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY);
  static GstStaticPadTemplate sink =
      GST_STATIC_PAD_TEMPLATE("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY);
  g_autofree char *name = g_strdup_printf("sink_%d", input);
  GstHarness *harness = gst_harness_new_empty();

  gst_harness_set_live(harness, stack->clock != NULL);
  gst_harness_add_element_full(harness, stack->element, &src, name, &sink, input ? NULL : "src");
  gst_element_set_clock(stack->element, stack->clock);
  stack->inputs[input] = harness;
}

void stack_release(Stack *stack, int input)
{
  g_clear_pointer(&stack->inputs[input], gst_harness_teardown);
}

void stack_set_offsets(Stack *stack, int input, int left, int top)
{
  g_autofree char *left_name = g_strdup_printf("sink_%d::left", input);
  g_autofree char *top_name = g_strdup_printf("sink_%d::top", input);

  gst_child_proxy_set(GST_CHILD_PROXY(stack->element), left_name, left, top_name, top, NULL);
}

void stack_set_input(Stack *stack, int input, const char *format, int width, int height,
                     const char *fields)
{
  stack->infos[input] = video_info(format, width, height, fields);
  rig_set_input(stack->inputs[input], &stack->infos[input]);
}

void stack_set_rate(Stack *stack, int input, int frames_per_second)
{
  g_autofree char *fields = g_strdup_printf("framerate=%d/1", frames_per_second);
  stack_set_input(stack, input, "GRAY8", 4, 2, fields);
}

void stack_push(Stack *stack, int input, GstBuffer *frame, GstClockTime pts)
{
  GST_BUFFER_PTS(frame) = pts;
  fail_unless_equals_int(gst_harness_push(stack->inputs[input], gst_buffer_ref(frame)),
                         GST_FLOW_OK);
}

void stack_push_digit(Stack *stack, int input, int digit, GstClockTime pts)
{
  g_autoptr(GstBuffer) frame = frame_new(&stack->infos[input], digit);
  stack_push(stack, input, frame, pts);
}

void stack_push_event(Stack *stack, int input, GstEvent *event)
{
  fail_unless(gst_harness_push_event(stack->inputs[input], event));
}

void stack_end_inputs(Stack *stack)
{
  for (int input = 0; input < MAX_INPUTS; input++)
    if (stack->inputs[input])
      gst_harness_push_event(stack->inputs[input], gst_event_new_eos());
}

GstBuffer *stack_pull(Stack *stack)
{
  GstBuffer *batch = gst_harness_pull(stack->out);

  fail_unless(batch != NULL, "no batch came out");
  return batch;
}

GstEvent *stack_pull_event(Stack *stack, GstEventType type)
{
  for (;;) {
    GstEvent *event = gst_harness_pull_event(stack->out);

    fail_unless(event != NULL, "no %s event came out", gst_event_type_get_name(type));
    if (GST_EVENT_TYPE(event) == type)
      return event;
    gst_event_unref(event);
  }
}

/* Reads the middle of the slot, which every picture of these tests covers. */
static char slot_character(const EkImage *view, GstBuffer *batch, int index)
{
  const int height = view->height / batch_slot_count(batch);
  const int digit = (int)ref_get(view, 0, view->width / 2, index * height + height / 2);

  if (batch_slot(batch, index).valid)
    return (char)('0' + digit);
  return (char)(digit ? 'a' + digit - 1 : '-');
}

void stack_expect(Stack *stack, GstClockTime pts, const char *slots)
{
  g_autoptr(GstBuffer) batch = stack_pull(stack);
  const GstVideoInfo info = rig_output_info(stack->out);
  const EkImage view = frame_view(&info, batch);
  char seen[MAX_INPUTS + 1] = "";

  for (int i = 0; i < batch_slot_count(batch); i++)
    seen[i] = slot_character(&view, batch, i);
  fail_unless_equals_string(seen, slots);
  /* Sums of durations are rounded to nanoseconds. */
  fail_unless(ABS(GST_CLOCK_DIFF(pts, GST_BUFFER_PTS(batch))) < 10,
              "batch %s is at %" GST_TIME_FORMAT ", not %" GST_TIME_FORMAT, slots,
              GST_TIME_ARGS(GST_BUFFER_PTS(batch)), GST_TIME_ARGS(pts));
}

void stack_expect_end(Stack *stack)
{
  gst_event_unref(stack_pull_event(stack, GST_EVENT_EOS));
  fail_unless_equals_int(gst_harness_buffers_in_queue(stack->out), 0);
}

void stack_expect_size(Stack *stack, int width, int height)
{
  const GstVideoInfo info = rig_output_info(stack->out);

  fail_unless_equals_int(info.width, width);
  fail_unless_equals_int(info.height, height);
}

static const GValue *batch_slots(GstBuffer *batch)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta(batch, "GstPadStackMeta");

  fail_unless(meta != NULL, "the batch has no GstPadStackMeta");
  return gst_structure_get_value(gst_custom_meta_get_structure(meta), "slots");
}

int batch_slot_count(GstBuffer *batch)
{
  return (int)gst_value_array_get_size(batch_slots(batch));
}

const GstStructure *batch_slot_fields(GstBuffer *batch, int index)
{
  return gst_value_get_structure(gst_value_array_get_value(batch_slots(batch), index));
}

Slot batch_slot(GstBuffer *batch, int index)
{
  const GstStructure *fields = batch_slot_fields(batch, index);
  Slot slot = {.pad = gst_structure_get_string(fields, "pad")};

  fail_unless(gst_structure_get(
      fields, "valid", G_TYPE_BOOLEAN, &slot.valid, "pts", G_TYPE_UINT64, &slot.pts, "x",
      G_TYPE_INT, &slot.picture.x, "y", G_TYPE_INT, &slot.picture.y, "width", G_TYPE_INT,
      &slot.picture.width, "height", G_TYPE_INT, &slot.picture.height, "source-width", G_TYPE_INT,
      &slot.source_width, "source-height", G_TYPE_INT, &slot.source_height, NULL));
  return slot;
}

void assert_rect(EkRect actual, EkRect expected)
{
  fail_unless(memcmp(&actual, &expected, sizeof actual) == 0,
              "%dx%d at (%d, %d) is not %dx%d at (%d, %d)", actual.width, actual.height, actual.x,
              actual.y, expected.width, expected.height, expected.x, expected.y);
}

GstClockTime tick(int n)
{
  return gst_util_uint64_scale_int(GST_SECOND, n, 30);
}
