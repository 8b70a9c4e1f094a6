#include "layout.h"

#include <rules/slot.h>

#include "common/bayer.h"
#include "common/log.h"
#include "placement/conversion.h"

/* The largest pictures, and whose they are. */
typedef struct {
  GstEkSize size;
  const GstEkSlot *widest, *tallest;
} Largest;

static const char *transfer_words(const GstEkInput *input)
{
  static const char *const words[] = {
      [EK_TRANSFER_SDR] = "", [EK_TRANSFER_PQ] = " with PQ", [EK_TRANSFER_HLG] = " with HLG"};

  return words[gst_ek_transfer(&input->info)];
}

/* Matrices and ranges are converted in any format. */
static gboolean stacks_as_it_is(const GstEkInput *input, const GstEkInput *first)
{
  return !gst_ek_is_bayer(&input->info) && input->info.finfo == first->info.finfo &&
         gst_ek_transfer(&input->info) == gst_ek_transfer(&first->info);
}

static gboolean check_format(const GstEkBatch *batch, const GstEkSlot *slot, const GstEkSlot *first,
                             GError **error)
{
  const GstEkInput *own = slot->input, *wanted = first->input;

  if (batch->placement.format_name || stacks_as_it_is(own, wanted))
    return TRUE;
  if (gst_ek_is_bayer(&own->info))
    g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                "%s has a Bayer mosaic; set `format` to demosaic it", GST_PAD_NAME(slot->pad));
  else
    g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                "%s has format %s%s, but %s has %s%s; all inputs need the same. Set format=RGB, or "
                "another, on padstack to convert them",
                GST_PAD_NAME(slot->pad), GST_VIDEO_INFO_NAME(&own->info), transfer_words(own),
                GST_PAD_NAME(first->pad), GST_VIDEO_INFO_NAME(&wanted->info),
                transfer_words(wanted));
  return FALSE;
}

gboolean gst_ek_layout_check_inputs(const GstEkBatch *batch, GError **error)
{
  const GstEkSlot *first = gst_ek_batch_first_input(batch);

  for (gint i = 0; i < batch->count; i++)
    if (batch->slots[i].input->caps && !check_format(batch, &batch->slots[i], first, error))
      return FALSE;
  return TRUE;
}

gboolean gst_ek_layout_target(const GstEkBatch *batch, GstPad *srcpad, GstEkTarget *target,
                              GError **error)
{
  GstEkInput first = *gst_ek_batch_first_input(batch)->input;
  g_autoptr(GstCaps) caps = gst_caps_copy(first.caps);
  gboolean must_convert = FALSE;
  gint fps_n = 0, fps_d = 1;

  for (gint i = 0; i < batch->count; i++) {
    const GstEkInput *input = batch->slots[i].input;

    if (!input->caps)
      continue;
    must_convert |= !stacks_as_it_is(input, &first);
    if (gst_util_fraction_compare(input->info.fps_n, input->info.fps_d, fps_n, fps_d) > 0) {
      fps_n = input->info.fps_n;
      fps_d = input->info.fps_d;
    }
  }
  gst_caps_set_simple(caps, "framerate", GST_TYPE_FRACTION, fps_n, fps_d, NULL);
  /* It announces an earlier network's results, which stay behind. */
  gst_structure_remove_field(gst_caps_get_structure(caps, 0), "tensors");
  first.caps = caps;
  return gst_ek_target_init(target, srcpad, &batch->placement, &first, must_convert, error);
}

static EkPlaceParams place_params(const GstEkBatch *batch, const GstVideoInfo *picture)
{
  return gst_ek_place_params(&batch->placement, picture,
                             (GstEkRatio){batch->info.par_n, batch->info.par_d});
}

static gint first_given(gint a, gint b, gint c)
{
  return a ? a : b ? b : c;
}

/* Of what the slot will show, before there is a frame. */
static GstEkSize picture_size(const GstEkBatch *batch, const GstEkSlot *slot, gboolean scaled)
{
  const GstVideoInfo info = gst_ek_slot_view(batch, slot).info;
  const EkPlaceParams params = place_params(batch, &info);
  GstEkSize size = {info.width, info.height};

  if (batch->tile) {
    size.width = first_given(batch->tile->width, batch->placement.width, info.width);
    size.height = first_given(batch->tile->height, batch->placement.height, info.height);
  }
  return scaled ? gst_ek_scaled_size(&params, size, batch->room) : size;
}

static Largest largest_picture(const GstEkBatch *batch, gboolean scaled)
{
  const GstEkSlot *first = gst_ek_batch_first_input(batch);
  Largest largest = {{0, 0}, first, first};

  for (gint i = 0; i < batch->count; i++) {
    const GstEkSlot *slot = &batch->slots[i];
    const GstEkSize size = slot->input->caps ? picture_size(batch, slot, scaled) : largest.size;

    largest.widest = size.width > largest.size.width ? slot : largest.widest;
    largest.tallest = size.height > largest.size.height ? slot : largest.tallest;
    largest.size.width = MAX(largest.size.width, size.width);
    largest.size.height = MAX(largest.size.height, size.height);
  }
  return largest;
}

