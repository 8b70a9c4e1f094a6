#include "filter.h"

#include "bayer.h"
#include "caps.h"
#include "log.h"
#include "meta.h"
#include "pools.h"
#include "tensormeta.h"

G_DEFINE_ABSTRACT_TYPE(GstEkFilter, gst_ek_filter, GST_TYPE_VIDEO_FILTER)

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_ek_filter_parent_class)

static GstEkFilterClass *class_of(GstEkFilter *self)
{
  return G_TYPE_INSTANCE_GET_CLASS(self, GST_TYPE_EK_FILTER, GstEkFilterClass);
}

static GstEkEngine *engine_of(gpointer self)
{
  return &GST_EK_FILTER(self)->engine;
}

static gboolean apply(gpointer filter, GError **error)
{
  return !class_of(filter)->apply || class_of(filter)->apply(filter, error);
}

gboolean gst_ek_filter_settle(GstEkFilter *self, GstEkApplyFunc func, gpointer data)
{
  g_autoptr(GError) error = NULL;

  if (gst_ek_properties_settle(&self->engine.properties, func, data, &error))
    return TRUE;
  GST_EK_REFUSE_FOR(self, error);
  return FALSE;
}

/* Negotiation ================================================================================== */

static void set_context(GstElement *element, GstContext *context)
{
  gst_ek_engine_set_context(engine_of(element), context);
  GST_ELEMENT_CLASS(gst_ek_filter_parent_class)->set_context(element, context);
}

static gboolean would_follow(GstEkFilter *self, GstCaps *input, int n_slots, GError **error)
{
  GstVideoInfo info;

  return !gst_ek_parse_caps(&info, input) ||
         gst_ek_check_size(GST_VIDEO_INFO_FORMAT(&info), info.width, info.height, 1, error);
}

static gboolean query(GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  GstEkFilter *self = GST_EK_FILTER(trans);
  g_autoptr(GError) refusal = NULL;
  GstCaps *input = NULL;
  int n_slots = 0;

  if (direction == GST_PAD_SINK && gst_ek_parse_follow_query(query, &input, &n_slots) &&
      !class_of(self)->would_follow(self, input, n_slots, &refusal))
    gst_ek_refuse_follow_query(query, refusal);
  if (gst_ek_engine_answer_query(engine_of(trans), query))
    return TRUE;
  if (!PARENT_CLASS->query(trans, direction, query))
    return FALSE;
  gst_ek_engine_restrict_query(engine_of(trans), query);
  return TRUE;
}

static gboolean sink_event(GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS) {
    GstCaps *caps = NULL;
    GstVideoInfo info;

    /* Checked here, so that no later step meets an input that is past the limits. */
    gst_event_parse_caps(event, &caps);
    if (!gst_ek_info_from_caps(GST_ELEMENT(trans), &info, caps, GST_EK_FILTER(trans)->n_slots)) {
      gst_event_unref(event);
      return FALSE;
    }
    gst_ek_engine_snapshot(engine_of(trans), GST_CLOCK_TIME_NONE);
  }
  return PARENT_CLASS->sink_event(trans, event);
}

static GstCaps *fixate_caps(GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps,
                            GstCaps *othercaps)
{
  GstVideoInfo info;

  othercaps = gst_caps_make_writable(gst_caps_truncate(othercaps));
  if (!gst_caps_is_empty(othercaps) && !gst_caps_is_equal(caps, othercaps) &&
      gst_ek_parse_caps(&info, caps))
    gst_ek_keep_colorimetry(gst_caps_get_structure(othercaps, 0), &info);
  return gst_caps_fixate(othercaps);
}

