/* A call's device memory: scratch space, uploads, and staged copies of host images. */
#include <stdlib.h>
#include <string.h>

#include "core/image.h"
#include "memory.h"

enum {
  ROW_ALIGN = 256,
  MIN_RING_PAGE = 256 << 10,
  MIN_TABLE = 64 << 10, /* so that crops of changing sizes seldom wait for more */
};

/* Buffers ====================================================================================== */

static void grow_device(EkCuda *cuda, EkBuffer *buffer, size_t size)
{
  if (buffer->device_size >= size || !EK_CUDA_CALL(cuda, cuEventSynchronize, cuda->buffers_idle))
    return;
  if (buffer->device)
    cuda->driver.cuMemFree(buffer->device);

  CUdeviceptr device = 0;
  const bool ok = ek_cuda_check(cuda, cuda->driver.cuMemAlloc(&device, size),
                                "cannot allocate %zu bytes of CUDA memory", size);
  buffer->device = ok ? device : 0;
  buffer->device_size = ok ? size : 0;
}

/* No copy from or to the old memory may be under way. */
static void grow_pinned(EkCuda *cuda, uint8_t **pinned, size_t *pinned_size, size_t size)
{
  if (*pinned_size >= size || cuda->status != EK_OK)
    return;
  if (*pinned)
    cuda->driver.cuMemFreeHost(*pinned);

  void *memory = NULL;
  const bool ok = ek_cuda_check(cuda, cuda->driver.cuMemAllocHost(&memory, size),
                                "cannot allocate %zu bytes of pinned memory for CUDA", size);
  *pinned = ok ? memory : NULL;
  *pinned_size = ok ? size : 0;
}

static void grow_buffer_list(EkCuda *cuda)
{
  const int count = 2 * cuda->n_buffers + 8;
  EkBuffer *buffers = realloc(cuda->buffers, count * sizeof *buffers);
  if (!buffers) {
    cuda->status = ek_fail(cuda->owner, EK_ERROR_MEMORY, "no memory for a list of CUDA buffers");
    return;
  }
  memset(buffers + cuda->n_buffers, 0, (count - cuda->n_buffers) * sizeof *buffers);
  cuda->buffers = buffers;
  cuda->n_buffers = count;
}

/* NULL after a failure. */
static EkBuffer *take_buffer(EkCuda *cuda, size_t size)
{
  if (cuda->status == EK_OK && cuda->n_buffers_used == cuda->n_buffers)
    grow_buffer_list(cuda);
  if (cuda->status != EK_OK)
    return NULL;

  EkBuffer *buffer = &cuda->buffers[cuda->n_buffers_used++];
  buffer->write_back = false;
  grow_device(cuda, buffer, size);
  return cuda->status == EK_OK ? buffer : NULL;
}

uintptr_t ek_cuda_scratch(EkContext *context, size_t size)
{
  const EkBuffer *buffer = take_buffer(context->cuda, size);
  return buffer ? buffer->device : 0;
}

void ek_cuda_clear(EkContext *context, uintptr_t address, size_t size)
{
  (void)EK_CUDA_CALL(context->cuda, cuMemsetD8Async, address, 0, size, context->cuda->stream);
}

void ek_cuda_download(EkContext *context, void *data, uintptr_t address, size_t size)
{
  EkCuda *cuda = context->cuda;
  if (!EK_CUDA_CALL(cuda, cuMemcpyDtoHAsync, data, address, size, cuda->stream) ||
      !EK_CUDA_CALL(cuda, cuStreamSynchronize, cuda->stream))
    memset(data, 0, size);
}

/* Uploads ====================================================================================== */

/* NULL after a failure. */
static uint8_t *take_from_ring(EkCuda *cuda, size_t size)
{
  EkUploads *ring = &cuda->ring;
  if (size > ring->size / EK_UPLOAD_PAGES) {
    (void)EK_CUDA_CALL(cuda, cuStreamSynchronize, cuda->stream);
    grow_pinned(cuda, &ring->pinned, &ring->size,
                EK_UPLOAD_PAGES * ek_round_up(size, MIN_RING_PAGE));
  }

  const size_t page_size = ring->size / EK_UPLOAD_PAGES;
  const int next = (ring->page + 1) % EK_UPLOAD_PAGES;
  if (ring->page_used + size > page_size &&
      EK_CUDA_CALL(cuda, cuEventRecord, ring->page_sent[ring->page], cuda->stream) &&
      EK_CUDA_CALL(cuda, cuEventSynchronize, ring->page_sent[next])) {
    ring->page = next;
    ring->page_used = 0;
  }
  if (cuda->status != EK_OK)
    return NULL;

  uint8_t *taken = ring->pinned + ring->page * page_size + ring->page_used;
  ring->page_used += ek_round_up(size, EK_ALIGN);
  return taken;
}

static void upload(EkCuda *cuda, CUdeviceptr address, const void *data, size_t size)
{
  uint8_t *pinned = size ? take_from_ring(cuda, size) : NULL;
  if (pinned) {
    memcpy(pinned, data, size);
    (void)EK_CUDA_CALL(cuda, cuMemcpyHtoDAsync, address, pinned, size, cuda->stream);
  }
}

uintptr_t ek_cuda_upload(EkContext *context, const void *data, size_t size)
{
  const uintptr_t address = ek_cuda_scratch(context, size);
  upload(context->cuda, address, data, size);
  return address;
}

