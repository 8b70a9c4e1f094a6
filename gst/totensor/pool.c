#include "pool.h"

G_DECLARE_FINAL_TYPE(GstToTensorPool, gst_to_tensor_pool, GST, TO_TENSOR_POOL, GstBufferPool)

struct _GstToTensorPool {
  GstBufferPool parent;
  GstBufferPool *carriers;
  guint size;
};

G_DEFINE_TYPE(GstToTensorPool, gst_to_tensor_pool, GST_TYPE_BUFFER_POOL)

static GstFlowReturn alloc_buffer(GstBufferPool *pool, GstBuffer **buffer,
                                  GstBufferPoolAcquireParams *params)
{
  const GstToTensorPool *self = GST_TO_TENSOR_POOL(pool);
  g_autoptr(GstBuffer) carrier = NULL;

  if (!gst_buffer_pool_set_active(self->carriers, TRUE) ||
      gst_buffer_pool_acquire_buffer(self->carriers, &carrier, NULL) != GST_FLOW_OK)
    return GST_FLOW_ERROR;

  GstMemory *memory = gst_buffer_get_memory(carrier, 0);
  GstMapInfo map;

  /* CUDA memory downloads whole pixels into a host copy, which gets its size at the first map. */
  if (self->size % 4 && gst_memory_map(memory, &map, GST_MAP_READ))
    gst_memory_unmap(memory, &map);
  gst_buffer_remove_all_memory(carrier);
  *buffer = gst_buffer_new();
  gst_buffer_append_memory(*buffer, memory);
  gst_buffer_set_size(*buffer, self->size);
  return GST_FLOW_OK;
}

static void finalize(GObject *object)
{
  GstBufferPool *carriers = GST_TO_TENSOR_POOL(object)->carriers;

  gst_buffer_pool_set_active(carriers, FALSE);
  gst_object_unref(carriers);
  G_OBJECT_CLASS(gst_to_tensor_pool_parent_class)->finalize(object);
}

static void gst_to_tensor_pool_init(GstToTensorPool *self)
{
}

static void gst_to_tensor_pool_class_init(GstToTensorPoolClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = finalize;
  GST_BUFFER_POOL_CLASS(klass)->alloc_buffer = alloc_buffer;
}

GstBufferPool *to_tensor_pool_new(GstBufferPool *carriers, guint size)
{
  GstToTensorPool *self = gst_object_ref_sink(g_object_new(gst_to_tensor_pool_get_type(), NULL));
  GstStructure *config = gst_buffer_pool_get_config(&self->parent);

  self->carriers = gst_object_ref(carriers);
  self->size = size;
  gst_buffer_pool_config_set_params(config, NULL, size, 0, 0);
  gst_buffer_pool_set_config(&self->parent, config);
  return &self->parent;
}