static gboolean set_caps(GstBaseTransform *trans, GstCaps *incaps, GstCaps *outcaps)
{
  GstVideoInfo info;

  if (!gst_ek_info_from_caps(GST_ELEMENT(trans), &info, outcaps,
                             GST_EK_FILTER(trans)->n_output_slots) ||
      !gst_ek_engine_configure(engine_of(trans), outcaps) ||
      !PARENT_CLASS->set_caps(trans, incaps, outcaps))
    return FALSE;
  gst_ek_parse_caps(&GST_VIDEO_FILTER(trans)->in_info, incaps);
  gst_ek_parse_caps(&GST_VIDEO_FILTER(trans)->out_info, outcaps);
  GST_EK_DEBUG(trans, "caps %" GST_PTR_FORMAT " give %" GST_PTR_FORMAT, incaps, outcaps);
  gst_ek_forget_refusal(trans);
  engine_of(trans)->properties.is_unsettled = TRUE; /* they may not suit the new format */
  return TRUE;
}

/* Any filter may send upstream's buffers on, at the latest after a live change. */
static gboolean propose_allocation(GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER(trans)->in_info;
  const int held = MAX(GST_EK_FILTER(trans)->buffers_held, 0);

  if (!decide_query) /* in passthrough, downstream answers */
    return PARENT_CLASS->propose_allocation(trans, NULL, query);
  /* GstVideoFilter would offer a video pool and GstVideoMeta, of which neither knows a mosaic. */
  if (gst_ek_is_bayer(info))
    gst_query_add_allocation_pool(query, NULL, info->size, 0, 0);
  else if (!gst_ek_engine_propose_allocation(engine_of(trans), query))
    return FALSE;
  if (!PARENT_CLASS->propose_allocation(trans, decide_query, query))
    return FALSE;
  GST_EK_DEBUG(trans, "telling upstream of the %d buffers that downstream holds", held);
  gst_ek_query_hold_buffers(query, held);
  return TRUE;
}

/* If upstream is not told that downstream draws overlays, it burns them into the picture. */
static gboolean filter_meta(GstBaseTransform *trans, GstQuery *query, GType api,
                            const GstStructure *params)
{
  return api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE;
}

static gboolean decide_allocation(GstBaseTransform *trans, GstQuery *query)
{
  GstEkFilter *self = GST_EK_FILTER(trans);
  const GstVideoInfo *info = &GST_VIDEO_FILTER(trans)->out_info;

  self->peer_reads_video_meta =
      gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
  self->buffers_held = gst_ek_query_buffers_held(query);
  gst_clear_object(&self->peer_allocator);
  self->peer_allocator = gst_ek_query_allocator(query, NULL);
  if (!gst_ek_engine_decide_allocation(&self->engine, query))
    return FALSE;
  if (gst_ek_is_bayer(info)) {
    g_autoptr(GstBufferPool) pool = gst_buffer_pool_new();
    gst_ek_query_set_only_pool(query, pool, info->size);
  }
  gst_ek_query_use_allocator(query);
  return PARENT_CLASS->decide_allocation(trans, query);
}

void gst_ek_filter_change_caps(GstEkFilter *filter, GstCaps *caps)
{
  g_autoptr(GstCaps) wanted = caps;
  g_autoptr(GstCaps) current = gst_pad_get_current_caps(GST_BASE_TRANSFORM_SRC_PAD(filter));

  if (!current || !gst_caps_is_equal(wanted, current))
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(filter));
}

gboolean gst_ek_filter_peer_reads_video_meta(const GstEkFilter *filter)
{
  return filter->peer_reads_video_meta || filter->engine.in_cuda_memory;
}

gboolean gst_ek_filter_peer_takes_memory(const GstEkFilter *filter, GstBuffer *buffer)
{
  return !filter->peer_allocator || filter->engine.in_cuda_memory ||
         (gst_buffer_n_memory(buffer) > 0 &&
          gst_buffer_peek_memory(buffer, 0)->allocator == filter->peer_allocator);
}

/* Frames ======================================================================================= */