uintptr_t ek_cuda_table(EkContext *context, const EkTable *table, size_t size)
{
  EkCuda *cuda = context->cuda;
  if (!table && cuda->status == EK_OK)
    cuda->status = EK_ERROR_MEMORY;
  if (cuda->status != EK_OK)
    return 0;

  EkDeviceTable *copy = &cuda->tables[table - context->tables];
  if (copy->made != table->made) {
    /* Growing frees the old memory, which this very call may have launched a kernel on. */
    if (copy->buffer.device && copy->buffer.device_size < size)
      (void)EK_CUDA_CALL(cuda, cuEventRecord, cuda->buffers_idle, cuda->stream);
    grow_device(cuda, &copy->buffer, ek_round_up(size, MIN_TABLE));
    upload(cuda, copy->buffer.device, table->block.data, size);
    copy->made = cuda->status == EK_OK ? table->made : 0;
  }
  cuda->has_tables = true;
  return copy->buffer.device;
}

/* Host images ================================================================================== */

static size_t pack_planes(EkImage *image, uintptr_t base)
{
  return ek_image_pack(image, base, ROW_ALIGN);
}

static void copy_rows(const EkImage *dst, const EkImage *src)
{
  for (int plane = 0; plane < ek_plane_count(&src->format); plane++) {
    const size_t row_size = ek_plane_row_size(src, plane);
    const int rows = ek_plane_rows(src, plane);
    for (int y = 0; y < rows; y++)
      memcpy(ek_row(&dst->planes[plane], y), ek_row(&src->planes[plane], y), row_size);
  }
}

EkImage ek_cuda_image(EkContext *context, const EkImage *image, EkAccess access)
{
  if (image->memory == EK_MEMORY_CUDA)
    return *image;

  EkCuda *cuda = context->cuda;
  EkImage staged = *image;
  staged.memory = EK_MEMORY_CUDA;
  const size_t size = pack_planes(&staged, 0);
  EkBuffer *buffer = take_buffer(cuda, size);
  if (buffer)
    grow_pinned(cuda, &buffer->pinned, &buffer->pinned_size, size);
  if (!buffer || cuda->status != EK_OK)
    return staged;

  cuda->has_host_images = true;
  buffer->write_back = access & EK_ACCESS_WRITE;
  buffer->host = *image;
  if (access & EK_ACCESS_READ) {
    pack_planes(&staged, (uintptr_t)buffer->pinned);
    copy_rows(&staged, image);
    (void)EK_CUDA_CALL(cuda, cuMemcpyHtoDAsync, buffer->device, buffer->pinned, size, cuda->stream);
  }
  pack_planes(&staged, buffer->device);
  return staged;
}

static void write_back(EkCuda *cuda, const EkBuffer *buffer)
{
  EkImage pinned = buffer->host;
  const size_t size = pack_planes(&pinned, (uintptr_t)buffer->pinned);
  if (EK_CUDA_CALL(cuda, cuMemcpyDtoHAsync, buffer->pinned, buffer->device, size, cuda->stream) &&
      EK_CUDA_CALL(cuda, cuStreamSynchronize, cuda->stream))
    copy_rows(&buffer->host, &pinned);
}

/* Life cycle =================================================================================== */

void ek_cuda_memory_init(EkCuda *cuda)
{
  (void)EK_CUDA_CALL(cuda, cuEventCreate, &cuda->buffers_idle, CU_EVENT_DISABLE_TIMING);
  for (int page = 0; page < EK_UPLOAD_PAGES; page++)
    (void)EK_CUDA_CALL(cuda, cuEventCreate, &cuda->ring.page_sent[page], CU_EVENT_DISABLE_TIMING);
}

void ek_cuda_memory_end_call(EkCuda *cuda)
{
  for (int i = 0; i < cuda->n_buffers_used; i++)
    if (cuda->buffers[i].write_back)
      write_back(cuda, &cuda->buffers[i]);

  /* Also after a failure: what was queued before it still uses the buffers. */
  if (cuda->has_host_images)
    ek_cuda_check(cuda, cuda->driver.cuStreamSynchronize(cuda->stream), "the CUDA stream failed");
  else if (cuda->n_buffers_used || cuda->has_tables)
    ek_cuda_check(cuda, cuda->driver.cuEventRecord(cuda->buffers_idle, cuda->stream),
                  "the CUDA stream failed");
  cuda->has_host_images = cuda->has_tables = false;
  cuda->n_buffers_used = 0;
}

void ek_cuda_memory_free(EkCuda *cuda)
{
  const EkDriver *driver = &cuda->driver;
  if (cuda->buffers_idle) {
    driver->cuEventSynchronize(cuda->buffers_idle);
    driver->cuEventDestroy(cuda->buffers_idle);
  }
  for (int i = 0; i < cuda->n_buffers; i++) {
    if (cuda->buffers[i].device)
      driver->cuMemFree(cuda->buffers[i].device);
    if (cuda->buffers[i].pinned)
      driver->cuMemFreeHost(cuda->buffers[i].pinned);
  }
  for (int i = 0; i < EK_TABLES; i++)
    if (cuda->tables[i].buffer.device)
      driver->cuMemFree(cuda->tables[i].buffer.device);
  for (int page = 0; page < EK_UPLOAD_PAGES && cuda->ring.page_sent[page]; page++)
    driver->cuEventDestroy(cuda->ring.page_sent[page]);
  if (cuda->ring.pinned)
    driver->cuMemFreeHost(cuda->ring.pinned);
}
