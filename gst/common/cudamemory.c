#include "cudamemory.h"

#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudacontext.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>
#if GST_CHECK_VERSION(1, 24, 0)
#include <gst/cuda/gstcudastream.h>
#endif

#include "log.h"

#define LOCK_UNTIL_RETURN(cuda)                                                                    \
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(cuda)->lock)

enum {
  MAX_DEVICES = 256
};

/* clang-format off */
static G_DEFINE_QUARK(edgekit-element, our_element);
/* clang-format on */

struct GstEkCuda {
  GstElement *element;

  GMutex lock;
  GstCudaContext *context;
  GstMiniObject *pool_stream; /* a GstCudaStream, for the pools on both sides */

  /* The streaming thread's, for the frame under way. */
  GstCudaContext *work_context; /* kept alive for the EkContext */
  EkContext *kernels;
  CUstream work_stream;
  GPtrArray *other_streams; /* of its inputs */
  gboolean must_wait;
};

static gpointer start_driver(gpointer unused)
{
  guint major, minor, micro, nano;

  /* Memory has streams from 1.24 on. An older build would not wait for them, and read stale pixels.
   */
  gst_version(&major, &minor, &micro, &nano);
  if (minor > 22 && !GST_CHECK_VERSION(1, 24, 0))
    return NULL;
  if (!gst_cuda_load_library() || CuInit(0) != CUDA_SUCCESS)
    return NULL;
  gst_cuda_memory_init_once();
  return GINT_TO_POINTER(TRUE);
}

static gpointer try_device(gpointer device)
{
  static GOnce driver = G_ONCE_INIT;
  return ek_cuda_can_run(GPOINTER_TO_INT(device)) ? g_once(&driver, start_driver, NULL) : NULL;
}

gboolean gst_ek_cuda_can_use(int device)
{
  static GOnce tried[MAX_DEVICES];
  return device < MAX_DEVICES && g_once(&tried[device], try_device, GINT_TO_POINTER(device));
}

/* The context ================================================================================== */

GstEkCuda *gst_ek_cuda_new(GstElement *element)
{
  GstEkCuda *cuda = g_new0(GstEkCuda, 1);
  cuda->element = element;
  cuda->other_streams = g_ptr_array_new();
  g_mutex_init(&cuda->lock);
  g_object_set_qdata(G_OBJECT(element), our_element_quark(), cuda);
  return cuda;
}

void gst_ek_cuda_free(GstEkCuda *cuda)
{
  gst_ek_cuda_close(cuda);
  gst_clear_object(&cuda->context);
  g_ptr_array_unref(cuda->other_streams);
  g_mutex_clear(&cuda->lock);
  g_free(cuda);
}

static int device_of(GstCudaContext *context)
{
  guint device = 0;

  g_object_get(context, "cuda-device-id", &device, NULL);
  return (int)device;
}

static gboolean is_allowed(GstCudaContext *context, int device)
{
  return device == GST_EK_ANY_DEVICE || device_of(context) == device;
}

static gboolean ask_until_answered(GstElement *element, GstPad *pad, gpointer query)
{
  return !gst_pad_peer_query(pad, query);
}

int gst_ek_cuda_expected_device(GstEkCuda *cuda, int device)
{
  if (device != GST_EK_ANY_DEVICE)
    return device;

  g_autoptr(GstQuery) query = gst_query_new_context(GST_CUDA_CONTEXT_TYPE);
  GstContext *context = NULL;
  guint upstream = 0;

  gst_element_foreach_sink_pad(cuda->element, ask_until_answered, query);
  gst_query_parse_context(query, &context);
  if (context)
    gst_structure_get_uint(gst_context_get_structure(context), "cuda-device-id", &upstream);
  return (int)upstream;
}

static void forget_context_of_other_device(GstEkCuda *cuda, int device)
{
  LOCK_UNTIL_RETURN(cuda);
  if (cuda->context && !is_allowed(cuda->context, device)) {
    gst_clear_mini_object(&cuda->pool_stream);
    gst_clear_object(&cuda->context);
  }
}

