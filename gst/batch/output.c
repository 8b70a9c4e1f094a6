#include "output.h"

#include "common/caps.h"
#include "common/log.h"
#include "layout.h"
#include "metas.h"
#include "offers.h"
#include "placement/conversion.h"
#include "placement/orientation.h"

static GstCaps *placed_caps(const GstEkBatch *batch)
{
  const GstEkInput *first = gst_ek_batch_first_input(batch)->input;
  return gst_ek_converted_caps(&batch->placement, first->caps, &first->info);
}

const GstCaps *gst_ek_output_offers(GstEkOutput *output)
{
  if (output->stale || !output->caps) {
    g_autoptr(GstCaps) any = gst_pad_get_pad_template_caps(output->srcpad);
    gst_caps_take(&output->offers, gst_pad_peer_query_caps(output->srcpad, any));
  }
  return output->offers;
}

gboolean gst_ek_output_plan(GstEkOutput *output, GstEkBatch *batch, GError **error)
{
  const GstVideoInfo *first = &gst_ek_batch_first_input(batch)->input->info;
  GstEkPlacement *placement = &batch->placement;

  if (!gst_ek_placement_check(placement, error))
    return FALSE;

  const GstEkSize fixed = gst_ek_fixed_size(gst_ek_output_offers(output));
  if (!placement->width)
    placement->width = fixed.width;
  if (!placement->height)
    placement->height = fixed.height / batch->count;
  batch->par = (GstEkRatio){first->par_n, first->par_d};
  if (placement->scale != GST_EK_SCALE_NONE)
    batch->par = gst_ek_choose_par(output->offers, batch->par);
  return gst_ek_layout_slots(batch, error);
}

static GstCaps *caps_for(const GstEkBatch *batch)
{
  const GstVideoInfo info =
      gst_ek_converted_info(&batch->placement, &gst_ek_batch_first_input(batch)->input->info);
  GstCaps *caps = placed_caps(batch);
  gint fps_n = 0, fps_d = 1;

  for (gint i = 0; i < batch->count; i++) {
    const GstEkInput *input = batch->slots[i].input;
    if (input->caps &&
        gst_util_fraction_compare(input->info.fps_n, input->info.fps_d, fps_n, fps_d) > 0) {
      fps_n = input->info.fps_n;
      fps_d = input->info.fps_d;
    }
  }
  gst_caps_set_simple(caps, "width", G_TYPE_INT, batch->slot_size.width, "height", G_TYPE_INT,
                      batch->slot_size.height * batch->count, "framerate", GST_TYPE_FRACTION, fps_n,
                      fps_d, NULL);
  if (batch->par.n != info.par_n || batch->par.d != info.par_d)
    gst_caps_set_simple(caps, "pixel-aspect-ratio", GST_TYPE_FRACTION, batch->par.n, batch->par.d,
                        NULL);
  gst_ek_keep_colorimetry(gst_caps_get_structure(caps, 0), &info);
  gst_ek_merge_views(gst_caps_get_structure(caps, 0), &info);
  /* It announces an earlier network's results, which stay behind. */
  gst_structure_remove_field(gst_caps_get_structure(caps, 0), "tensors");
  return caps;
}

static gboolean can_keep_old_caps(GstEkOutput *output, const GstEkBatch *batch)
{
  const GstEkInput *first = gst_ek_batch_first_input(batch)->input;

  return output->caps && output->count == batch->count &&
         output->info.finfo == gst_ek_converted_info(&batch->placement, &first->info).finfo &&
         gst_ek_caps_are_cuda(output->caps) == gst_ek_caps_are_cuda(first->caps) &&
         output->info.height / output->count % gst_ek_layout_row_grid(batch) == 0 &&
         gst_ek_peer_takes(output->srcpad, output->caps);
}

static gboolean peer_takes_field(GstEkOutput *output, const GstCaps *wanted, const char *field)
{
  g_autoptr(GstCaps) alone = gst_ek_only_field(wanted, field);
  return gst_ek_peer_takes(output->srcpad, alone);
}

static char *describe_refusal(GstEkOutput *output, const GstEkBatch *batch, const GstCaps *wanted)
{
  const GstStructure *fields = gst_caps_get_structure(wanted, 0);

  if (!peer_takes_field(output, wanted, "format"))
    return g_strdup_printf("Downstream does not take format=%s",
                           gst_structure_get_string(fields, "format"));
  for (const char *const *field = gst_ek_inherited_fields; *field; field++) {
    if (!gst_structure_has_field(fields, *field) || peer_takes_field(output, wanted, *field))
      continue;
    g_autofree char *value = gst_value_serialize(gst_structure_get_value(fields, *field));
    return g_strdup_printf(
        "Downstream does not take %s=%s, which the batch has from its inputs; convert them first",
        *field, value);
  }

  g_autofree char *text = gst_caps_to_string(wanted);
  return g_strdup_printf("Downstream does not take slots of %dx%d, %d to a batch: %s. A slot's "
                         "size is set by `width` and `height`",
                         batch->slot_size.width, batch->slot_size.height, batch->count, text);
}

