/* Usage: test-interface EXPECTED FOUND
 *
 * Lists all that a pipeline or a program can rely on in the plugin, and compares that with the file
 * EXPECTED, so that a change shows in a diff. To accept one, copy FOUND over it. */
#include "rig.h"

static GString *list;

#define LIST(...) g_string_append_printf(list, __VA_ARGS__)

static void list_range(GParamSpec *spec)
{
  if (G_IS_PARAM_SPEC_INT(spec)) {
    LIST(", %d to %d", G_PARAM_SPEC_INT(spec)->minimum, G_PARAM_SPEC_INT(spec)->maximum);
  } else if (G_IS_PARAM_SPEC_UINT(spec)) {
    LIST(", %u to %u", G_PARAM_SPEC_UINT(spec)->minimum, G_PARAM_SPEC_UINT(spec)->maximum);
  } else if (G_IS_PARAM_SPEC_DOUBLE(spec)) {
    LIST(", %g to %g", G_PARAM_SPEC_DOUBLE(spec)->minimum, G_PARAM_SPEC_DOUBLE(spec)->maximum);
  } else if (GST_IS_PARAM_SPEC_ARRAY_LIST(spec)) {
    list_range(GST_PARAM_SPEC_ARRAY_LIST(spec)->element_spec);
  } else if (G_IS_PARAM_SPEC_ENUM(spec)) {
    for (const GEnumValue *v = G_PARAM_SPEC_ENUM(spec)->enum_class->values; v->value_nick; v++)
      LIST(", %s=%d", v->value_nick, v->value);
  }
}

static char *value_of(GObject *object, GParamSpec *spec)
{
  g_auto(GValue) value = G_VALUE_INIT;

  g_object_get_property(object, spec->name, g_value_init(&value, spec->value_type));
  if (G_VALUE_HOLDS_STRING(&value))
    return g_strdup_printf("'%s'",
                           g_value_get_string(&value) ? g_value_get_string(&value) : "NULL");
  return G_VALUE_HOLDS_ENUM(&value) ? g_strdup_printf("%d", g_value_get_enum(&value))
                                    : gst_value_serialize(&value);
}

/* Those of GStreamer's base classes are not ours to keep. */
static gboolean is_ours(GParamSpec *spec)
{
  static const char *const bases[] = {"GstObject",     "GstPad",           "GstAggregatorPad",
                                      "GstAggregator", "GstBaseTransform", NULL};
  return !g_strv_contains(bases, g_type_name(spec->owner_type));
}

static int by_name(gconstpointer a, gconstpointer b)
{
  return strcmp((*(GParamSpec *const *)a)->name, (*(GParamSpec *const *)b)->name);
}

static void list_properties(gpointer object, gboolean in_full)
{
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties(G_OBJECT_GET_CLASS(object), &count);

  qsort(specs, count, sizeof(gpointer), by_name);
  for (guint i = 0; i < count; i++) {
    const guint flags = specs[i]->flags;
    g_autofree char *value = is_ours(specs[i]) ? value_of(object, specs[i]) : NULL;

    if (!value)
      continue;
    LIST("  %s = %s", specs[i]->name, value);
    if (in_full) {
      LIST(": %s%s%s%s", g_type_name(specs[i]->value_type),
           flags & G_PARAM_WRITABLE ? "" : ", read-only",
           flags & GST_PARAM_MUTABLE_PLAYING ? ", live" : "",
           flags & GST_PARAM_CONTROLLABLE ? ", controllable" : "");
      list_range(specs[i]);
    }
    LIST("\n");
  }
}

static void list_object(const char *label, gpointer object)
{
  g_autofree GType *interfaces = g_type_interfaces(G_OBJECT_TYPE(object), NULL);

  LIST("%s:", label);
  for (GType type = G_OBJECT_TYPE(object); type != GST_TYPE_OBJECT; type = g_type_parent(type))
    LIST(" %s", g_type_name(type));
  for (const GType *type = interfaces; *type; type++)
    LIST(" %s", g_type_name(*type));
  LIST("\n");
  list_properties(object, TRUE);
}

/* CUDA memory depends on the build, and Bayer formats on GStreamer's version. */
static void list_template(GstPadTemplate *pad)
{
  g_autoptr(GstCaps) first = gst_caps_copy_nth(GST_PAD_TEMPLATE_CAPS(pad), 0);
  g_autofree char *text = gst_caps_to_string(first);

  LIST("  pad %s: %s\n", pad->name_template, text);
}