/* Without the lock: this queries the neighbours, who may be querying us, and calls set_context. */
gboolean gst_ek_cuda_open(GstEkCuda *cuda, int device)
{
  forget_context_of_other_device(cuda, device);
  return gst_ek_cuda_can_use(gst_ek_cuda_expected_device(cuda, device)) &&
         gst_cuda_ensure_element_context(cuda->element, device, &cuda->context);
}

void gst_ek_cuda_close(GstEkCuda *cuda)
{
  LOCK_UNTIL_RETURN(cuda);
  gst_clear_mini_object(&cuda->pool_stream);
  gst_clear_object(&cuda->work_context);
}

void gst_ek_cuda_set_context(GstEkCuda *cuda, GstContext *context, int device)
{
  LOCK_UNTIL_RETURN(cuda);
  gst_cuda_handle_set_context(cuda->element, context, device, &cuda->context);
}

gboolean gst_ek_cuda_answer_context_query(GstEkCuda *cuda, GstQuery *query)
{
  LOCK_UNTIL_RETURN(cuda);
  return gst_cuda_handle_context_query(cuda->element, query, cuda->context);
}

/* The buffer's memory if that is one block of CUDA memory, otherwise NULL. */
static GstCudaMemory *cuda_memory_of(GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_n_memory(buffer) == 1 ? gst_buffer_peek_memory(buffer, 0) : NULL;
  return gst_is_cuda_memory(memory) ? GST_CUDA_MEMORY_CAST(memory) : NULL;
}

gboolean gst_ek_cuda_follow(GstEkCuda *cuda, GstBuffer *input, int device)
{
  const GstCudaMemory *memory = cuda_memory_of(input);

  LOCK_UNTIL_RETURN(cuda);
  if (!memory || memory->context == cuda->context || !is_allowed(memory->context, device))
    return FALSE;
  gst_clear_mini_object(&cuda->pool_stream);
  return gst_object_replace((GstObject **)&cuda->context, GST_OBJECT(memory->context));
}

/* Pools ======================================================================================== */

/* Takes the stream of downstream's pool and offers it upstream, so that a chain of elements ends up
 * on one stream and none of them waits. */
static void share_stream(GstEkCuda *cuda, GstStructure *config)
{
#if GST_CHECK_VERSION(1, 24, 0)
  GstCudaStream *stream = gst_buffer_pool_config_get_cuda_stream(config);

  if (!stream && !cuda->pool_stream)
    stream = gst_cuda_stream_new(cuda->context);
  if (stream)
    gst_mini_object_take(&cuda->pool_stream, GST_MINI_OBJECT_CAST(stream));
  if (cuda->pool_stream)
    gst_buffer_pool_config_set_cuda_stream(config, (GstCudaStream *)cuda->pool_stream);
#endif
}

/* `offered` if it is a CUDA pool of our context, else a new one; and the start of its config. */
static GstBufferPool *choose_pool(GstEkCuda *cuda, GstBufferPool *offered, GstStructure **config)
{
  LOCK_UNTIL_RETURN(cuda);
  const gboolean usable = offered && GST_IS_CUDA_BUFFER_POOL(offered) &&
                          GST_CUDA_BUFFER_POOL(offered)->context == cuda->context &&
                          !gst_buffer_pool_is_active(offered);
  GstBufferPool *pool = usable ? gst_object_ref(offered) : gst_cuda_buffer_pool_new(cuda->context);

  *config = gst_buffer_pool_get_config(pool);
  share_stream(cuda, *config);
  return pool;
}