static gboolean check_peer(GstEkOutput *output, const GstEkBatch *batch, GstCaps *wanted,
                           GError **error)
{
  if (gst_ek_peer_takes(output->srcpad, wanted))
    return gst_ek_peer_would_follow(output->srcpad, wanted, batch->count, error);

  g_autofree char *refusal = describe_refusal(output, batch, wanted);
  g_set_error_literal(error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION, refusal);
  return FALSE;
}

static void set_caps(GstEkOutput *output, const GstEkBatch *batch, GstCaps *caps)
{
  GST_EK_DEBUG(batch->element, "%d slots of %dx%d give caps %" GST_PTR_FORMAT, batch->count,
               batch->slot_size.width, batch->slot_size.height, caps);
  output->stale |= !output->caps || !gst_caps_is_equal(caps, output->caps);
  gst_caps_replace(&output->caps, caps);

  GST_OBJECT_LOCK(output->srcpad);
  gst_ek_parse_caps(&output->info, caps);
  output->count = batch->count;
  GST_OBJECT_UNLOCK(output->srcpad);
}

/* Sets the output's caps to `wanted`, or leaves the old ones. */
static gboolean choose_caps(GstEkOutput *output, const GstEkBatch *batch, GstCaps *wanted,
                            GError **error)
{
  g_autoptr(GError) refusal = NULL;

  if (check_peer(output, batch, wanted, &refusal)) {
    set_caps(output, batch, wanted);
    return TRUE;
  }
  if (!can_keep_old_caps(output, batch)) {
    g_propagate_error(error, g_steal_pointer(&refusal));
    return FALSE;
  }
  if (!gst_caps_is_equal(wanted, output->wanted))
    GST_EK_WARNING(batch->element, CORE, NEGOTIATION, "The old caps stay, with slots of %dx%d. %s",
                   output->info.width, output->info.height / output->count, refusal->message);
  return TRUE;
}

gboolean gst_ek_output_agree(GstEkOutput *output, GstEkBatch *batch, GError **error)
{
  if (!gst_ek_output_plan(output, batch, error))
    return FALSE;

  g_autoptr(GstCaps) wanted = caps_for(batch);
  if (output->stale || !output->wanted || output->count != batch->count ||
      !gst_caps_is_equal(wanted, output->wanted)) {
    if (!choose_caps(output, batch, wanted, error))
      return FALSE;
    gst_caps_replace(&output->wanted, wanted);
  }

  const GstEkSize agreed = {output->info.width, output->info.height / output->count};
  if (!gst_ek_size_equal(agreed, batch->slot_size))
    batch->slot_size = batch->room = agreed;
  batch->par = (GstEkRatio){output->info.par_n, output->info.par_d};
  return TRUE;
}

gboolean gst_ek_output_conclude(GstEkOutput *output, const GError *fault, gboolean agreed)
{
  GstElement *element = output->engine->element;
  const gboolean is_news = fault && g_strcmp0(fault->message, output->fault) != 0;

  g_free(output->fault);
  output->fault = fault ? g_strdup(fault->message) : NULL;
  if (fault && !agreed)
    GST_EK_ERROR_FOR(element, fault);
  else if (is_news)
    GST_EK_WARNING(element, LIBRARY, SETTINGS, "The old settings stay. %s", fault->message);
  return agreed && (!output->stale || gst_ek_engine_configure(output->engine, output->caps));
}

GstFlowReturn gst_ek_output_sent(GstEkOutput *output, gboolean agreed)
{
  GST_OBJECT_LOCK(output->srcpad);
  const gboolean flushing = GST_PAD_IS_FLUSHING(output->srcpad);
  GST_OBJECT_UNLOCK(output->srcpad);

  output->stale = flushing || !agreed;
  return flushing ? GST_FLOW_FLUSHING : agreed ? GST_FLOW_OK : GST_FLOW_NOT_NEGOTIATED;
}

gboolean gst_ek_output_answer_query(GstEkOutput *output, GstQuery *query)
{
  GST_OBJECT_LOCK(output->srcpad);
  const gint height = output->info.height, count = output->count;
  GST_OBJECT_UNLOCK(output->srcpad);

  return gst_ek_engine_answer_query(output->engine, query) ||
         gst_ek_answer_slots_query(query, height, count);
}

void gst_ek_output_reset(GstEkOutput *output)
{
  gst_clear_caps(&output->offers);
  gst_clear_caps(&output->wanted);
  gst_clear_caps(&output->caps);
  g_clear_pointer(&output->fault, g_free);
  GST_OBJECT_LOCK(output->srcpad);
  output->count = 0;
  GST_OBJECT_UNLOCK(output->srcpad);
}
