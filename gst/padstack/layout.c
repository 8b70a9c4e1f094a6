#include "padstack/layout.h"

#include "common/log.h"

/* The largest pictures, and whose they are. */
typedef struct {
  GstEkSize size;
  GstPadStackPad *widest, *tallest;
} Largest;

static const char *memory_words(const PadStackInput *input)
{
  return gst_ek_caps_are_cuda(input->caps) ? " in CUDA memory" : "";
}

static gboolean check_format(GstElement *element, GstPadStackPad *pad, GstPadStackPad *first)
{
  const PadStackInput *own = &pad->shown, *wanted = &first->shown;

  if (own->info.finfo == wanted->info.finfo &&
      gst_ek_caps_are_cuda(own->caps) == gst_ek_caps_are_cuda(wanted->caps))
    return TRUE;
  GST_EK_ERROR(element, STREAM, FORMAT,
               "%s has format %s%s, but %s has %s%s; all inputs need the same. Put a converter "
               "before each, and the format in a caps filter after padstack",
               GST_PAD_NAME(pad), GST_VIDEO_INFO_NAME(&own->info), memory_words(own),
               GST_PAD_NAME(first), GST_VIDEO_INFO_NAME(&wanted->info), memory_words(wanted));
  return FALSE;
}

static char *describe_look(const GstVideoInfo *info)
{
  g_autofree char *colorimetry = gst_video_colorimetry_to_string(&info->colorimetry);
  return g_strdup_printf("colorimetry=%s, pixel-aspect-ratio=%d/%d, interlace-mode=%s",
                         colorimetry ? colorimetry : "unknown", info->par_n, info->par_d,
                         gst_video_interlace_mode_to_string(info->interlace_mode));
}

static void warn_if_different(GstElement *element, GstPadStackPad *pad, GstPadStackPad *first)
{
  const GstVideoInfo *own = &pad->shown.info, *wanted = &first->shown.info;

  if ((gst_video_colorimetry_is_equal(&own->colorimetry, &wanted->colorimetry) &&
       own->par_n == wanted->par_n && own->par_d == wanted->par_d &&
       own->interlace_mode == wanted->interlace_mode) ||
      !gst_ek_is_news(pad, "differs"))
    return;

  g_autofree char *own_text = describe_look(own);
  g_autofree char *wanted_text = describe_look(wanted);
  GST_EK_WARNING(element, STREAM, FORMAT, "%s has %s, but the batch is labelled as %s is: %s",
                 GST_PAD_NAME(pad), own_text, GST_PAD_NAME(first), wanted_text);
}

static gboolean check_inputs(const PadStackBatch *batch)
{
  GstPadStackPad *first = pad_stack_batch_first_pad(batch);

  for (gint i = 0; i < batch->count; i++) {
    GstPadStackPad *pad = batch->slots[i].pad;
    if (!pad->shown.caps)
      continue;
    if (!check_format(batch->element, pad, first))
      return FALSE;
    warn_if_different(batch->element, pad, first);
  }
  if (batch->placement.scale != GST_EK_SCALE_NONE && gst_ek_caps_are_cuda(first->shown.caps)) {
    GST_EK_ERROR(batch->element, STREAM, NOT_IMPLEMENTED,
                 "`scale` does not work on CUDA memory; set scale=none, and put cudascale before "
                 "each input");
    return FALSE;
  }
  return TRUE;
}

static GstEkSize picture_size(const PadStackBatch *batch, const GstPadStackPad *pad,
                              GstEkScale scale)
{
  const GstVideoInfo *first = &pad_stack_batch_first_pad(batch)->shown.info;
  return gst_ek_scale_to_fit(scale, &pad->shown.info, batch->room,
                             (GstEkRatio){first->par_n, first->par_d});
}

static Largest largest_picture(const PadStackBatch *batch, GstEkScale scale)
{
  GstPadStackPad *first = pad_stack_batch_first_pad(batch);
  Largest largest = {{0, 0}, first, first};

  for (gint i = 0; i < batch->count; i++) {
    GstPadStackPad *pad = batch->slots[i].pad;
    const GstEkSize size = pad->shown.caps ? picture_size(batch, pad, scale) : largest.size;

    largest.widest = size.width > largest.size.width ? pad : largest.widest;
    largest.tallest = size.height > largest.size.height ? pad : largest.tallest;
    largest.size.width = MAX(largest.size.width, size.width);
    largest.size.height = MAX(largest.size.height, size.height);
  }
  return largest;
}

gint pad_stack_layout_row_grid(const PadStackBatch *batch)
{
  gint grid = 1;

  for (gint i = 0; i < batch->count; i++)
    if (batch->slots[i].pad->shown.caps)
      grid = MAX(grid, gst_ek_grid(&batch->slots[i].pad->shown.info).height);
  return grid;
}