static void list_element(const char *name)
{
  g_autoptr(GstElement) element = gst_object_ref_sink(gst_element_factory_make(name, NULL));

  list_object(name, element);
  for (const GList *pad = gst_element_get_pad_template_list(element); pad; pad = pad->next)
    list_template(pad->data);
  if (element->numsinkpads == 0) {
    g_autoptr(GstPad) pad = gst_element_request_pad_simple(element, "sink_%u");
    list_object("its sink pad", pad);
  }
}

static void list_fields(const GstStructure *fields, int indent)
{
  for (int i = 0; i < gst_structure_n_fields(fields); i++) {
    const char *name = gst_structure_nth_field_name(fields, i);
    const GValue *value = gst_structure_get_value(fields, name);

    LIST("%*s%s: %s\n", indent, "", name, G_VALUE_TYPE_NAME(value));
    if (GST_VALUE_HOLDS_ARRAY(value) &&
        GST_VALUE_HOLDS_STRUCTURE(gst_value_array_get_value(value, 0)))
      list_fields(gst_value_get_structure(gst_value_array_get_value(value, 0)), indent + 2);
  }
}

/* The fields of the meta on a frame, or with no `meta` those of the element's message. */
static void list_report(const char *element, const char *meta)
{
  const GstVideoInfo info = video_info("GRAY8", 8, 8, NULL);
  GstHarness *rig = rig_new("%s", element);

  rig_set_input(rig, &info);
  g_autoptr(GstBuffer) output = rig_process_owned(rig, frame_new(&info, 0));
  g_autoptr(GstMessage) message = rig_pop(rig, GST_MESSAGE_ELEMENT);
  const GstStructure *fields =
      meta ? gst_custom_meta_get_structure(gst_buffer_get_custom_meta(output, meta))
           : gst_message_get_structure(message);

  LIST("%s of %s\n", meta ? meta : "message", element);
  list_fields(fields, 2);
  gst_harness_teardown(rig);
}

static void list_preset(const char *element_name, const char *name)
{
  g_autoptr(GstElement) element = gst_object_ref_sink(gst_element_factory_make(element_name, NULL));

  fail_unless(gst_preset_load_preset(GST_PRESET(element), name));
  LIST("%s after the preset %s\n", element_name, name);
  list_properties(element, FALSE);
}

static const char *expected_path, *found_path;

GST_START_TEST(the_interface_is_as_listed)
{
  static const char *const elements[] = {
      "cannyedge", "cropstack", "nonlinearfilter", "padborder", "padstack", "totensor", "unpad"};
  GList *factories = gst_registry_get_feature_list_by_plugin(gst_registry_get(), "edgekit");
  g_autofree char *expected = NULL;

  fail_unless_equals_int(g_list_length(factories), G_N_ELEMENTS(elements));
  gst_plugin_feature_list_free(factories);
  list = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(elements); i++)
    list_element(elements[i]);
  list_report("padborder left=2", "GstPadBorderMeta");
  list_report("padstack", "GstPadStackMeta");
  list_report("cropstack regions=tiles", "GstPadStackMeta");
  list_report("cannyedge edge-points=true contours=true", "GstCannyEdgeMeta");
  list_report("cannyedge post-messages=true", NULL);
  list_preset("cannyedge", "saved-by-0.1");
  list_preset("cannyedge", "saved-by-0.2");
  list_preset("totensor", "saved-by-0.2");
  list_preset("totensor", "defaults-of-0.2");

  g_autofree char *found = g_string_free(list, FALSE);
  fail_unless(g_file_set_contents(found_path, found, -1, NULL));
  fail_unless(g_file_get_contents(expected_path, &expected, NULL, NULL));
  fail_unless(strcmp(found, expected) == 0, "it has changed; see diff %s %s", expected_path,
              found_path);
}
GST_END_TEST

int main(int argc, char **argv)
{
  gst_check_init(&argc, &argv);

  Suite *suite = suite_create("interface");
  TCase *tests = tcase_create("general");
  g_assert(argc == 3);
  expected_path = argv[1];
  found_path = argv[2];
  suite_add_tcase(suite, tests);
  tcase_add_test(tests, the_interface_is_as_listed);
  return gst_check_run_suite(suite, "interface", __FILE__);
}
