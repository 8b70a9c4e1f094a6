#include "rig.h"

#include <gst/base/gstaggregator.h>

static void drop_bus(gpointer bus)
{
  gst_bus_set_flushing(bus, TRUE);
  gst_object_unref(bus);
}

/* Messages hold the element, which holds the bus, so the harness's pad empties it as it goes. */
static void keep_bus(GstHarness *rig, GstBus *bus)
{
  g_object_set_data_full(G_OBJECT(rig->srcpad), "bus", bus, drop_bus);
}

void rig_add_bus(GstHarness *rig)
{
  GstBus *bus = gst_bus_new();

  gst_element_set_bus(rig->element, bus);
  keep_bus(rig, bus);
}

GstHarness *rig_new(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *description = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) element = gst_object_ref_sink(
      strchr(description, '!') ? gst_parse_bin_from_description(description, TRUE, &error)
                               : gst_parse_launch(description, &error));

  fail_if(error, "%s: %s", description, error ? error->message : "");
  /* The bus comes first, for what the element says as it starts. */
  GstBus *bus = gst_bus_new();
  gst_element_set_bus(element, bus);
  GstHarness *rig =
      gst_harness_new_with_element(element, element->numsinkpads ? "sink" : "sink_0", "src");
  keep_bus(rig, bus);
  return rig;
}

void set_properties(GstElement *element, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  g_auto(GStrv) settings = g_strsplit(text, " ", -1);

  for (char **setting = settings; *setting; setting++) {
    g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
    g_autoptr(GObject) child = NULL;
    GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(element), parts[0]);

    if (!spec && GST_IS_CHILD_PROXY(element))
      gst_child_proxy_lookup(GST_CHILD_PROXY(element), parts[0], &child, &spec);
    if (!spec)
      g_error("no property %s", parts[0]);
    gst_util_set_object_arg(child ? child : G_OBJECT(element), spec->name, parts[1]);
  }
}

void rig_set_input(GstHarness *rig, const GstVideoInfo *info)
{
  const GstVideoInfo plain = video_info(GST_VIDEO_INFO_NAME(info), info->width, info->height, NULL);
  GstCaps *caps = gst_video_info_to_caps(info);
  GstStructure *structure = gst_caps_get_structure(caps, 0);

  if (gst_video_colorimetry_is_equal(&info->colorimetry, &plain.colorimetry))
    gst_structure_remove_field(structure, "colorimetry");
  if (info->chroma_site == plain.chroma_site)
    gst_structure_remove_field(structure, "chroma-site");
  gst_harness_set_src_caps(rig, caps);
}

GstVideoInfo rig_output_info(GstHarness *rig)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->sinkpad);
  GstVideoInfo info;

  fail_unless(caps && gst_video_info_from_caps(&info, caps), "no output caps");
  return info;
}

void assert_results_equal(const GstCaps *caps, GstBuffer *actual, GstBuffer *expected)
{
  GstVideoInfo info;

  if (gst_structure_has_name(gst_caps_get_structure(caps, 0), "other/tensors")) {
    g_autoptr(GBytes) actual_bytes = bytes_of(actual), expected_bytes = bytes_of(expected);
    fail_unless(g_bytes_equal(actual_bytes, expected_bytes), "the tensors differ");
    return;
  }
  fail_unless(gst_video_info_from_caps(&info, caps));
  assert_frames_equal(&info, actual, expected);
}

GstMessage *rig_pop(GstHarness *rig, GstMessageType type)
{
  return gst_bus_pop_filtered(GST_ELEMENT_BUS(rig->element), type);
}

/* The text of the next error or warning, or NULL. */
static char *pop_text(GstHarness *rig, GstMessageType types)
{
  g_autoptr(GstMessage) message = rig_pop(rig, types);
  g_autoptr(GError) error = NULL;

  if (!message)
    return NULL;
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
    gst_message_parse_error(message, &error, NULL);
  else
    gst_message_parse_warning(message, &error, NULL);
  return g_strdup(error->message);
}

