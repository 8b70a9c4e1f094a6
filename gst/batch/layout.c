#include "layout.h"

#include "common/log.h"
#include "placement/conversion.h"

/* The largest pictures, and whose they are. */
typedef struct {
  GstEkSize size;
  const GstEkSlot *widest, *tallest;
} Largest;

static const char *memory_words(const GstEkInput *input)
{
  return gst_ek_caps_are_cuda(input->caps) ? " in CUDA memory" : "";
}

static GstVideoInfo placed_info(const GstEkBatch *batch, const GstEkSlot *slot)
{
  const EkRect source = gst_ek_slot_source(slot);
  GstVideoInfo info = gst_ek_converted_info(&batch->placement, &slot->input->info);

  info.width = source.width;
  info.height = source.height;
  return info;
}

static gboolean check_format(const GstEkBatch *batch, const GstEkSlot *slot, const GstEkSlot *first,
                             GError **error)
{
  const GstEkInput *own = slot->input, *wanted = first->input;
  const gboolean same_memory =
      gst_ek_caps_are_cuda(own->caps) == gst_ek_caps_are_cuda(wanted->caps);

  if (same_memory && (batch->placement.format || own->info.finfo == wanted->info.finfo))
    return TRUE;
  g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
              "%s has format %s%s, but %s has %s%s; all inputs need the same. %s",
              GST_PAD_NAME(slot->pad), GST_VIDEO_INFO_NAME(&own->info), memory_words(own),
              GST_PAD_NAME(first->pad), GST_VIDEO_INFO_NAME(&wanted->info), memory_words(wanted),
              same_memory ? "Set format=RGB, or another, on padstack to convert them"
                          : "Put cudaupload or cudadownload before some");
  return FALSE;
}

static char *describe_look(const GstVideoInfo *info)
{
  g_autofree char *colorimetry = gst_video_colorimetry_to_string(&info->colorimetry);
  return g_strdup_printf("colorimetry=%s, pixel-aspect-ratio=%d/%d, interlace-mode=%s",
                         colorimetry ? colorimetry : "unknown", info->par_n, info->par_d,
                         gst_video_interlace_mode_to_string(info->interlace_mode));
}

/* `format` evens out matrices and ranges, and `scale` the pixels' shapes. */
static gboolean look_alike(const GstEkPlacement *placement, const GstVideoInfo *a,
                           const GstVideoInfo *b)
{
  return (placement->format ? gst_ek_transfer(a) == gst_ek_transfer(b)
                            : gst_video_colorimetry_is_equal(&a->colorimetry, &b->colorimetry)) &&
         (placement->scale != GST_EK_SCALE_NONE ||
          (a->par_n == b->par_n && a->par_d == b->par_d)) &&
         a->interlace_mode == b->interlace_mode;
}

static void warn_if_different(const GstEkBatch *batch, const GstEkSlot *slot,
                              const GstEkSlot *first)
{
  const GstVideoInfo *own = &slot->input->info, *wanted = &first->input->info;

  if (look_alike(&batch->placement, own, wanted) || !gst_ek_first_time(slot->pad, "differs"))
    return;

  g_autofree char *own_text = describe_look(own);
  g_autofree char *wanted_text = describe_look(wanted);
  GST_EK_WARNING(batch->element, STREAM, FORMAT,
                 "%s has %s, but the batch is labelled as %s is: %s", GST_PAD_NAME(slot->pad),
                 own_text, GST_PAD_NAME(first->pad), wanted_text);
}

gboolean gst_ek_layout_check_inputs(const GstEkBatch *batch, GError **error)
{
  const GstEkSlot *first = gst_ek_batch_first_input(batch);

  for (gint i = 0; i < batch->count; i++) {
    const GstEkSlot *slot = &batch->slots[i];
    if (!slot->input->caps)
      continue;
    if (!check_format(batch, slot, first, error))
      return FALSE;
    warn_if_different(batch, slot, first);
  }
  return TRUE;
}

static GstEkSize picture_size(const GstEkBatch *batch, const GstEkSlot *slot, GstEkScale scale)
{
  const GstVideoInfo info = placed_info(batch, slot);
  GstEkPlacement placement = batch->placement;

  placement.scale = scale;
  return gst_ek_scaled_size(&placement, &info, batch->room, batch->par);
}

static Largest largest_picture(const GstEkBatch *batch, GstEkScale scale)
{
  const GstEkSlot *first = gst_ek_batch_first_input(batch);
  Largest largest = {{0, 0}, first, first};

  for (gint i = 0; i < batch->count; i++) {
    const GstEkSlot *slot = &batch->slots[i];
    const GstEkSize size = slot->input->caps ? picture_size(batch, slot, scale) : largest.size;

    largest.widest = size.width > largest.size.width ? slot : largest.widest;
    largest.tallest = size.height > largest.size.height ? slot : largest.tallest;
    largest.size.width = MAX(largest.size.width, size.width);
    largest.size.height = MAX(largest.size.height, size.height);
  }
  return largest;
}

gint gst_ek_layout_row_grid(const GstEkBatch *batch)
{
  gint grid = 1;

  for (gint i = 0; i < batch->count; i++)
    if (batch->slots[i].input->caps) {
      const GstVideoInfo info = placed_info(batch, &batch->slots[i]);
      grid = MAX(grid, gst_ek_grid(&info).height);
    }
  return grid;
}

