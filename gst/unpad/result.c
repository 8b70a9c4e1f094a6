/* A frame's own objects go into the result with its picture, and nothing marks them there. They are
 * known again by coming first, in their old order, with their labels, and where they should be. */
#include "result.h"

#include <stdlib.h>

#include "common/meta.h"
#include "placement/picturemeta.h"

enum {
  /* After so many new regions in a slot, those that have not shown up are taken to be gone. */
  MAX_MISSES = 16,
};

/* What went into a slot. It lives as long as the result's buffer. */
typedef struct {
  GstSample *sample; /* NULL for a slot with no new frame */
  const GstEkOrigin *origin;
  const GArray *objects; /* all of the frame's */
  guint next, n_misses;  /* of the search among those that went in */
} Source;

/* Slots ======================================================================================== */

static const GstEkOrigin *origin_in(const GstEkPlace *place)
{
  return place->sample ? gst_ek_origin_of(place->sample) : NULL;
}

static void take_place(UnpadSlot *slot, Source *source, const GstEkPlace *place, EkRect bounds)
{
  const GstEkOrigin *origin = origin_in(place);

  if (!origin || origin->is_repeat)
    return;
  *source = (Source){place->sample, .origin = origin};
  *slot = (UnpadSlot){origin->serial, origin->object, place->picture,
                      .to_frame = gst_ek_affine_compose(place->to_source, origin->from_source)};
  gst_ek_clip_rect(&slot->shown, bounds);
}

static GQuark ended_input_of(const GstStructure *slot)
{
  gboolean has_ended = FALSE;

  return slot && gst_structure_get_boolean(slot, "ended", &has_ended) && has_ended
             ? g_quark_from_string(gst_structure_get_string(slot, "pad"))
             : 0;
}

/* 0x0 if no slot has a frame. A tensor's caps would not tell. */
static GstEkSize slot_size_of(const GValue *slots)
{
  GstEkPlace place;

  for (guint i = 0; slots && i < gst_value_array_get_size(slots); i++)
    if (gst_ek_slot_read(slots, (int)i, 0, &place) && origin_in(&place))
      return origin_in(&place)->slot_size;
  return (GstEkSize){0, 0};
}

/* The frame that was attached last counts, and a batch's are older than one in GstPadBorderMeta. */
static Source *read_slots(UnpadResult *result, GstBuffer *buffer)
{
  GstEkPlace place;
  GstEkSize size;
  const gboolean is_single = gst_ek_picture_meta_read(buffer, &place, &size) && origin_in(&place);
  const GValue *slots = is_single ? NULL : gst_ek_slots_of(buffer);

  if (!is_single)
    size = slot_size_of(slots);
  if (size.height <= 0)
    return NULL;
  result->n_slots = is_single ? 1 : (int)gst_value_array_get_size(slots);
  result->slot_size = size;
  result->slots = g_new0(UnpadSlot, result->n_slots);

  Source *sources = g_new0(Source, result->n_slots);
  for (int i = 0; i < result->n_slots; i++) {
    const GstStructure *fields = is_single ? NULL : gst_ek_slot_read(slots, i, size.height, &place);

    if (is_single || fields)
      take_place(&result->slots[i], &sources[i], &place,
                 (EkRect){0, i * size.height, size.width, size.height});
    result->slots[i].ended_input = ended_input_of(fields);
  }
  return sources;
}

/* What only came along ========================================================================= */

/* Each step on the way has rounded it, and a later one may have enlarged that. */
static gboolean is_near(int start, int size, int other_start, int other_size)
{
  const int slack = 2 + size / 16;

  return abs(start - other_start) <= slack && abs(start + size - other_start - other_size) <= slack;
}

/* videoconvert loses a region's parameters, and so its angle. */
static gboolean lies_where(GstEkBox seen, GstEkBox own, const UnpadSlot *slot)
{
  const GstEkBox moved = gst_ek_affine_box(gst_ek_affine_invert(slot->to_frame), own);
  EkRect actual = gst_ek_box_bounds(seen);
  EkRect expected = seen.angle == 0 ? moved.rect : gst_ek_box_bounds(moved);

  gst_ek_clip_rect(&actual, slot->shown);
  gst_ek_clip_rect(&expected, slot->shown);
  return is_near(expected.x, expected.width, actual.x, actual.width) &&
         is_near(expected.y, expected.height, actual.y, actual.height);
}

static int find_own_region(const GstEkObject *seen, const UnpadSlot *slot, Source *source)
{
  const GArray *numbers = source->origin->objects;
  const guint count = numbers ? numbers->len : source->objects->len;

  for (guint i = source->next; i < count && source->n_misses < MAX_MISSES; i++) {
    const guint number = numbers ? g_array_index(numbers, guint, i) : i;
    const GstEkObject *own = &g_array_index(source->objects, GstEkObject, number);

    if (own->region && own->label == seen->label && lies_where(seen->box, own->box, slot)) {
      source->next = i + 1;
      return (int)number;
    }
  }
  source->n_misses++;
  return -1;
}