static GstFlowReturn submit_input_buffer(GstBaseTransform *trans, gboolean is_discont,
                                         GstBuffer *input)
{
  GstEkFilter *self = GST_EK_FILTER(trans);

  gst_ek_engine_snapshot(
      &self->engine,
      trans->segment.format == GST_FORMAT_TIME
          ? gst_segment_to_stream_time(&trans->segment, GST_FORMAT_TIME, GST_BUFFER_PTS(input))
          : GST_CLOCK_TIME_NONE);
  if (self->engine.properties.is_unsettled && gst_pad_has_current_caps(trans->sinkpad) &&
      gst_pad_has_current_caps(trans->srcpad) && !gst_ek_filter_settle(self, apply, self)) {
    gst_buffer_unref(input);
    return GST_FLOW_ERROR;
  }
  if (gst_ek_engine_follow(&self->engine, input))
    gst_base_transform_reconfigure_src(trans);

  self->forwarding = FALSE;
  return PARENT_CLASS->submit_input_buffer(trans, is_discont, input);
}

/* Why the input cannot go on as the output, or NULL if it can. */
static const char *reason_to_copy(GstEkFilter *self, GstBuffer *input, GstEkInputUse use)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER(self)->in_info;

  if (use == GST_EK_INPUT_READ)
    return "the result needs a buffer of its own";
  if (use == GST_EK_INPUT_UPDATE &&
      !(gst_buffer_is_writable(input) && gst_buffer_is_all_memory_writable(input)))
    return "the input is shared";
  if (gst_ek_frame_is_offset(info, input))
    return "the input has a crop meta";
  if (!gst_ek_filter_peer_reads_video_meta(self) && !gst_ek_has_default_layout(info, input))
    return "downstream does not read the input's strides";
  if (!gst_ek_filter_peer_takes_memory(self, input))
    return "downstream asks for its own kind of memory";
  if (self->buffers_held < 0 && gst_ek_buffer_pool_limit(input))
    return "upstream has few buffers, and downstream has not said how many it holds";
  return NULL;
}

static GstFlowReturn take_output_buffer(GstBaseTransform *trans, GstBuffer *input,
                                        GstBuffer **output)
{
  g_autoptr(GstBufferPool) pool = gst_base_transform_get_buffer_pool(trans);
  if (!pool)
    return PARENT_CLASS->prepare_output_buffer(trans, input, output);

  const GstFlowReturn flow = gst_ek_pool_acquire(GST_ELEMENT(trans), pool, output);
  if (flow == GST_FLOW_OK)
    GST_BASE_TRANSFORM_GET_CLASS(trans)->copy_metadata(trans, input, *output);
  return flow;
}

static GstFlowReturn prepare_output_buffer(GstBaseTransform *trans, GstBuffer *input,
                                           GstBuffer **output)
{
  GstEkFilter *self = GST_EK_FILTER(trans);
  const GstEkInputUse use =
      class_of(self)->input_use ? class_of(self)->input_use(self) : GST_EK_INPUT_READ;

  if (use == GST_EK_INPUT_FORWARD &&
      !gst_ek_frame_check(GST_ELEMENT(self), &GST_VIDEO_FILTER(self)->in_info, input))
    return GST_FLOW_ERROR;

  const char *reason =
      gst_base_transform_is_passthrough(trans) ? NULL : reason_to_copy(self, input, use);
  if (reason) {
    GST_EK_LOG(self, "writing to another buffer: %s", reason);
    return take_output_buffer(trans, input, output);
  }
  GST_EK_LOG(self, "sending upstream's buffer on, with no copy");
  self->forwarding = use == GST_EK_INPUT_FORWARD;
  if (self->forwarding && !gst_ek_engine_pass_on(&self->engine, input))
    return GST_FLOW_ERROR;
  *output = input;
  return GST_FLOW_OK;
}

static gboolean process_into(GstEkFilter *self, const GstEkFrame *out, const GstEkFrame *in)
{
  const gboolean processed = class_of(self)->process(self, out, in);
  return gst_ek_engine_end(&self->engine) && processed;
}

