/* Usage: test-interface [FILE]
 *
 * Lists on stderr, a fact to a line, all that a pipeline or a program can rely on in the plugin.
 * Given a release's list, it fails for each fact that is no longer true. */
#include "rig.h"

static GPtrArray *facts;

#define FACT(...) g_ptr_array_add(facts, g_strdup_printf(__VA_ARGS__))

static void list_range(const char *name, GParamSpec *spec)
{
  if (G_IS_PARAM_SPEC_INT(spec)) {
    FACT("%s from %d to %d", name, G_PARAM_SPEC_INT(spec)->minimum,
         G_PARAM_SPEC_INT(spec)->maximum);
  } else if (G_IS_PARAM_SPEC_UINT(spec)) {
    FACT("%s from %u to %u", name, G_PARAM_SPEC_UINT(spec)->minimum,
         G_PARAM_SPEC_UINT(spec)->maximum);
  } else if (G_IS_PARAM_SPEC_DOUBLE(spec)) {
    FACT("%s from %g to %g", name, G_PARAM_SPEC_DOUBLE(spec)->minimum,
         G_PARAM_SPEC_DOUBLE(spec)->maximum);
  } else if (GST_IS_PARAM_SPEC_FRACTION(spec)) {
    const GstParamSpecFraction *range = GST_PARAM_SPEC_FRACTION(spec);
    FACT("%s from %d/%d to %d/%d", name, range->min_num, range->min_den, range->max_num,
         range->max_den);
  } else if (GST_IS_PARAM_SPEC_ARRAY_LIST(spec) && GST_PARAM_SPEC_ARRAY_LIST(spec)->element_spec) {
    GParamSpec *item = GST_PARAM_SPEC_ARRAY_LIST(spec)->element_spec;
    FACT("%s holds %s", name, g_type_name(item->value_type));
    list_range(name, item);
  } else if (G_IS_PARAM_SPEC_ENUM(spec)) {
    for (const GEnumValue *v = G_PARAM_SPEC_ENUM(spec)->enum_class->values; v->value_nick; v++)
      FACT("%s takes %s as %d", name, v->value_nick, v->value);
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

static void list_object(const char *label, gpointer object)
{
  static const struct {
    guint flag;
    const char *words;
  } flags[] = {{G_PARAM_READABLE, "readable"},
               {G_PARAM_WRITABLE, "writable"},
               {GST_PARAM_CONTROLLABLE, "controllable"},
               {GST_PARAM_MUTABLE_PLAYING, "live"}};
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties(G_OBJECT_GET_CLASS(object), &count);
  g_autofree GType *interfaces = g_type_interfaces(G_OBJECT_TYPE(object), NULL);

  for (GType type = G_OBJECT_TYPE(object); type != GST_TYPE_OBJECT; type = g_type_parent(type))
    FACT("%s is a %s", label, g_type_name(type));
  for (const GType *type = interfaces; *type; type++)
    FACT("%s is a %s", label, g_type_name(*type));

  for (guint i = 0; i < count; i++) {
    if (!is_ours(specs[i]))
      continue;
    g_autofree char *name = g_strdup_printf("%s %s", label, specs[i]->name);
    g_autofree char *value = value_of(object, specs[i]);

    FACT("%s is a %s of %s", name, g_type_name(specs[i]->value_type), value);
    list_range(name, specs[i]);
    for (gsize f = 0; f < G_N_ELEMENTS(flags); f++)
      if (specs[i]->flags & flags[f].flag)
        FACT("%s is %s", name, flags[f].words);
  }
}

static void list_template(const char *element, GstPadTemplate *pad)
{
  g_autoptr(GstCaps) caps = gst_caps_normalize(gst_caps_copy(GST_PAD_TEMPLATE_CAPS(pad)));

  FACT("%s %s has presence %d", element, pad->name_template, pad->presence);
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    g_autoptr(GstStructure) rest = gst_structure_copy(gst_caps_get_structure(caps, i));
    g_autofree char *memory = gst_caps_features_to_string(gst_caps_get_features(caps, i));
    const char *format = gst_structure_get_string(rest, "format");

    FACT("%s %s has %s in %s", element, pad->name_template, format ? format : "no format", memory);
    gst_structure_remove_field(rest, "format");
    g_autofree char *text = gst_structure_to_string(rest);
    FACT("%s %s has %s in %s", element, pad->name_template, text, memory);
  }
}

static void list_element(GstElementFactory *factory)
{
  const char *name = GST_OBJECT_NAME(factory);
  g_autoptr(GstElement) element = gst_object_ref_sink(gst_element_factory_create(factory, NULL));

  list_object(name, element);
  for (const GList *pad = gst_element_get_pad_template_list(element); pad; pad = pad->next)
    list_template(name, pad->data);
  if (element->numsinkpads == 0) {
    g_autoptr(GstPad) pad = gst_element_request_pad_simple(element, "sink_%u");
    g_autofree char *label = g_strconcat(name, " pad", NULL);
    list_object(label, pad);
  }
}

static void list_fields(const char *label, const GstStructure *fields)
{
  for (int i = 0; i < gst_structure_n_fields(fields); i++) {
    const char *name = gst_structure_nth_field_name(fields, i);
    const GValue *value = gst_structure_get_value(fields, name);

    FACT("%s %s is a %s", label, name, G_VALUE_TYPE_NAME(value));
    if (GST_VALUE_HOLDS_ARRAY(value)) {
      g_autofree char *inner = g_strdup_printf("%s %s", label, name);
      list_fields(inner, gst_value_get_structure(gst_value_array_get_value(value, 0)));
    }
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
  g_autofree char *label =
      g_strconcat(meta ? "meta " : "message ", gst_structure_get_name(fields), NULL);

  list_fields(label, fields);
  gst_harness_teardown(rig);
}

/* Those that ship, and those that a user has saved with a release. */
static void list_presets(void)
{
  g_autoptr(GstElement) element = gst_object_ref_sink(gst_element_factory_make("cannyedge", NULL));
  g_auto(GStrv) names = gst_preset_get_preset_names(GST_PRESET(element));
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties(G_OBJECT_GET_CLASS(element), &count);

  for (char **name = names; *name; name++) {
    fail_unless(gst_preset_load_preset(GST_PRESET(element), *name));
    FACT("preset %s loads", *name);
    for (guint i = 0; g_str_has_prefix(*name, "saved") && i < count; i++) {
      g_autofree char *value = is_ours(specs[i]) ? value_of(G_OBJECT(element), specs[i]) : NULL;
      if (value)
        FACT("preset %s sets %s to %s", *name, specs[i]->name, value);
    }
  }
}

static int by_text(gconstpointer a, gconstpointer b)
{
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void list_facts(void)
{
  GList *factories = gst_registry_get_feature_list_by_plugin(gst_registry_get(), "edgekit");

  facts = g_ptr_array_new_with_free_func(g_free);
  for (const GList *factory = factories; factory; factory = factory->next)
    list_element(factory->data);
  gst_plugin_feature_list_free(factories);
  list_report("padborder left=2", "GstPadBorderMeta");
  list_report("padstack", "GstPadStackMeta");
  list_report("cannyedge post-messages=true", NULL);
  list_presets();
  g_ptr_array_sort(facts, by_text);
}

static const char *released_list;

GST_START_TEST(all_that_was_released_still_holds)
{
  g_autofree char *text = NULL;
  int n_broken = 0;

  list_facts();
  for (guint i = 0; !released_list && i < facts->len; i++)
    if (i == 0 || by_text(&facts->pdata[i], &facts->pdata[i - 1]) != 0)
      g_printerr("%s\n", (const char *)facts->pdata[i]);
  fail_unless(released_list && g_file_get_contents(released_list, &text, NULL, NULL),
              "no list was given");

  g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
  for (char **line = lines; *line; line++)
    if (!g_ptr_array_find_with_equal_func(facts, *line, g_str_equal, NULL)) {
      g_print("no longer true: %s\n", *line);
      n_broken++;
    }
  fail_unless(lines[0] != NULL && n_broken == 0, "%d released facts have changed", n_broken);
  g_ptr_array_unref(facts);
}
GST_END_TEST

int main(int argc, char **argv)
{
  gst_check_init(&argc, &argv);

  Suite *suite = suite_create("interface");
  TCase *tests = tcase_create("general");
  released_list = argv[1];
  suite_add_tcase(suite, tests);
  tcase_add_test(tests, all_that_was_released_still_holds);
  return gst_check_run_suite(suite, "interface", __FILE__);
}