static gboolean check_size(const GstEkBatch *batch, const Largest *largest, GError **error)
{
  const GstEkSize slot = batch->slot_size;
  const GstVideoInfo info = placed_info(batch, largest->widest), *input = &info;

  /* The first test keeps the product within an int. */
  if (slot.height <= EK_MAX_SIDE &&
      gst_ek_check_size(GST_VIDEO_INFO_FORMAT(input), slot.width, slot.height * batch->count,
                        batch->count, NULL))
    return TRUE;

  g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
              "A batch of %d slots of %dx%d in %s is past the limit of %d a side for a slot and "
              "2 GiB in all. The width comes from %s and the height from %s; use fewer slots, or "
              "a smaller `width` and `height` with scale=down",
              batch->count, slot.width, slot.height, GST_VIDEO_INFO_NAME(input), EK_MAX_SIDE,
              batch->placement.width ? "`width`" : GST_PAD_NAME(largest->widest->pad),
              batch->placement.height ? "`height`" : GST_PAD_NAME(largest->tallest->pad));
  return FALSE;
}

gboolean gst_ek_layout_slots(GstEkBatch *batch, const GstEkTarget *target, GError **error)
{
  const GstEkSize fixed = gst_ek_fixed_size(target->sizes);
  const gint grid = gst_ek_layout_row_grid(batch);
  GstEkPlacement *placement = &batch->placement;

  if (!placement->width)
    placement->width = fixed.width;
  if (!placement->height)
    placement->height = fixed.height / batch->count;
  batch->par = target->par;
  batch->room = (GstEkSize){placement->width, placement->height};
  if (!placement->width && !placement->height)
    batch->room = largest_picture(batch, GST_EK_SCALE_NONE).size;

  const Largest largest = largest_picture(batch, placement->scale);
  const gboolean crops =
      placement->scale == GST_EK_SCALE_COVER && batch->room.width && batch->room.height;
  const gint width = crops ? batch->room.width : MAX(largest.size.width, batch->room.width);
  const gint height = crops ? batch->room.height : MAX(largest.size.height, batch->room.height);
  const gint row_multiple = gst_ek_common_multiple(placement->multiple, grid);

  batch->slot_size.width =
      placement->width ? placement->width : gst_ek_round_up(width, placement->multiple);
  batch->slot_size.height = placement->height ? gst_ek_round_up(placement->height, grid)
                                              : gst_ek_round_up(height, row_multiple);
  if (placement->scale >= GST_EK_SCALE_STRETCH && batch->room.width && batch->room.height)
    batch->room = batch->slot_size; /* these fill it, rounded as it is */
  return check_size(batch, &largest, error);
}

/* For a `cell` that is a power of two. */
static gint round_down(gint offset, gint cell)
{
  return offset & -cell;
}

/* The pad's offsets, as far as the picture can follow them. */
static EkRect pad_offset(const GstEkBatch *batch, const GstEkSlot *slot, GstEkSize grid,
                         gboolean scaled)
{
  const gint left = slot->left, top = slot->top;

  if (scaled)
    return (EkRect){.x = round_down(left, grid.width), .y = round_down(top, grid.height)};
  if (!GST_VIDEO_INFO_IS_INTERLACED(&slot->input->info))
    return (EkRect){.x = left, .y = top};

  if (top % grid.height && gst_ek_first_time(slot->pad, "fields"))
    GST_EK_WARNING(batch->element, LIBRARY, SETTINGS,
                   "top=%d on %s would swap the fields, so it is rounded down to a multiple of %d",
                   top, GST_PAD_NAME(slot->pad), grid.height);
  return (EkRect){.x = left, .y = round_down(top, grid.height)};
}

static void place_picture(const GstEkBatch *batch, GstEkSlot *slot)
{
  const GstVideoInfo info = placed_info(batch, slot);
  const GstEkSize source = {info.width, info.height}, canvas = batch->slot_size;
  const GstEkSize size = picture_size(batch, slot, batch->placement.scale);
  const GstEkSize grid = gst_ek_grid(&info);
  const gboolean covers = batch->placement.scale == GST_EK_SCALE_COVER;
  const EkRect offset = pad_offset(batch, slot, grid, covers || !gst_ek_size_equal(size, source));
  EkRect picture = gst_ek_align(&batch->placement, size, canvas, grid);

  picture.x = MAX(picture.x + offset.x, -GST_EK_HUGE_SIDE);
  picture.y = MAX(picture.y + offset.y, -GST_EK_HUGE_SIDE);
  slot->mapping = (GstEkMapping){source, picture};

  const gboolean cropped = MIN(picture.x, picture.y) < 0 || picture.x + size.width > canvas.width ||
                           picture.y + size.height > canvas.height;
  if (cropped && !covers && gst_ek_first_time(slot->pad, "cropped"))
    GST_EK_WARNING(batch->element, STREAM, FORMAT,
                   "The picture of %s, %dx%d at (%d, %d), is cropped to its slot of %dx%d; a "
                   "larger `width` and `height`, or scale=down, would keep it whole",
                   GST_PAD_NAME(slot->pad), size.width, size.height, picture.x, picture.y,
                   canvas.width, canvas.height);
}

void gst_ek_layout_pictures(GstEkBatch *batch)
{
  for (gint i = 0; i < batch->count; i++)
    if (batch->slots[i].frame)
      place_picture(batch, &batch->slots[i]);
}
