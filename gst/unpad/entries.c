/* A detection goes to the frame that it lies in, and a detail goes where its detection goes. */
#include "entries.h"

#include "common/meta.h"

/* A detail takes the highest of those that it is related to. */
typedef enum {
  UNDECIDED,
  LEFT_OUT,
  TAKEN,
} Fate;

/* Of an entry of a result. */
typedef struct {
  Fate fate;
  gboolean is_settled; /* it is a detection, or the frame's own */
  gboolean is_loose;   /* nothing but its slot says what it is about */
  const UnpadSlot *slot;
  UnpadFinding *finding; /* or NULL */
  guint id;              /* on the frame, or GST_EK_NO_ENTRY */
} Entry;

/* Fates ======================================================================================== */

static gboolean pass_on(Entry *to, const Entry *from)
{
  if (to->is_settled || to->fate >= from->fate)
    return FALSE;
  to->fate = from->fate;
  to->slot = from->slot;
  return TRUE;
}

static void spread_fates(Entry *entries, const GArray *relations)
{
  for (gboolean changed = TRUE; changed;) {
    changed = FALSE;
    for (guint i = 0; i < relations->len; i++) {
      const GstEkRelation relation = g_array_index(relations, GstEkRelation, i);

      changed |= pass_on(&entries[relation.to], &entries[relation.from]);
      changed |= pass_on(&entries[relation.from], &entries[relation.to]);
    }
  }
}

/* The one slot that has a picture, or else the first if all are of one frame. It sets `is_only`. */
static const UnpadSlot *slot_for_the_rest(const UnpadResult *result, gboolean *is_only)
{
  const UnpadSlot *first = NULL;

  *is_only = TRUE;
  for (const UnpadSlot *slot = result->slots; slot < result->slots + result->n_slots; slot++) {
    if (!slot->shown.width)
      continue;
    if (first && first->serial != slot->serial)
      return NULL;
    *is_only = !first;
    first = first ? first : slot;
  }
  return first;
}

static Fate fate_in(const UnpadSlot *slot, const UnpadTarget *target)
{
  return slot && slot->serial == target->serial && slot->shown.width ? TAKEN : LEFT_OUT;
}

/* For details that belong to no detection: a mask of a whole picture, or its class. */
static void place_the_rest(Entry *entries, const UnpadResult *result, const UnpadTarget *target)
{
  const guint count = gst_ek_analytics_length(result->analytics);
  gboolean is_only;
  const UnpadSlot *usual = slot_for_the_rest(result, &is_only);
  GstEkBox mask = {0};

  for (guint id = 0; id < count; id++) {
    if (entries[id].fate || !gst_ek_analytics_mask(result->analytics, id, &mask.rect))
      continue;
    entries[id].slot =
        &result->slots[gst_ek_box_slot(mask, result->slot_size.height, result->n_slots)];
    entries[id].fate = fate_in(entries[id].slot, target);
    entries[id].is_loose = TRUE;
  }
  spread_fates(entries, result->relations);
  for (guint id = 0; id < count; id++)
    if (!entries[id].fate)
      entries[id] = (Entry){fate_in(usual, target), FALSE, is_only, usual, .id = GST_EK_NO_ENTRY};
}

static gboolean is_from(const UnpadFinding *finding, const UnpadResult *result)
{
  const guintptr offset = (guintptr)finding->sighting - (guintptr)result->sightings->data;

  return offset < result->sightings->len * sizeof(UnpadSighting);
}

/* The result's findings start at *next, which moves past them. */
static Entry *decide(const UnpadResult *result, const UnpadTarget *target, guint *next)
{
  const guint count = gst_ek_analytics_length(result->analytics);
  Entry *entries = g_new0(Entry, count + 1);
  GstEkDetection unused;

  for (guint id = 0; id < count; id++) {
    const UnpadSlot *slot = &result->slots[result->entry_slots[id]];
    const gboolean came_along = result->own_entries[id] != GST_EK_NO_ENTRY;
    const gboolean is_settled = came_along || gst_ek_detection(result->analytics, id, &unused);

    entries[id] =
        came_along && fate_in(slot, target) == TAKEN
            ? (Entry){TAKEN, TRUE, .slot = slot, .id = result->own_entries[id]}
            : (Entry){is_settled ? LEFT_OUT : UNDECIDED, is_settled, .id = GST_EK_NO_ENTRY};
  }
  for (; *next < target->findings->len && is_from(unpad_finding(target, *next), result); ++*next) {
    UnpadFinding *finding = unpad_finding(target, *next);
    const UnpadSighting *seen = finding->sighting;

    if (seen->object.entry != GST_EK_NO_ENTRY)
      entries[seen->object.entry] = (Entry){finding->keeper == finding ? TAKEN : LEFT_OUT,
                                            TRUE,
                                            FALSE,
                                            seen->slot,
                                            finding,
                                            finding->keeper->entry};
  }
  spread_fates(entries, result->relations);
  place_the_rest(entries, result, target);
  return entries;
}

