#include "output.h"

#include "common/caps.h"
#include "common/log.h"
#include "layout.h"
#include "metas.h"
#include "placement/conversion.h"

/* The first input's caps, at the highest rate of all. */
static GstCaps *input_caps(const GstEkBatch *batch)
{
  GstCaps *caps = gst_caps_copy(gst_ek_batch_first_input(batch)->input->caps);
  gint fps_n = 0, fps_d = 1;

  for (gint i = 0; i < batch->count; i++) {
    const GstEkInput *input = batch->slots[i].input;
    if (input->caps &&
        gst_util_fraction_compare(input->info.fps_n, input->info.fps_d, fps_n, fps_d) > 0) {
      fps_n = input->info.fps_n;
      fps_d = input->info.fps_d;
    }
  }
  gst_caps_set_simple(caps, "framerate", GST_TYPE_FRACTION, fps_n, fps_d, NULL);
  /* It announces an earlier network's results, which stay behind. */
  gst_structure_remove_field(gst_caps_get_structure(caps, 0), "tensors");
  return caps;
}

static gboolean choose_new_caps(GstEkOutput *output, GstEkBatch *batch, GError **error)
{
  g_autoptr(GstCaps) input = input_caps(batch);
  g_auto(GstEkTarget) target = {0};

  if (!gst_ek_target_init(&target, output->srcpad, &batch->placement, input, error) ||
      !gst_ek_layout_slots(batch, &target, error))
    return FALSE;

  GstCaps *caps = gst_ek_target_caps(&target, batch->slot_size, batch->count, FALSE, error);
  if (!caps)
    return FALSE;
  GST_EK_DEBUG(batch->element, "%d slots of %dx%d give caps %" GST_PTR_FORMAT, batch->count,
               batch->slot_size.width, batch->slot_size.height, caps);
  gst_caps_take(&output->caps, caps);
  output->room = batch->room;
  g_clear_pointer(&output->refusal, g_free);

  GST_OBJECT_LOCK(output->srcpad);
  gst_ek_parse_caps(&output->info, caps);
  output->count = batch->count;
  GST_OBJECT_UNLOCK(output->srcpad);
  return TRUE;
}

static GstVideoInfo placed_info(const GstEkBatch *batch)
{
  return gst_ek_converted_info(&batch->placement, &gst_ek_batch_first_input(batch)->input->info);
}

static GstEkSize slot_size(const GstEkOutput *output)
{
  return (GstEkSize){output->info.width, output->info.height / output->count};
}

static gboolean fits_old_caps(const GstEkOutput *output, const GstEkBatch *batch)
{
  return output->caps && output->count == batch->count &&
         output->info.finfo == placed_info(batch).finfo &&
         gst_ek_caps_are_cuda(output->caps) ==
             gst_ek_caps_are_cuda(gst_ek_batch_first_input(batch)->input->caps) &&
         slot_size(output).height % gst_ek_layout_row_grid(batch) == 0 &&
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
  const GstVideoInfo placed = placed_info(batch);
  g_autoptr(GError) refusal = NULL;

  if (!gst_ek_layout_check_inputs(batch, error) ||
      !gst_ek_settings_check_color(output->properties->active, &placed, error))
    return FALSE;
  if (choose_new_caps(output, batch, &refusal) || keep_old_caps(output, batch, refusal))
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&refusal));
  return FALSE;
}

void gst_ek_output_size_batch(const GstEkOutput *output, GstEkBatch *batch)
{
  batch->slot_size = slot_size(output);
  batch->room = output->room;
  batch->par = (GstEkRatio){output->info.par_n, output->info.par_d};
}

gboolean gst_ek_output_answer_query(GstEkOutput *output, GstQuery *query)
{
  GST_OBJECT_LOCK(output->srcpad);
  const gint height = output->info.height, count = output->count;
  GST_OBJECT_UNLOCK(output->srcpad);

  return gst_ek_answer_slots_query(query, height, count);
}

void gst_ek_output_reset(GstEkOutput *output)
{
  gst_clear_caps(&output->caps);
  g_clear_pointer(&output->refusal, g_free);
  GST_OBJECT_LOCK(output->srcpad);
  output->count = 0;
  GST_OBJECT_UNLOCK(output->srcpad);
}
