#include "engine.h"

#include "cudamemory.h"
#include "log.h"
#include "pools.h"

static void notify_of_color(GObject *element)
{
  g_object_notify(element, "border-color");
}

void gst_ek_engine_init(GstEkEngine *engine, gpointer element, const GstEkSchema *schema,
                        gpointer requested, gpointer active)
{
  *engine = (GstEkEngine){.element = element, .active = active, .cuda = gst_ek_cuda_new(element)};
  gst_ek_properties_init(&engine->properties, element, schema, requested, active);
  g_signal_connect(element, "notify::fill", G_CALLBACK(notify_of_color), NULL);
}

void gst_ek_engine_clear(GstEkEngine *engine)
{
  ek_context_free(engine->context);
  gst_ek_cuda_free(engine->cuda);
  gst_ek_threads_stop(&engine->threads);
  gst_ek_properties_clear(&engine->properties);
}

/* The back end ================================================================================= */

/* Under the object lock. */
static GstEkSettings *requested(GstEkEngine *engine)
{
  return engine->properties.requested;
}

static GstEkBackend requested_backend(GstEkEngine *engine)
{
  GST_OBJECT_LOCK(engine->element);
  const GstEkBackend backend = requested(engine)->backend;
  GST_OBJECT_UNLOCK(engine->element);
  return backend;
}

static int requested_device(GstEkEngine *engine)
{
  GST_OBJECT_LOCK(engine->element);
  const int device = requested(engine)->cuda_device;
  GST_OBJECT_UNLOCK(engine->element);
  return device;
}

/* Or the element would just leave CUDA memory out of its caps. */
static gboolean check_device(GstEkEngine *engine)
{
  const int device = requested_device(engine);

  if (device == GST_EK_ANY_DEVICE || requested_backend(engine) != GST_EK_BACKEND_AUTO ||
      ek_cuda_can_run(device))
    return TRUE;
  GST_EK_ERROR(engine->element, RESOURCE, NOT_FOUND,
               "cuda-device-id is %d, but no GPU of that number can run the plugin's kernels; "
               "check nvidia-smi and CUDA_VISIBLE_DEVICES",
               device);
  return FALSE;
}

gboolean gst_ek_engine_start(GstEkEngine *engine)
{
  return check_device(engine) && gst_ek_properties_start(&engine->properties);
}

static void set_active_backend(GstEkEngine *engine, const char *name)
{
  GST_OBJECT_LOCK(engine->element);
  const gboolean changed = g_strcmp0(requested(engine)->active_backend, name) != 0;
  requested(engine)->active_backend = name;
  GST_OBJECT_UNLOCK(engine->element);
  if (changed)
    g_object_notify(G_OBJECT(engine->element), "active-backend");
}

static gboolean open_cuda(GstEkEngine *engine)
{
  if (gst_ek_cuda_open(engine->cuda, requested_device(engine)))
    return TRUE;
  GST_EK_REFUSE(engine->element, RESOURCE, NOT_FOUND,
                "The caps ask for CUDA memory, but GStreamer could not open a CUDA device");
  return FALSE;
}

static gboolean ensure_context(GstEkEngine *engine)
{
  if (!engine->context)
    engine->context = ek_context_new();
  if (!engine->context)
    GST_EK_REFUSE(engine->element, RESOURCE, NO_SPACE_LEFT, "Out of memory for a context");
  return engine->context != NULL;
}

