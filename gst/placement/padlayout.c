#include "padlayout.h"

#include "common/bayer.h"
#include "common/format.h"
#include "conversion.h"
#include "sizeset.h"

/* A layout on its way: the picture has its size, and the canvas has yet to grow. */
typedef struct {
  GstEkSize bound; /* `width` and `height`; 0 is none */
  GstEkSize set;   /* those of them that the canvas must have */
  GstEkRatio par;
  GstEkBorders borders;
  GstEkSize picture, canvas;
  GstEkSize given; /* the canvas by borders and `multiple` alone; more than that is our choice */
} Draft;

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

/* Borders that leave no room leave 1, since 0 is no bound; the misfit shows later. */
static GstEkSize room_for_picture(const Draft *draft)
{
  const GstEkSize borders = gst_ek_borders_size(draft->borders);

  return (GstEkSize){draft->bound.width ? MAX(draft->bound.width - borders.width, 1) : 0,
                     draft->bound.height ? MAX(draft->bound.height - borders.height, 1) : 0};
}

/* Only a picture that is merely copied can start off the grid; otherwise the borders before it grow
 * to that. */
static void size_picture(Draft *draft, const GstEkPlacement *placement, const GstEkPadding *padding,
                         const GstEkView *view)
{
  const GstVideoInfo *input = &view->info;
  const GstEkSize grid = gst_ek_grid(input);

  draft->picture = gst_ek_scaled_size(placement, input, room_for_picture(draft), draft->par);
  if (gst_ek_size_equal(draft->picture, (GstEkSize){input->width, input->height}) &&
      placement->scale != GST_EK_SCALE_COVER && !padding->backdrop && !view->orientation)
    return;
  draft->borders.left = gst_ek_round_up(draft->borders.left, grid.width);
  draft->borders.top = gst_ek_round_up(draft->borders.top, grid.height);
  draft->picture = gst_ek_scaled_size(placement, input, room_for_picture(draft), draft->par);
}

static GstEkSize within(GstEkSize size, GstEkSize bound)
{
  return (GstEkSize){bound.width ? MIN(size.width, bound.width) : size.width,
                     bound.height ? MIN(size.height, bound.height) : size.height};
}

/* The part of the picture that needs room. */
static GstEkSize shown_size(const Draft *draft, GstEkScale scale)
{
  return scale == GST_EK_SCALE_COVER ? within(draft->picture, room_for_picture(draft))
                                     : draft->picture;
}

static GstEkSize with_set_axes(const Draft *draft, GstEkSize size)
{
  return (GstEkSize){draft->set.width ? draft->set.width : size.width,
                     draft->set.height ? draft->set.height : size.height};
}

static GstEkSize rounded_up(const Draft *draft, GstEkSize size, int multiple)
{
  size = (GstEkSize){gst_ek_round_up(size.width, multiple), gst_ek_round_up(size.height, multiple)};
  return with_set_axes(draft, within(size, draft->bound));
}

static gboolean check_axis_fits(const char *axis, int set, int needed, int picture,
                                GstEkScale scale, GError **error)
{
  if (!set || needed <= set)
    return TRUE;
  g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
              "The picture's %s of %d and borders of %d do not fit into %s=%d; make that at least "
              "%d, or %s",
              axis, picture, needed - picture, axis, set, needed,
              scale == GST_EK_SCALE_NONE ? "set scale=down"
                                         : "the borders smaller, since scale cannot shrink them");
  return FALSE;
}

