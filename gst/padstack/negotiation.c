#include "padstack/negotiation.h"

#include "common/log.h"
#include "common/pools.h"
#include "padstack/layout.h"
#include "placement/conversion.h"
#include "placement/orientation.h"

/* What a batch has from its inputs, beside the format. */
static const char *const inherited_fields[] = {"colorimetry", "chroma-site", "pixel-aspect-ratio",
                                               "interlace-mode", "framerate"};

/* Upstream ===================================================================================== */

/* Only the memory of `caps`, and `field` unless that is NULL. */
static GstCaps *only_field(const GstCaps *caps, const char *field)
{
  GstCaps *result = gst_caps_new_empty();

  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    const GValue *value =
        field ? gst_structure_get_value(gst_caps_get_structure(caps, i), field) : NULL;
    GstStructure *structure = gst_structure_new_empty("video/x-raw");

    if (value)
      gst_structure_set_value(structure, field, value);
    result = gst_caps_merge_structure_full(result, structure,
                                           gst_caps_features_copy(gst_caps_get_features(caps, i)));
  }
  return result;
}

/* That field of the first other pad that has caps, or empty caps. */
static GstCaps *field_of_others(GstPadStack *self, GstPad *pad, const char *field)
{
  g_autoptr(GPtrArray) pads = pad_stack_list_pads(self);

  for (guint i = 0; i < pads->len; i++) {
    GstPad *other = pads->pdata[i];
    g_autoptr(GstCaps) caps = other == pad ? NULL : gst_pad_get_current_caps(other);
    if (caps)
      return only_field(caps, field);
  }
  return gst_caps_new_empty();
}

/* Narrows `offered` to what suits `wish`, if anything does. Where it is not known what upstream can
 * deliver, the rest follows. */
static void prefer(GstCaps **offered, GstCaps *wish, gboolean upstream_is_known)
{
  GstCaps *best = gst_caps_intersect_full(*offered, wish, GST_CAPS_INTERSECT_FIRST);

  if (!upstream_is_known || gst_caps_is_empty(best))
    best = gst_caps_merge(best, gst_caps_ref(*offered));
  gst_caps_take(offered, best);
}

/* Whether an input has to have that field as the batch has it. */
static gboolean is_inherited(const GstEkPlacement *placement, const char *field)
{
  if (strcmp(field, "pixel-aspect-ratio") == 0)
    return placement->scale == GST_EK_SCALE_NONE;
  return !placement->format_name[0] ||
         (strcmp(field, "colorimetry") != 0 && strcmp(field, "chroma-site") != 0);
}

/* An input that can deliver the others' format, and the colorimetry, frame rate and so on that
 * downstream wants, is offered only that, so converters do convert. Any other still links, so that
 * it gets a message that names the difference. */
void pad_stack_answer_caps_query(GstPadStack *self, GstPad *pad, GstQuery *query)
{
  GstCaps *filter = NULL;

  GST_OBJECT_LOCK(self);
  const GstEkPlacement placement = self->placement;
  GST_OBJECT_UNLOCK(self);

  gst_query_parse_caps(query, &filter);
  const char *format = placement.format_name[0] ? NULL : "format";
  g_autoptr(GstCaps) any = gst_pad_get_pad_template_caps(pad);
  g_autoptr(GstCaps) inputs =
      gst_caps_intersect_full(filter ? filter : any, any, GST_CAPS_INTERSECT_FIRST);
  g_autoptr(GstCaps) input_formats = only_field(inputs, format);
  g_autoptr(GstCaps) downstream = gst_pad_peer_query_caps(self->parent.srcpad, input_formats);
  g_autoptr(GstCaps) formats = only_field(downstream, format);

  if (filter)
    gst_ek_avoid_unfit_memory(&placement, &formats);
  g_autoptr(GstCaps) offered =
      filter ? gst_caps_intersect_full(inputs, formats, GST_CAPS_INTERSECT_FIRST)
             : gst_caps_intersect_full(formats, any, GST_CAPS_INTERSECT_FIRST);
  g_autoptr(GstCaps) others = field_of_others(self, pad, format);

  prefer(&offered, others, filter != NULL);
  for (guint i = 0; i < G_N_ELEMENTS(inherited_fields); i++) {
    g_autoptr(GstCaps) wish = only_field(downstream, inherited_fields[i]);
    if (is_inherited(&placement, inherited_fields[i]))
      prefer(&offered, wish, filter != NULL);
  }
  gst_query_set_caps_result(query, offered);
}

static gboolean propose_allocation(GstAggregator *aggregator, GstAggregatorPad *pad,
                                   GstQuery *decide_query, GstQuery *query)
{
  return gst_ek_engine_propose_allocation(&GST_PAD_STACK(aggregator)->engine, query);
}

/* Downstream =================================================================================== */

static gboolean downstream_takes(GstPadStack *self, GstCaps *caps)
{
  g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(self->parent.srcpad, caps);
  return !gst_caps_is_empty(taken);
}

