#include "engine.h"

#include "cudamemory.h"
#include "log.h"
#include "pools.h"

void gst_ek_engine_init(GstEkEngine *engine, GstElement *element)
{
  *engine = (GstEkEngine){.element = element, .cuda = gst_ek_cuda_new(element)};
  engine->requested.border_color = GST_EK_BLACK;
}

void gst_ek_engine_clear(GstEkEngine *engine)
{
  ek_context_free(engine->context);
  gst_ek_cuda_free(engine->cuda);
  gst_ek_threads_stop(&engine->threads);
  g_free(engine->fill);
}

/* Properties =================================================================================== */

static void set_fill(GstEkEngine *engine, const char *text)
{
  g_autofree char *fill = text && *text ? g_utf8_make_valid(text, -1) : NULL;
  g_autoptr(GError) error = NULL;

  GST_OBJECT_LOCK(engine->element);
  const gboolean is_color =
      fill && gst_ek_color_parse(&engine->requested.border_color, fill, &error);
  const gboolean taken = !error || !engine->started;
  if (taken) {
    g_free(engine->fill);
    engine->fill = g_steal_pointer(&fill);
  }
  GST_OBJECT_UNLOCK(engine->element);

  if (is_color)
    g_object_notify(G_OBJECT(engine->element), "border-color");
  if (!taken)
    GST_EK_WARNING(engine->element, LIBRARY, SETTINGS, "fill %s. The old colour stays",
                   error->message);
}

void gst_ek_engine_set_property(GstEkEngine *engine, guint id, const GValue *value,
                                GParamSpec *spec)
{
  if (id == GST_EK_PROP_FILL) {
    set_fill(engine, g_value_get_string(value));
    return;
  }
  GST_OBJECT_LOCK(engine->element);
  gst_ek_settings_set(&engine->requested, G_OBJECT(engine->element), id, value, spec);
  if (id == GST_EK_PROP_BORDER_COLOR)
    g_clear_pointer(&engine->fill, g_free);
  GST_OBJECT_UNLOCK(engine->element);
}

void gst_ek_engine_get_property(GstEkEngine *engine, guint id, GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK(engine->element);
  if (id == GST_EK_PROP_FILL)
    g_value_set_string(value, engine->fill ? engine->fill : "");
  else
    gst_ek_settings_get(&engine->requested, G_OBJECT(engine->element), id, value, spec);
  GST_OBJECT_UNLOCK(engine->element);
}

/* The back end ================================================================================= */

gboolean gst_ek_engine_start(GstEkEngine *engine)
{
  g_autoptr(GError) error = NULL;
  guint32 color;

  GST_OBJECT_LOCK(engine->element);
  engine->started = !engine->fill || gst_ek_color_parse(&color, engine->fill, &error);
  engine->last_border_values = engine->requested.border_values;
  GST_OBJECT_UNLOCK(engine->element);

  engine->n_frames = 0;
  if (error)
    GST_EK_ERROR(engine->element, LIBRARY, SETTINGS, "fill %s", error->message);
  return !error;
}

static GstEkBackend requested_backend(GstEkEngine *engine)
{
  GST_OBJECT_LOCK(engine->element);
  const GstEkBackend backend = engine->requested.backend;
  GST_OBJECT_UNLOCK(engine->element);
  return backend;
}

static void set_active_backend(GstEkEngine *engine, const char *name)
{
  GST_OBJECT_LOCK(engine->element);
  const gboolean changed = g_strcmp0(engine->requested.active_backend, name) != 0;
  engine->requested.active_backend = name;
  GST_OBJECT_UNLOCK(engine->element);
  if (changed)
    g_object_notify(G_OBJECT(engine->element), "active-backend");
}

static gboolean open_cuda(GstEkEngine *engine)
{
  if (gst_ek_cuda_open(engine->cuda))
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
      ek_context_open_cuda(engine->context, 0) != EK_OK) {
    GST_EK_REFUSE(engine->element, RESOURCE, NOT_FOUND,
                  "backend=cuda cannot run: %s; use backend=auto or cpu",
                  ek_context_error(engine->context));
    return FALSE;
  }

  const char *backend = in_cuda_memory ? "cuda" : ek_context_backend(engine->context);
  GST_EK_DEBUG(engine->element, "back end %s, on frames in %s memory", backend,
               in_cuda_memory ? "CUDA" : "system");
  set_active_backend(engine, backend);
  return TRUE;
}

void gst_ek_engine_stop(GstEkEngine *engine)
{
  g_clear_pointer(&engine->context, ek_context_free);
  gst_ek_cuda_close(engine->cuda);
  engine->in_cuda_memory = FALSE;
  gst_ek_threads_stop(&engine->threads);
  set_active_backend(engine, NULL);
  gst_ek_forget_news(engine->element);
  gst_ek_forget_refusal(engine->element);

  GST_OBJECT_LOCK(engine->element);
  engine->started = FALSE;
  GST_OBJECT_UNLOCK(engine->element);
}

/* Negotiation ================================================================================== */