gboolean gst_ek_engine_configure(GstEkEngine *engine, const GstCaps *caps)
{
  const gboolean in_cuda_memory = gst_ek_caps_are_cuda(caps);

  /* A context cannot go back from the GPU to the CPU. */
  if (in_cuda_memory != engine->in_cuda_memory)
    g_clear_pointer(&engine->context, ek_context_free);
  engine->in_cuda_memory = FALSE;
  if (!ensure_context(engine) || (in_cuda_memory && !open_cuda(engine)))
    return FALSE;
  engine->in_cuda_memory = in_cuda_memory;

  if (!in_cuda_memory && requested_backend(engine) == GST_EK_BACKEND_CUDA &&
      ek_context_open_cuda(engine->context, MAX(requested_device(engine), 0)) != EK_OK) {
    GST_EK_REFUSE(engine->element, RESOURCE, NOT_FOUND,
                  "backend=cuda cannot run: %s; use backend=auto or cpu",
                  ek_context_error(engine->context));
    return FALSE;
  }

  const char *backend = in_cuda_memory ? "cuda" : ek_context_backend(engine->context);
  GST_EK_DEBUG(engine->element, "back end %s, on frames in %s memory", backend,
               in_cuda_memory ? "CUDA" : "system");
  set_active_backend(engine, backend);
  gst_ek_properties_check_effect(&engine->properties, "cuda-device-id",
                                 strcmp(backend, "cuda") != 0,
                                 "on frames in system memory, without backend=cuda");
  return TRUE;
}

void gst_ek_engine_stop(GstEkEngine *engine)
{
  g_clear_pointer(&engine->context, ek_context_free);
  gst_ek_cuda_close(engine->cuda);
  engine->in_cuda_memory = FALSE;
  gst_ek_threads_stop(&engine->threads);
  set_active_backend(engine, NULL);
  gst_ek_forget_topics(engine->element);
  gst_ek_forget_refusal(engine->element);
  gst_ek_properties_stop(&engine->properties);
}

/* Negotiation ================================================================================== */

void gst_ek_engine_set_context(GstEkEngine *engine, GstContext *context)
{
  gst_ek_cuda_set_context(engine->cuda, context, requested_device(engine));
}

gboolean gst_ek_engine_answer_query(GstEkEngine *engine, GstQuery *query)
{
  return GST_QUERY_TYPE(query) == GST_QUERY_CONTEXT &&
         gst_ek_cuda_answer_context_query(engine->cuda, query);
}

/* Asked only of CUDA caps, since looking for a device loads the driver. */
static gboolean offers_cuda_memory(GstEkEngine *engine)
{
  return requested_backend(engine) != GST_EK_BACKEND_CPU &&
         gst_ek_cuda_can_use(gst_ek_cuda_expected_device(engine->cuda, requested_device(engine)));
}

/* cudaupload asks with both kinds of memory, and uploads only if the answer has CUDA memory first.
 * System memory stays on offer, since another branch of a tee may need it. */
static void answer_with_memory(GstEkEngine *engine, GstQuery *query)
{
  GstCaps *filter = NULL, *caps = NULL;

  gst_query_parse_caps(query, &filter);
  gst_query_parse_caps_result(query, &caps);
  if (!gst_ek_caps_name_cuda(caps))
    return;

  g_autoptr(GstCaps) on_gpu = gst_ek_caps_in_memory(caps, TRUE);
  g_autoptr(GstCaps) others = gst_ek_caps_in_memory(caps, FALSE);
  if (!offers_cuda_memory(engine)) {
    gst_query_set_caps_result(query, others);
  } else if (filter && gst_ek_caps_name_cuda(filter)) {
    gst_caps_append(on_gpu, g_steal_pointer(&others));
    gst_query_set_caps_result(query, on_gpu);
  }
}

void gst_ek_engine_restrict_query(GstEkEngine *engine, GstQuery *query)
{
  GstCaps *caps = NULL;

  if (GST_QUERY_TYPE(query) == GST_QUERY_CAPS) {
    answer_with_memory(engine, query);
  } else if (GST_QUERY_TYPE(query) == GST_QUERY_ACCEPT_CAPS) {
    gst_query_parse_accept_caps(query, &caps);
    if (gst_ek_caps_are_cuda(caps) && !offers_cuda_memory(engine))
      gst_query_set_accept_caps_result(query, FALSE);
  }
}

gboolean gst_ek_engine_decide_allocation(GstEkEngine *engine, GstQuery *query)
{
  GstCaps *caps = NULL;

  gst_query_parse_allocation(query, &caps, NULL);
  return !gst_ek_caps_are_cuda(caps) ||
         (open_cuda(engine) && gst_ek_cuda_add_pool(engine->cuda, query));
}

