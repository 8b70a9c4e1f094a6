/* A tensor from the pool keeps its border only while that is still right. Each is compared with the
 * first tensor of a new element. */
#include "rig.h"

#define LETTERBOX "totensor width=32 height=32 scale=fit fill=114"

enum {
  SIDE = 32,
  N_VALUES = 3 * SIDE * SIDE,
  UNWATCHED = SIDE + 5, /* a value of the border that is at no corner or middle */
};

typedef struct {
  GstHarness *rig;
  GString *description;
  GstVideoInfo info;
  guint32 seed;
} Stream;

static Stream stream_new(const char *settings)
{
  Stream stream = {.description = g_string_new(LETTERBOX " "),
                   .info = video_info("NV12", 48, 24, NULL)};

  stream.rig = rig_new("%s", g_string_append(stream.description, settings)->str);
  rig_set_input(stream.rig, &stream.info);
  return stream;
}

static void stream_clear(Stream *stream)
{
  gst_harness_teardown(stream->rig);
  g_string_free(stream->description, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stream, stream_clear)

static GstBuffer *checked_tensor_of(Stream *stream, GstBuffer *frame)
{
  g_autoptr(GstBuffer) fresh = rig_run_once(stream->description->str, &stream->info, frame, NULL);
  GstBuffer *tensor = rig_process_owned(stream->rig, frame);
  g_autoptr(GBytes) actual = bytes_of(tensor), expected = bytes_of(fresh);

  fail_unless(g_bytes_equal(actual, expected), "%s", stream->description->str);
  return tensor;
}

static GstBuffer *checked_tensor(Stream *stream)
{
  return checked_tensor_of(stream, frame_new_random(&stream->info, ++stream->seed));
}

static void check_next_tensors(Stream *stream)
{
  for (int i = 0; i < 2; i++)
    gst_buffer_unref(checked_tensor(stream));
}

/* Adds 1 to those values. The memory is mapped itself, since a buffer would map a copy of memory
 * that a tensor meta shares. */
static void scribble(GstBuffer *tensor, GstMapFlags flags, int first, int count, int step)
{
  g_autoptr(GstMemory) memory = gst_buffer_get_memory(tensor, 0);
  GstMapInfo map;

  gst_buffer_unref(tensor);
  fail_unless(gst_memory_map(memory, &map, flags));
  for (int i = 0; i < count; i++)
    ((float *)map.data)[first + i * step] += 1;
  gst_memory_unmap(memory, &map);
}

/* That shows in a mark which nothing can notice. The other tests would pass with no reuse at all.
 */
GST_START_TEST(an_untouched_border_is_not_written_again)
{
  g_auto(Stream) stream = stream_new("");
  float value = 0;

  scribble(checked_tensor(&stream), GST_MAP_READ, UNWATCHED, 1, 1);
  for (int i = 0; i < 3; i++) {
    g_autoptr(GstBuffer) tensor = rig_process_owned(stream.rig, frame_new(&stream.info, i));

    gst_buffer_extract(tensor, UNWATCHED * sizeof value, &value, sizeof value);
    fail_unless(value > 1);
  }
}
GST_END_TEST

GST_START_TEST(any_map_for_writing_is_noticed)
{
  const float mark = 9;
  g_auto(Stream) stream = stream_new("");

  scribble(checked_tensor(&stream), GST_MAP_WRITE, UNWATCHED, 1, 1);
  scribble(checked_tensor(&stream), GST_MAP_READWRITE, UNWATCHED, 1, 1);

  GstBuffer *tensor = checked_tensor(&stream);
  fail_unless(gst_buffer_fill(tensor, UNWATCHED * sizeof mark, &mark, sizeof mark) == sizeof mark);
  gst_buffer_unref(tensor);

  tensor = checked_tensor(&stream);
  gst_buffer_resize(tensor, UNWATCHED * sizeof mark, sizeof mark);
  gst_buffer_memset(tensor, 0, 0x40, sizeof mark);
  gst_buffer_unref(tensor);
  check_next_tensors(&stream);
}
GST_END_TEST

/* With the picture in the middle, at the top, and cropped by a window with a border on its right.
 */
GST_START_TEST(an_operation_through_a_map_for_reading_is_noticed)
{
  static const char *const places[] = {"", "valign=0", "scale=cover right=4"};
  const gboolean is_planar = __i__ % 2;
  g_autofree char *settings = g_strconcat(places[__i__ / 2], is_planar ? "" : " layout=nhwc", NULL);
  g_auto(Stream) stream = stream_new(settings);

  scribble(checked_tensor(&stream), GST_MAP_READ, 0, N_VALUES, 1);
  for (int c = 0; c < 3; c++)
    scribble(checked_tensor(&stream), GST_MAP_READ, is_planar ? c * SIDE * SIDE : c, SIDE * SIDE,
             is_planar ? 1 : 3);
  check_next_tensors(&stream);
}
GST_END_TEST

static const char *const changes[] = {
    "fill=red",
    "valign=0.3",
    "top=20",
    "zoom=0.5 scale=cover",
    "border-mode=wrap",
    "backdrop=true",
    "mean=0.5",
    "pad-value=0",
    "channels=bgr",
    "layout=nhwc",
    "type=int8",
    "video-direction=90r",
    "border-values=<1,2,3>",
};

/* Two tensors are out at once, so that each of them meets the change. */
GST_START_TEST(a_change_of_any_property_reaches_every_tensor)
{
  g_auto(Stream) stream = stream_new("fill=#102030");

  for (int round = 0; round < 4; round++) {
    if (round == 2) {
      rig_set(stream.rig, "%s", changes[__i__]);
      g_string_append_printf(stream.description, " %s", changes[__i__]);
    }
    GstBuffer *held = checked_tensor(&stream);
    gst_buffer_unref(checked_tensor(&stream));
    gst_buffer_unref(held);
  }
}
GST_END_TEST

/* The tensor's caps stay the same, and so may its pool. */
GST_START_TEST(a_smaller_picture_leaves_nothing_of_the_last)
{
  g_auto(Stream) stream = stream_new("");
  GstBuffer *frame = frame_new_random(&stream.info, 0);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(frame);

  check_next_tensors(&stream);
  *crop = (GstVideoCropMeta){crop->meta, 0, 0, 48, 12};
  gst_buffer_unref(checked_tensor_of(&stream, frame));
  check_next_tensors(&stream);

  stream.info = video_info("NV12", 48, 8, NULL);
  rig_set_input(stream.rig, &stream.info);
  check_next_tensors(&stream);
}
GST_END_TEST

GST_START_TEST(its_memory_can_be_shared_and_copied)
{
  g_auto(Stream) stream = stream_new("");
  g_autoptr(GstBuffer) tensor = checked_tensor(&stream);
  g_autoptr(GBytes) all = bytes_of(tensor);
  g_autoptr(GstBuffer) part = gst_buffer_copy_region(tensor, GST_BUFFER_COPY_MEMORY, 1000, 2000);
  g_autoptr(GstBuffer) inner = gst_buffer_copy_region(part, GST_BUFFER_COPY_MEMORY, 400, 1000);
  g_autoptr(GstBuffer) copy = gst_buffer_copy_deep(inner);
  const guint8 *expected = (const guint8 *)g_bytes_get_data(all, NULL) + 1400;

  gst_clear_buffer(&tensor);
  gst_buffer_memset(part, 0, 0, 2000);
  check_next_tensors(&stream);
  fail_unless(gst_buffer_memcmp(inner, 0, expected, 1000) == 0);
  fail_unless(gst_buffer_memcmp(copy, 0, expected, 1000) == 0);
}
GST_END_TEST

static Suite *reuse_suite(void)
{
  Suite *suite = suite_create("totensor-reuse");
  TCase *tests = tcase_create("general");

  suite_add_tcase(suite, tests);
  tcase_add_test(tests, an_untouched_border_is_not_written_again);
  tcase_add_test(tests, any_map_for_writing_is_noticed);
  tcase_add_loop_test(tests, an_operation_through_a_map_for_reading_is_noticed, 0, 6);
  tcase_add_loop_test(tests, a_change_of_any_property_reaches_every_tensor, 0,
                      G_N_ELEMENTS(changes));
  tcase_add_test(tests, a_smaller_picture_leaves_nothing_of_the_last);
  tcase_add_test(tests, its_memory_can_be_shared_and_copied);
  return suite;
}

GST_CHECK_MAIN(reuse)