gboolean gst_ek_cuda_add_pool(GstEkCuda *cuda, GstQuery *query)
{
  const gboolean has_pool = gst_query_get_n_allocation_pools(query) > 0;
  g_autoptr(GstBufferPool) offered = NULL;
  guint size = 0, min = 0, max = 0;
  GstStructure *config = NULL;
  GstCaps *caps = NULL;
  GstVideoInfo info;

  gst_query_parse_allocation(query, &caps, NULL);
  if (!gst_video_info_from_caps(&info, caps))
    return FALSE;
  if (has_pool)
    gst_query_parse_nth_allocation_pool(query, 0, &offered, NULL, &min, &max);

  g_autoptr(GstBufferPool) pool = choose_pool(cuda, offered, &config);
  gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  gst_buffer_pool_config_set_params(config, caps, info.size, min, max);
  if (!gst_buffer_pool_set_config(pool, config)) {
    GST_EK_REFUSE(cuda->element, RESOURCE, NO_SPACE_LEFT,
                  "No CUDA memory could be allocated for a frame of %dx%d in %s", info.width,
                  info.height, GST_VIDEO_INFO_NAME(&info));
    return FALSE;
  }

  /* The pool has changed the size to suit the device's pitch. */
  g_autoptr(GstStructure) result = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_get_params(result, NULL, &size, NULL, NULL);
  if (has_pool)
    gst_query_set_nth_allocation_pool(query, 0, pool, size, min, max);
  else
    gst_query_add_allocation_pool(query, pool, size, min, max);
  return TRUE;
}

/* Frames =======================================================================================
 *
 * From GStreamer 1.24 on, memory has a stream, on which each element orders its work. Memory with
 * no stream, as all is on 1.22, must be complete when another element gets it. We work on the
 * default stream then. So our own elements can take it from each other unfinished, and the last of
 * a chain waits for all. */

static gboolean feeds_one_of_ours(GstEkCuda *cuda)
{
  g_autoptr(GstPad) pad = gst_element_get_static_pad(cuda->element, "src");
  g_autoptr(GstPad) peer = gst_pad_get_peer(pad);
  g_autoptr(GstObject) element = peer ? gst_pad_get_parent(peer) : NULL;

  return element && g_object_get_qdata(G_OBJECT(element), our_element_quark());
}

static GstCudaMemory *memory_in_context(GstBuffer *buffer, const GstCudaContext *context)
{
  GstCudaMemory *memory = cuda_memory_of(buffer);
  return memory && memory->context == context ? memory : NULL;
}

static CUstream stream_of(GstCudaMemory *memory)
{
#if GST_CHECK_VERSION(1, 24, 0)
  return memory ? gst_cuda_stream_get_handle(gst_cuda_memory_get_stream(memory)) : NULL;
#else
  return NULL;
#endif
}

/* Whether it may not be GStreamer's own. Before 1.24, there is no other. */
static gboolean is_wrapped(GstCudaMemory *memory)
{
#if GST_CHECK_VERSION(1, 24, 0)
  return !GST_IS_CUDA_POOL_ALLOCATOR(GST_MEMORY_CAST(memory)->allocator);
#else
  return FALSE;
#endif
}

EkStatus gst_ek_cuda_begin(GstEkCuda *cuda, EkContext *context, GstBuffer *output)
{
  const gboolean is_last = !feeds_one_of_ours(cuda);

  LOCK_UNTIL_RETURN(cuda);
  cuda->work_stream = stream_of(memory_in_context(output, cuda->context));
  cuda->must_wait = !cuda->work_stream && is_last;
  cuda->kernels = context;
  g_ptr_array_set_size(cuda->other_streams, 0);

  const EkStatus status =
      ek_context_use_cuda(context, gst_cuda_context_get_handle(cuda->context), cuda->work_stream);
  if (status == EK_OK)
    gst_object_replace((GstObject **)&cuda->work_context, GST_OBJECT(cuda->context));
  return status;
}

static gboolean order_streams(GstEkCuda *cuda, CUstream first, CUstream then)
{
  if (ek_context_order_streams(cuda->kernels, first, then) == EK_OK)
    return TRUE;
  GST_EK_ERROR(cuda->element, LIBRARY, FAILED, "%s", ek_context_error(cuda->kernels));
  return FALSE;
}

