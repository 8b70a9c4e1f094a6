#include "memory.h"

#include "common/pools.h"

typedef struct {
  GstMemory memory;
  guint8 *data;

  /* A share has none of these, and counts in its parent. */
  GstMapInfo storage;
  gint n_writes;
  struct {
    guint n_writes;
    gsize offset; /* downstream may resize the memory, and a pool does */
    ToTensorBorder border;
  } noted;
} Memory;

G_DECLARE_FINAL_TYPE(GstToTensorAllocator, gst_to_tensor_allocator, GST, TO_TENSOR_ALLOCATOR,
                     GstAllocator)

struct _GstToTensorAllocator {
  GstAllocator parent;
};

G_DEFINE_TYPE(GstToTensorAllocator, gst_to_tensor_allocator, GST_TYPE_ALLOCATOR)

static Memory *root_of(GstMemory *memory)
{
  return (Memory *)(memory->parent ? memory->parent : memory);
}

static GstMemory *allocate(GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  GstMemory *storage = gst_allocator_alloc(gst_ek_allocator(), size, params);
  GstMapInfo map;

  if (!storage)
    return NULL;
  if (!gst_memory_map(storage, &map, GST_MAP_READWRITE)) {
    gst_memory_unref(storage);
    return NULL;
  }

  Memory *self = g_new(Memory, 1);
  *self = (Memory){.data = map.data - storage->offset, .storage = map};
  gst_memory_init(&self->memory, params->flags, allocator, NULL, storage->maxsize, params->align,
                  storage->offset, size);
  return &self->memory;
}

static void free_memory(GstAllocator *allocator, GstMemory *memory)
{
  Memory *self = (Memory *)memory;
  GstMemory *storage = self->storage.memory;

  if (storage) {
    gst_memory_unmap(storage, &self->storage);
    gst_memory_unref(storage);
  }
  g_free(self);
}

static gpointer map_memory(GstMemory *memory, gsize size, GstMapFlags flags)
{
  if (flags & GST_MAP_WRITE)
    g_atomic_int_inc(&root_of(memory)->n_writes);
  return ((Memory *)memory)->data;
}

static void unmap_memory(GstMemory *memory)
{
}

static GstMemory *share_memory(GstMemory *memory, gssize offset, gssize size)
{
  Memory *root = root_of(memory), *share = g_new0(Memory, 1);

  share->data = root->data;
  gst_memory_init(&share->memory, GST_MINI_OBJECT_FLAGS(root) | GST_MINI_OBJECT_FLAG_LOCK_READONLY,
                  memory->allocator, &root->memory, memory->maxsize, memory->align,
                  memory->offset + offset, size < 0 ? memory->size - offset : (gsize)size);
  return &share->memory;
}

static void gst_to_tensor_allocator_init(GstToTensorAllocator *self)
{
  self->parent.mem_type = "GstToTensorMemory";
  self->parent.mem_map = map_memory;
  self->parent.mem_unmap = unmap_memory;
  self->parent.mem_share = share_memory;
}

static void gst_to_tensor_allocator_class_init(GstToTensorAllocatorClass *klass)
{
  GST_ALLOCATOR_CLASS(klass)->alloc = allocate;
  GST_ALLOCATOR_CLASS(klass)->free = free_memory;
}

GstAllocator *to_tensor_allocator_new(void)
{
  return gst_object_ref_sink(g_object_new(gst_to_tensor_allocator_get_type(), NULL));
}

gboolean to_tensor_memory_is_untouched(GstMemory *memory)
{
  Memory *self = (Memory *)memory;

  return GST_IS_TO_TENSOR_ALLOCATOR(memory->allocator) && self->noted.n_writes > 0 &&
         self->noted.n_writes + 1 == (guint)g_atomic_int_get(&self->n_writes) &&
         self->noted.offset == memory->offset;
}

gboolean to_tensor_memory_noted_border(GstMemory *memory, const ToTensorBorder *border)
{
  return memcmp(&((Memory *)memory)->noted.border, border, sizeof *border) == 0;
}

void to_tensor_memory_note_border(GstMemory *memory, const ToTensorBorder *border)
{
  Memory *self = (Memory *)memory;

  if (!GST_IS_TO_TENSOR_ALLOCATOR(memory->allocator))
    return;
  self->noted.n_writes = (guint)g_atomic_int_get(&self->n_writes);
  self->noted.offset = memory->offset;
  self->noted.border = *border;
}
