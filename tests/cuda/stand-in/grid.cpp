#include "grid.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <numeric>
#include <string_view>
#include <vector>

#include "fiber.hpp"

dim3 threadIdx, blockIdx, blockDim, gridDim;

/* shared-memory.ld gathers every __shared__ variable between these. */
extern "C" uint64_t shared_memory_start[], shared_memory_end[];

namespace stand_in
{

namespace
{

constexpr int max_threads = 1024;
constexpr uint64_t poison_word = 0x0101010101010101 * uint64_t{poison};

enum class State {
  ready,
  at_warp_meeting,
  at_block_meeting,
  ended
};

struct Thread {
  Fiber fiber;
  dim3 index{};
  State state{};
  const char *intrinsic = nullptr;
  uint64_t value = 0;
};

/* The driver's lock lets one grid run at a time. */
const Kernel *kernel;
const void *arguments;
Thread threads[max_threads];
int n_started;
Fiber scheduler;
Thread *running;
Thread *turns[warp_size]; /* the lanes that are yet to run in this round */
int n_turns;
WarpValues warp_values;
BlockVotes block_votes;

/* From a fixed seed, so that a failure comes again. */
unsigned random_below(size_t limit)
{
  static uint64_t state;
  state = state * 6364136223846793005 + 1442695040888963407;
  return (state >> 32) * limit >> 32;
}

template <typename T> void shuffle(T *items, size_t count)
{
  for (size_t i = count; i > 1; i--)
    std::swap(items[i - 1], items[random_below(i)]);
}

dim3 position(size_t index, dim3 size)
{
  return {unsigned(index % size.x), unsigned(index / size.x % size.y),
          unsigned(index / size.x / size.y)};
}

void pass_turn(Fiber &from)
{
  running = n_turns ? turns[--n_turns] : nullptr;
  if (running)
    threadIdx = running->index;
  from.switch_to(running ? running->fiber : scheduler);
}

void suspend(State state, uint64_t value)
{
  running->state = state;
  running->value = value;
  pass_turn(running->fiber);
}

void thread_main()
{
  for (;;) {
    kernel->run(arguments);
    suspend(State::ended, poison_word);
  }
}

void run_ready_lanes(Thread *lanes, int n_lanes)
{
  for (;;) {
    for (int i = 0; i < n_lanes; i++)
      if (lanes[i].state == State::ready)
        turns[n_turns++] = &lanes[i];
    if (!n_turns)
      return;
    shuffle(turns, n_turns);
    pass_turn(scheduler);
  }
}

/* False if no lane is waiting for its warp. */
bool hold_warp_meeting(Thread *lanes, int n_lanes)
{
  const Thread *first = std::find_if(lanes, lanes + n_lanes, [](const Thread &thread) {
    return thread.state == State::at_warp_meeting;
  });
  if (first == lanes + n_lanes)
    return false;

  warp_values.present = warp_values.not_zero = 0;
  std::fill_n(warp_values.of_lane, warp_size, poison_word);
  for (int i = 0; i < n_lanes; i++) {
    Thread &thread = lanes[i];
    if (thread.state == State::ended)
      continue;
    if (thread.intrinsic != first->intrinsic && strcmp(thread.intrinsic, first->intrinsic) != 0)
      fault("a warp has diverged: some lanes wait in %s and others in %s", first->intrinsic,
            thread.intrinsic);
    warp_values.of_lane[i] = thread.value;
    warp_values.present |= 1U << i;
    warp_values.not_zero |= unsigned(thread.value != 0) << i;
    thread.state = State::ready;
  }
  return true;
}

/* False if all threads have ended. */
bool hold_block_meeting(int n_threads)
{
  block_votes = {};
  for (int i = 0; i < n_threads; i++)
    if (threads[i].state == State::at_block_meeting) {
      block_votes.present++;
      block_votes.in_favor += int(threads[i].value);
      threads[i].state = State::ready;
    }
  return block_votes.present > 0;
}

void run_block(int n_threads)
{
  for (int i = 0; i < n_threads; i++)
    threads[i].state = State::ready;

  const int n_warps = (n_threads + warp_size - 1) / warp_size;
  int starts[max_threads / warp_size];
  for (int warp = 0; warp < n_warps; warp++)
    starts[warp] = warp * warp_size;
  do {
    shuffle(starts, n_warps);
    for (int warp = 0; warp < n_warps; warp++) {
      Thread *lanes = &threads[starts[warp]];
      const int n_lanes = std::min(warp_size, n_threads - starts[warp]);
      do
        run_ready_lanes(lanes, n_lanes);
      while (hold_warp_meeting(lanes, n_lanes));
    }
  } while (hold_block_meeting(n_threads));
}

/* It also covers the sanitizer's red zones between the variables, so it must not become memset. */
[[gnu::no_sanitize_address]] void poison_shared_memory()
{
  for (volatile uint64_t *word = shared_memory_start; word != shared_memory_end; word++)
    *word = poison_word;
}

std::map<std::string_view, Kernel> &kernels()
{
  static auto *const by_name = new std::map<std::string_view, Kernel>;
  return *by_name;
}

} // namespace

bool add_kernel(Kernel added)
{
  if (!kernels().emplace(added.name, added).second)
    fault("two kernels are called %s", added.name);
  return true;
}

const Kernel *find_kernel(const char *name)
{
  const auto found = kernels().find(name);
  return found == kernels().end() ? nullptr : &found->second;
}

void run_grid(const Kernel &launched, dim3 grid, dim3 block, const void *launch_arguments)
{
  kernel = &launched;
  arguments = launch_arguments;
  gridDim = grid;
  blockDim = block;
  poison_shared_memory();

  const int n_threads = int(block.x * block.y * block.z);
  for (; n_started < n_threads; n_started++)
    threads[n_started].fiber.start(thread_main);
  for (int i = 0; i < n_threads; i++)
    threads[i].index = position(i, block);

  std::vector<size_t> order(size_t{grid.x} * grid.y * grid.z);
  std::iota(order.begin(), order.end(), 0);
  shuffle(order.data(), order.size());
  for (const size_t index : order) {
    blockIdx = position(index, grid);
    run_block(n_threads);
  }
  kernel = nullptr;
}

int lane()
{
  return int(running - threads) % warp_size;
}

const WarpValues &meet_warp(const char *intrinsic, unsigned mask, uint64_t value)
{
  if (mask != ~0U)
    fault("%s has the mask %#x; only full masks are emulated", intrinsic, mask);
  running->intrinsic = intrinsic;
  suspend(State::at_warp_meeting, value);
  return warp_values;
}

BlockVotes meet_block(bool vote)
{
  running->intrinsic = "__syncthreads";
  suspend(State::at_block_meeting, vote);
  return block_votes;
}

void give_way()
{
  if (random_below(2))
    suspend(State::ready, 0);
}

void fault(const char *format, ...)
{
  char message[512];
  va_list list;
  va_start(list, format);
  (void)vsnprintf(message, sizeof message, format, list);
  va_end(list);
  (void)fprintf(stderr, "CUDA stand-in: %s\n", message);
  if (kernel)
    (void)fprintf(stderr, "  in %s, block (%u, %u, %u), thread (%u, %u, %u)\n", kernel->name,
                  blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z);
  abort();
}

} // namespace stand_in

/* Kernels are compiled with -fsanitize=alignment,bounds. These handlers stand in for its library,
 * so that a plain build has the checks too. */
struct SourceLine {
  const char *file;
  unsigned line;
};

extern "C" void __ubsan_handle_type_mismatch_v1_abort(void *where, void *address)
{
  const auto *source = static_cast<const SourceLine *>(where);
  stand_in::fault("%s:%u: misaligned address %p", source->file, source->line, address);
}

extern "C" void __ubsan_handle_out_of_bounds_abort(void *where, void *index)
{
  const auto *source = static_cast<const SourceLine *>(where);
  stand_in::fault("%s:%u: index %d is out of bounds", source->file, source->line,
                  int(reinterpret_cast<intptr_t>(index)));
}