/* Writing ====================================================================================== */

static guint move_detail(const UnpadTarget *target, GstMeta *to, const UnpadResult *result,
                         guint id, const UnpadSlot *slot)
{
  const GstEkMapping mapping = {slot->shown,
                                gst_ek_affine_orientation(gst_ek_affine_invert(slot->to_frame)),
                                gst_ek_affine_rect(slot->to_frame, slot->shown), 0};
  GstVideoInfo placed = *target->info;

  placed.width = result->slot_size.width;
  placed.height = result->n_slots * result->slot_size.height;
  return gst_ek_analytics_move_entry(target->output, to, result->metas, result->analytics, id,
                                     &(GstEkMove){&placed, target->info, mapping,
                                                  gst_ek_whole_frame(target->info),
                                                  .exact = &slot->to_frame});
}

/* The crop's detection, or GST_EK_NO_ENTRY. */
static guint parent_in(const UnpadSlot *slot, const UnpadTarget *target)
{
  return slot->crop < 0 ? GST_EK_NO_ENTRY : unpad_own_object(target, slot->crop)->entry;
}

static void copy_relation(GstMeta *to, GstEkRelation relation, const Entry *entries)
{
  const Entry *from = &entries[relation.from], *other = &entries[relation.to];
  const Entry *child = gst_ek_relation_contains(relation)  ? other
                       : gst_ek_relation_is_part(relation) ? from
                                                           : NULL;

  if (from->id == GST_EK_NO_ENTRY || other->id == GST_EK_NO_ENTRY ||
      (from->id == other->id && from != other))
    return;
  gst_ek_analytics_relate(to, (GstEkRelation){from->id, other->id, relation.types});
  if (child && child->finding && from->is_settled && other->is_settled)
    child->finding->has_parent = TRUE;
}

static void add_details(const UnpadTarget *target, GstMeta *to, const UnpadResult *result,
                        guint *next)
{
  const guint count = gst_ek_analytics_length(result->analytics);
  g_autofree Entry *entries = decide(result, target, next);

  for (guint id = 0; id < count; id++) {
    Entry *entry = &entries[id];

    if (entry->is_settled || entry->fate != TAKEN)
      continue;
    entry->id = move_detail(target, to, result, id, entry->slot);
    if (entry->is_loose)
      gst_ek_analytics_set_parent(to, entry->id, parent_in(entry->slot, target));
  }
  for (guint i = 0; i < result->relations->len; i++)
    copy_relation(to, g_array_index(result->relations, GstEkRelation, i), entries);
}

/* At most that many go to the frame. */
static gsize count_new_entries(const UnpadTarget *target)
{
  gsize count = 0;

  for (guint r = 0; r < target->results->len; r++) {
    const UnpadResult *result = target->results->pdata[r];

    for (guint id = 0; id < gst_ek_analytics_length(result->analytics); id++)
      count += result->own_entries[id] == GST_EK_NO_ENTRY;
  }
  return count;
}

/* A meta cannot be told to grow, so it is replaced with a larger one. */
static GstMeta *make_room(GstBuffer *output, gsize count)
{
  GstMeta *own = gst_ek_analytics_of(output);
  g_autoptr(GstBuffer) store = gst_buffer_new();

  if (count == 0)
    return own;
  if (own) {
    gst_ek_copy_analytics(store, own, output);
    gst_buffer_remove_meta(output, own);
  }
  gst_ek_analytics_reserve(output, gst_ek_analytics_count(store) + count);
  if (gst_ek_analytics_count(store))
    gst_ek_copy_analytics(output, gst_ek_analytics_of(store), store);
  return gst_ek_analytics_of(output);
}

void unpad_add_entries(const UnpadTarget *target)
{
  GstMeta *to = make_room(target->output, count_new_entries(target));
  guint next = 0;

  if (!to)
    return;
  for (guint i = 0; i < target->findings->len; i++) {
    UnpadFinding *finding = unpad_finding(target, i);
    const GstEkObject *seen = &finding->sighting->object;

    if (seen->entry != GST_EK_NO_ENTRY && finding->keeper == finding)
      finding->entry = gst_ek_analytics_add_detection(
          to, &(GstEkDetection){finding->box, seen->label, (float)seen->confidence});
  }
  for (guint i = 0; i < target->results->len; i++)
    add_details(target, to, target->results->pdata[i], &next);
  for (guint i = 0; i < target->findings->len; i++) {
    const UnpadFinding *finding = unpad_finding(target, i);

    if (!finding->has_parent)
      gst_ek_analytics_set_parent(to, finding->entry, parent_in(finding->slot, target));
  }
}
