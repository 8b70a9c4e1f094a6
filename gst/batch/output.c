#include "output.h"

#include <math.h>

#include "common/caps.h"
#include "common/log.h"
#include "layout.h"
#include "metas.h"

/* Where a slot's picture came from. */
typedef struct {
  GstPad *pad; /* NULL for an empty slot */
  GstEkAffine to_source;
} Picture;

/* The caps for the batch, which gets its size; or NULL. */
static GstCaps *plan_caps(GstPad *srcpad, GstEkBatch *batch, gboolean *converts, GError **error)
{
  g_auto(GstEkTarget) target = {0};

  if (!gst_ek_layout_target(batch, srcpad, &target, error) ||
      !gst_ek_layout_slots(batch, &target, error))
    return NULL;
  *converts = target.format != GST_VIDEO_FORMAT_UNKNOWN;
  return gst_ek_target_caps(&target, batch->slot_size, batch->count, FALSE, error);
}

static void take_caps(GstEkOutput *output, const GstEkBatch *batch, GstCaps *caps,
                      gboolean converts)
{
  GST_EK_DEBUG(batch->element, "%d slots of %dx%d give caps %" GST_PTR_FORMAT, batch->count,
               batch->slot_size.width, batch->slot_size.height, caps);
  GST_OBJECT_LOCK(output->srcpad);
  gst_caps_replace(&output->caps, caps);
  gst_ek_parse_caps(&output->info, caps);
  output->count = batch->count;
  output->converts = converts;
  GST_OBJECT_UNLOCK(output->srcpad);
  output->room = batch->room;
  g_clear_pointer(&output->refusal, g_free);
}

static GstEkSize slot_size(const GstEkOutput *output)
{
  return (GstEkSize){output->info.width, output->info.height / output->count};
}

static gboolean fits_old_format(const GstEkOutput *output, const GstEkBatch *batch)
{
  const GstEkPlacement *placement = &batch->placement;
  const GstVideoFormat old = GST_VIDEO_INFO_FORMAT(&output->info);

  if (placement->format_name && output->converts)
    return !placement->format || placement->format == old;
  for (const GstEkSlot *slot = batch->slots; slot < batch->slots + batch->count; slot++)
    if (slot->input->caps &&
        (slot->input->info.finfo != output->info.finfo ||
         gst_ek_transfer(&slot->input->info) != gst_ek_transfer(&output->info)))
      return FALSE;
  return !placement->format_name || (!placement->format && !gst_ek_has_range(&placement->range));
}

static gboolean fits_old_caps(const GstEkOutput *output, const GstEkBatch *batch)
{
  return output->caps && output->count == batch->count && fits_old_format(output, batch) &&
         gst_ek_caps_are_cuda(output->caps) ==
             gst_ek_caps_are_cuda(gst_ek_batch_first_input(batch)->input->caps) &&
         gst_ek_peer_takes(output->srcpad, output->caps);
}

/* A new setting that brings a new refusal is to blame for it, and fails so that it is undone. */
static gboolean keep_old_caps(GstEkOutput *output, const GstEkBatch *batch, const GError *refusal)
{
  const gboolean is_new = g_strcmp0(refusal->message, output->refusal) != 0;

  if ((is_new && gst_ek_properties_need_negotiation(output->properties)) ||
      !fits_old_caps(output, batch))
    return FALSE;
  output->room = slot_size(output);
  if (is_new)
    GST_EK_WARNING(batch->element, CORE, NEGOTIATION, "The old caps stay, with slots of %dx%d. %s",
                   output->room.width, output->room.height, refusal->message);
  g_free(output->refusal);
  output->refusal = g_strdup(refusal->message);
  return TRUE;
}

gboolean gst_ek_output_agree(GstEkOutput *output, GstEkBatch *batch, GError **error)
{
  g_autoptr(GError) refusal = NULL;
  gboolean converts = FALSE;

  if (!gst_ek_layout_check_inputs(batch, error))
    return FALSE;

  g_autoptr(GstCaps) caps = plan_caps(output->srcpad, batch, &converts, &refusal);
  const GstVideoInfo *info = caps ? &batch->info : output->caps ? &output->info : NULL;

  if (info && !gst_ek_settings_check_color(output->properties->active, info, error))
    return FALSE;
  if (caps)
    take_caps(output, batch, caps, converts);
  if (caps || keep_old_caps(output, batch, refusal))
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&refusal));
  return FALSE;
}

