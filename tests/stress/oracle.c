#include "oracle.h"

#include "common/color.h"

static gboolean views_match(const EkImage *a, const EkImage *b)
{
  for (int c = 0; c < a->format.n_components; c++)
    for (int y = 0, height = ref_height(a, c); y < height; y++)
      for (int x = 0, width = ref_width(a, c); x < width; x++)
        if (ref_get(a, c, x, y) != ref_get(b, c, x, y))
          return FALSE;
  return TRUE;
}

/* Takes `expected`. */
static gboolean shows(const EkImage *actual, const GstVideoInfo *info, GstBuffer *expected)
{
  const EkImage view = frame_view(info, expected);
  const gboolean same = views_match(actual, &view);

  gst_buffer_unref(expected);
  return same;
}

static void report_wrong(const char *element, const Frame *input, const Frame *output)
{
  ck_abort_msg("%s: frame %d, %s %s from %dx%d to %dx%d, is wrong", element,
               frame_number(input->buffer),
               gst_video_interlace_mode_to_string(input->info.interlace_mode),
               GST_VIDEO_INFO_NAME(&input->info), input->info.width, input->info.height,
               output->info.width, output->info.height);
}

static gboolean is_padded(const EkImage *actual, const GstVideoInfo *info, const Frame *input,
                          EkRect picture, const EkBorderMode modes[2])
{
  for (int variant = 0; variant < 2; variant++) {
    const EkBorderParams params = border_params(modes[variant]);

    if (shows(actual, info,
              reference_padding(info, &input->info, input->buffer, picture.x, picture.y, &params)))
      return TRUE;
  }
  return FALSE;
}

static void check_border(const Variants *variants, const Frame *source, const Frame *output)
{
  const EkImage actual = frame_view(&output->info, output->buffer);
  Frame input = *source;
  EkRect picture = {0, 0, output->info.width, output->info.height};
  g_autoptr(GstBuffer) scaled = NULL;

  if (gst_buffer_get_custom_meta(output->buffer, "GstPadBorderMeta")) {
    picture = meta_picture(output->buffer);
    assert_meta_source(output->buffer, source->info.width, source->info.height);
  } else {
    assert_rect(picture, 0, 0, source->info.width, source->info.height);
  }
  if (picture.width != source->info.width || picture.height != source->info.height) {
    scaled = reference_scaling(&input.info, picture, &source->info, source->buffer,
                               variants->scale_method);
    input.buffer = scaled;
  }
  if (!is_padded(&actual, &output->info, &input, picture, variants->border_modes))
    report_wrong("padborder", source, output);
}

static GstBuffer *reference_filter(const Variants *variants, int variant, const Record *record)
{
  const GstVideoInfo *info = &record->input.info;
  const gboolean interlaced = GST_VIDEO_INFO_IS_INTERLACED(info);
  GstBuffer *result = frame_new(info, 0);
  const EkImage to = frame_view(info, result), from = frame_view(info, record->input.buffer);
  EkCannyParams canny = variants->cannies[variant];

  canny.foreground = gst_ek_color_from_argb(info, 0xffff0000);
  for (int field = 0; field < (interlaced ? 2 : 1); field++) {
    const EkImage dst = interlaced ? ref_field(&to, field) : to;
    const EkImage src = interlaced ? ref_field(&from, field) : from;

    if (record->stage == STAGE_RANK)
      ref_rank_filter(&dst, &src, &variants->ranks[variant]);
    else
      ref_canny(&dst, &src, &canny);
  }
  return result;
}

static void check_filter(const Variants *variants, const Record *record)
{
  const GstVideoInfo *info = &record->input.info;
  const EkImage actual = frame_view(&record->output.info, record->output.buffer);

  assert_rect((EkRect){0, 0, actual.width, actual.height}, 0, 0, info->width, info->height);
  if (!shows(&actual, info, reference_filter(variants, 0, record)) &&
      !shows(&actual, info, reference_filter(variants, 1, record)))
    report_wrong(record->stage == STAGE_RANK ? "nonlinearfilter" : "cannyedge", &record->input,
                 &record->output);
}

