/* Before 1.28 GStreamer can neither offset this meta nor merge two, and 1.28 distorts oriented
 * boxes. So each entry is read and added anew. */
#include "analytics.h"

#include <gst/analytics/analytics.h>
#include <math.h>

#include "draw.h"

#define LEFT_OUT G_MAXUINT
#define USUAL_ENTRY_SIZE 64

static gboolean is_detection(GstAnalyticsMtd *entry)
{
  return gst_analytics_mtd_get_mtd_type(entry) == gst_analytics_od_mtd_get_mtd_type();
}

static EkRect upright_box(GstAnalyticsODMtd *detection, gfloat *confidence)
{
  EkRect box;

  gst_analytics_od_mtd_get_location(detection, &box.x, &box.y, &box.width, &box.height, confidence);
  return box;
}

GstMeta *gst_ek_analytics_of(GstBuffer *frame)
{
  return (GstMeta *)gst_buffer_get_analytics_relation_meta(frame);
}

gboolean gst_ek_detection(GstMeta *meta, guint id, GstEkDetection *detection)
{
  GstAnalyticsMtd entry = {id, (GstAnalyticsRelationMeta *)meta};
  gfloat confidence;

  if (id >= gst_analytics_relation_get_length(entry.meta) || !is_detection(&entry))
    return FALSE;
  *detection =
      (GstEkDetection){upright_box(&entry, &confidence), gst_analytics_od_mtd_get_obj_type(&entry)};
  return TRUE;
}

gsize gst_ek_analytics_count(GstBuffer *frame)
{
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta(frame);
  return meta ? gst_analytics_relation_get_length(meta) : 0;
}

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

/* Entries ====================================================================================== */

#if GST_CHECK_VERSION(1, 26, 0)
/* The box turns about its centre. A stretch would shear it, so it keeps its area, and the direction
 * of its width. No rectangle is left of a cut, so it stays whole. FALSE if it is not turned. */
static gboolean add_oriented(GstAnalyticsRelationMeta *to, GstAnalyticsODMtd *detection,
                             const GstEkMove *move, GstAnalyticsMtd *added)
{
  const GstEkAffine map = gst_ek_move_affine(move);
  gfloat angle, confidence;
  EkRect box;

  gst_analytics_od_mtd_get_oriented_location(detection, &box.x, &box.y, &box.width, &box.height,
                                             &angle, &confidence);
  if (angle == 0 || !isfinite(angle))
    return FALSE;

  const double run = map.xx * cos((double)angle) + map.xy * sin((double)angle);
  const double rise = map.yx * cos((double)angle) + map.yy * sin((double)angle);
  const double area = fabs(map.xx * map.yy - map.xy * map.yx);
  const int width = gst_ek_round_position(box.width * hypot(run, rise));
  const int height = gst_ek_round_position(box.height * area / hypot(run, rise));
  const gboolean keeps_angles = map.xx == map.yy && map.xx > 0 && map.xy == 0;
  double x = box.x + box.width / 2.0, y = box.y + box.height / 2.0;

  gst_ek_affine_point(map, &x, &y);
  return gst_analytics_relation_meta_add_oriented_od_mtd(
      to, gst_analytics_od_mtd_get_obj_type(detection), gst_ek_round_position(x - width / 2.0),
      gst_ek_round_position(y - height / 2.0), width, height,
      keeps_angles ? angle : (gfloat)atan2(rise, run), confidence, added);
}

