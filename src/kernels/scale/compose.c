/* What each slot is made of, for every back end: a picture and a border, or a backdrop. */
#include "cuda/range.h"
#include "job.h"

enum {
  COPIES_AT_ONCE = 128,
  BACKDROP_CELLS = 32, /* on the slot's longer side; the blur's deviation is 0.7 of one */
};

/* An image for the picture in the slot's format, with no memory yet. */
static EkImage intermediate(const EkImage *slot, const EkPicture *picture, int width, int height)
{
  const EkMeaning *given = &picture->source->meaning;
  EkImage image = {slot->format, width, height, slot->memory, .meaning = slot->meaning};

  image.meaning.chroma_site = given->chroma_site;
  image.meaning.alpha = given->alpha;
  image.meaning.fields = given->fields;
  if (given->fields >= EK_FIELDS_TOP && ek_flips(given->orientation))
    image.meaning.fields = given->fields == EK_FIELDS_TOP ? EK_FIELDS_BOTTOM : EK_FIELDS_TOP;
  /* It has alpha if the slot does. */
  if (slot->meaning.alpha == EK_ALPHA_NONE || image.meaning.alpha == EK_ALPHA_NONE)
    image.meaning.alpha = slot->meaning.alpha;
  return image;
}

bool ek_is_copied(const EkScaleJob *job, const EkPicture *picture)
{
  return !job->values && !job->params.backdrop && ek_rect_is_empty(picture->window) &&
         ek_picture_is_unchanged(picture, job->dst) && picture->from.width == picture->to.width &&
         picture->from.height == picture->to.height;
}

bool ek_is_needed_whole(const EkScaleJob *job, const EkPicture *picture)
{
  const EkBorderMode mode = job->params.border_mode;
  const EkRect slot = {0, 0, job->dst->width, job->dst->height / job->count}, to = picture->to;
  const EkRect shown = ek_shown_part(picture, slot.width, slot.height);

  if (mode == EK_BORDER_CONSTANT || job->params.backdrop || !ek_rect_is_empty(picture->window))
    return false;
  if (mode == EK_BORDER_REPLICATE)
    return ek_rect_is_empty(shown);
  return (shown.width < to.width && shown.width < slot.width) ||
         (shown.height < to.height && shown.height < slot.height);
}

static EkBorderParams border_params(const EkScaleJob *job)
{
  return (EkBorderParams){job->params.border_mode, job->params.border_color};
}

typedef enum {
  DRAW_PICTURE,
  DRAW_WITH_BORDER, /* the border's colour is written wherever the picture is not */
  DRAW_EARLY,       /* for other layers to read */
} Drawing;

/* Gives the picture its history's range. If only the device has that, it returns the address. */
static const EkRange *recall_range(const EkContext *context, EkPicture *picture)
{
  if (!picture->range_history)
    return NULL;

  const EkLatestRange latest = ek_latest_range(picture->range_history);
  picture->range = latest.range.high ? latest.range : (EkRange){EK_ON_DEVICE, 1};
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  return (const EkRange *)ek_range_on_device(context, latest);
}

static EkStatus draw(EkScaleSteps *steps, const EkScaleJob *job, const EkImage *canvas,
                     const EkPicture *given, int filter, Drawing drawing)
{
  EkPicture picture = *given;
  const EkRange *device_range = recall_range(steps->context, &picture);
  EkLayer layers[EK_MAX_LAYERS];
  const int count =
      ek_layers(layers, canvas, &picture,
                &(EkLayerStyle){filter, job->params.border_mode, &job->params.border_color,
                                drawing == DRAW_WITH_BORDER, job->values});

  for (int i = 0; i < count; i++) {
    layers[i].device_range = device_range;
    EK_TRY(steps->draw(steps, &layers[i], drawing == DRAW_EARLY));
  }
  return EK_OK;
}

/* Draws all of a picture into a new image, which has its format and size already. */
static EkStatus draw_alone(EkScaleSteps *steps, const EkScaleJob *job, EkImage *image,
                           EkPicture picture, int filter)
{
  picture.to = (EkRect){0, 0, image->width, image->height};
  EK_TRY(steps->allocate(steps, image));
  return draw(steps, job, image, &picture, filter, DRAW_EARLY);
}