/* An element on the way may have dropped the meta, and the network have started a new one. */
static gboolean note_own_entry(UnpadResult *result, int slot, GstMeta *own, GstEkMovedEntry entry)
{
  GstEkDetection seen, original;

  if (!gst_ek_analytics_are_alike(own, entry.old_id, result->analytics, entry.new_id))
    return FALSE;
  if (gst_ek_detection(result->analytics, entry.new_id, &seen) &&
      gst_ek_detection(own, entry.old_id, &original) && gst_ek_box_area(seen.box) > 0 &&
      !lies_where(seen.box, original.box, &result->slots[slot]))
    return FALSE;
  result->own_entries[entry.new_id] = entry.old_id;
  result->entry_slots[entry.new_id] = slot;
  return TRUE;
}

static void find_own_entries(UnpadResult *result, int slot, const Source *source)
{
  const GArray *listed = source->origin->entries;

  if (listed && !listed->len)
    return;

  GstMeta *own = gst_ek_analytics_of(gst_sample_get_buffer(source->sample));
  for (guint i = 0; listed && i < listed->len; i++)
    note_own_entry(result, slot, own, g_array_index(listed, GstEkMovedEntry, i));

  /* Those that could not move have left no gap in the ids. */
  for (GstEkMovedEntry entry = {0}; !listed && entry.old_id < gst_ek_analytics_length(own);
       entry.old_id++)
    entry.new_id += note_own_entry(result, slot, own, entry);
}

/* A region and a detection may look like twins, though only one of them came along. */
static void add_sightings(UnpadResult *result, GstEkObject object, Source *sources)
{
  const int index = gst_ek_box_slot(object.box, result->slot_size.height, result->n_slots);
  const UnpadSlot *slot = &result->slots[index];

  if (!slot->shown.width)
    return;

  const int own = object.region ? find_own_region(&object, slot, &sources[index]) : -1;
  if (own >= 0) {
    g_array_append_vals(result->sightings, &(UnpadSighting){object, slot, own}, 1);
    object.region = NULL;
  }
  if (object.entry != GST_EK_NO_ENTRY && result->own_entries[object.entry] != GST_EK_NO_ENTRY)
    object.entry = GST_EK_NO_ENTRY;
  if (object.region || object.entry != GST_EK_NO_ENTRY)
    g_array_append_vals(result->sightings, &(UnpadSighting){object, slot, -1}, 1);
}

/* The result =================================================================================== */

static GstBuffer *copy_of_findings(GstBuffer *buffer)
{
  GstBuffer *copy = gst_buffer_new();
  GstMeta *analytics = gst_ek_analytics_of(buffer);
  gpointer state = NULL;

  if (gst_ek_analytics_length(analytics))
    gst_ek_copy_analytics(copy, analytics, buffer);
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered(
                           buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));) {
    const GstVideoRegionOfInterestMeta *region = (GstVideoRegionOfInterestMeta *)meta;

    gst_ek_region_add(copy, region, gst_ek_region_box(region));
  }
  return copy;
}

UnpadResult *unpad_result_new(GstBuffer *buffer, UnpadFrameFunc func, gpointer data)
{
  g_autoptr(UnpadResult) result = g_rc_box_new0(UnpadResult);
  g_autofree Source *sources = read_slots(result, buffer);

  if (!sources)
    return NULL;
  result->metas = copy_of_findings(buffer);
  result->edges = gst_ek_edge_source_of(buffer, result->n_slots);
  result->analytics = gst_ek_analytics_of(result->metas);
  result->relations = gst_ek_analytics_relations(result->analytics);

  const guint n_entries = gst_ek_analytics_length(result->analytics);
  result->own_entries = g_new(guint, n_entries);
  result->entry_slots = g_new0(int, n_entries);
  for (guint id = 0; id < n_entries; id++)
    result->own_entries[id] = GST_EK_NO_ENTRY;
  for (int i = 0; i < result->n_slots; i++) {
    if (!sources[i].sample)
      continue;
    sources[i].objects = func(sources[i].sample, i, data);
    if (n_entries && result->slots[i].shown.width)
      find_own_entries(result, i, &sources[i]);
  }

  g_autoptr(GArray) objects = gst_ek_objects_of(result->metas);
  result->sightings = g_array_sized_new(FALSE, FALSE, sizeof(UnpadSighting), objects->len);
  for (guint i = 0; i < objects->len; i++)
    add_sightings(result, g_array_index(objects, GstEkObject, i), sources);
  return g_steal_pointer(&result);
}

UnpadResult *unpad_result_ref(UnpadResult *result)
{
  return g_rc_box_acquire(result);
}

static void clear_result(gpointer data)
{
  UnpadResult *result = data;

  g_free(result->slots);
  g_free(result->own_entries);
  g_free(result->entry_slots);
  gst_clear_buffer(&result->metas);
  gst_ek_edge_source_clear(&result->edges);
  g_clear_pointer(&result->sightings, g_array_unref);
  g_clear_pointer(&result->relations, g_array_unref);
}

void unpad_result_unref(UnpadResult *result)
{
  g_rc_box_release_full(result, clear_result);
}
