/* The stand-in driver exposes the faults that a GPU shows only now and then. */
#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "faulty.h"
#include "gpu.h"

#define SIZE (FAULTY_THREADS * sizeof(unsigned))

static CUfunction reverse;
static CUstream stream, other_stream;
static CUdeviceptr device;
static unsigned *pinned;

static void upload_and_launch(Fault fault)
{
  for (unsigned i = 0; i < FAULTY_THREADS; i++)
    pinned[i] = i;
  FaultyArguments arguments = {(unsigned *)device, fault};
  CU(cuMemcpyHtoD, device, pinned, SIZE);
  CU(cuLaunchKernel, reverse, 1, 1, 1, FAULTY_THREADS, 1, 1, 0, stream, (void *[]){&arguments},
     NULL);
}

static bool is_reversed(void)
{
  for (unsigned i = 0; i < FAULTY_THREADS; i++)
    if (pinned[i] != FAULTY_THREADS - 1 - i)
      return false;
  return true;
}

static bool reverses(Fault fault)
{
  upload_and_launch(fault);
  CU(cuMemcpyDtoHAsync, pinned, device, SIZE, stream);
  CU(cuStreamSynchronize, stream);
  return is_reversed();
}

/* Also after a good launch, which leaves the right words in shared memory. */
static void catches_a_missing_barrier(void)
{
  for (int attempt = 0; attempt < 20; attempt++) {
    CHECK(reverses(FAULT_NONE));
    CHECK(!reverses(FAULT_NO_BARRIER));
  }
}

static void catches_a_missing_stream_sync(void)
{
  upload_and_launch(FAULT_NONE);
  CU(cuMemcpyDtoHAsync, pinned, device, SIZE, stream);
  CHECK(!is_reversed());
  CU(cuStreamSynchronize, stream);
  CHECK(is_reversed());
}

static void catches_a_missing_wait_between_streams(void)
{
  CUevent launched;
  CU(cuEventCreate, &launched, 0);
  for (int waits = 0; waits <= 1; waits++) {
    upload_and_launch(FAULT_NONE);
    CU(cuEventRecord, launched, stream);
    if (waits)
      CU(cuStreamWaitEvent, other_stream, launched, 0);
    CU(cuMemcpyDtoHAsync, pinned, device, SIZE, other_stream);
    CU(cuStreamSynchronize, other_stream);
    CHECK(is_reversed() == waits);
    CU(cuStreamSynchronize, stream);
  }
  CU(cuEventDestroy, launched);
}

static void poisons_fresh_memory(void)
{
  CUdeviceptr fresh;
  unsigned word;
  CU(cuMemAlloc, &fresh, sizeof word);
  CU(cuMemcpyDtoH, &word, fresh, sizeof word);
  CHECK(word == 0xa5a5a5a5);
  CU(cuMemFree, fresh);
}

/* Runs it in a child, which must die, and returns the start of its last words. */
static const char *death_of(void (*run)(Fault), Fault fault)
{
  FILE *log = tmpfile();
  CHECK(log);
  const pid_t child = fork();
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(fileno(log), STDERR_FILENO);
    run(fault);
    _exit(0);
  }
  int status;
  CHECK(waitpid(child, &status, 0) == child && status != 0);

  static char words[1024];
  rewind(log);
  words[fread(words, 1, sizeof words - 1, log)] = '\0';
  (void)fclose(log);
  return words;
}

static void run_kernel(Fault fault)
{
  reverses(fault);
}

static void read_device_memory(Fault fault)
{
  pinned[0] = *(volatile unsigned *)device;
}

static void stops_at_bad_accesses(void)
{
  CHECK_CONTAINS(death_of(run_kernel, FAULT_MISALIGNED), "misaligned address");
  CHECK_CONTAINS(death_of(run_kernel, FAULT_SHARED_INDEX), "index 128 is out of bounds");
  CHECK_CONTAINS(death_of(run_kernel, FAULT_DIVERGED_WARP), "a warp has diverged");
  death_of(run_kernel, FAULT_PAST_THE_END);
  death_of(read_device_memory, FAULT_NONE);
}

int main(void)
{
  const uint32_t fatbin_magic = 0xba55ed50;
  CUmodule module;
  gpu_open();
  CU(cuModuleLoadData, &module, &fatbin_magic);
  CU(cuModuleGetFunction, &reverse, module, "faulty_reverse");
  CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  CU(cuStreamCreate, &other_stream, CU_STREAM_NON_BLOCKING);
  CU(cuMemAlloc, &device, SIZE);
  CU(cuMemAllocHost, (void **)&pinned, SIZE);

  RUN(catches_a_missing_barrier);
  RUN(catches_a_missing_stream_sync);
  RUN(catches_a_missing_wait_between_streams);
  RUN(poisons_fresh_memory);
  RUN(stops_at_bad_accesses);
  return check_done();
}