/* GstVideoFilter's own version pushes the unwritten output when a buffer does not map. */
static GstFlowReturn transform(GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  GstEkFilter *self = GST_EK_FILTER(trans);
  const GstVideoFilter *video = GST_VIDEO_FILTER(trans);
  GstEkEngine *engine = &self->engine;
  GstEkFrame in, out;
  gboolean done = FALSE;

  if (self->forwarding)
    return GST_FLOW_OK;
  if (!gst_ek_engine_begin(engine, output) ||
      !gst_ek_engine_map(engine, &in, &video->in_info, input,
                         input == output ? GST_MAP_READWRITE : GST_MAP_READ))
    return GST_FLOW_ERROR;

  if (input == output) {
    done = process_into(self, &in, &in);
  } else if (gst_ek_engine_map(engine, &out, &video->out_info, output, GST_MAP_WRITE)) {
    done = process_into(self, &out, &in);
    gst_ek_frame_unmap(&out);
  }
  gst_ek_frame_unmap(&in);
  return done ? GST_FLOW_OK : GST_FLOW_ERROR;
}

/* Never called, but without it GstVideoFilter would work in place. */
static GstFlowReturn transform_frame(GstVideoFilter *filter, GstVideoFrame *in, GstVideoFrame *out)
{
  g_return_val_if_reached(GST_FLOW_ERROR);
}

/* Positions stay as they are, so only a new format, a crop that has been made, or pixels that
 * are no longer the frame's end a meta. */
static gboolean transform_meta(GstBaseTransform *trans, GstBuffer *output, GstMeta *meta,
                               GstBuffer *input)
{
  const GstVideoFilter *video = GST_VIDEO_FILTER(trans);
  const GQuark colorspace = g_quark_from_static_string(GST_META_TAG_VIDEO_COLORSPACE_STR);

  if (gst_ek_is_batch_tensor(meta))
    return FALSE;
  if (gst_ek_is_analytics(meta)) {
    gst_ek_copy_analytics(output, meta, input);
    return FALSE;
  }
  if (meta->info->api == GST_VIDEO_CROP_META_API_TYPE)
    return !gst_ek_frame_crop(&video->in_info, input);
  return video->in_info.finfo == video->out_info.finfo ||
         !gst_meta_api_type_has_tag(meta->info->api, colorspace);
}

/* The object =================================================================================== */

static gboolean start(GstBaseTransform *trans)
{
  return gst_ek_engine_start(engine_of(trans));
}

static gboolean stop(GstBaseTransform *trans)
{
  gst_ek_engine_stop(engine_of(trans));
  gst_clear_object(&GST_EK_FILTER(trans)->peer_allocator);
  return TRUE;
}

static void finalize(GObject *object)
{
  gst_ek_engine_clear(engine_of(object));
  G_OBJECT_CLASS(gst_ek_filter_parent_class)->finalize(object);
}

static void gst_ek_filter_init(GstEkFilter *self)
{
  self->n_slots = self->n_output_slots = 1;
  /* Behind a tee, one late sink would cost every branch its frames. */
  gst_base_transform_set_qos_enabled(GST_BASE_TRANSFORM(self), FALSE);
}

static void gst_ek_filter_class_init(GstEkFilterClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = finalize;
  GST_ELEMENT_CLASS(klass)->set_context = set_context;
  GST_VIDEO_FILTER_CLASS(klass)->transform_frame = transform_frame;
  klass->would_follow = would_follow;
  trans_class->start = start;
  trans_class->stop = stop;
  trans_class->query = query;
  trans_class->sink_event = sink_event;
  trans_class->fixate_caps = fixate_caps;
  trans_class->set_caps = set_caps;
  trans_class->propose_allocation = propose_allocation;
  trans_class->filter_meta = filter_meta;
  trans_class->decide_allocation = decide_allocation;
  trans_class->submit_input_buffer = submit_input_buffer;
  trans_class->prepare_output_buffer = prepare_output_buffer;
  trans_class->transform = transform;
  trans_class->transform_ip = NULL;
  trans_class->transform_ip_on_passthrough = FALSE;
  trans_class->transform_meta = transform_meta;

  gst_type_mark_as_plugin_api(GST_TYPE_EK_FILTER, 0);
}

void gst_ek_filter_class_add_pad_templates(GstEkFilterClass *klass, gboolean with_bayer)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  g_autoptr(GstCaps) caps =
      with_bayer ? gst_ek_template_caps_with_bayer(TRUE) : gst_ek_template_caps(TRUE);

  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
}
