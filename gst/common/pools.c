#include "pools.h"

#include "log.h"

enum {
  CACHE_LINE_MASK = 63
};

typedef GstAllocator GstEkAllocator;
typedef GstAllocatorClass GstEkAllocatorClass;
GType gst_ek_allocator_get_type(void);
G_DEFINE_TYPE(GstEkAllocator, gst_ek_allocator, GST_TYPE_ALLOCATOR)

/* Wrapped memory belongs to the system's allocator, which does all the rest. */
static GstMemory *allocate(GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  const gsize mask = params->align | CACHE_LINE_MASK;
  const gsize total = params->prefix + size + params->padding;
  guint8 *block = g_try_malloc(total + mask);
  if (!block)
    return NULL;

  guint8 *data = block + (-(guintptr)block & mask);
  memset(data, 0, params->prefix);
  memset(data + params->prefix + size, 0, params->padding);
  return gst_memory_new_wrapped(params->flags, data, total, params->prefix, size, block, g_free);
}

static void gst_ek_allocator_class_init(GstEkAllocatorClass *klass)
{
  klass->alloc = allocate;
}

static void gst_ek_allocator_init(GstEkAllocator *allocator)
{
  allocator->mem_type = GST_ALLOCATOR_SYSMEM;
  GST_OBJECT_FLAG_SET(allocator, GST_OBJECT_FLAG_MAY_BE_LEAKED);
}

static gpointer new_allocator(gpointer unused)
{
  return gst_object_ref_sink(g_object_new(gst_ek_allocator_get_type(), NULL));
}

GstAllocator *gst_ek_allocator(void)
{
  static GOnce once = G_ONCE_INIT;
  return g_once(&once, new_allocator, NULL);
}

void gst_ek_query_use_allocator(GstQuery *query)
{
  g_autoptr(GstBufferPool) pool = NULL;
  g_autoptr(GstAllocator) allocator = NULL;
  GstAllocationParams params = {0};

  if (gst_query_get_n_allocation_pools(query) > 0)
    gst_query_parse_nth_allocation_pool(query, 0, &pool, NULL, NULL, NULL);
  if (gst_query_get_n_allocation_params(query) == 0)
    gst_query_add_allocation_param(query, NULL, &params);
  gst_query_parse_nth_allocation_param(query, 0, &allocator, &params);

  g_autoptr(GstAllocator) standard = gst_allocator_find(NULL);
  if (!allocator && (!pool || G_OBJECT_TYPE(pool) == GST_TYPE_VIDEO_BUFFER_POOL) &&
      g_strcmp0(standard->mem_type, GST_ALLOCATOR_SYSMEM) == 0)
    gst_query_set_nth_allocation_param(query, 0, gst_ek_allocator(), &params);
}

GstAllocator *gst_ek_query_allocator(GstQuery *query, GstAllocationParams *params)
{
  g_autoptr(GstBufferPool) pool = NULL;
  g_autoptr(GstAllocator) allocator = NULL;

  if (gst_query_get_n_allocation_pools(query) > 0)
    gst_query_parse_nth_allocation_pool(query, 0, &pool, NULL, NULL, NULL);
  if (gst_query_get_n_allocation_params(query) > 0)
    gst_query_parse_nth_allocation_param(query, 0, &allocator, params);
  if (pool || !allocator || !GST_ALLOCATOR_GET_CLASS(allocator)->alloc ||
      g_strcmp0(allocator->mem_type, GST_ALLOCATOR_SYSMEM) == 0)
    return NULL;
  return g_steal_pointer(&allocator);
}

void gst_ek_query_set_only_pool(GstQuery *query, GstBufferPool *pool, guint size)
{
  while (gst_query_get_n_allocation_pools(query) > 0)
    gst_query_remove_nth_allocation_pool(query, 0);
  gst_query_add_allocation_pool(query, pool, size, 0, 0);
}

int gst_ek_query_buffers_held(GstQuery *query)
{
  int most = -1;

  for (guint i = 0; i < gst_query_get_n_allocation_pools(query); i++) {
    guint min = 0;
    gst_query_parse_nth_allocation_pool(query, i, NULL, NULL, &min, NULL);
    most = MAX(most, (int)MIN(min, G_MAXINT));
  }
  return most;
}

void gst_ek_query_hold_buffers(GstQuery *query, guint count)
{
  for (guint i = 0; i < gst_query_get_n_allocation_pools(query); i++) {
    g_autoptr(GstBufferPool) pool = NULL;
    guint size = 0, min = 0, max = 0;

    gst_query_parse_nth_allocation_pool(query, i, &pool, &size, &min, &max);
    gst_query_set_nth_allocation_pool(query, i, pool, size, min + count, max ? max + count : 0);
  }
}

gboolean gst_ek_is_in_cuda_memory(GstBuffer *buffer)
{
  return gst_buffer_n_memory(buffer) > 0 &&
         gst_memory_is_type(gst_buffer_peek_memory(buffer, 0), "gst.cuda.memory");
}

int gst_ek_buffer_pool_limit(GstBuffer *buffer)
{
  g_autoptr(GstStructure) config = buffer->pool ? gst_buffer_pool_get_config(buffer->pool) : NULL;
  guint max = 0;

  if (config)
    gst_buffer_pool_config_get_params(config, NULL, NULL, NULL, &max);
  else if (gst_ek_is_in_cuda_memory(buffer))
    max = G_MAXINT;
  return (int)MIN(max, G_MAXINT);
}

GstFlowReturn gst_ek_pool_acquire(GstElement *element, GstBufferPool *pool, GstBuffer **buffer)
{
  const GstFlowReturn flow = gst_buffer_pool_set_active(pool, TRUE)
                                 ? gst_buffer_pool_acquire_buffer(pool, buffer, NULL)
                                 : GST_FLOW_ERROR;
  if (flow == GST_FLOW_ERROR) {
    g_autoptr(GstStructure) config = gst_buffer_pool_get_config(pool);
    guint size = 0;

    gst_buffer_pool_config_get_params(config, NULL, &size, NULL, NULL);
    GST_EK_OUT_OF_MEMORY(element, "output frames", (gsize)size);
  }
  return flow;
}