static void warn_of_detour(GstEkCuda *cuda, const GstCudaMemory *memory, const GstVideoInfo *info)
{
  if (memory->context == cuda->work_context && gst_ek_first_time(cuda->element, "cuda-fields"))
    GST_EK_WARNING(cuda->element, STREAM, FORMAT,
                   "Frames are copied through system memory, which is slow: interlaced %s needs a "
                   "height that is a multiple of 4 to stay on the GPU, and this has %d",
                   GST_VIDEO_INFO_NAME(info), info->height);
  if (memory->context != cuda->work_context && gst_ek_first_time(cuda->element, "cuda-context"))
    GST_EK_WARNING(cuda->element, RESOURCE, SETTINGS,
                   "Frames are copied through system memory, which is slow: they are on GPU %d, "
                   "and the work is done in another CUDA context, on GPU %d. Give the elements one "
                   "cuda-device-id and one context",
                   device_of(memory->context), device_of(cuda->work_context));
}

gboolean gst_ek_cuda_map(GstEkCuda *cuda, GstEkFrame *frame, const GstVideoInfo *info,
                         GstBuffer *buffer, GstMapFlags flags)
{
  GstCudaMemory *memory = cuda_memory_of(buffer);

  /* The kernel layer copies what is mapped on the host up and down. */
  if (!memory)
    return gst_ek_frame_map(cuda->element, frame, info, buffer, flags);
  if (memory->context != cuda->work_context || gst_ek_needs_extra_chroma_row(info, buffer)) {
    warn_of_detour(cuda, memory, info);
    return gst_ek_frame_map(cuda->element, frame, info, buffer, flags);
  }
  if (!gst_ek_frame_map(cuda->element, frame, info, buffer, flags | GST_MAP_CUDA))
    return FALSE;
  frame->image.memory = EK_MEMORY_CUDA;

  /* What has no stream counts as being on the default one. That holds back every stream that
   * GStreamer makes, but whoever has wrapped memory of its own may write on others. */
  CUstream stream = stream_of(memory);
  cuda->must_wait |= !stream && is_wrapped(memory);
  if (stream == cuda->work_stream || g_ptr_array_find(cuda->other_streams, stream, NULL))
    return TRUE;

  /* Another stream's writes must end before our work, and our reads before it writes again. */
  g_ptr_array_add(cuda->other_streams, stream);
  if (order_streams(cuda, stream, cuda->work_stream))
    return TRUE;
  gst_ek_frame_unmap(frame);
  return FALSE;
}

static gboolean wait_for(GstEkCuda *cuda, GstCudaContext *context, CUstream stream)
{
  CUresult result = CUDA_ERROR_INVALID_CONTEXT;
  const char *name = "unknown error";

  GST_EK_LOG(cuda->element, "waiting for the GPU, since a buffer has no stream");
  if (gst_cuda_context_push(context)) {
    result = CuStreamSynchronize(stream);
    gst_cuda_context_pop(NULL);
  }
  if (result != CUDA_SUCCESS) {
    CuGetErrorName(result, &name);
    GST_EK_ERROR(cuda->element, LIBRARY, FAILED, "The GPU did not finish the frame: %s", name);
  }
  return result == CUDA_SUCCESS;
}

gboolean gst_ek_cuda_end(GstEkCuda *cuda)
{
  for (guint i = 0; i < cuda->other_streams->len; i++)
    if (!order_streams(cuda, cuda->work_stream, cuda->other_streams->pdata[i]))
      return FALSE;
  return !cuda->must_wait || wait_for(cuda, cuda->work_context, cuda->work_stream);
}

gboolean gst_ek_cuda_pass_on(GstEkCuda *cuda, GstBuffer *input)
{
  GstCudaMemory *memory = cuda_memory_of(input);

  return !memory || stream_of(memory) || feeds_one_of_ours(cuda) ||
         wait_for(cuda, memory->context, NULL);
}
