/* What each slot is made of, for every back end: a picture and a border, or a backdrop. */
#include "job.h"

enum {
  COPIES_AT_ONCE = 16,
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

/* With `draws_around`, the border's colour is written wherever the picture is not. */
static EkStatus draw(EkScaleSteps *steps, const EkScaleJob *job, const EkImage *canvas,
                     const EkPicture *picture, int filter, bool draws_around)
{
  EkLayer layers[EK_MAX_LAYERS];
  const int count =
      ek_layers(layers, canvas, picture,
                &(EkLayerStyle){filter, job->params.border_mode, &job->params.border_color,
                                draws_around, job->values});

  for (int i = 0; i < count; i++)
    EK_TRY(steps->draw(steps, &layers[i]));
  return EK_OK;
}

/* Draws all of a picture into a new image, which has its format and size already. */
static EkStatus draw_alone(EkScaleSteps *steps, const EkScaleJob *job, EkImage *image,
                           EkPicture picture, int filter)
{
  picture.to = (EkRect){0, 0, image->width, image->height};
  EK_TRY(steps->allocate(steps, image));
  EK_TRY(draw(steps, job, image, &picture, filter, false));
  steps->finish(steps);
  return EK_OK;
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
    EK_TRY(draw(steps, job, &view, &picture, EK_FILTER_SPLINE, false));
  }
  steps->finish(steps);
  return EK_OK;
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
    return ek_rect_is_empty(shown) ? EK_OK : draw(steps, job, slot, picture, filter, false);
  }
  if (ek_is_needed_whole(job, picture)) {
    EkImage whole = intermediate(slot, picture, to.width, to.height);
    const EkSlot placed = {&whole, to.x, to.y};

    EK_TRY(draw_alone(steps, job, &whole, *picture, filter));
    border.slots = &placed;
    return steps->border(steps, &border);
  }
  if (ek_rect_is_empty(shown)) {
    border.slots = &(const EkSlot){0};
    return steps->border(steps, &border);
  }
  const bool keeps_border = ek_keeps_border(job);
  if (params.mode == EK_BORDER_CONSTANT && (keeps_border || steps->draws_constant))
    return draw(steps, job, slot, picture, filter, !keeps_border);

  EK_TRY(draw(steps, job, slot, picture, filter, false));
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
  return steps->source(steps, &part);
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
  EkPicture part = {&stored, under, .range = picture.range};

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
  return draw_slot(steps, job, slot, &picture);
}

static EkStatus scale_slot(EkScaleSteps *steps, const EkScaleJob *job, int index)
{
  const EkImage slot = ek_stack_view(job->dst, job->count, index, 1);
  EkPicture picture = job->pictures[index];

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

static EkStatus copy_slots(EkScaleSteps *steps, const EkScaleJob *job, int first, int count)
{
  const EkImage dst = ek_stack_view(job->dst, job->count, first, count);
  const EkBorderParams params = border_params(job);
  EkImage sources[COPIES_AT_ONCE];
  EkSlot slots[COPIES_AT_ONCE] = {0};

  for (int i = 0; i < count; i++) {
    const EkPicture *picture = &job->pictures[first + i];
    if (!picture->source)
      continue;
    sources[i] = ek_image_view(picture->source, picture->from);
    slots[i] = (EkSlot){&sources[i], picture->to.x, picture->to.y};
  }
  return steps->border(steps, &(EkBorderJob){&dst, count, slots, .params = &params});
}

EkStatus ek_scale_compose(EkScaleSteps *steps, const EkScaleJob *job)
{
  for (int first = 0, count; first < job->count; first += ek_max(count, 1)) {
    const int most = ek_min(job->count - first, COPIES_AT_ONCE);

    for (count = 0; count < most && is_empty_or_copied(job, first + count);)
      count++;
    EK_TRY(count ? copy_slots(steps, job, first, count) : scale_slot(steps, job, first));
  }
  steps->finish(steps);
  return EK_OK;
}
