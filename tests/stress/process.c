#include "process.h"

#include <unistd.h>

/* Present only under LeakSanitizer. */
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);

/* GStreamer leaks a factory when it loads a tracer. */
void start_gstreamer(int *argc, char ***argv)
{
  if (__lsan_disable)
    __lsan_disable();
  gst_check_init(argc, argv);
  if (__lsan_enable)
    __lsan_enable();
}

static gsize statm_bytes(int column)
{
  g_autofree char *text = NULL;

  fail_unless(g_file_get_contents("/proc/self/statm", &text, NULL, NULL));
  g_auto(GStrv) pages = g_strsplit(text, " ", -1);
  return g_ascii_strtoull(pages[column], NULL, 10) * sysconf(_SC_PAGESIZE);
}

gsize virtual_bytes(void)
{
  return statm_bytes(0);
}

gsize resident_bytes(void)
{
  return statm_bytes(1);
}

void assert_no_leaks(void)
{
  GList *tracers = gst_tracing_get_active_tracers();
  g_autoptr(GstStructure) report = NULL;

  fail_unless(tracers != NULL, "run this with GST_TRACERS=leaks");
  gst_task_cleanup_all(); /* a task's thread lets go of it only after the join */
  g_signal_emit_by_name(tracers->data, "get-live-objects", &report);
  g_list_free_full(tracers, gst_object_unref);

  const GValue *objects = gst_structure_get_value(report, "live-objects-list");
  for (guint i = 0; i < gst_value_list_get_size(objects); i++) {
    const GstStructure *entry = gst_value_get_structure(gst_value_list_get_value(objects, i));
    g_autofree char *text = g_strdup_value_contents(gst_structure_get_value(entry, "object"));

    g_printerr("leaked: %s\n", text);
  }
  fail_unless_equals_int(gst_value_list_get_size(objects), 0);
}
