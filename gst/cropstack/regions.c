#include "regions.h"

#include <rules/crop.h>

/* Pictures ===================================================================================== */

/* Its corner moves inwards to the grid, so that nothing from outside shows. */
static EkRect shown_part(const GstEkInputPicture *picture, GstEkSize grid)
{
  EkRect part = picture->place.picture;

  if (!gst_ek_clip_rect(&part, picture->slot))
    return (EkRect){0};

  const int x = gst_ek_round_up(part.x, grid.width), y = gst_ek_round_up(part.y, grid.height);
  part = (EkRect){x, y, part.x + part.width - x, part.y + part.height - y};
  return MIN(part.width, part.height) > 0 ? part : (EkRect){0};
}

/* A frame that has been cut since may still have its meta. */
static int count_slots(const GValue *slots, const GstVideoInfo *info)
{
  const int count = slots ? (int)gst_value_array_get_size(slots) : 0;

  return count && info->height % count == 0 ? count : 0;
}

static void find_pictures(CropStackRegions *regions, const GstVideoInfo *info, GstBuffer *frame)
{
  const GValue *slots = gst_ek_slots_of(frame);
  const int n_slots = count_slots(slots, info);

  regions->pictures = g_new0(GstEkInputPicture, regions->n_pictures);
  if (!n_slots)
    regions->pictures[0] =
        (GstEkInputPicture){regions->view.from, regions->view.from,
                            gst_ek_place_in(frame, gst_ek_whole_frame(info)), NULL};
  for (int i = 0; i < n_slots; i++) {
    GstEkInputPicture *picture = &regions->pictures[i];
    const int height = info->height / n_slots;

    picture->slot = (EkRect){0, i * height, info->width, height};
    picture->fields = gst_ek_slot_read(slots, i, height, &picture->place);
    if (picture->fields)
      picture->bounds = shown_part(picture, regions->grid);
  }
}

/* Boxes ======================================================================================== */

/* The whole text counts too, since a label may have a comma in it. */
static GArray *parse_labels(GQuark text)
{
  GArray *labels = g_array_new(TRUE, FALSE, sizeof(GQuark));
  g_auto(GStrv) names = g_strsplit(text ? g_quark_to_string(text) : "", ",", -1);

  g_array_append_val(labels, text);
  for (char **name = names; *name; name++) {
    const GQuark label = g_quark_try_string(g_strstrip(*name));

    if (label)
      g_array_append_val(labels, label);
  }
  return labels;
}

/* A detection's confidence is a float, in which 0.7 is a little less. */
static gboolean is_wanted(const GstEkObject *object, const CropStackChoice *choice,
                          const GQuark *labels)
{
  while (*labels && *labels != object->label)
    labels++;
  return (!choice->labels || *labels) &&
         (!choice->min_size ||
          MIN(object->box.rect.width, object->box.rect.height) >= choice->min_size) &&
         !(choice->min_confidence > 0 && (float)object->confidence < (float)choice->min_confidence);
}

/* A region's guints hold a negative size, where its detector has swapped two corners. */
static gboolean is_inside_out(const GstEkObject *object)
{
  return object->region && MAX(object->region->w, object->region->h) > G_MAXINT;
}

static double pixel_shape(const GstVideoInfo *info)
{
  return info->par_n > 0 ? (double)info->par_n / info->par_d : 1;
}

static GstEkCutParams cut_params(const CropStackRegions *regions, const CropStackChoice *choice,
                                 const GstEkBatch *batch)
{
  return (GstEkCutParams){
      .grid = regions->grid,
      .orientation = regions->view.orientation,
      .margin = choice->margin,
      .grow = choice->grow,
      .slot_shape = pixel_shape(&batch->info) * batch->slot_size.width / batch->slot_size.height,
      .pixel_shape = pixel_shape(&batch->slots->input->info),
  };
}

