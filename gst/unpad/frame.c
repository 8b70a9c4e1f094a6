#include "frame.h"

#include "entries.h"

UnpadFrame *unpad_frame_new(GstSample *sample)
{
  UnpadFrame *frame = g_new(UnpadFrame, 1);

  *frame = (UnpadFrame){.sample = gst_sample_ref(sample),
                        gst_ek_origin_of(sample),
                        gst_ek_objects_of(gst_sample_get_buffer(sample)),
                        g_ptr_array_new_with_free_func((GDestroyNotify)unpad_result_unref)};
  return frame;
}

void unpad_frame_free(UnpadFrame *frame)
{
  g_ptr_array_unref(frame->results);
  g_array_unref(frame->objects);
  gst_sample_unref(frame->sample);
  g_free(frame);
}

void unpad_frame_add_result(UnpadFrame *frame, UnpadResult *result)
{
  for (int i = 0; i < result->n_slots; i++) {
    if (result->slots[i].serial == frame->origin->serial) {
      g_ptr_array_add(frame->results, unpad_result_ref(result));
      return;
    }
  }
}

/* A box is cut to its picture first, since the border of a crop lies inside the frame. */
static gboolean move_box(GstEkBox *box, const UnpadSlot *slot, EkRect frame)
{
  if (!gst_ek_clip_box(box, slot->shown))
    return FALSE;
  *box = gst_ek_affine_box(slot->to_frame, *box);
  return gst_ek_clip_box(box, frame);
}

/* The frame's own objects stay as they are, but for what a network has added to them. */
static void collect(UnpadTarget *target, const UnpadResult *result)
{
  for (guint i = 0; i < result->sightings->len; i++) {
    const UnpadSighting *sighting = &g_array_index(result->sightings, UnpadSighting, i);
    UnpadFinding finding = {sighting, sighting->slot, sighting->object.label, sighting->object.box,
                            .entry = GST_EK_NO_ENTRY};

    if (sighting->slot->serial != target->serial)
      continue;
    if (sighting->own >= 0)
      gst_ek_region_adopt_params(unpad_own_object(target, sighting->own)->region,
                                 sighting->object.region);
    else if (move_box(&finding.box, sighting->slot, gst_ek_whole_frame(target->info)))
      g_array_append_val(target->findings, finding);
  }
}

/* Regions ====================================================================================== */

/* Ids count within a slot, so a table of sightings has both as its key. */
static guint hash_region(gconstpointer key)
{
  const UnpadSighting *sighting = key;

  return g_direct_hash(sighting->slot) * 31 + (guint)sighting->object.region->id;
}

static gboolean same_region(gconstpointer left, gconstpointer right)
{
  const UnpadSighting *a = left, *b = right;

  return a->slot == b->slot && a->object.region->id == b->object.region->id;
}

/* 0 is also what a region says that has no parent. */
static gboolean names_a_parent(const UnpadFinding *finding)
{
  return finding->region && (finding->region->parent_id > 0 || finding->has_parent);
}

/* From each region on the results to what stands for it on the frame. */
static GHashTable *list_regions(const UnpadTarget *target)
{
  GHashTable *regions = g_hash_table_new(hash_region, same_region);

  for (guint r = 0; r < target->results->len; r++) {
    const GArray *sightings = ((UnpadResult *)target->results->pdata[r])->sightings;

    for (guint i = 0; i < sightings->len; i++) {
      UnpadSighting *sighting = &g_array_index(sightings, UnpadSighting, i);

      if (sighting->own >= 0 && sighting->slot->serial == target->serial)
        g_hash_table_insert(regions, sighting, unpad_own_object(target, sighting->own)->region);
    }
  }
  for (guint i = 0; i < target->findings->len; i++) {
    const UnpadFinding *finding = unpad_finding(target, i);

    if (finding->sighting->object.region)
      g_hash_table_insert(regions, (gpointer)finding->sighting, finding->keeper->region);
  }
  return regions;
}