static GstCaps *placed_caps(const PadStackBatch *batch)
{
  const PadStackInput *first = &pad_stack_batch_first_pad(batch)->shown;
  return gst_ek_converted_caps(&batch->placement, first->caps, &first->info);
}

static gboolean check_new_format(GstPadStack *self, const PadStackBatch *batch, GError **error)
{
  if (!self->output.caps || batch->placement.format == self->output.placement.format)
    return TRUE;

  g_autoptr(GstCaps) placed = placed_caps(batch);
  g_autoptr(GstCaps) format = only_field(placed, "format");
  if (!gst_ek_can_convert_in(&batch->placement, gst_caps_get_features(placed, 0), error))
    return FALSE;
  if (downstream_takes(self, format))
    return TRUE;
  g_set_error(error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
              "Downstream does not take format=%s",
              gst_structure_get_string(gst_caps_get_structure(format, 0), "format"));
  return FALSE;
}

/* Settings that cannot be used are an error at the start. Later, the old ones stay. */
static gboolean check_placement(GstPadStack *self, PadStackBatch *batch)
{
  PadStackOutput *output = &self->output;
  g_autoptr(GError) error = NULL;

  if (gst_ek_placement_check(&batch->placement, &error) && check_new_format(self, batch, &error)) {
    output->placement = batch->placement;
    output->refused_placement = FALSE;
    return TRUE;
  }
  if (!output->caps)
    GST_EK_ERROR(self, LIBRARY, SETTINGS, "%s", error->message);
  else if (!output->refused_placement)
    GST_EK_WARNING(self, LIBRARY, SETTINGS, "The old settings stay. %s", error->message);
  output->refused_placement = TRUE;
  batch->placement = output->placement;
  return output->caps != NULL;
}

gboolean pad_stack_adopt_placement(GstPadStack *self, PadStackBatch *batch)
{
  const GstVideoInfo *first = &pad_stack_batch_first_pad(batch)->shown.info;
  PadStackOutput *output = &self->output;
  GstEkPlacement *placement = &batch->placement;

  if (!check_placement(self, batch))
    return FALSE;
  if (output->stale || !output->caps)
    gst_caps_take(&output->offers, gst_pad_peer_query_caps(self->parent.srcpad, NULL));

  const GstEkSize fixed = gst_ek_fixed_size(output->offers);
  if (!placement->width)
    placement->width = fixed.width;
  if (!placement->height)
    placement->height = fixed.height / batch->count;
  batch->par = (GstEkRatio){first->par_n, first->par_d};
  if (placement->scale != GST_EK_SCALE_NONE)
    batch->par = gst_ek_choose_par(output->offers, batch->par);
  return TRUE;
}