void gst_ek_engine_set_context(GstEkEngine *engine, GstContext *context)
{
  gst_ek_cuda_set_context(engine->cuda, context);
}

gboolean gst_ek_engine_answer_query(GstEkEngine *engine, GstQuery *query)
{
  return GST_QUERY_TYPE(query) == GST_QUERY_CONTEXT &&
         gst_ek_cuda_answer_context_query(engine->cuda, query);
}

/* Asked only of CUDA caps, since looking for a device loads the driver. */
static gboolean offers_cuda_memory(GstEkEngine *engine)
{
  return requested_backend(engine) != GST_EK_BACKEND_CPU && gst_ek_cuda_has_device();
}

static gboolean is_offered(GstCapsFeatures *features, GstStructure *structure, gpointer engine)
{
  return !gst_ek_features_are_cuda(features) || offers_cuda_memory(engine);
}

void gst_ek_engine_restrict_query(GstEkEngine *engine, GstQuery *query)
{
  GstCaps *caps = NULL;

  if (GST_QUERY_TYPE(query) == GST_QUERY_CAPS) {
    gst_query_parse_caps_result(query, &caps);
    g_autoptr(GstCaps) offered = gst_caps_copy(caps);
    gst_caps_filter_and_map_in_place(offered, is_offered, engine);
    gst_query_set_caps_result(query, offered);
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

void gst_ek_engine_snapshot(GstEkEngine *engine)
{
  engine->active = engine->requested;
  engine->active.has_fill = engine->fill != NULL;
}

gboolean gst_ek_engine_follow(GstEkEngine *engine, GstBuffer *input)
{
  engine->n_frames++;
  return engine->in_cuda_memory && gst_ek_cuda_follow(engine->cuda, input);
}

gboolean gst_ek_engine_begin(GstEkEngine *engine, GstBuffer *output)
{
  const guint wanted = engine->active.n_threads;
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

gboolean gst_ek_engine_each_field(GstEkEngine *engine, const GstEkFrame *out, const GstEkFrame *in,
                                  GstEkFieldFunc func, gpointer data)
{
  const int n_fields = MIN(in->n_fields, out->image.height);

  for (int field = 0; field < n_fields; field++) {
    const EkImage dst = gst_ek_image_field(&out->image, field, n_fields);
    const EkImage src = gst_ek_image_field(&in->image, field, n_fields);

    if (!gst_ek_engine_check(engine, func(data, &dst, &src, field)))
      return FALSE;
  }
  return TRUE;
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

/* Colours ====================================================================================== */

static gboolean samples_equal(const GstEkSamples *a, const GstEkSamples *b)
{
  return memcmp(a, b, sizeof *a) == 0;
}

/* If the format has changed, the old values may not suit it either, and there are then none. */
static void restore_border_values(GstEkEngine *engine, const GstVideoInfo *info, EkColor *color)
{
  GstEkSamples *values = &engine->active.border_values;
  const GstEkSamples refused = *values;

  *values = engine->last_border_values;
  while (!gst_ek_settings_border_color(&engine->active, info, color, NULL))
    *values = (GstEkSamples){0};

  GST_OBJECT_LOCK(engine->element);
  if (samples_equal(&engine->requested.border_values, &refused))
    engine->requested.border_values = *values;
  GST_OBJECT_UNLOCK(engine->element);
  g_object_notify(G_OBJECT(engine->element), "border-values");
}

gboolean gst_ek_engine_border_color(GstEkEngine *engine, const GstVideoInfo *info, EkColor *color)
{
  const GstEkSettings *settings = &engine->active;
  g_autoptr(GError) error = NULL;

  if (!gst_ek_settings_border_color(settings, info, color, &error)) {
    if (engine->n_frames <= 1 &&
        samples_equal(&settings->border_values, &engine->last_border_values)) {
      GST_EK_ERROR_FOR(engine->element, error);
      return FALSE;
    }
    restore_border_values(engine, info, color);
    GST_EK_WARNING(engine->element, LIBRARY, SETTINGS, "%s. The old value stays", error->message);
  }
  engine->last_border_values = settings->border_values;
  if (settings->border_values.count == 0 && settings->border_value < 0)
    gst_ek_color_check_alpha(engine->element, "border-color", settings->border_color, info);
  return TRUE;
}

const char *gst_ek_engine_why_no_color(const GstEkEngine *engine)
{
  return engine->active.border_mode == EK_BORDER_CONSTANT ? NULL : "without border-mode=constant";
}

void gst_ek_engine_check_colors(GstEkEngine *engine, const char *reason)
{
  const GstEkSettings *settings = &engine->active;
  const struct {
    const char *property, *overrides;
    gboolean is_set;
  } colors[] = {
      {"border-values", "while border-values is set", settings->border_values.count > 0},
      {"border-value", "while border-value is set", settings->border_value >= 0},
      {settings->has_fill ? "fill" : "border-color", NULL, settings->border_color != GST_EK_BLACK},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(colors); i++) {
    gst_ek_check_effect(engine->element, colors[i].property, colors[i].is_set && reason, reason);
    if (colors[i].is_set && !reason)
      reason = colors[i].overrides;
  }
}
