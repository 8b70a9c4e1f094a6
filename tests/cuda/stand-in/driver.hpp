/* What the parts of the stand-in driver share. */
#pragma once

#include <functional>
#include <mutex>

#include "stand-in.h"

namespace stand_in
{

/* Counts itself for stand_in_live_objects(), and remembers the context that it was made in. */
struct Object {
  Object();
  Object(const Object &) = delete;
  Object &operator=(const Object &) = delete;
  ~Object();

  bool is_foreign() const;

  CUcontext owner;
};

enum class Needs {
  nothing,
  init,
  context
};

/* Holds the driver's one lock for the length of a call. */
struct Call {
  Call(const char *function, Needs needs);

  std::lock_guard<std::mutex> lock;
  CUresult refusal;
};

#define STAND_IN_CALL(needs)                                                                       \
  const stand_in::Call call(__func__, stand_in::Needs::needs);                                     \
  if (call.refusal != CUDA_SUCCESS)                                                                \
  return call.refusal

CUcontext current_context();

/* A stream runs only as far as someone waits for it, so a missing wait always shows. */
CUresult enqueue(CUstream stream, std::function<void()> work);
CUresult finish(CUstream stream);
void finish_all();

/* Device memory is mapped only while queued work runs, so the host faults if it reaches in. */
void map_device_memory(bool mapped);

/* Never destroyed, since a program may call the driver while it exits. */
template <typename T> T &global()
{
  static T *const instance = new T();
  return *instance;
}

} // namespace stand_in
