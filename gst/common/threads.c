#include "threads.h"

typedef struct {
  void (*task)(void *data, int index);
  void *data;
  int count;
  int next; /* atomic */

  GMutex lock;
  GCond all_back;
  int n_away; /* helpers that may still touch the job */
} Job;

/* Each thread takes what is left, so one that wakes late leaves its share to the others. */
static void work(Job *job)
{
  for (int index; (index = g_atomic_int_add(&job->next, 1)) < job->count;)
    job->task(job->data, index);
}

static void help(gpointer data, gpointer unused)
{
  Job *job = data;

  work(job);
  g_mutex_lock(&job->lock);
  if (--job->n_away == 0)
    g_cond_signal(&job->all_back);
  g_mutex_unlock(&job->lock);
}

void gst_ek_threads_set_limit(GstEkThreads *threads, int limit)
{
  if (limit != threads->limit)
    gst_ek_threads_stop(threads);
  threads->limit = limit;
}

int gst_ek_threads_count(GstEkThreads *threads)
{
  if (!threads->helpers) {
    GThreadPool *pool = threads->helpers = g_thread_pool_new(help, NULL, 0, TRUE, NULL);

    /* After a failure the maximum comes down, or each push would try again. */
    if (!g_thread_pool_set_max_threads(pool, threads->limit - 1, &threads->failure))
      g_thread_pool_set_max_threads(pool, (int)g_thread_pool_get_num_threads(pool), NULL);
  }
  return 1 + g_thread_pool_get_max_threads(threads->helpers);
}

void gst_ek_threads_stop(GstEkThreads *threads)
{
  if (threads->helpers)
    g_thread_pool_free(threads->helpers, TRUE, TRUE);
  g_clear_error(&threads->failure);
  *threads = (GstEkThreads){0};
}

void gst_ek_threads_run(void *user, void (*task)(void *data, int index), void *data, int count)
{
  GstEkThreads *threads = user;
  const int n_threads = gst_ek_threads_count(threads);
  const int n_helpers = MIN(count, n_threads) - 1;
  Job job = {.task = task, .data = data, .count = count, .n_away = n_helpers};

  g_mutex_init(&job.lock);
  g_cond_init(&job.all_back);
  for (int i = 0; i < n_helpers; i++)
    g_thread_pool_push(threads->helpers, &job, NULL);
  work(&job);

  g_mutex_lock(&job.lock);
  while (job.n_away > 0)
    g_cond_wait(&job.all_back, &job.lock);
  g_mutex_unlock(&job.lock);
  g_cond_clear(&job.all_back);
  g_mutex_clear(&job.lock);
}