static gboolean check_size(const PadStackBatch *batch, const Largest *largest)
{
  const GstEkSize slot = batch->slot_size;
  const GstVideoInfo *input = &largest->widest->shown.info;

  /* The first test keeps the product within an int. */
  if (slot.height <= EK_MAX_SIDE &&
      gst_ek_check_size(GST_VIDEO_INFO_FORMAT(input), slot.width, slot.height * batch->count,
                        batch->count, NULL))
    return TRUE;

  GST_EK_ERROR(batch->element, STREAM, FORMAT,
               "A batch of %d slots of %dx%d in %s is past the limit of %d a side for a slot and "
               "2 GiB in all. The width comes from %s and the height from %s; use fewer pads, or "
               "a smaller `width` and `height` with scale=down",
               batch->count, slot.width, slot.height, GST_VIDEO_INFO_NAME(input), EK_MAX_SIDE,
               batch->placement.width ? "`width`" : GST_PAD_NAME(largest->widest),
               batch->placement.height ? "`height`" : GST_PAD_NAME(largest->tallest));
  return FALSE;
}

gboolean pad_stack_layout_slots(PadStackBatch *batch)
{
  const GstEkPlacement *placement = &batch->placement;
  const gint grid = pad_stack_layout_row_grid(batch);

  if (!check_inputs(batch))
    return FALSE;

  batch->room = (GstEkSize){placement->width, placement->height};
  if (!placement->width && !placement->height)
    batch->room = largest_picture(batch, GST_EK_SCALE_NONE).size;

  const Largest largest = largest_picture(batch, placement->scale);
  const gint width = MAX(largest.size.width, batch->room.width);
  const gint height = MAX(largest.size.height, batch->room.height);
  const gint row_multiple = gst_ek_common_multiple(placement->multiple, grid);

  batch->slot_size.width =
      placement->width ? placement->width : gst_ek_round_up(width, placement->multiple);
  batch->slot_size.height = placement->height ? gst_ek_round_up(placement->height, grid)
                                              : gst_ek_round_up(height, row_multiple);
  return check_size(batch, &largest);
}

/* For a `cell` that is a power of two. */
static gint round_down(gint offset, gint cell)
{
  return offset & -cell;
}

/* The pad's offsets, as far as the picture can follow them. */
static EkRect pad_offset(const PadStackBatch *batch, const PadStackSlot *slot, gboolean scaled)
{
  GstPadStackPad *pad = slot->pad;
  const GstEkSize grid = gst_ek_grid(&pad->shown.info);

  GST_OBJECT_LOCK(pad);
  const gint left = pad->left, top = pad->top;
  GST_OBJECT_UNLOCK(pad);

  if (scaled)
    return (EkRect){.x = round_down(left, grid.width), .y = round_down(top, grid.height)};
  if (!GST_VIDEO_INFO_IS_INTERLACED(&pad->shown.info))
    return (EkRect){.x = left, .y = top};

  if (top % grid.height && gst_ek_is_news(pad, "fields"))
    GST_EK_WARNING(batch->element, LIBRARY, SETTINGS,
                   "top=%d on %s would swap the fields, so it is rounded down to a multiple of %d",
                   top, GST_PAD_NAME(pad), grid.height);
  return (EkRect){.x = left, .y = round_down(top, grid.height)};
}

static void place_picture(const PadStackBatch *batch, PadStackSlot *slot)
{
  const GstVideoInfo *info = &slot->pad->shown.info;
  const GstEkSize source = {info->width, info->height}, canvas = batch->slot_size;
  const GstEkSize size = picture_size(batch, slot->pad, batch->placement.scale);
  const GstEkSize grid = gst_ek_grid(info);
  EkRect picture = pad_offset(batch, slot, !gst_ek_size_equal(size, source));

  picture.x += gst_ek_align(canvas.width - size.width, batch->placement.halign, grid.width);
  picture.y += gst_ek_align(canvas.height - size.height, batch->placement.valign, grid.height);
  picture.width = size.width;
  picture.height = size.height;
  slot->mapping = (GstEkMapping){source, picture};

  const gboolean cropped = MIN(picture.x, picture.y) < 0 || picture.x + size.width > canvas.width ||
                           picture.y + size.height > canvas.height;
  if (cropped && gst_ek_is_news(slot->pad, "cropped"))
    GST_EK_WARNING(batch->element, STREAM, FORMAT,
                   "The picture of %s, %dx%d at (%d, %d), is cropped to its slot of %dx%d; a "
                   "larger `width` and `height`, or scale=down, would keep it whole",
                   GST_PAD_NAME(slot->pad), size.width, size.height, picture.x, picture.y,
                   canvas.width, canvas.height);
}

void pad_stack_layout_pictures(PadStackBatch *batch)
{
  for (gint i = 0; i < batch->count; i++)
    if (batch->slots[i].frame)
      place_picture(batch, &batch->slots[i]);
}