static void set_parents(const UnpadTarget *target)
{
  g_autoptr(GHashTable) regions = NULL;

  for (guint i = 0; i < target->findings->len; i++) {
    const UnpadFinding *finding = unpad_finding(target, i);
    const UnpadSlot *slot = finding->slot;
    const GstVideoRegionOfInterestMeta *parent = NULL;

    if (names_a_parent(finding)) {
      GstVideoRegionOfInterestMeta named = {.id = finding->region->parent_id};

      regions = regions ? regions : list_regions(target);
      parent = g_hash_table_lookup(regions, &(UnpadSighting){{.region = &named}, slot, -1});
    }
    if (parent && parent != finding->region)
      finding->region->parent_id = parent->id;
    else if (finding->region && slot->crop >= 0)
      finding->region->parent_id = gst_ek_object_id(unpad_own_object(target, slot->crop));
  }
}

static void add_regions(const UnpadTarget *target)
{
  for (guint i = 0; i < target->findings->len; i++) {
    UnpadFinding *finding = unpad_finding(target, i);
    const GstVideoRegionOfInterestMeta *seen = finding->sighting->object.region;

    if (!seen || finding->keeper != finding)
      continue;
    finding->region = gst_ek_region_add(target->output, seen, finding->box);
    if (finding->entry != GST_EK_NO_ENTRY) /* twins go on sharing their id */
      finding->region->id = (int)finding->entry;
  }
  set_parents(target);
}

/* Edges ======================================================================================== */

/* Where a picture meets its border or the next slot, there is an edge that the frame does not have.
 * It changes the gradient of the outermost pixel, and so whether the next one is a peak. */
static EkRect without_rim(EkRect picture)
{
  const int rim = 2;

  return (EkRect){picture.x + rim, picture.y + rim, MAX(picture.width - 2 * rim, 0),
                  MAX(picture.height - 2 * rim, 0)};
}

/* Those that were found before the frame was attached have only come along. */
static void add_edges(const UnpadTarget *target)
{
  GstEkMovedEdges moved = {0};

  for (guint r = 0; r < target->results->len; r++) {
    const UnpadResult *result = target->results->pdata[r];

    if (gst_util_seqnum_compare(result->edges.edges.seqnum, target->serial) < 0)
      continue;
    for (const UnpadSlot *slot = result->slots; slot < result->slots + result->n_slots; slot++)
      if (slot->serial == target->serial)
        gst_ek_moved_edges_add(&moved, &result->edges, without_rim(slot->shown), slot->to_frame,
                               gst_ek_whole_frame(target->info));
  }
  gst_ek_moved_edges_attach(&moved, target->output);
}

/* The frame ==================================================================================== */

static guint count_sightings(const UnpadFrame *frame)
{
  guint count = 0;

  for (guint i = 0; i < frame->results->len; i++)
    count += ((UnpadResult *)frame->results->pdata[i])->sightings->len;
  return count;
}

void unpad_frame_add_findings(const UnpadFrame *frame, GstBuffer *output, const GstVideoInfo *info,
                              double merge_overlap)
{
  g_autoptr(GArray) own = gst_ek_objects_of(output);
  g_autoptr(GArray) findings =
      g_array_sized_new(FALSE, FALSE, sizeof(UnpadFinding), count_sightings(frame));
  UnpadTarget target = {output, info, frame->origin->serial, own, frame->results, findings};

  for (guint i = 0; i < frame->results->len; i++)
    collect(&target, frame->results->pdata[i]);
  for (guint i = 0; i < findings->len; i++)
    unpad_finding(&target, i)->keeper = unpad_finding(&target, i);
  if (frame->origin->is_tile)
    unpad_merge((UnpadFinding *)findings->data, findings->len, merge_overlap);
  unpad_add_entries(&target);
  add_regions(&target);
  add_edges(&target);
}
