#include "fiber.hpp"

#include <sys/mman.h>

#include "grid.hpp"

/* Null unless AddressSanitizer is in the process. */
extern "C" {
#pragma GCC visibility push(default)
[[gnu::weak]] void __sanitizer_start_switch_fiber(void **save, const void *stack, size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void *saved, const void **stack, size_t *size);
#pragma GCC visibility pop

/* Pushes the callee-saved registers, stores the stack pointer, and pops those of `next`. */
void swap_stacks(void **save, void *next);
}

#if defined(__x86_64__)
constexpr int frame_words = 8, return_word = 6; /* the spare word aligns the stack as a call does */
asm(R"(
  .pushsection .text
swap_stacks:
  .irp r, rbp, rbx, r12, r13, r14, r15
  push %\r
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp r, r15, r14, r13, r12, rbx, rbp
  pop %\r
  .endr
  ret
  .popsection
)");
#elif defined(__aarch64__)
constexpr int frame_words = 20, return_word = 1;
asm(R"(
  .pushsection .text
  .balign 4
swap_stacks:
  .irp pair, "d14, d15", "d12, d13", "d10, d11", "d8, d9", "x27, x28", "x25, x26", "x23, x24", "x21, x22", "x19, x20", "x29, x30"
  stp \pair, [sp, -16]!
  .endr
  mov x2, sp
  str x2, [x0]
  mov sp, x1
  .irp pair, "x29, x30", "x19, x20", "x21, x22", "x23, x24", "x25, x26", "x27, x28", "d8, d9", "d10, d11", "d12, d13", "d14, d15"
  ldp \pair, [sp], 16
  .endr
  ret
  .popsection
)");
#else
#error "CUDA hosts are x86-64 or AArch64"
#endif

namespace stand_in
{

namespace
{
constexpr size_t mapping_size = 256 << 10, guard_size = 64 << 10;
Fiber *leaving, *arriving;
size_t n_stacks;
} // namespace

void Fiber::start(void (*entry)())
{
  void *mapping = mmap(nullptr, mapping_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED || mprotect(mapping, guard_size, PROT_NONE) != 0)
    fault("no memory for a stack");

  /* Stacks that all ended on a page boundary would compete for the same cache sets. */
  char *stack = static_cast<char *>(mapping) + guard_size;
  stack_ = stack;
  stack_size_ = mapping_size - guard_size - n_stacks++ % 64 * 320;

  void **frame = reinterpret_cast<void **>(stack + stack_size_) - frame_words;
  frame[return_word] = reinterpret_cast<void *>(begin);
  saved_ = static_cast<void *>(frame);
  entry_ = entry;
}

void Fiber::begin()
{
  arriving->arrive();
  arriving->entry_();
}

void Fiber::arrive()
{
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(sanitizer_stack_, &leaving->stack_, &leaving->stack_size_);
}

void Fiber::switch_to(Fiber &next)
{
  leaving = this;
  arriving = &next;
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(&sanitizer_stack_, next.stack_, next.stack_size_);
  swap_stacks(&saved_, next.saved_);
  arrive();
}

} // namespace stand_in