/* The one tile is the whole batch. */
static void check_crop(const Frame *input, const Frame *output)
{
  const EkPicture whole = {.to = {0, 0, input->info.width, input->info.height}};
  g_autoptr(GstBuffer) expected = frame_new(&output->info, 0);
  const EkImage view = frame_view(&output->info, expected);

  reference_placing(&view, &output->info, &input->info, input->buffer, whole,
                    &(EkScaleParams)EK_SCALE_PARAMS_INIT);
  assert_frames_equal(&output->info, output->buffer, expected);
}

void check_record(const Variants *variants, const Record *record)
{
  fail_unless_equals_uint64(GST_BUFFER_PTS(record->output.buffer),
                            GST_BUFFER_PTS(record->input.buffer));
  if (is_damaged(record->input.buffer)) {
    /* Only padborder, with nothing to add, may pass a frame that it has not looked at. */
    fail_unless_equals_int(record->stage, STAGE_BORDER);
    fail_if(gst_buffer_get_custom_meta(record->output.buffer, "GstPadBorderMeta"));
  } else if (record->stage == STAGE_BORDER) {
    check_border(variants, &record->input, &record->output);
  } else if (record->stage == STAGE_CROP) {
    check_crop(&record->input, &record->output);
  } else {
    check_filter(variants, record);
  }
}

void check_tensor(GstBuffer *tensor, const Frame *crop)
{
  const EkTensorParams params = EK_TENSOR_PARAMS_INIT;
  const EkImage view = frame_view(&crop->info, crop->buffer);
  const size_t size = ref_tensor_size(&view, &params);
  g_autofree guint8 *expected = g_malloc(size);

  ref_to_tensor(expected, &view, 2, &params);
  fail_unless(GST_BUFFER_PTS(tensor) == GST_BUFFER_PTS(crop->buffer) &&
              gst_buffer_get_size(tensor) == size && !gst_buffer_memcmp(tensor, 0, expected, size));
}

static EkImage slot_view(const Frame *batch, int index)
{
  EkImage view = frame_view(&batch->info, batch->buffer);
  const EkImage whole = view;

  view.height /= 2;
  for (int c = 0; c < view.format.n_components; c++) {
    const int plane = view.format.components[c].plane;

    view.planes[plane].data = (guint8 *)whole.planes[plane].data +
                              index * ref_height(&view, c) * whole.planes[plane].stride;
  }
  return view;
}

/* Where a slot's input starts. The meta gives the picture inside it, which padborder has placed. */
static EkRect place_in_slot(const Frame *batch, int index, const Frame *input)
{
  const GstStructure *fields =
      gst_custom_meta_get_structure(gst_buffer_get_custom_meta(batch->buffer, "GstPadStackMeta"));
  const GstStructure *slot = gst_value_get_structure(
      gst_value_array_get_value(gst_structure_get_value(fields, "slots"), index));
  EkRect place = {0};
  gboolean valid = FALSE;
  guint64 pts = 0;

  fail_unless(gst_structure_get(slot, "x", G_TYPE_INT, &place.x, "y", G_TYPE_INT, &place.y, "valid",
                                G_TYPE_BOOLEAN, &valid, "pts", G_TYPE_UINT64, &pts, NULL));
  fail_unless(valid, "slot %d of batch %d is empty", index, frame_number(batch->buffer));
  fail_unless_equals_uint64(pts, GST_BUFFER_PTS(input->buffer));
  if (gst_buffer_get_custom_meta(input->buffer, "GstPadBorderMeta")) {
    place.x -= meta_picture(input->buffer).x;
    place.y -= meta_picture(input->buffer).y;
  }
  return place;
}

void check_batch(const Variants *variants, const Frame *batch, const Frame *const inputs[2])
{
  GstVideoInfo slot_info;

  gst_video_info_set_interlaced_format(&slot_info, GST_VIDEO_INFO_FORMAT(&batch->info),
                                       batch->info.interlace_mode, batch->info.width,
                                       batch->info.height / 2);
  for (int index = 0; index < 2; index++) {
    const Frame *input = inputs[index];
    const EkImage actual = slot_view(batch, index);

    fail_unless(input->info.finfo == slot_info.finfo && input->info.width <= slot_info.width &&
                    input->info.height <= slot_info.height,
                "the caps of batch %d do not hold its input", frame_number(batch->buffer));
    if (!is_padded(&actual, &slot_info, input, place_in_slot(batch, index, input),
                   variants->stack_modes))
      report_wrong("padstack", input, batch);
  }
}
