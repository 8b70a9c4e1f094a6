#include "canvas.h"

/* Borders that leave no room leave 1, since 0 is no bound; the misfit shows later. */
static EkSize room_for_picture(const GstEkDraft *draft)
{
  const EkSize borders = gst_ek_borders_size(draft->borders), bound = draft->bound;

  return (EkSize){bound.width ? GST_EK_MAX(bound.width - borders.width, 1) : 0,
                  bound.height ? GST_EK_MAX(bound.height - borders.height, 1) : 0};
}

/* Only a picture that is merely copied can start off the grid; otherwise the borders before it grow
 * to that. */
static void size_picture(GstEkDraft *draft)
{
  const EkPlaceParams *params = &draft->params;

  draft->picture = gst_ek_scaled_size(params, draft->source, room_for_picture(draft));
  if (gst_ek_size_equal(draft->picture, draft->source) && params->sizing != EK_SIZING_COVER &&
      !draft->is_redrawn)
    return;
  draft->borders.left = gst_ek_round_up(draft->borders.left, params->grid.width);
  draft->borders.top = gst_ek_round_up(draft->borders.top, params->grid.height);
  draft->picture = gst_ek_scaled_size(params, draft->source, room_for_picture(draft));
}

static EkSize within(EkSize size, EkSize bound)
{
  return (EkSize){bound.width ? GST_EK_MIN(size.width, bound.width) : size.width,
                  bound.height ? GST_EK_MIN(size.height, bound.height) : size.height};
}

/* The part of the picture that needs room. */
static EkSize shown_size(const GstEkDraft *draft)
{
  return draft->params.sizing == EK_SIZING_COVER ? within(draft->picture, room_for_picture(draft))
                                                 : draft->picture;
}

static EkSize with_set_axes(const GstEkDraft *draft, EkSize size)
{
  const EkSize set = draft->trim ? (EkSize){0, 0} : draft->bound;

  return (EkSize){set.width ? set.width : size.width, set.height ? set.height : size.height};
}

static EkSize rounded_up(const GstEkDraft *draft, EkSize size)
{
  size = (EkSize){gst_ek_round_up(size.width, draft->multiple),
                  gst_ek_round_up(size.height, draft->multiple)};
  return with_set_axes(draft, within(size, draft->bound));
}

static bool check_axis_fits(const char *axis, int set, int needed, int picture, EkSizing sizing,
                            GstEkReason *reason)
{
  return !set || needed <= set ||
         gst_ek_refuse(reason,
                       "The picture's %s of %d and borders of %d do not fit into %s=%d; make that "
                       "at least %d, or %s",
                       axis, picture, needed - picture, axis, set, needed,
                       sizing == EK_SIZING_NONE
                           ? "set scale=down"
                           : "the borders smaller, since scale cannot shrink them");
}

bool gst_ek_draft_size(GstEkDraft *draft, GstEkReason *reason)
{
  size_picture(draft);

  const EkSizing sizing = draft->params.sizing;
  const EkSize shown = shown_size(draft), borders = gst_ek_borders_size(draft->borders);
  const EkSize needed = {shown.width + borders.width, shown.height + borders.height};

  if (!check_axis_fits("width", draft->bound.width, needed.width, shown.width, sizing, reason) ||
      !check_axis_fits("height", draft->bound.height, needed.height, shown.height, sizing, reason))
    return false;

  EkSize canvas = with_set_axes(draft, needed);
  draft->given = rounded_up(draft, canvas);
  if (draft->aspect.n)
    canvas = gst_ek_grow_to_aspect(canvas, draft->aspect, draft->params.par);
  draft->canvas = rounded_up(draft, canvas);
  return true;
}

bool gst_ek_draft_allows(const GstEkDraft *draft, EkSize canvas)
{
  return gst_ek_size_equal(canvas, with_set_axes(draft, within(canvas, draft->bound)));
}

EkRect gst_ek_draft_place(const GstEkDraft *draft, EkRect *window)
{
  const EkSize borders = gst_ek_borders_size(draft->borders);
  const EkSize space = {draft->canvas.width - borders.width, draft->canvas.height - borders.height};
  EkRect picture = gst_ek_align(&draft->params, draft->picture, space);

  picture.x += draft->borders.left;
  picture.y += draft->borders.top;
  *window = picture.width > space.width || picture.height > space.height
                ? (EkRect){draft->borders.left, draft->borders.top, space.width, space.height}
                : (EkRect){0};
  return picture;
}