static void find_boxes(CropStackRegions *regions, const CropStackChoice *choice,
                       const GstEkBatch *batch)
{
  g_autoptr(GArray) labels = parse_labels(choice->labels);
  GstEkCutParams params = cut_params(regions, choice, batch);

  regions->boxes = g_array_new(FALSE, FALSE, sizeof(CropStackRegion));
  for (guint i = 0; i < regions->objects->len; i++) {
    const GstEkObject *object = crop_stack_object(regions, i);
    const int slot =
        gst_ek_box_slot(object->box, regions->pictures->slot.height, regions->n_pictures);
    CropStackRegion region = {.within = &regions->pictures[slot], .object = (int)i};

    if (!is_wanted(object, choice, (GQuark *)labels->data))
      continue;
    params.bounds = region.within->bounds;
    if (!is_inside_out(object))
      region.cut = gst_ek_cut_box(&params, object->box, &region.grown);
    g_array_append_val(regions->boxes, region);
  }
  regions->count = (int)regions->boxes->len;
}

/* Tiles ======================================================================================== */

static GstEkSize upright_size(const GstEkView *view)
{
  return (GstEkSize){view->info.width, view->info.height};
}

static CropStackRegions regions_of(const GstEkBatch *batch, EkRect part, int n_pictures)
{
  const GstEkView view = gst_ek_view(batch->slots->input, part, &batch->placement, &batch->info);

  return (CropStackRegions){
      .view = view, .n_pictures = n_pictures, .grid = gst_ek_grid(&view.info)};
}

CropStackRegions crop_stack_plan_tiles(const CropStackChoice *choice, const GstEkBatch *batch,
                                       int n_pictures)
{
  const GstVideoInfo *info = &batch->slots->input->info;
  const EkRect part =
      n_pictures > 1 ? (EkRect){0, 0, info->width, info->height / n_pictures} : (EkRect){0};
  CropStackRegions regions = regions_of(batch, part, n_pictures);

  regions.tiles = (EkTileParams){gst_ek_tile_size(choice->tile, batch->slot_size), choice->overlap,
                                 gst_ek_turned_size(regions.grid, regions.view.orientation)};
  g_warn_if_fail(
      ek_tile_count(NULL, &regions.n_tiles, upright_size(&regions.view), &regions.tiles) == EK_OK);

  const gint64 each = (gint64)regions.n_tiles + (choice->full_frame && regions.n_tiles > 1);
  regions.count = (int)MIN(each * n_pictures, G_MAXINT);
  return regions;
}

static CropStackRegion tile_of(const CropStackRegions *regions, int index)
{
  const int each = regions->count / regions->n_pictures;
  const GstEkView *view = &regions->view;
  const GstEkInputPicture *within = &regions->pictures[index / each];
  EkRect tile = view->from;

  if (index % each < regions->n_tiles) {
    g_warn_if_fail(ek_tile(NULL, &tile, upright_size(view), index % each, &regions->tiles) ==
                   EK_OK);
    tile = gst_ek_affine_rect(gst_ek_affine_unturn(view->from, view->orientation), tile);
  }
  tile.y += within->slot.y - regions->pictures->slot.y;
  tile = within->bounds.width ? gst_ek_with_corner_on_grid(tile, regions->grid) : (EkRect){0};
  return (CropStackRegion){{tile, 0}, .within = within, .object = -1};
}

/* Boxes or tiles =============================================================================== */

CropStackRegions crop_stack_find_regions(const CropStackChoice *choice, const GstEkBatch *batch,
                                         GstBuffer *frame)
{
  const GstVideoInfo *info = &batch->slots->input->info;
  const int n_pictures = MAX(count_slots(gst_ek_slots_of(frame), info), 1);
  CropStackRegions regions = choice->source == CROP_STACK_TILES
                                 ? crop_stack_plan_tiles(choice, batch, n_pictures)
                                 : regions_of(batch, (EkRect){0}, n_pictures);

  regions.objects = gst_ek_objects_of(frame);
  find_pictures(&regions, info, frame);
  if (choice->source == CROP_STACK_META)
    find_boxes(&regions, choice, batch);
  return regions;
}

CropStackRegion crop_stack_region(const CropStackRegions *regions, int index)
{
  return regions->boxes ? g_array_index(regions->boxes, CropStackRegion, index)
                        : tile_of(regions, index);
}

void crop_stack_regions_clear(CropStackRegions *regions)
{
  g_clear_pointer(&regions->boxes, g_array_unref);
  g_clear_pointer(&regions->objects, g_array_unref);
  g_clear_pointer(&regions->pictures, g_free);
}
