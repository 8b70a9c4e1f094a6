/* A stack and its saved registers. swapcontext() would make a system call for each switch. */
#pragma once

#include <cstddef>

namespace stand_in
{

class Fiber
{
public:
  /* The next switch to this fiber calls `entry`, which must never return. A fiber that was not
   * started stands for whichever thread switches away from it. */
  void start(void (*entry)());
  void switch_to(Fiber &next);

private:
  static void begin();
  void arrive();

  void (*entry_)() = nullptr;
  void *saved_ = nullptr;
  const void *stack_ = nullptr;
  size_t stack_size_ = 0;
  void *sanitizer_stack_ = nullptr;
};

} // namespace stand_in
