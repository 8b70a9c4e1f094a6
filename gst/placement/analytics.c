/* Before 1.28 GStreamer can neither offset this meta nor merge two, and 1.28 distorts oriented
 * boxes. So each entry is read and added anew. */
#include "analytics.h"

#include <gst/analytics/analytics.h>
#include <math.h>

#include "draw.h"

#define USUAL_ENTRY_SIZE 64

/* Reading ====================================================================================== */

static GstAnalyticsRelationMeta *relations_of(GstMeta *meta)
{
  return (GstAnalyticsRelationMeta *)meta;
}

static gboolean is_detection(GstAnalyticsMtd *entry)
{
  return gst_analytics_mtd_get_mtd_type(entry) == gst_analytics_od_mtd_get_mtd_type();
}

static gboolean is_track(GstAnalyticsMtd *entry)
{
  return gst_analytics_mtd_get_mtd_type(entry) == gst_analytics_tracking_mtd_get_mtd_type();
}

GstMeta *gst_ek_analytics_of(GstBuffer *frame)
{
  return (GstMeta *)gst_buffer_get_analytics_relation_meta(frame);
}

guint gst_ek_analytics_length(GstMeta *meta)
{
  return meta ? (guint)gst_analytics_relation_get_length(relations_of(meta)) : 0;
}

gboolean gst_ek_detection(GstMeta *meta, guint id, GstEkDetection *detection)
{
  GstAnalyticsMtd entry = {id, relations_of(meta)};
  EkRect *rect = &detection->box.rect;
  gfloat angle = 0;

  if (id >= gst_ek_analytics_length(meta) || !is_detection(&entry))
    return FALSE;
#if GST_CHECK_VERSION(1, 26, 0)
  gst_analytics_od_mtd_get_oriented_location(&entry, &rect->x, &rect->y, &rect->width,
                                             &rect->height, &angle, &detection->confidence);
#else
  gst_analytics_od_mtd_get_location(&entry, &rect->x, &rect->y, &rect->width, &rect->height,
                                    &detection->confidence);
#endif
  detection->box.angle = isfinite(angle) ? angle : 0;
  detection->label = gst_analytics_od_mtd_get_obj_type(&entry);
  return TRUE;
}

gboolean gst_ek_analytics_mask(GstMeta *meta, guint id, EkRect *place)
{
#if GST_CHECK_VERSION(1, 26, 0)
  GstAnalyticsMtd entry = {id, relations_of(meta)};
  guint width, height;

  if (gst_analytics_mtd_get_mtd_type(&entry) != gst_analytics_segmentation_mtd_get_mtd_type())
    return FALSE;
  gst_buffer_unref(
      gst_analytics_segmentation_mtd_get_mask(&entry, &place->x, &place->y, &width, &height));
  place->width = (int)width;
  place->height = (int)height;
  return TRUE;
#else
  return FALSE;
#endif
}

/* A tracker may point from the track to its detection, or the other way. */
static gboolean are_related(GstAnalyticsRelationMeta *meta, guint a, guint b)
{
  return gst_analytics_relation_meta_get_relation(meta, a, b) ||
         gst_analytics_relation_meta_get_relation(meta, b, a);
}

static guint64 track_number(GstAnalyticsTrackingMtd *track)
{
  GstClockTime first_seen, last_seen;
  guint64 number;
  gboolean is_lost;

  gst_analytics_tracking_mtd_get_info(track, &number, &first_seen, &last_seen, &is_lost);
  return number;
}

gboolean gst_ek_analytics_track(GstMeta *meta, guint id, guint64 *track)
{
  const guint count = gst_ek_analytics_length(meta);

  for (GstAnalyticsMtd other = {0, relations_of(meta)}; other.id < count; other.id++) {
    if (are_related(other.meta, id, other.id) && is_track(&other)) {
      *track = track_number(&other);
      return TRUE;
    }
  }
  return FALSE;
}

