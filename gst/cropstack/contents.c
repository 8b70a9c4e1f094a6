#include "contents.h"

#include "batch/metas.h"

CropStackContents crop_stack_find_contents(const CropStackRegions *regions, GstBuffer *frame)
{
  CropStackContents contents = {frame, gst_ek_analytics_of(frame),
                                .spare = g_array_new(FALSE, FALSE, sizeof(guint)),
                                .edges = gst_ek_edge_source_of(frame, regions->count)};
  g_autoptr(GArray) bounds = g_array_new(FALSE, FALSE, sizeof(EkRect));
  guint n_detections = 0;
  int next = 0; /* the regions are in the objects' order */

  for (guint i = 0; i < regions->objects->len; i++) {
    const GstEkObject *object = crop_stack_object(regions, i);
    const EkRect around = gst_ek_box_bounds(object->box);

    n_detections += object->entry != GST_EK_NO_ENTRY;
    if (regions->boxes && next < regions->count &&
        crop_stack_region(regions, next).object == (int)i) {
      next++;
      continue;
    }
    g_array_append_val(contents.spare, i);
    g_array_append_val(bounds, around);
  }
  contents.has_details = gst_ek_analytics_length(contents.analytics) > n_detections;
  if (bounds->len)
    contents.tree = gst_ek_box_tree_new((EkRect *)bounds->data, bounds->len);
  return contents;
}

void crop_stack_contents_clear(CropStackContents *contents)
{
  g_clear_pointer(&contents->spare, g_array_unref);
  g_clear_pointer(&contents->tree, gst_ek_box_tree_free);
  gst_ek_edge_source_clear(&contents->edges);
}

/* What one slot gets. */
typedef struct {
  GArray *objects; /* their numbers, its own first; NULL if there is nothing to move or to list */
  GArray *entries; /* GstEkMovedEntry, with the objects' detections first; or NULL */
  guint n_own;
  GstEkMove move;
} Load;

/* An object is inside a crop that has more than half of it. */
static GArray *objects_in(const CropStackContents *contents, const CropStackRegions *regions,
                          const CropStackRegion *region)
{
  GArray *objects = g_array_new(FALSE, FALSE, sizeof(guint));
  guint *numbers, count = 0;

  if (contents->tree)
    gst_ek_box_tree_find(contents->tree, gst_ek_box_bounds(region->cut), objects);
  numbers = (guint *)objects->data;
  for (guint i = 0; i < objects->len; i++) {
    const guint number = g_array_index(contents->spare, guint, numbers[i]);
    const GstEkBox box = crop_stack_object(regions, number)->box;

    if (2 * gst_ek_box_overlap(region->cut, box) > gst_ek_box_area(box))
      numbers[count++] = number;
  }
  g_array_set_size(objects, count);
  return region->object < 0 ? objects : g_array_prepend_val(objects, region->object);
}

static GArray *detections_among(const GArray *objects, const CropStackRegions *regions)
{
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(GstEkMovedEntry));

  for (guint i = 0; i < objects->len; i++) {
    const GstEkMovedEntry entry = {
        .old_id = crop_stack_object(regions, g_array_index(objects, guint, i))->entry};

    if (entry.old_id != GST_EK_NO_ENTRY)
      g_array_append_val(entries, entry);
  }
  return entries;
}

static Load load_of(const CropStackContents *contents, const CropStackRegions *regions,
                    const GstEkBatch *batch, int index, const GstVideoInfo *info)
{
  const CropStackRegion region = crop_stack_region(regions, batch->index * batch->count + index);
  Load load = {objects_in(contents, regions, &region), NULL, region.object >= 0,
               gst_ek_slot_move(batch, index, info)};

  gst_ek_clip_rect(&load.move.bounds, load.move.mapping.picture);
  if (contents->analytics || batch->slots[index].sample)
    load.entries = detections_among(load.objects, regions);
  return load;
}

static int new_id_of(const Load *load, int id)
{
  for (guint i = 0; i < load->entries->len; i++)
    if (g_array_index(load->entries, GstEkMovedEntry, i).old_id == (guint)id)
      return (int)g_array_index(load->entries, GstEkMovedEntry, i).new_id;
  return id;
}

/* Those of the load's objects from `first` up to `end`. Twins go on sharing their ids. */
static void move_regions(const Load *load, guint first, guint end, const CropStackRegions *regions,
                         GstBuffer *output)
{
  for (guint i = first; i < end; i++) {
    const GstEkObject *object = crop_stack_object(regions, g_array_index(load->objects, guint, i));
    GstEkBox box = object->box;

    if (!object->region || !gst_ek_move_box(&load->move, &box))
      continue;

    GstVideoRegionOfInterestMeta *moved = gst_ek_region_add(output, object->region, box);
    if (object->entry != GST_EK_NO_ENTRY) {
      moved->id = new_id_of(load, moved->id);
      moved->parent_id = new_id_of(load, moved->parent_id);
    }
  }
}

static void move_entries(const CropStackContents *contents, const Load *loads, int count,
                         GstBuffer *output)
{
  gsize n_detections = 0;

  for (int i = 0; i < count; i++)
    n_detections += loads[i].entries ? loads[i].entries->len : 0;
  /* A detection often has a class and a track. */
  gst_ek_analytics_reserve(output, n_detections * (contents->has_details ? 3 : 1));
  for (int i = 0; i < count; i++)
    if (loads[i].entries && loads[i].entries->len)
      gst_ek_analytics_move_some(output, contents->analytics, contents->frame, loads[i].entries,
                                 contents->has_details, &loads[i].move);
}

void crop_stack_move_contents(const CropStackContents *contents, const CropStackRegions *regions,
                              const GstEkBatch *batch, const GstVideoInfo *info, GstBuffer *output)
{
  g_autofree Load *loads = g_new0(Load, batch->count);

  for (int i = 0; i < batch->count; i++)
    if (batch->slots[i].valid && (regions->objects->len || batch->slots[i].sample))
      loads[i] = load_of(contents, regions, batch, i, info);
  move_entries(contents, loads, batch->count, output);

  /* The slots' own regions come first, in the slots' order. */
  for (int i = 0; i < batch->count; i++)
    move_regions(&loads[i], 0, loads[i].n_own, regions, output);
  for (int i = 0; i < batch->count; i++) {
    Load *load = &loads[i];

    if (!load->objects)
      continue;
    move_regions(load, load->n_own, load->objects->len, regions, output);
    if (batch->slots[i].sample) {
      GstEkOrigin *origin = gst_ek_origin_of(batch->slots[i].sample);

      origin->objects = g_steal_pointer(&load->objects);
      origin->entries = g_steal_pointer(&load->entries);
    }
    g_clear_pointer(&load->objects, g_array_unref);
    g_clear_pointer(&load->entries, g_array_unref);
  }
  gst_ek_batch_move_edges(batch, &contents->edges, info, output);
}