/* For drawing into an image of samples, where the job's may be a tensor. */
static EkScaleJob in_samples(const EkScaleJob *job)
{
  return (EkScaleJob){.params.border_color =
                          job->values ? job->values->ground : job->params.border_color};
}

/* Half of what is spare goes before the upright picture's middle. */
static int middle_of(int spare, int step, bool is_reversed)
{
  const int before = spare / 2 & -step;
  return is_reversed ? (spare - before) & -step : before;
}

/* The middle of the picture that has the slot's shape. */
static EkRect covering_part(const EkPicture *picture, const EkImage *slot)
{
  const EkSize grid = ek_format_grid(&slot->format);
  const EkRect from = picture->from;
  const EkTurn turn = ek_turn(picture->source->meaning.orientation, from.width, from.height);
  const int64_t across = (int64_t)slot->width * picture->to.height;
  const int64_t down = (int64_t)slot->height * picture->to.width;
  const int64_t wide = turn.transposes ? down : across, tall = turn.transposes ? across : down;
  const int width = wide < tall ? ek_max((int)(from.width * wide / tall), 1) : from.width;
  const int height = tall < wide ? ek_max((int)(from.height * tall / wide), 1) : from.height;

  return (EkRect){from.x + middle_of(from.width - width, grid.width, turn.last_column),
                  from.y + middle_of(from.height - height, grid.height, turn.last_row), width,
                  height};
}

/* A smoothing filter shrinks the picture to a few cells, so that nothing aliases into them, and a
 * B-spline enlarges those. Only the strips around the picture are drawn. */
static EkStatus draw_backdrop(EkScaleSteps *steps, const EkScaleJob *job, const EkImage *slot,
                              EkPicture picture)
{
  const EkSize grid = ek_format_grid(&slot->format);
  const EkRect shown = ek_shown_part(&picture, slot->width, slot->height);
  const bool is_field = picture.source->meaning.fields >= EK_FIELDS_TOP;
  const int rows = slot->height << is_field, longer = ek_max(slot->width, rows);
  const EkImage samples = ek_canvas_of_samples(slot, job->values);
  const EkScaleJob plain = in_samples(job);
  EkImage cells = intermediate(
      &samples, &picture, ek_div_up(BACKDROP_CELLS * slot->width, longer * grid.width) * grid.width,
      ek_div_up(BACKDROP_CELLS * rows, longer * grid.height) * grid.height);

  picture.from = covering_part(&picture, slot);
  picture.window = (EkRect){0};
  EK_TRY(draw_alone(steps, &plain, &cells, picture, EK_FILTER_LINEAR));

  /* A strip starts on the grid, so the last two may reach under the picture. */
  const int right = (shown.x + shown.width) & -grid.width;
  const int bottom = (shown.y + shown.height) & -grid.height;
  const int left = ek_min(shown.x, right), top = ek_min(shown.y, bottom);
  const EkRect strips[] = {{0, 0, slot->width, top},
                           {0, top, left, bottom - top},
                           {right, top, slot->width - right, bottom - top},
                           {0, bottom, slot->width, slot->height - bottom}};

  picture = ek_picture(&cells, picture.to);
  for (const EkRect *strip = strips; strip < strips + EK_COUNT(strips); strip++) {
    if (ek_rect_is_empty(*strip))
      continue;
    const EkImage view = ek_image_view(slot, *strip);
    picture.to = (EkRect){-strip->x, -strip->y, slot->width, slot->height};
    EK_TRY(draw(steps, job, &view, &picture, EK_FILTER_SPLINE, DRAW_PICTURE));
  }
  steps->finish(steps);
  return EK_OK;
}

