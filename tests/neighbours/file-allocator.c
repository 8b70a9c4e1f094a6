#include "file-allocator.h"

#include <gst/allocators/gstfdmemory.h>
#include <unistd.h>

typedef GstFdAllocator FileAllocator;
typedef GstFdAllocatorClass FileAllocatorClass;
GType file_allocator_get_type(void);
G_DEFINE_TYPE(FileAllocator, file_allocator, GST_TYPE_FD_ALLOCATOR)

static GstMemory *allocate(GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  g_autofree char *path = NULL;
  const int fd = g_file_open_tmp(NULL, &path, NULL);

  g_assert_true(fd >= 0 && unlink(path) == 0 && ftruncate(fd, (off_t)size) == 0);
  return gst_fd_allocator_alloc(allocator, fd, size, GST_FD_MEMORY_FLAG_NONE);
}

static void file_allocator_class_init(FileAllocatorClass *klass)
{
  GST_ALLOCATOR_CLASS(klass)->alloc = allocate;
}

static void file_allocator_init(FileAllocator *allocator)
{
}

static GstPadProbeReturn propose(GstPad *pad, GstPadProbeInfo *probe, gpointer allocator)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY(probe);

  if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_param(query, allocator, NULL);
  return GST_PAD_PROBE_HANDLED;
}

void pad_propose_files(GstPad *sinkpad)
{
  gst_pad_add_probe(sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH, propose,
                    gst_object_ref_sink(g_object_new(file_allocator_get_type(), NULL)),
                    gst_object_unref);
}