gboolean gst_ek_analytics_are_alike(GstMeta *meta, guint id, GstMeta *other, guint other_id)
{
  GstAnalyticsMtd a = {id, relations_of(meta)}, b = {other_id, relations_of(other)};
  EkRect place;

  if (id >= gst_ek_analytics_length(meta) || other_id >= gst_ek_analytics_length(other) ||
      gst_analytics_mtd_get_mtd_type(&a) != gst_analytics_mtd_get_mtd_type(&b) ||
      gst_analytics_mtd_get_size(&a) != gst_analytics_mtd_get_size(&b))
    return FALSE;
  if (is_detection(&a))
    return gst_analytics_od_mtd_get_obj_type(&a) == gst_analytics_od_mtd_get_obj_type(&b);
  if (is_track(&a))
    return track_number(&a) == track_number(&b);

  const GstAnalyticsMtdImpl *type = (gpointer)gst_analytics_mtd_get_mtd_type(&a);
  return gst_ek_analytics_mask(meta, id, &place) || !type || type->mtd_meta_transform ||
         memcmp(gst_analytics_relation_meta_get_mtd_data(a.meta, id),
                gst_analytics_relation_meta_get_mtd_data(b.meta, other_id),
                gst_analytics_mtd_get_size(&a)) == 0;
}

GArray *gst_ek_analytics_relations(GstMeta *meta)
{
  GArray *relations = g_array_new(FALSE, FALSE, sizeof(GstEkRelation));
  const guint count = gst_ek_analytics_length(meta);
  GstAnalyticsMtd other;

  for (guint id = 0; id < count; id++) {
    for (gpointer state = NULL; gst_analytics_relation_meta_get_direct_related(
             relations_of(meta), id, GST_ANALYTICS_REL_TYPE_ANY, GST_ANALYTICS_MTD_TYPE_ANY, &state,
             &other);) {
      const GstEkRelation relation = {
          id, other.id, gst_analytics_relation_meta_get_relation(other.meta, id, other.id)};

      g_array_append_val(relations, relation);
    }
  }
  return relations;
}

/* Entries ====================================================================================== */

/* A buffer from a pool keeps its emptied meta, which does not tell how much room it has. */
void gst_ek_analytics_reserve(GstBuffer *output, gsize count)
{
  const GQuark key = g_quark_from_static_string("edgekit-analytics-room");
  const gsize room = GPOINTER_TO_SIZE(gst_mini_object_get_qdata(GST_MINI_OBJECT(output), key));
  const gsize wanted = count + count / 8 + 8;
  GstAnalyticsRelationMetaInitParams params = {wanted, wanted * USUAL_ENTRY_SIZE};
  GstMeta *kept = (GstMeta *)gst_buffer_get_analytics_relation_meta(output);

  if (kept && room >= count && room <= 2 * wanted)
    return;
  if (kept)
    gst_buffer_remove_meta(output, kept);
  if (count == 0)
    return;
  gst_buffer_add_analytics_relation_meta_full(output, &params);
  gst_mini_object_set_qdata(GST_MINI_OBJECT(output), key, GSIZE_TO_POINTER(wanted), NULL);
}

/* A buffer may have very many metas, so the two are looked up once. */
typedef struct {
  GstBuffer *output, *input;
  GstAnalyticsRelationMeta *to, *from;
  const GstEkMove *move;
} Transfer;

static Transfer transfer_of(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                            const GstEkMove *move)
{
  return (Transfer){output, input, gst_buffer_add_analytics_relation_meta(output),
                    (GstAnalyticsRelationMeta *)meta, move};
}

guint gst_ek_analytics_add_detection(GstMeta *meta, const GstEkDetection *detection)
{
  GstAnalyticsMtd added = {.id = GST_EK_NO_ENTRY};

#if GST_CHECK_VERSION(1, 26, 0)
  const EkRect rect = detection->box.rect;

  gst_analytics_relation_meta_add_oriented_od_mtd(
      relations_of(meta), detection->label, rect.x, rect.y, rect.width, rect.height,
      (gfloat)detection->box.angle, detection->confidence, &added);
#else
  const EkRect rect = gst_ek_box_bounds(detection->box);

  gst_analytics_relation_meta_add_od_mtd(relations_of(meta), detection->label, rect.x, rect.y,
                                         rect.width, rect.height, detection->confidence, &added);
#endif
  return added.id;
}

