/* Shows ThreadSanitizer the synchronisation inside GLib and GStreamer, which are not instrumented
 * and use futexes and atomics that it cannot see. A test program's definitions come before the
 * libraries', for the plugin too. Each reports only an order that the real function guarantees, so
 * races in our code are still found. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>
#include <stdatomic.h>

/* The libraries' own definition. Racing threads store the same value. */
#define REAL(name)                                                                                 \
  ({                                                                                               \
    static void *_Atomic real;                                                                     \
    if (!atomic_load_explicit(&real, memory_order_relaxed))                                        \
      atomic_store_explicit(&real, dlsym(RTLD_NEXT, #name), memory_order_relaxed);                 \
    (__typeof__(&(name)))atomic_load_explicit(&real, memory_order_relaxed);                        \
  })

const char *__tsan_default_suppressions(void);

/* What these do through memcpy() and free() is ordered by means that stay unseen. */
const char *__tsan_default_suppressions(void)
{
  return "called_from_lib:libglib-2.0.so\n"
         "called_from_lib:libgobject-2.0.so\n"
         "called_from_lib:libgstreamer-1.0.so\n"
         "race:^gst_mini_object_unref$\n";
}

/* Locks ======================================================================================== */

void g_mutex_lock(GMutex *mutex)
{
  REAL(g_mutex_lock)(mutex);
  __tsan_acquire(mutex);
}

gboolean g_mutex_trylock(GMutex *mutex)
{
  const gboolean locked = REAL(g_mutex_trylock)(mutex);
  if (locked)
    __tsan_acquire(mutex);
  return locked;
}

void g_mutex_unlock(GMutex *mutex)
{
  __tsan_release(mutex);
  REAL(g_mutex_unlock)(mutex);
}

void g_rec_mutex_lock(GRecMutex *rec_mutex)
{
  REAL(g_rec_mutex_lock)(rec_mutex);
  __tsan_acquire(rec_mutex);
}

void g_rec_mutex_unlock(GRecMutex *rec_mutex)
{
  __tsan_release(rec_mutex);
  REAL(g_rec_mutex_unlock)(rec_mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
  __tsan_release(mutex);
  REAL(g_cond_wait)(cond, mutex);
  __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release(mutex);
  const gboolean signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
  __tsan_acquire(mutex);
  return signalled;
}

/* Queues ======================================================================================= */

void g_async_queue_push(GAsyncQueue *queue, gpointer data)
{
  __tsan_release(data);
  REAL(g_async_queue_push)(queue, data);
}

static gpointer acquired(gpointer object)
{
  if (object)
    __tsan_acquire(object);
  return object;
}

gpointer g_async_queue_try_pop(GAsyncQueue *queue)
{
  return acquired(REAL(g_async_queue_try_pop)(queue));
}

gpointer g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 timeout)
{
  return acquired(REAL(g_async_queue_timeout_pop)(queue, timeout));
}

/* Thread pools ================================================================================= */

typedef struct {
  GFunc func;
  gpointer user_data;
} Task;

static void run_task(gpointer data, gpointer user_data)
{
  const Task *task = acquired(user_data);
  task->func(acquired(data), task->user_data);
}

/* A pool's Task lives on, since nothing tells when it was used last. */
GThreadPool *g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive,
                               GError **error)
{
  Task *task = g_new(Task, 1);

  *task = (Task){func, user_data};
  __tsan_release(task);
  return REAL(g_thread_pool_new)(run_task, task, max_threads, exclusive, error);
}

/* Waiting for a task needs nothing, since it goes through a GMutex. */
gboolean g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error)
{
  __tsan_release(data);
  return REAL(g_thread_pool_push)(pool, data, error);
}

/* Buffers, which are free for the next writer once their other holders have let go ==============
 */

void gst_mini_object_unref(GstMiniObject *mini_object)
{
  __tsan_release(mini_object);
  REAL(gst_mini_object_unref)(mini_object);
}

gboolean gst_mini_object_is_writable(const GstMiniObject *mini_object)
{
  const gboolean writable = REAL(gst_mini_object_is_writable)(mini_object);
  if (writable)
    __tsan_acquire((gpointer)mini_object);
  return writable;
}

GstFlowReturn gst_buffer_pool_acquire_buffer(GstBufferPool *pool, GstBuffer **buffer,
                                             GstBufferPoolAcquireParams *params)
{
  const GstFlowReturn flow = REAL(gst_buffer_pool_acquire_buffer)(pool, buffer, params);
  if (flow == GST_FLOW_OK)
    __tsan_acquire(*buffer);
  return flow;
}