/* As a layer, it is the border around a picture that lies outside the slot. */
static EkStatus fill_slot(EkScaleSteps *steps, const EkScaleJob *job, const EkImage *slot)
{
  const EkBorderParams params = border_params(job);
  const EkImage samples = ek_canvas_of_samples(slot, job->values);
  const EkPicture outside = {&samples, {0, 0, 1, 1}, .to = {-1, -1, 1, 1}};

  if (steps->draws_constant)
    return draw(steps, job, slot, &outside, EK_FILTER_NEAREST, DRAW_WITH_BORDER);
  return steps->border(steps, &(EkBorderJob){slot, 1, &(const EkSlot){0}, .params = &params});
}

/* `picture` reads its source where the back end can. */
static EkStatus draw_slot(EkScaleSteps *steps, const EkScaleJob *job, const EkImage *slot,
                          const EkPicture *picture)
{
  const EkBorderParams params = border_params(job);
  const EkRect to = picture->to, shown = ek_shown_part(picture, slot->width, slot->height);
  const bool has_border = shown.width < slot->width || shown.height < slot->height;
  const int filter = (int)job->params.filter;
  EkBorderJob border = {slot, 1, .valid = shown, .params = &params};

  if (has_border && job->params.backdrop) {
    EK_TRY(draw_backdrop(steps, job, slot, *picture));
    return ek_rect_is_empty(shown) ? EK_OK : draw(steps, job, slot, picture, filter, DRAW_PICTURE);
  }
  if (ek_is_needed_whole(job, picture)) {
    EkImage whole = intermediate(slot, picture, to.width, to.height);
    const EkSlot placed = {&whole, to.x, to.y};

    EK_TRY(draw_alone(steps, job, &whole, *picture, filter));
    steps->finish(steps);
    border.slots = &placed;
    return steps->border(steps, &border);
  }
  if (ek_rect_is_empty(shown))
    return fill_slot(steps, job, slot);
  const bool keeps_border = ek_keeps_border(job);
  if (params.mode == EK_BORDER_CONSTANT && (keeps_border || steps->draws_constant))
    return draw(steps, job, slot, picture, filter, keeps_border ? DRAW_PICTURE : DRAW_WITH_BORDER);

  EK_TRY(draw(steps, job, slot, picture, filter, DRAW_PICTURE));
  if (!has_border)
    return EK_OK;
  steps->finish(steps);
  return steps->border(steps, &border);
}

/* What is read of the source. Demosaicing takes up to two samples on each side. */
static EkRect read_part(const EkPicture *picture)
{
  const EkImage *source = picture->source;
  const EkRect from = picture->from;
  const int margin = source->meaning.bayer ? 2 : 0;
  const EkSize grid = margin ? (EkSize){2, 2} : ek_format_grid(&source->format);
  const int x = ek_max(from.x - margin, 0) & -grid.width;
  const int y = ek_max(from.y - margin, 0) & -grid.height;

  return (EkRect){x, y, ek_min(from.x + from.width + margin, source->width) - x,
                  ek_min(from.y + from.height + margin, source->height) - y};
}

/* Gives what the picture reads of its source, where the back end can read it, and moves `from`
 * there. No more than that has to go up to a GPU. */
static EkImage fetch_source(EkScaleSteps *steps, EkPicture *picture)
{
  const EkRect rect = read_part(picture);
  EkImage part = ek_image_view(picture->source, rect);

  if (ek_transposes(part.meaning.orientation))
    part.meaning.fields = EK_FIELDS_NONE;
  picture->from.x -= rect.x;
  picture->from.y -= rect.y;
  return steps->reach(steps, &part, EK_ACCESS_READ);
}

/* Packed RGB is sampled in one go, where planes would take three. */
static EkImage samples_to_warp(const EkImage *slot, const EkScaleJob *job)
{
  EkImage samples = ek_canvas_of_samples(slot, job->values);
  const EkFormat *format = &samples.format;

  if (format->rgb && format->type == EK_SAMPLE_U8 && ek_plane_count(format) > 1)
    samples.format = ek_image(NULL, 0, 1, 1, format->n_components, EK_SAMPLE_U8).format;
  return samples;
}

