#include "padlayout.h"

#include "common/bayer.h"
#include "common/format.h"
#include "conversion.h"
#include "sizeset.h"

static gboolean check_field_order(int top, const GstVideoInfo *input, GError **error)
{
  const int rows = gst_ek_grid(input).height;

  if (!GST_VIDEO_INFO_IS_INTERLACED(input) || top % rows == 0)
    return TRUE;
  g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
              "top=%d would swap the fields of interlaced %s video; use a multiple of %d", top,
              GST_VIDEO_INFO_NAME(input), rows);
  return FALSE;
}

static gboolean check_mosaic(GstEkBorders borders, GError **error)
{
  if (borders.left % 2 == 0 && borders.top % 2 == 0)
    return TRUE;
  g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
              "left=%d and top=%d would shift the Bayer pattern, and so swap its colours; both "
              "must be even",
              borders.left, borders.top);
  return FALSE;
}

static GstEkSize bounds_of(const GstEkPlacement *placement, const GstCaps *downstream)
{
  if (placement->scale != GST_EK_SCALE_NONE && !placement->width && !placement->height)
    return gst_ek_fixed_size(downstream);
  return (GstEkSize){placement->width, placement->height};
}

static gboolean size_canvas(GstEkDraft *draft, GError **error)
{
  GstEkReason reason;

  if (gst_ek_draft_size(draft, &reason))
    return TRUE;
  g_set_error_literal(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, reason.text);
  return FALSE;
}

static char *describe_sizes(const GstCaps *caps)
{
  g_autoptr(GstCaps) sizes = gst_caps_new_empty();

  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    const GstStructure *from = gst_caps_get_structure(caps, i);
    GstStructure *to = gst_structure_new_empty(gst_structure_get_name(from));

    gst_structure_set_value(to, "width", gst_structure_get_value(from, "width"));
    gst_structure_set_value(to, "height", gst_structure_get_value(from, "height"));
    sizes = gst_caps_merge_structure(sizes, to);
  }
  return gst_caps_to_string(sizes);
}

static gboolean check_limits(const GstEkDraft *draft, const GstVideoInfo *input, GError **error)
{
  return gst_ek_check_size(GST_VIDEO_INFO_FORMAT(input), draft->canvas.width, draft->canvas.height,
                           1, error);
}

/* The smallest canvas that holds `least` and that downstream takes, or 0x0. */
static GstEkSize smallest_taken(const GstEkDraft *draft, GstEkSize least, const GstCaps *downstream)
{
  GstEkSize best = {0, 0};

  for (guint i = 0; i < gst_caps_get_size(downstream); i++) {
    const GstStructure *sizes = gst_caps_get_structure(downstream, i);
    const GstEkSize size = {
        gst_ek_sizes_at_least(gst_structure_get_value(sizes, "width"), least.width),
        gst_ek_sizes_at_least(gst_structure_get_value(sizes, "height"), least.height)};

    if (size.width && size.height && gst_ek_draft_allows(draft, size) &&
        (!best.width || (gint64)size.width * size.height < (gint64)best.width * best.height))
      best = size;
  }
  return best;
}

static int on_grid_if_chosen(int side, int given, int cell, int multiple)
{
  return side == given
             ? side
             : gst_ek_round_up(side, gst_ek_common_multiple(cell, side % multiple ? 1 : multiple));
}

/* Encoders refuse subsampled frames of odd sizes. */
static void settle_on_grid(GstEkDraft *draft, const GstCaps *downstream)
{
  const GstEkSize grid = draft->params.grid;
  const int multiple = draft->multiple;
  const GstEkSize size = {
      on_grid_if_chosen(draft->canvas.width, draft->given.width, grid.width, multiple),
      on_grid_if_chosen(draft->canvas.height, draft->given.height, grid.height, multiple)};

  if (gst_ek_size_equal(smallest_taken(draft, size, downstream), size))
    draft->canvas = size;
}

static gboolean grow_to_downstream(GstEkDraft *draft, const GstCaps *downstream, GError **error)
{
  const GstEkSize best = smallest_taken(draft, draft->canvas, downstream);

  if (!best.width) {
    g_autofree char *sizes = describe_sizes(downstream);

    g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                "The %dx%d picture is padded to %dx%d, but downstream takes only %s. Nothing is "
                "cropped: set width and height to such a size, and scale=down to shrink into it",
                draft->picture.width, draft->picture.height, draft->canvas.width,
                draft->canvas.height, sizes);
    return FALSE;
  }
  draft->canvas = best;
  return TRUE;
}

gboolean gst_ek_pad_layout_solve(GstEkPadLayout *layout, const GstEkPlacement *placement,
                                 const GstEkPadding *padding, const GstEkView *view, GstEkRatio par,
                                 const GstCaps *downstream, GError **error)
{
  const GstVideoInfo *input = &view->info;
  GstEkDraft draft = {
      .params = gst_ek_place_params(placement, input, par),
      .source = {input->width, input->height},
      .bound = bounds_of(placement, downstream),
      .multiple = placement->multiple,
      .borders = padding->borders,
      .aspect = {padding->aspect.n, padding->aspect.d},
      .trim = padding->trim,
      .is_redrawn = padding->backdrop || view->orientation,
  };

  if ((gst_ek_is_bayer(input) && !check_mosaic(padding->borders, error)) ||
      !check_field_order(padding->borders.top, input, error))
    return FALSE;
  if (!size_canvas(&draft, error) || !check_limits(&draft, input, error) ||
      !grow_to_downstream(&draft, downstream, error) || !check_limits(&draft, input, error))
    return FALSE;
  settle_on_grid(&draft, downstream);
  if (!check_limits(&draft, input, error) ||
      (gst_ek_is_bayer(input) &&
       !gst_ek_bayer_check_size(draft.canvas.width, draft.canvas.height, error)))
    return FALSE;
  *layout = (GstEkPadLayout){draft.canvas, .mapping.from = view->from,
                             .mapping.orientation = view->orientation};
  layout->mapping.picture = gst_ek_draft_place(&draft, &layout->window);
  return TRUE;
}

void gst_ek_pad_layout_note_changes(GstEkPadLayout *layout, const GstEkInput *input,
                                    const GstEkView *view, gboolean applies_range)
{
  layout->reframes =
      view->orientation || !gst_ek_rect_equal(view->from, gst_ek_whole_frame(&input->info));
  layout->converts = gst_ek_colors_differ(&input->info, &view->info) ||
                     input->info.interlace_mode != view->info.interlace_mode || applies_range;
}

gboolean gst_ek_pad_layout_moves_nothing(const GstEkPadLayout *layout)
{
  return !layout->reframes &&
         gst_ek_size_equal(layout->canvas, gst_ek_mapping_source_size(&layout->mapping)) &&
         !gst_ek_mapping_scales(&layout->mapping) && !layout->window.width;
}

gboolean gst_ek_pad_layout_adds_nothing(const GstEkPadLayout *layout)
{
  return gst_ek_pad_layout_moves_nothing(layout) && !layout->converts;
}
