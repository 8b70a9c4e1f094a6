/* Streams and events. Work runs on the thread that waits for it, and no sooner. */
#include <algorithm>
#include <chrono>
#include <deque>
#include <memory>
#include <vector>

#include "driver.hpp"

using namespace stand_in;

namespace
{

using Clock = std::chrono::steady_clock;

struct Queue {
  std::deque<std::function<void()>> pending;
  size_t n_taken = 0;
  bool blocking = true; /* it and the default stream wait for each other */
};

/* The work that a queue held at some moment. */
struct Mark {
  std::shared_ptr<Queue> queue;
  size_t count = 0;

  bool is_reached() const
  {
    return !queue || queue->n_taken >= count;
  }

  void reach() const
  {
    while (!is_reached()) {
      const auto work = std::move(queue->pending.front());
      queue->pending.pop_front();
      queue->n_taken++;
      work();
    }
  }
};

/* All contexts share one default stream. */
struct Queues {
  std::shared_ptr<Queue> fallback = std::make_shared<Queue>();
  std::vector<std::shared_ptr<Queue>> created;
};

Mark end_of(const std::shared_ptr<Queue> &queue)
{
  return {queue, queue->n_taken + queue->pending.size()};
}

void wait_for(const Mark &mark)
{
  if (mark.is_reached())
    return;
  map_device_memory(true);
  mark.reach();
  map_device_memory(false);
}

void order_after(Queue &queue, const std::shared_ptr<Queue> &other)
{
  if (!other->pending.empty())
    queue.pending.emplace_back([mark = end_of(other)] { mark.reach(); });
}

} // namespace

struct CUstream_st : Object {
  std::shared_ptr<Queue> queue = std::make_shared<Queue>();
};

struct CUevent_st : Object {
  Mark mark;
  std::shared_ptr<Clock::time_point> time;
};

static const std::shared_ptr<Queue> &queue_of(CUstream stream)
{
  return stream ? stream->queue : global<Queues>().fallback;
}

CUresult stand_in::enqueue(CUstream stream, std::function<void()> work)
{
  if (stream && stream->is_foreign())
    return CUDA_ERROR_INVALID_HANDLE;

  Queue &queue = *queue_of(stream);
  if (stream && queue.blocking)
    order_after(queue, queue_of(nullptr));
  for (const auto &other : global<Queues>().created)
    if (!stream && other->blocking)
      order_after(queue, other);
  queue.pending.push_back(std::move(work));
  return CUDA_SUCCESS;
}

CUresult stand_in::finish(CUstream stream)
{
  if (!stream)
    enqueue(stream, [] {}); /* which follows the blocking streams */
  wait_for(end_of(queue_of(stream)));
  return CUDA_SUCCESS;
}

void stand_in::finish_all()
{
  /* The youngest first, which is the order that an unsynchronised program expects least. */
  auto &created = global<Queues>().created;
  for (auto queue = created.rbegin(); queue != created.rend(); ++queue)
    wait_for(end_of(*queue));
  wait_for(end_of(queue_of(nullptr)));

  const auto is_abandoned = [](const auto &queue) { return queue.use_count() == 1; };
  created.erase(std::remove_if(created.begin(), created.end(), is_abandoned), created.end());
}

CUresult cuCtxSynchronize()
{
  STAND_IN_CALL(context);
  finish_all();
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
  STAND_IN_CALL(context);
  *stream = new CUstream_st;
  (*stream)->queue->blocking = !(flags & CU_STREAM_NON_BLOCKING);
  global<Queues>().created.push_back((*stream)->queue);
  return CUDA_SUCCESS;
}

/* Its work stays queued. */
CUresult cuStreamDestroy(CUstream stream)
{
  STAND_IN_CALL(init);
  delete stream;
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream)
{
  STAND_IN_CALL(context);
  return finish(stream);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned)
{
  STAND_IN_CALL(context);
  return enqueue(stream, [mark = event->mark] { mark.reach(); });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data)
{
  STAND_IN_CALL(context);
  return enqueue(stream, [=] { function(data); });
}

CUresult cuEventCreate(CUevent *event, unsigned)
{
  STAND_IN_CALL(context);
  *event = new CUevent_st;
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event)
{
  STAND_IN_CALL(init);
  delete event;
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
  STAND_IN_CALL(context);
  if (event->is_foreign())
    return CUDA_ERROR_INVALID_HANDLE;
  event->time = std::make_shared<Clock::time_point>();
  const CUresult result = enqueue(stream, [time = event->time] { *time = Clock::now(); });
  event->mark = end_of(queue_of(stream));
  return result;
}

CUresult cuEventSynchronize(CUevent event)
{
  STAND_IN_CALL(init);
  wait_for(event->mark);
  return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
  STAND_IN_CALL(init);
  if (!start->time || !end->time || !start->mark.is_reached() || !end->mark.is_reached())
    return CUDA_ERROR_NOT_READY;
  *milliseconds = std::chrono::duration<float, std::milli>(*end->time - *start->time).count();
  return CUDA_SUCCESS;
}