#if GST_CHECK_VERSION(1, 26, 0)
/* A mask has no angle, so it cannot follow every move. */
static gboolean add_mask(GstAnalyticsRelationMeta *to, GstAnalyticsSegmentationMtd *entry,
                         const GstEkMove *move, GstAnalyticsMtd *added)
{
  if (!gst_ek_affine_keeps_axes(gst_ek_move_affine(move)))
    return FALSE;

  /* No call gives the type, which is the first of the entry's fields. */
  const GstSegmentationType *type =
      gst_analytics_relation_meta_get_mtd_data(entry->meta, entry->id);
  const gsize count = gst_analytics_segmentation_mtd_get_region_count(entry);
  g_autofree guint *ids = g_new(guint, count + 1);
  guint width, height;
  int x, y;
  GstBuffer *mask = gst_analytics_segmentation_mtd_get_mask(entry, &x, &y, &width, &height);
  const EkRect place = gst_ek_move_rect(move, (EkRect){x, y, (int)width, (int)height});

  if (move->mapping.orientation) {
    g_autoptr(GstBuffer) stored = mask;

    mask = gst_ek_turn_image(stored, move->mapping.orientation);
    if (!mask)
      return FALSE;
  }
  for (gsize i = 0; i < count; i++)
    ids[i] = gst_analytics_segmentation_mtd_get_region_id(entry, i);
  return gst_analytics_relation_meta_add_segmentation_mtd(
      to, mask, *type, count, ids, place.x, place.y, place.width, place.height, added);
}
#endif

/* A type that adjusts its entries knows this move from 1.28 on, and may refuse it. */
static gboolean adjust(const Transfer *transfer, const GstAnalyticsMtdImpl *type,
                       GstAnalyticsMtd *added)
{
#if GST_CHECK_VERSION(1, 28, 0)
  GstVideoMetaTransformMatrix matrix = gst_ek_move_matrix(transfer->move);

  return type->mtd_meta_transform(transfer->output, added, transfer->input,
                                  gst_video_meta_transform_matrix_get_quark(), &matrix);
#else
  return FALSE;
#endif
}

/* As the meta itself does it: the bytes are copied, and then the type may adjust them. */
static gboolean add_copy(const Transfer *transfer, GstAnalyticsMtd *entry, GstAnalyticsMtd *added)
{
  const GstAnalyticsMtdImpl *type = (gpointer)gst_analytics_mtd_get_mtd_type(entry);
  const gsize size = gst_analytics_mtd_get_size(entry);
  gpointer bytes = gst_analytics_relation_meta_add_mtd(transfer->to, type, size, added);

  memcpy(bytes, gst_analytics_relation_meta_get_mtd_data(entry->meta, entry->id), size);
  if (!type->mtd_meta_transform || adjust(transfer, type, added))
    return TRUE;
  memset(bytes, 0, size); /* it holds no references */
  return FALSE;
}

/* No entry can be removed, so one that may be refused is tried elsewhere first. */
static gboolean can_copy(const Transfer *transfer, GstAnalyticsMtd *entry)
{
  const GstAnalyticsMtdImpl *type = (gpointer)gst_analytics_mtd_get_mtd_type(entry);
  GstAnalyticsMtd added;

  if (!type || !type->mtd_meta_transform)
    return type != NULL;

  g_autoptr(GstBuffer) scratch = gst_buffer_new();
  const Transfer trial =
      transfer_of(scratch, (GstMeta *)transfer->from, transfer->input, transfer->move);
  return add_copy(&trial, entry, &added);
}

static guint move_entry(const Transfer *transfer, guint id)
{
  GstAnalyticsMtd entry = {id, transfer->from}, added;
  GstEkDetection detection;

  if (gst_ek_detection((GstMeta *)transfer->from, id, &detection)) {
    gst_ek_move_box(transfer->move, &detection.box);
    return gst_ek_analytics_add_detection((GstMeta *)transfer->to, &detection);
  }
#if GST_CHECK_VERSION(1, 26, 0)
  if (gst_analytics_mtd_get_mtd_type(&entry) == gst_analytics_segmentation_mtd_get_mtd_type())
    return add_mask(transfer->to, &entry, transfer->move, &added) ? added.id : GST_EK_NO_ENTRY;
#endif
  return can_copy(transfer, &entry) && add_copy(transfer, &entry, &added) ? added.id
                                                                          : GST_EK_NO_ENTRY;
}