gboolean gst_ek_engine_propose_allocation(GstEkEngine *engine, GstQuery *query)
{
  if (!gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL))
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
  return gst_ek_engine_decide_allocation(engine, query);
}

gboolean gst_ek_engine_decide_dense_allocation(GstEkEngine *engine, GstQuery *query)
{
  GstCaps *caps = NULL;
  GstVideoInfo info;

  gst_query_parse_allocation(query, &caps, NULL);
  if (gst_ek_caps_are_cuda(caps))
    return gst_ek_engine_decide_allocation(engine, query);
  if (!gst_video_info_from_caps(&info, caps))
    return FALSE;

  g_autoptr(GstBufferPool) pool = gst_video_buffer_pool_new();
  GstStructure *config = gst_buffer_pool_get_config(pool);
  GstAllocationParams params = {0};
  g_autoptr(GstAllocator) allocator = gst_ek_query_allocator(query, &params);

  gst_buffer_pool_config_set_params(config, caps, info.size, 0, 0);
  gst_buffer_pool_config_set_allocator(config, allocator ? allocator : gst_ek_allocator(), &params);
  gst_ek_query_set_only_pool(query, pool, info.size);
  return gst_buffer_pool_set_config(pool, config);
}

/* Frames ======================================================================================= */

void gst_ek_engine_snapshot(GstEkEngine *engine, GstClockTime stream_time)
{
  if (GST_CLOCK_TIME_IS_VALID(stream_time))
    gst_object_sync_values(GST_OBJECT(engine->element), stream_time);
  gst_ek_properties_snapshot(&engine->properties);
}

gboolean gst_ek_engine_follow(GstEkEngine *engine, GstBuffer *input)
{
  return engine->in_cuda_memory &&
         gst_ek_cuda_follow(engine->cuda, input, requested_device(engine));
}

gboolean gst_ek_engine_begin(GstEkEngine *engine, GstBuffer *output)
{
  const guint wanted = engine->active->n_threads;
  gst_ek_threads_set_limit(&engine->threads,
                           (int)(wanted ? wanted : MIN(g_get_num_processors(), EK_MAX_THREADS)));

  EkStatus status = ek_context_use_threads(engine->context, engine->threads.limit,
                                           gst_ek_threads_run, &engine->threads);
  if (status == EK_OK && engine->in_cuda_memory)
    status = gst_ek_cuda_begin(engine->cuda, engine->context, output);
  return gst_ek_engine_check(engine, status);
}

gboolean gst_ek_engine_map(GstEkEngine *engine, GstEkFrame *frame, const GstVideoInfo *info,
                           GstBuffer *buffer, GstMapFlags flags)
{
  if (engine->in_cuda_memory)
    return gst_ek_cuda_map(engine->cuda, frame, info, buffer, flags);
  return gst_ek_frame_map(engine->element, frame, info, buffer, flags);
}

gboolean gst_ek_engine_check(GstEkEngine *engine, EkStatus status)
{
  if (status == EK_ERROR_MEMORY)
    GST_EK_ERROR(engine->element, RESOURCE, NO_SPACE_LEFT, "Out of memory: %s",
                 ek_context_error(engine->context));
  else if (status != EK_OK)
    GST_EK_ERROR(engine->element, LIBRARY, FAILED, "The frame could not be processed (%s): %s",
                 ek_status_string(status), ek_context_error(engine->context));
  return status == EK_OK;
}

gboolean gst_ek_engine_end(GstEkEngine *engine)
{
  g_autoptr(GError) failure = g_steal_pointer(&engine->threads.failure);

  if (failure)
    GST_EK_WARNING(engine->element, RESOURCE, FAILED,
                   "n-threads asks for %d threads, but the work goes on with %d: %s",
                   engine->threads.limit, gst_ek_threads_count(&engine->threads), failure->message);
  return !engine->in_cuda_memory || gst_ek_cuda_end(engine->cuda);
}

gboolean gst_ek_engine_pass_on(GstEkEngine *engine, GstBuffer *input)
{
  return !engine->in_cuda_memory || gst_ek_cuda_pass_on(engine->cuda, input);
}
