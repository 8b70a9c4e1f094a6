#include "threads.h"

#include "edgekit.h"

typedef struct {
  void (*task)(void *data, int index);
  void *data;
  int count;
  int next; /* atomic */
} Job;

/* Each thread takes what is left, so one that wakes late leaves its share to the others. */
static void work(void *user)
{
  Job *job = user;
  for (int index; (index = g_atomic_int_add(&job->next, 1)) < job->count;)
    job->task(job->data, index);
}

GstTaskPool *gst_ek_threads_new(void)
{
  GstTaskPool *pool = gst_shared_task_pool_new();
  gst_task_pool_prepare(pool, NULL);
  return pool;
}

void gst_ek_threads_free(GstTaskPool *pool)
{
  gst_task_pool_cleanup(pool);
  gst_object_unref(pool);
}

void gst_ek_threads_run(void *pool, void (*task)(void *data, int index), void *data, int count)
{
  Job job = {.task = task, .data = data, .count = count};
  const int n_helpers = MIN(count, EK_MAX_THREADS) - 1;
  gpointer helpers[EK_MAX_THREADS];

  gst_shared_task_pool_set_max_threads(pool, MAX(n_helpers, 1));
  for (int i = 0; i < n_helpers; i++)
    helpers[i] = gst_task_pool_push(pool, work, &job, NULL);
  work(&job);
  for (int i = 0; i < n_helpers; i++)
    gst_task_pool_join(pool, helpers[i]);
}