guint gst_ek_analytics_move_entry(GstBuffer *output, GstMeta *to, GstBuffer *input, GstMeta *meta,
                                  guint id, const GstEkMove *move)
{
  return move_entry(&(Transfer){output, input, relations_of(to), relations_of(meta), move}, id);
}

/* Relations ==================================================================================== */

void gst_ek_analytics_relate(GstMeta *meta, GstEkRelation relation)
{
  if (relation.from == GST_EK_NO_ENTRY || relation.to == GST_EK_NO_ENTRY)
    return;
  relation.types |=
      gst_analytics_relation_meta_get_relation(relations_of(meta), relation.from, relation.to);
  gst_analytics_relation_meta_set_relation(relations_of(meta), relation.types, relation.from,
                                           relation.to);
}

void gst_ek_analytics_set_parent(GstMeta *meta, guint id, guint parent)
{
  GstEkDetection detection;

  if (!gst_ek_detection(meta, id, &detection)) {
    gst_ek_analytics_relate(meta, (GstEkRelation){parent, id, GST_ANALYTICS_REL_TYPE_RELATE_TO});
    return;
  }
  gst_ek_analytics_relate(meta, (GstEkRelation){parent, id, GST_ANALYTICS_REL_TYPE_CONTAIN});
  gst_ek_analytics_relate(meta, (GstEkRelation){id, parent, GST_ANALYTICS_REL_TYPE_IS_PART_OF});
}

gboolean gst_ek_relation_contains(GstEkRelation relation)
{
  return (relation.types & GST_ANALYTICS_REL_TYPE_CONTAIN) != 0;
}

gboolean gst_ek_relation_is_part(GstEkRelation relation)
{
  return (relation.types & GST_ANALYTICS_REL_TYPE_IS_PART_OF) != 0;
}

guint *gst_ek_analytics_move_all(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                                 const GstEkMove *move)
{
  const Transfer transfer = transfer_of(output, meta, input, move);
  const guint count = gst_ek_analytics_length(meta);
  g_autoptr(GArray) relations = gst_ek_analytics_relations(meta);
  guint *new_ids = g_new0(guint, count + 1);

  for (guint id = 0; id < count; id++)
    new_ids[id] = move_entry(&transfer, id);
  for (guint i = 0; i < relations->len; i++) {
    const GstEkRelation old = g_array_index(relations, GstEkRelation, i);

    gst_ek_analytics_relate((GstMeta *)transfer.to,
                            (GstEkRelation){new_ids[old.from], new_ids[old.to], old.types});
  }
  return new_ids;
}

static void append_details(GstAnalyticsRelationMeta *meta, GArray *entries)
{
  const guint n_detections = entries->len, count = gst_ek_analytics_length((GstMeta *)meta);

  for (GstAnalyticsMtd other = {0, meta}; other.id < count; other.id++) {
    guint i = 0;

    while (i < n_detections &&
           !are_related(meta, g_array_index(entries, GstEkMovedEntry, i).old_id, other.id))
      i++;
    if (i < n_detections && !is_detection(&other))
      g_array_append_vals(entries, &(GstEkMovedEntry){.old_id = other.id}, 1);
  }
}

void gst_ek_analytics_move_some(GstBuffer *output, GstMeta *meta, GstBuffer *input, GArray *entries,
                                gboolean with_details, const GstEkMove *move)
{
  const Transfer transfer = transfer_of(output, meta, input, move);

  if (with_details)
    append_details(transfer.from, entries);

  GstEkMovedEntry *moved = (GstEkMovedEntry *)entries->data;
  for (guint i = 0; i < entries->len; i++)
    moved[i].new_id = move_entry(&transfer, moved[i].old_id);
  for (guint i = 0; i < entries->len; i++) {
    for (guint j = 0; j < entries->len; j++) {
      const guint types =
          gst_analytics_relation_meta_get_relation(transfer.from, moved[i].old_id, moved[j].old_id);

      if (types)
        gst_ek_analytics_relate((GstMeta *)transfer.to,
                                (GstEkRelation){moved[i].new_id, moved[j].new_id, types});
    }
  }
}