/* What lies under the crop is converted first, if need be. */
static EkStatus warp_slot(EkScaleSteps *steps, const EkScaleJob *job, const EkImage *slot,
                          EkPicture picture)
{
  const EkImage samples = samples_to_warp(slot, job);
  const EkRect under = ek_warped_part(&picture, job->params.border_mode);
  const EkOrientation orientation = picture.source->meaning.orientation;
  EkImage stored = *picture.source;
  EkPicture part = {&stored, under, .range = picture.range, .range_history = picture.range_history};

  stored.meaning.orientation = EK_ORIENTATION_UPRIGHT;
  stored.meaning.fields = EK_FIELDS_NONE;
  stored = fetch_source(steps, &part);
  EkImage source = stored;
  if (!ek_picture_is_unchanged(&part, &samples)) {
    const EkScaleJob plain = in_samples(job);

    source = intermediate(&samples, &part, under.width, under.height);
    EK_TRY(draw_alone(steps, &plain, &source, part, EK_FILTER_NEAREST));
  }
  source.meaning.orientation = orientation;
  picture.source = &source;
  picture.from.x -= under.x;
  picture.from.y -= under.y;
  picture.range = (EkRange){0};
  picture.range_history = NULL;
  return draw_slot(steps, job, slot, &picture);
}

static EkStatus scale_slot(EkScaleSteps *steps, const EkScaleJob *job, int index)
{
  const EkImage slot = ek_stack_view(job->dst, job->count, index, 1);
  EkPicture picture = job->pictures[index];

  if (!picture.source)
    return fill_slot(steps, job, &slot);
  if (picture.angle != 0)
    return warp_slot(steps, job, &slot, picture);
  const EkImage source = fetch_source(steps, &picture);
  picture.source = &source;
  return draw_slot(steps, job, &slot, &picture);
}

static bool is_empty_or_copied(const EkScaleJob *job, int index)
{
  return !job->pictures[index].source || ek_is_copied(job, &job->pictures[index]);
}

/* Whether a layer draws the same as the copy would. */
static bool may_be_layer(const EkScaleJob *job, int index)
{
  const EkPicture *picture = &job->pictures[index];
  const EkSize grid = ek_format_grid(&job->dst->format);

  return !picture->source || (job->params.border_mode == EK_BORDER_CONSTANT &&
                              picture->to.x % grid.width == 0 && picture->to.y % grid.height == 0);
}

/* Where layers share a launch, it costs less to join it than to make another. */
static bool prefers_layers(const EkScaleSteps *steps, const EkScaleJob *job)
{
  for (int i = 0; steps->draws_constant && i < job->count; i++)
    if (job->values || !is_empty_or_copied(job, i))
      return true;
  return false;
}

static EkStatus copy_slots(EkScaleSteps *steps, const EkScaleJob *job, int first, int count)
{
  const EkImage dst = ek_stack_view(job->dst, job->count, first, count);
  const EkBorderParams params = border_params(job);
  EkImage sources[COPIES_AT_ONCE];
  EkSlot slots[COPIES_AT_ONCE];

  for (int i = 0; i < count; i++) {
    const EkPicture *picture = &job->pictures[first + i];

    slots[i] = (EkSlot){0};
    if (!picture->source)
      continue;
    sources[i] = ek_image_view(picture->source, picture->from);
    slots[i] = (EkSlot){&sources[i], picture->to.x, picture->to.y};
  }
  return steps->border(steps, &(EkBorderJob){&dst, count, slots, .params = &params});
}

EkStatus ek_scale_compose(EkScaleSteps *steps, const EkScaleJob *given)
{
  const EkImage dst =
      steps->reach(steps, given->dst, ek_keeps_border(given) ? EK_ACCESS_UPDATE : EK_ACCESS_WRITE);
  const EkScaleJob job = {&dst, given->pictures, given->count, given->params, given->values};
  const bool joins_layers = prefers_layers(steps, &job);

  for (int first = 0, end = 0; first < job.count; first = end = ek_max(end, first + 1)) {
    const int last = ek_min(job.count, first + COPIES_AT_ONCE);

    while (end < last && is_empty_or_copied(&job, end) &&
           !(joins_layers && may_be_layer(&job, end)))
      end++;
    EK_TRY(end > first ? copy_slots(steps, &job, first, end - first)
                       : scale_slot(steps, &job, first));
  }
  return EK_OK;
}