static gboolean size_canvas(Draft *draft, const GstEkPlacement *placement,
                            const GstEkPadding *padding, GError **error)
{
  const GstEkSize shown = shown_size(draft, placement->scale);
  const GstEkSize borders = gst_ek_borders_size(draft->borders);
  const GstEkSize needed = {shown.width + borders.width, shown.height + borders.height};

  if (!check_axis_fits("width", draft->bound.width, needed.width, shown.width, placement->scale,
                       error) ||
      !check_axis_fits("height", draft->bound.height, needed.height, shown.height, placement->scale,
                       error))
    return FALSE;

  GstEkSize canvas = with_set_axes(draft, needed);
  draft->given = rounded_up(draft, canvas, placement->multiple);
  if (padding->aspect.n)
    canvas = gst_ek_grow_to_aspect(canvas, padding->aspect, draft->par);
  draft->canvas = rounded_up(draft, canvas, placement->multiple);
  return TRUE;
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

static gboolean check_limits(const Draft *draft, const GstVideoInfo *input, GError **error)
{
  return gst_ek_check_size(GST_VIDEO_INFO_FORMAT(input), draft->canvas.width, draft->canvas.height,
                           1, error);
}

/* The smallest canvas that holds `least` and that downstream takes, or 0x0. */
static GstEkSize smallest_taken(const Draft *draft, GstEkSize least, const GstCaps *downstream)
{
  GstEkSize best = {0, 0};

  for (guint i = 0; i < gst_caps_get_size(downstream); i++) {
    const GstStructure *sizes = gst_caps_get_structure(downstream, i);
    const GstEkSize size = {
        gst_ek_sizes_at_least(gst_structure_get_value(sizes, "width"), least.width),
        gst_ek_sizes_at_least(gst_structure_get_value(sizes, "height"), least.height)};

    if (size.width && size.height &&
        gst_ek_size_equal(size, with_set_axes(draft, within(size, draft->bound))) &&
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
static void settle_on_grid(Draft *draft, GstEkSize grid, int multiple, const GstCaps *downstream)
{
  const GstEkSize size = {
      on_grid_if_chosen(draft->canvas.width, draft->given.width, grid.width, multiple),
      on_grid_if_chosen(draft->canvas.height, draft->given.height, grid.height, multiple)};

  if (gst_ek_size_equal(smallest_taken(draft, size, downstream), size))
    draft->canvas = size;
}

static gboolean grow_to_downstream(Draft *draft, const GstCaps *downstream, GError **error)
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

static void place_picture(GstEkPadLayout *layout, const Draft *draft,
                          const GstEkPlacement *placement, GstEkSize grid)
{
  const GstEkSize borders = gst_ek_borders_size(draft->borders);
  const GstEkSize space = {draft->canvas.width - borders.width,
                           draft->canvas.height - borders.height};
  EkRect *picture = &layout->mapping.picture;

  *picture = gst_ek_align(placement, draft->picture, space, grid);
  picture->x += draft->borders.left;
  picture->y += draft->borders.top;
  if (picture->width > space.width || picture->height > space.height)
    layout->window = (EkRect){draft->borders.left, draft->borders.top, space.width, space.height};
}

gboolean gst_ek_pad_layout_solve(GstEkPadLayout *layout, const GstEkPlacement *placement,
                                 const GstEkPadding *padding, const GstEkView *view, GstEkRatio par,
                                 const GstCaps *downstream, GError **error)
{
  const GstVideoInfo *input = &view->info;
  const GstEkSize bound = bounds_of(placement, downstream);
  Draft draft = {bound, padding->trim ? (GstEkSize){0, 0} : bound, par,
                 .borders = padding->borders};

  if ((gst_ek_is_bayer(input) && !check_mosaic(padding->borders, error)) ||
      !check_field_order(padding->borders.top, input, error))
    return FALSE;
  size_picture(&draft, placement, padding, view);
  if (!size_canvas(&draft, placement, padding, error) || !check_limits(&draft, input, error) ||
      !grow_to_downstream(&draft, downstream, error) || !check_limits(&draft, input, error))
    return FALSE;
  settle_on_grid(&draft, gst_ek_grid(input), placement->multiple, downstream);
  if (!check_limits(&draft, input, error) ||
      (gst_ek_is_bayer(input) &&
       !gst_ek_bayer_check_size(draft.canvas.width, draft.canvas.height, error)))
    return FALSE;
  *layout = (GstEkPadLayout){draft.canvas, .mapping.from = view->from,
                             .mapping.orientation = view->orientation};
  place_picture(layout, &draft, placement, gst_ek_grid(input));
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