static gboolean check_size(const GstEkBatch *batch, const Largest *largest, GError **error)
{
  const GstEkSize slot = batch->slot_size;
  const GstVideoInfo *input = &batch->info;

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
  GstEkPlacement *placement = &batch->placement;

  if (!placement->width)
    placement->width = fixed.width;
  if (!placement->height)
    placement->height = fixed.height / batch->count;
  batch->info = target->view.info;
  batch->info.par_n = target->par.n;
  batch->info.par_d = target->par.d;
  batch->room = (GstEkSize){placement->width, placement->height};
  if (!placement->width && !placement->height)
    batch->room = largest_picture(batch, FALSE).size;

  const Largest largest = largest_picture(batch, TRUE);
  const EkPlaceParams params = place_params(batch, &batch->info);

  batch->slot_size = gst_ek_slot_size(&params, (GstEkSize){placement->width, placement->height},
                                      placement->multiple, largest.size, &batch->room);
  return check_size(batch, &largest, error);
}

/* The pad's offsets, as far as the picture can follow them. */
static EkRect pad_offset(const GstEkBatch *batch, const GstEkSlot *slot, const GstEkView *view,
                         GstEkSize grid, gboolean is_copied)
{
  const gint left = slot->left, top = slot->top;

  if (!is_copied)
    return (EkRect){.x = gst_ek_round_down(left, grid.width),
                    .y = gst_ek_round_down(top, grid.height)};
  if (!GST_VIDEO_INFO_IS_INTERLACED(&view->info))
    return (EkRect){.x = left, .y = top};

  if (top % grid.height && gst_ek_first_time(slot->pad, "fields"))
    GST_EK_WARNING(batch->element, LIBRARY, SETTINGS,
                   "top=%d on %s would swap the fields, so it is rounded down to a multiple of %d",
                   top, GST_PAD_NAME(slot->pad), grid.height);
  return (EkRect){.x = left, .y = gst_ek_round_down(top, grid.height)};
}

static void warn_of_shape(const GstEkBatch *batch, const GstEkSlot *slot, const GstVideoInfo *own)
{
  const GstVideoInfo *label = &batch->info;

  if (batch->placement.scale == GST_EK_SCALE_NONE &&
      (gint64)own->par_n * label->par_d != (gint64)label->par_n * own->par_d &&
      gst_ek_first_time(slot->pad, "shape"))
    GST_EK_WARNING(batch->element, STREAM, FORMAT,
                   "%s has pixel-aspect-ratio=%d/%d, but the batch has %d/%d; scale=down would "
                   "correct its shape",
                   GST_PAD_NAME(slot->pad), own->par_n, own->par_d, label->par_n, label->par_d);
}

static void place_picture(const GstEkBatch *batch, GstEkSlot *slot)
{
  GstEkSlot whole = *slot;

  whole.from = slot->grown.width ? slot->grown : slot->from;

  const GstEkView view = gst_ek_slot_view(batch, &whole);
  EkPlaceParams params = place_params(batch, &view.info);

  if (slot->grown.width)
    params.sizing = gst_ek_sizing_of_grown(params.sizing);

  const GstEkSize grid = params.grid;
  const GstEkSize source = {view.info.width, view.info.height}, canvas = batch->slot_size;
  const GstEkSize size = gst_ek_scaled_size(&params, source, batch->room);
  const gboolean covers = batch->placement.scale == GST_EK_SCALE_COVER;
  const gboolean is_copied = !covers && gst_ek_size_equal(size, source) && !view.orientation &&
                             !gst_ek_colors_differ(&slot->input->info, &batch->info);
  const EkRect offset = pad_offset(batch, slot, &view, grid, is_copied);
  EkRect picture = gst_ek_align(&params, size, canvas);

  picture.x = MAX(picture.x + offset.x, -GST_EK_HUGE_SIDE);
  picture.y = MAX(picture.y + offset.y, -GST_EK_HUGE_SIDE);
  slot->mapping = (GstEkMapping){view.from, view.orientation, picture, slot->angle};
  if (!gst_ek_rect_equal(whole.from, slot->from))
    slot->mapping = gst_ek_mapping_of_part(&slot->mapping, slot->from, grid);
  warn_of_shape(batch, slot, &view.info);

  const gboolean cropped = MIN(picture.x, picture.y) < 0 || picture.x + size.width > canvas.width ||
                           picture.y + size.height > canvas.height;
  if (cropped && !covers && gst_ek_first_time(slot->pad, "cropped"))
    GST_EK_WARNING(batch->element, STREAM, FORMAT,
                   "The picture of %s, %dx%d at (%d, %d), is cropped to its slot of %dx%d; a "
                   "larger `width` and `height`, or scale=down, would keep it whole",
                   GST_PAD_NAME(slot->pad), size.width, size.height, picture.x, picture.y,
                   canvas.width, canvas.height);
}

/* As tiles are. The place then depends on nothing but the size. */
static gboolean are_alike(const GstEkSlot *a, const GstEkSlot *b)
{
  return a->input == b->input && a->within && b->within && a->angle == 0 && b->angle == 0 &&
         !a->grown.width && !b->grown.width && a->from.width == b->from.width &&
         a->from.height == b->from.height;
}

void gst_ek_layout_pictures(GstEkBatch *batch)
{
  const GstEkSlot *last = NULL;

  for (GstEkSlot *slot = batch->slots; slot < batch->slots + batch->count; slot++) {
    if (!slot->frame)
      continue;
    if (last && are_alike(slot, last)) {
      slot->mapping = last->mapping;
      slot->mapping.from = slot->from;
    } else {
      place_picture(batch, slot);
    }
    last = slot;
  }
}