gboolean gst_ek_output_would_agree(GstEkOutput *output, GstEkBatch *batch, GError **error)
{
  g_autoptr(GError) refusal = NULL;
  gboolean converts = FALSE;

  if (!gst_ek_layout_check_inputs(batch, error))
    return FALSE;

  GST_OBJECT_LOCK(output->srcpad);
  g_autoptr(GstCaps) old_caps = output->caps ? gst_caps_ref(output->caps) : NULL;
  const GstEkOutput old = {output->srcpad, .caps = old_caps, .info = output->info,
                           .count = output->count, .converts = output->converts};
  GST_OBJECT_UNLOCK(output->srcpad);

  g_autoptr(GstCaps) caps = plan_caps(output->srcpad, batch, &converts, &refusal);
  if (caps)
    return gst_ek_peer_would_start(output->srcpad, caps, batch->count, error);
  if (fits_old_caps(&old, batch))
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&refusal));
  return FALSE;
}

void gst_ek_output_size_batch(const GstEkOutput *output, GstEkBatch *batch)
{
  batch->info = output->info;
  batch->slot_size = slot_size(output);
  batch->room = output->room;
}

gboolean gst_ek_output_answer_query(GstEkOutput *output, GstQuery *query)
{
  GST_OBJECT_LOCK(output->srcpad);
  const gint height = output->info.height, count = output->count;
  GST_OBJECT_UNLOCK(output->srcpad);

  return gst_ek_answer_slots_query(query, height, count);
}

static void clear_picture(gpointer picture)
{
  gst_clear_object(&((Picture *)picture)->pad);
}

static void replace_pictures(GstEkOutput *output, GArray *pictures)
{
  GST_OBJECT_LOCK(output->srcpad);
  G_GNUC_UNUSED g_autoptr(GArray) old = output->pictures;
  output->pictures = pictures;
  GST_OBJECT_UNLOCK(output->srcpad);
}

void gst_ek_output_note_pictures(GstEkOutput *output, const GstEkBatch *batch)
{
  GArray *pictures = g_array_sized_new(FALSE, TRUE, sizeof(Picture), batch->count);

  g_array_set_clear_func(g_array_set_size(pictures, batch->count), clear_picture);
  for (gint i = 0; i < batch->count; i++) {
    const GstEkMove move = gst_ek_slot_move(batch, i, &output->info);

    if (batch->slots[i].frame)
      g_array_index(pictures, Picture, i) =
          (Picture){gst_object_ref(batch->slots[i].pad), gst_ek_mapping_to_source(&move.mapping)};
  }
  replace_pictures(output, pictures);
}

gboolean gst_ek_output_send_pointer(GstEkOutput *output, GstEvent *event, gboolean *sent)
{
  g_autoptr(GstPad) pad = NULL;
  double x, y;

  if (GST_EVENT_TYPE(event) != GST_EVENT_NAVIGATION ||
      !gst_navigation_event_get_coordinates(event, &x, &y))
    return FALSE;

  GST_OBJECT_LOCK(output->srcpad);
  if (output->pictures) {
    const guint count = output->pictures->len;
    const guint index = (guint)fmin(fmax(y * count / output->info.height, 0), count - 1);
    const Picture *picture = &g_array_index(output->pictures, Picture, index);

    pad = picture->pad ? gst_object_ref(picture->pad) : NULL;
    event = gst_ek_affine_pointer(picture->to_source, event);
  }
  GST_OBJECT_UNLOCK(output->srcpad);

  *sent = pad && gst_pad_push_event(pad, gst_event_ref(event));
  gst_event_unref(event);
  return TRUE;
}

void gst_ek_output_reset(GstEkOutput *output)
{
  replace_pictures(output, NULL);
  g_clear_pointer(&output->refusal, g_free);
  GST_OBJECT_LOCK(output->srcpad);
  gst_clear_caps(&output->caps);
  output->count = 0;
  GST_OBJECT_UNLOCK(output->srcpad);
}