GstBuffer *rig_process_owned(GstHarness *rig, GstBuffer *input)
{
  const GstFlowReturn flow = gst_harness_push(rig, input);
  if (flow != GST_FLOW_OK) {
    const char *text = pop_text(rig, GST_MESSAGE_ERROR);
    ck_abort_msg("%s: %s", gst_flow_get_name(flow), text ? text : "no error was posted");
  }

  GstBuffer *output =
      GST_IS_AGGREGATOR(rig->element) ? gst_harness_pull(rig) : gst_harness_try_pull(rig);
  fail_unless(output != NULL, "no buffer came out");
  return output;
}

GstBuffer *rig_process(GstHarness *rig, GstBuffer *input)
{
  return rig_process_owned(rig, gst_buffer_ref(input));
}

GstBuffer *rig_run_once(const char *description, const GstVideoInfo *info, GstBuffer *input,
                        GstVideoInfo *out_info)
{
  GstHarness *rig = rig_new("%s", description);

  rig_set_input(rig, info);
  GstBuffer *output = rig_process(rig, input);
  if (out_info)
    *out_info = rig_output_info(rig);
  gst_harness_teardown(rig);
  return output;
}

void rig_expect_message(GstHarness *rig, GstMessageType type, ...)
{
  g_autofree char *text = pop_text(rig, type);
  va_list words;

  fail_unless(text != NULL, "no %s was posted", gst_message_type_get_name(type));
  va_start(words, type);
  for (const char *word; (word = va_arg(words, const char *));)
    fail_unless(strstr(text, word) != NULL, "\"%s\" is not in \"%s\"", word, text);
  va_end(words);
}

void rig_expect_silence(GstHarness *rig)
{
  g_autofree char *text = pop_text(rig, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
  fail_if(text, "posted: %s", text);
}

void rig_expect_no_fault(GstHarness *rig)
{
  for (char *text; (text = pop_text(rig, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING)); g_free(text))
    fail_unless(strstr(text, " has no effect ") != NULL, "posted: %s", text);
}

void rig_expect_refusal(GstHarness *rig, GstBuffer *input)
{
  fail_if(gst_harness_push(rig, input) == GST_FLOW_OK, "the buffer was taken");
  fail_unless_equals_int(gst_harness_buffers_in_queue(rig), 0);
}

static GstPadProbeReturn answer_with_count(GstPad *pad, GstPadProbeInfo *probe, gpointer count)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY(probe);
  GstCaps *caps = NULL;
  GstVideoInfo info;

  if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_parse_allocation(query, &caps, NULL);
  fail_unless(gst_video_info_from_caps(&info, caps));
  gst_query_add_allocation_pool(query, NULL, info.size, GPOINTER_TO_UINT(count), 0);
  return GST_PAD_PROBE_HANDLED;
}

void pad_hold_buffers(GstPad *sinkpad, guint count)
{
  gst_pad_add_probe(sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH,
                    answer_with_count, GUINT_TO_POINTER(count), NULL);
}

guint rig_buffers_asked_for(GstHarness *rig)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->srcpad);
  g_autoptr(GstQuery) query = gst_query_new_allocation(caps, TRUE);
  guint count = 0;

  fail_unless(gst_pad_peer_query(rig->srcpad, query));
  gst_query_parse_nth_allocation_pool(query, 0, NULL, NULL, &count, NULL);
  return count;
}

void damage_text(GString *text, const char *likely, GRand *random)
{
  for (int edits = g_rand_int_range(random, 0, 5); edits > 0 && text->len > 0; edits--) {
    const int at = g_rand_int_range(random, 0, (int)text->len);
    const char pick = likely[g_rand_int_range(random, 0, (int)strlen(likely) + 1)];

    g_string_erase(text, at, g_rand_boolean(random));
    g_string_insert_c(text, at, pick ? pick : (char)g_rand_int_range(random, 1, 256));
  }
}