static gboolean add_mask(GstAnalyticsRelationMeta *to, GstAnalyticsSegmentationMtd *entry,
                         const GstEkMove *move, GstAnalyticsMtd *added)
{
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

static gboolean add_detection(GstAnalyticsRelationMeta *to, GstAnalyticsODMtd *detection,
                              const GstEkMove *move, GstAnalyticsMtd *added)
{
  gfloat confidence;
  EkRect box = gst_ek_move_rect(move, upright_box(detection, &confidence));
  G_GNUC_UNUSED const gboolean is_inside = gst_ek_clip_rect(&box, move->bounds);

#if GST_CHECK_VERSION(1, 26, 0)
  if (is_inside && add_oriented(to, detection, move, added))
    return TRUE;
#endif
  return gst_analytics_relation_meta_add_od_mtd(to, gst_analytics_od_mtd_get_obj_type(detection),
                                                box.x, box.y, box.width, box.height, confidence,
                                                added);
}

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

static gboolean add_entry(const Transfer *transfer, GstAnalyticsMtd *entry, GstAnalyticsMtd *added)
{
  if (is_detection(entry))
    return add_detection(transfer->to, entry, transfer->move, added);
#if GST_CHECK_VERSION(1, 26, 0)
  if (gst_analytics_mtd_get_mtd_type(entry) == gst_analytics_segmentation_mtd_get_mtd_type())
    return add_mask(transfer->to, entry, transfer->move, added);
#endif
  return can_copy(transfer, entry) && add_copy(transfer, entry, added);
}

/* Relations ==================================================================================== */

typedef struct {
  guint old_id, new_id;
} Moved;

static Moved move_entry(const Transfer *transfer, guint id)
{
  GstAnalyticsMtd entry = {id, transfer->from}, added;
  return (Moved){id, add_entry(transfer, &entry, &added) ? added.id : LEFT_OUT};
}

static void copy_relation(const Transfer *transfer, Moved first, Moved second)
{
  const GstAnalyticsRelTypes types =
      gst_analytics_relation_meta_get_relation(transfer->from, first.old_id, second.old_id);

  if (first.new_id != LEFT_OUT && second.new_id != LEFT_OUT)
    gst_analytics_relation_meta_set_relation(transfer->to, types, first.new_id, second.new_id);
}

static gboolean next_related(GstAnalyticsRelationMeta *meta, guint id, gpointer *state,
                             GstAnalyticsMtd *related)
{
  return gst_analytics_relation_meta_get_direct_related(meta, id, GST_ANALYTICS_REL_TYPE_ANY,
                                                        GST_ANALYTICS_MTD_TYPE_ANY, state, related);
}

guint *gst_ek_analytics_move_all(GstBuffer *output, GstMeta *meta, GstBuffer *input,
                                 const GstEkMove *move)
{
  const Transfer transfer = transfer_of(output, meta, input, move);
  const guint count = (guint)gst_analytics_relation_get_length(transfer.from);
  guint *new_ids = g_new(guint, count);
  GstAnalyticsMtd related;

  for (guint id = 0; id < count; id++)
    new_ids[id] = move_entry(&transfer, id).new_id;
  for (guint id = 0; id < count; id++)
    for (gpointer state = NULL; next_related(transfer.from, id, &state, &related);)
      copy_relation(&transfer, (Moved){id, new_ids[id]}, (Moved){related.id, new_ids[related.id]});
  return new_ids;
}

/* A tracker may point from the track to its detection, or the other way. */
static gboolean are_related(GstAnalyticsRelationMeta *meta, guint a, guint b)
{
  return gst_analytics_relation_meta_get_relation(meta, a, b) ||
         gst_analytics_relation_meta_get_relation(meta, b, a);
}

guint gst_ek_analytics_move_one(GstBuffer *output, GstMeta *meta, GstBuffer *input, guint id,
                                gboolean with_details, const GstEkMove *move)
{
  const Transfer transfer = transfer_of(output, meta, input, move);
  const Moved detection = move_entry(&transfer, id);
  const guint count = with_details ? (guint)gst_analytics_relation_get_length(transfer.from) : 0;

  for (GstAnalyticsMtd related = {0, transfer.from}; related.id < count; related.id++) {
    if (!are_related(transfer.from, id, related.id) || is_detection(&related))
      continue;
    const Moved detail = move_entry(&transfer, related.id);

    copy_relation(&transfer, detection, detail);
    copy_relation(&transfer, detail, detection);
  }
  return detection.new_id;
}
