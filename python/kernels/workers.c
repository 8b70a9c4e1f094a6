#include "workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static Worker *idle_workers;

Worker *worker_borrow(int gpu)
{
  for (Worker **link = &idle_workers; *link; link = &(*link)->next_idle) {
    Worker *worker = *link;

    if (worker->gpu == gpu) {
      *link = worker->next_idle;
      return worker;
    }
  }

  Worker *worker = malloc(sizeof *worker);
  EkContext *context = worker ? ek_context_new() : NULL;
  if (!context) {
    free(worker);
    return NULL;
  }
  *worker = (Worker){context, gpu, .is_open = gpu == NO_GPU};
  return worker;
}

void worker_return(Worker *worker)
{
  worker->next_idle = idle_workers;
  idle_workers = worker;
}

/* Threads ====================================================================================== */

typedef struct {
  void (*task)(void *data, int index);
  void *data;
  int count;
  atomic_int next;
} Job;

static void *work(void *data)
{
  Job *job = data;

  for (int index; (index = atomic_fetch_add(&job->next, 1)) < job->count;)
    job->task(job->data, index);
  return NULL;
}

/* No thread outlives a call, so a process may fork at any time, as data loaders do. If the system
 * refuses one, the others do its share. */
static void run_in_threads(void *user, void (*task)(void *data, int index), void *data, int count)
{
  const Worker *worker = user;
  Job job = {task, data, count, 0};
  pthread_t helpers[EK_MAX_THREADS];
  int n_helpers = 0;

  while (n_helpers + 1 < count && n_helpers + 1 < worker->n_threads &&
         pthread_create(&helpers[n_helpers], NULL, work, &job) == 0)
    n_helpers++;
  work(&job);
  while (n_helpers > 0)
    pthread_join(helpers[--n_helpers], NULL);
}

static int count_cores(void)
{
  long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
  cpu_set_t allowed;

  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    count = CPU_COUNT(&allowed);
#endif
  return count < 1 ? 1 : count > EK_MAX_THREADS ? EK_MAX_THREADS : (int)count;
}

EkStatus worker_prepare(Worker *worker, int n_threads)
{
  const EkStatus status =
      worker->is_open ? EK_OK : ek_context_open_cuda(worker->context, worker->gpu);

  if (status != EK_OK)
    return status;
  worker->is_open = true;
  worker->n_threads = n_threads ? n_threads : count_cores();
  return ek_context_use_threads(worker->context, worker->n_threads, run_in_threads, worker);
}