static GstCaps *caps_for(const PadStackBatch *batch)
{
  const GstVideoInfo info =
      gst_ek_converted_info(&batch->placement, &pad_stack_batch_first_pad(batch)->shown.info);
  GstCaps *caps = placed_caps(batch);
  gint fps_n = 0, fps_d = 1;

  for (gint i = 0; i < batch->count; i++) {
    const PadStackInput *input = &batch->slots[i].pad->shown;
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
  return caps;
}

static gboolean can_keep_old_caps(GstPadStack *self, const PadStackBatch *batch)
{
  const PadStackOutput *output = &self->output;
  const PadStackInput *first = &pad_stack_batch_first_pad(batch)->shown;

  return output->caps && output->count == batch->count &&
         output->info.finfo == gst_ek_converted_info(&batch->placement, &first->info).finfo &&
         gst_ek_caps_are_cuda(output->caps) == gst_ek_caps_are_cuda(first->caps) &&
         output->info.height / output->count % pad_stack_layout_row_grid(batch) == 0 &&
         downstream_takes(self, output->caps);
}

/* The inherited field of `wanted` that downstream refuses at any size, or NULL. */
static const char *refused_field(GstPadStack *self, const GstCaps *wanted)
{
  for (guint i = 0; i < G_N_ELEMENTS(inherited_fields); i++) {
    g_autoptr(GstCaps) alone = only_field(wanted, inherited_fields[i]);
    if (!downstream_takes(self, alone))
      return inherited_fields[i];
  }
  return NULL;
}

static char *describe_refusal(GstPadStack *self, const PadStackBatch *batch, const GstCaps *wanted)
{
  const char *field = refused_field(self, wanted);
  const GValue *value =
      field ? gst_structure_get_value(gst_caps_get_structure(wanted, 0), field) : NULL;
  g_autofree char *text = value ? gst_value_serialize(value) : gst_caps_to_string(wanted);

  if (value)
    return g_strdup_printf(
        "Downstream does not take %s=%s, which the batch has from its inputs; convert them first",
        field, text);
  return g_strdup_printf("Downstream does not take slots of %dx%d, %d to a batch: %s. A slot's "
                         "size is set by `width` and `height`",
                         batch->slot_size.width, batch->slot_size.height, batch->count, text);
}

/* Sets the output's caps to `wanted`, or leaves the old ones. */
static gboolean choose_caps(GstPadStack *self, const PadStackBatch *batch, GstCaps *wanted)
{
  PadStackOutput *output = &self->output;

  if (downstream_takes(self, wanted)) {
    output->stale |= !output->caps || !gst_caps_is_equal(wanted, output->caps);
    GST_EK_DEBUG(self, "%d slots of %dx%d give caps %" GST_PTR_FORMAT, batch->count,
                 batch->slot_size.width, batch->slot_size.height, wanted);
    output->count = batch->count;
    gst_caps_replace(&output->caps, wanted);
    return gst_ek_info_from_caps(batch->element, &output->info, wanted, batch->count) &&
           gst_ek_engine_configure(&self->engine, wanted);
  }

  g_autofree char *refusal = describe_refusal(self, batch, wanted);
  if (!can_keep_old_caps(self, batch)) {
    GST_EK_ERROR(self, CORE, NEGOTIATION, "%s", refusal);
    return FALSE;
  }
  if (!gst_caps_is_equal(wanted, output->wanted))
    GST_EK_WARNING(self, CORE, NEGOTIATION, "The old caps stay, with slots of %dx%d. %s",
                   output->info.width, output->info.height / output->count, refusal);
  return TRUE;
}

static GstFlowReturn send_caps(GstPadStack *self)
{
  self->output.negotiating = TRUE;
  const gboolean agreed = gst_aggregator_negotiate(&self->parent);
  self->output.negotiating = FALSE;

  GST_OBJECT_LOCK(self->parent.srcpad);
  const gboolean flushing = GST_PAD_IS_FLUSHING(self->parent.srcpad);
  GST_OBJECT_UNLOCK(self->parent.srcpad);
  if (flushing)
    return GST_FLOW_FLUSHING;
  self->output.stale = !agreed;
  return agreed ? GST_FLOW_OK : GST_FLOW_NOT_NEGOTIATED;
}

GstFlowReturn pad_stack_negotiate(GstPadStack *self, PadStackBatch *batch)
{
  PadStackOutput *output = &self->output;
  g_autoptr(GstCaps) wanted = caps_for(batch);

  if (output->stale || !output->wanted || output->count != batch->count ||
      !gst_caps_is_equal(wanted, output->wanted)) {
    if (!choose_caps(self, batch, wanted))
      return GST_FLOW_ERROR;
    gst_caps_replace(&output->wanted, wanted);
  }

  const GstEkSize agreed = {output->info.width, output->info.height / output->count};
  if (!gst_ek_size_equal(agreed, batch->slot_size))
    batch->slot_size = batch->room = agreed;
  batch->par = (GstEkRatio){output->info.par_n, output->info.par_d};
  return output->stale ? send_caps(self) : GST_FLOW_OK;
}

void pad_stack_output_clear(PadStackOutput *output)
{
  gst_clear_caps(&output->offers);
  gst_clear_caps(&output->wanted);
  gst_clear_caps(&output->caps);
  *output = (PadStackOutput){0};
}

/* GstAggregator would negotiate before the batch's frames, and so its size, are known. */
static gboolean negotiate(GstAggregator *aggregator)
{
  PadStackOutput *output = &GST_PAD_STACK(aggregator)->output;
  const GstAggregatorClass *base = g_type_class_peek(GST_TYPE_AGGREGATOR);

  output->stale = TRUE;
  return !output->negotiating || base->negotiate(aggregator);
}

static GstFlowReturn update_src_caps(GstAggregator *aggregator, GstCaps *downstream, GstCaps **caps)
{
  *caps = gst_caps_ref(GST_PAD_STACK(aggregator)->output.caps);
  return GST_FLOW_OK;
}

/* System memory comes from a pool of our own, since another's may pad the rows of a tensor. */
static gboolean decide_allocation(GstAggregator *aggregator, GstQuery *query)
{
  GstPadStack *self = GST_PAD_STACK(aggregator);
  const guint size = (guint)self->output.info.size;

  if (gst_ek_caps_are_cuda(self->output.caps))
    return gst_ek_engine_decide_allocation(&self->engine, query);

  g_autoptr(GstBufferPool) pool = gst_video_buffer_pool_new();
  GstStructure *config = gst_buffer_pool_get_config(pool);

  gst_buffer_pool_config_set_params(config, self->output.caps, size, 0, 0);
  gst_buffer_pool_config_set_allocator(config, gst_ek_allocator(), NULL);
  while (gst_query_get_n_allocation_pools(query) > 0)
    gst_query_remove_nth_allocation_pool(query, 0);
  gst_query_add_allocation_pool(query, pool, size, 0, 0);
  return gst_buffer_pool_set_config(pool, config);
}

void pad_stack_negotiation_class_init(GstAggregatorClass *klass)
{
  klass->negotiate = negotiate;
  klass->update_src_caps = update_src_caps;
  klass->decide_allocation = decide_allocation;
  klass->propose_allocation = propose_allocation;
}
