/* Checks and times the library on frames that are already on the card.
 *
 *   bench-cuda [OPTION...] [TEXT...]
 *
 * It runs the rows whose names contain one of the texts, or all. A text that ends in $ must end the
 * name. Each row's bytes are first compared with the CPU's.
 *
 *   --npp=FILE  also times NPP, through the library that scripts/pack-npp makes
 *   --bare      prints no heading
 *   --once      only makes the one call that is compared
 *   --smoke     uses tiny frames and single calls, which shows only that the rows work */
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/image.h"
#include "timing.h"

enum {
  UNCACHED_SIZE = 256 << 20,
  SMOKE_DIVISOR = 48,
  SMOKE_COUNT = 3,
};

/* A blank or misplaced result is near 0. NPP's Canny finds other edges, so this is low. */
static const double least_likeness = 0.25;

static bool bare, once, smoke;
static char **wanted;
static int n_measured, n_failed;
static EkContext *card, *cpu;
static CUstream stream;
static void *npp;
static Peer *peer;
static Call call;

/* Work ========================================================================================= */

static const Call *call_on_card(const Frames *frames, int set, int number)
{
  frames_describe(&call, frames, frames_set(frames, set), EK_MEMORY_CUDA);
  call.number = number;
  return &call;
}

static void run_ours(const Frames *frames, int set, int number)
{
  CHECK_OK(card, frames->row.run(card, call_on_card(frames, set, number)));
}

static void run_peer(const Frames *frames, int set, int number)
{
  CHECK(peer(call_on_card(frames, set, number), stream) >= 0);
}

/* It reads and writes as many bytes in all as the operation does, and may overwrite sources. */
static void run_copy(const Frames *frames, int set, int number)
{
  (void)number;
  const CUdeviceptr address = frames_set(frames, set);
  CU(cuMemcpyDtoDAsync, address + frames->set_size / 2, address, frames->moved / 2, stream);
}

/* One row ====================================================================================== */

/* NULL if the card gives the CPU's bytes. */
static const char *find_fault(const Frames *frames)
{
  frames_describe(&call, frames, (uintptr_t)frames->expected, EK_MEMORY_HOST);
  call.number = 0;
  if (frames->row.run(cpu, &call) != EK_OK)
    return ek_context_error(cpu);
  if (frames->row.run(card, call_on_card(frames, 0, 0)) != EK_OK)
    return ek_context_error(card);
  return frames_are_equal(frames) ? NULL : "the bytes differ from the CPU's";
}

/* Writes how the peer's result compares with ours, and returns whether its time counts. */
static bool check_peer(char *verdict, size_t size, const Frames *frames)
{
  peer = npp && frames->row.peer ? (Peer *)dlsym(npp, frames->row.peer) : NULL;
  if (!peer)
    return false;

  frames_spoil_dst(frames);
  const int status = peer(call_on_card(frames, 0, 0), stream);
  const double likeness = frames_likeness(frames);
  if (status >= 0 && likeness >= least_likeness) {
    (void)snprintf(verdict, size, " %5.3f", likeness);
    return true;
  }
  (void)snprintf(verdict, size, " NPP FAILED: status %d, likeness %.3f", status, likeness);
  n_failed++;
  return false;
}

static void print_times(const Frames *frames)
{
  static Work *const rivals[] = {run_ours, run_peer}, *const copies[] = {run_copy};
  char verdict[64] = "";
  const int count = 1 + check_peer(verdict, sizeof verdict, frames);

  Times cold[MAX_RIVALS], warm[MAX_RIVALS], copy;
  if (smoke) {
    for (int i = 0; i < count; i++)
      cold[i] = warm[i] = time_once(rivals[i], frames);
    copy = time_once(run_copy, frames);
  } else {
    time_in_turns(cold, rivals, count, frames, frames->n_sets);
    time_in_turns(warm, rivals, count, frames, 1);
    time_in_turns(&copy, copies, 1, frames, frames->n_sets);
  }

  printf(" %7.1f %7.1f", cold[0].device, warm[0].device);
  if (cold[0].waits)
    printf(" %6s", "waits");
  else
    printf(" %6.1f", cold[0].host);
  printf(" %5.1f", copy.device);
  if (count > 1)
    printf(" %8.1f %7.1f", cold[1].device, warm[1].device);
  printf("%s%s\n", verdict, count > 1 && cold[1].waits ? " waits" : "");
}

static bool is_wanted(const char *name_and_dollar)
{
  for (char **text = wanted; *text; text++)
    if (strstr(name_and_dollar, *text))
      return true;
  return !*wanted;
}

static EkSize shrunk(EkSize size)
{
  return (EkSize){size.width / SMOKE_DIVISOR / 2 * 2, size.height / SMOKE_DIVISOR / 2 * 2};
}

static Row completed(Row row)
{
  row.dst_format = row.dst_format ? row.dst_format : row.format;
  row.dst_size = row.dst_size.width ? row.dst_size : row.size;
  row.n_sources = ek_max(row.n_sources, 1);
  row.count = ek_max(row.count, 1);
  if (smoke) {
    row.size = shrunk(row.size);
    row.dst_size = shrunk(row.dst_size);
    row.n_sources = ek_min(row.n_sources, SMOKE_COUNT);
    row.count = ek_min(row.count, SMOKE_COUNT);
  }
  return row;
}

void measure(Row row, const char *name_format, ...)
{
  char name[128], name_and_dollar[sizeof name + 1];
  va_list arguments;
  va_start(arguments, name_format);
  (void)vsnprintf(name, sizeof name, name_format, arguments);
  va_end(arguments);
  (void)snprintf(name_and_dollar, sizeof name_and_dollar, "%s$", name);
  if (!is_wanted(name_and_dollar))
    return;

  check_describe("%s", name);
  Frames frames = frames_new(completed(row), once || smoke ? 0 : UNCACHED_SIZE, stream);
  const char *fault = find_fault(&frames);
  printf("%-46s", name);
  if (fault)
    printf(" FAILED: %s\n", fault);
  else if (once)
    printf(" has the CPU's bytes\n");
  else
    print_times(&frames);
  (void)fflush(stdout);
  frames_free(&frames);
  n_measured++;
  n_failed += fault != NULL;
}

/* The program ================================================================================== */

static void print_heading(void)
{
  char device[256];
  CU(cuDeviceGetName, device, sizeof device, 0);
  printf("%s. Microseconds a call: the median of %d samples of up to %d calls.\n"
         "cold: frames that have left the card's cache. warm: the same frames each call.\n"
         "host: the time to queue a call. copy: a cold copy of as many bytes on the card.\n",
         device, SAMPLES, MAX_CALLS);
  if (npp)
    printf("alike: the correlation of NPP's result with ours. npp.c says how its work differs.\n");
  printf("\n%-46s %7s %7s %6s %5s%s\n", "", "cold", "warm", "host", "copy",
         npp ? " NPP cold    warm alike" : "");
}

static void read_option(const char *option)
{
  static const char npp_option[] = "--npp=";
  if (strcmp(option, "--bare") == 0)
    bare = true;
  else if (strcmp(option, "--once") == 0)
    once = true;
  else if (strcmp(option, "--smoke") == 0)
    smoke = true;
  else if (strncmp(option, npp_option, strlen(npp_option)) != 0)
    check_fail(__FILE__, __LINE__, "--npp=FILE, --bare, --once or --smoke", option);
  else if (npp = dlopen(option + strlen(npp_option), RTLD_NOW), !npp)
    check_fail(__FILE__, __LINE__, "a library from scripts/pack-npp", dlerror());
}

int main(int argc, char **argv)
{
  (void)argc;
  for (wanted = argv + 1; *wanted && strncmp(*wanted, "--", 2) == 0; wanted++)
    read_option(*wanted);

  gpu_open();
  CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  cpu = ek_context_new();
  card = ek_context_new();
  CHECK_OK(card, ek_context_use_cuda(card, NULL, stream));

  if (!bare && !once)
    print_heading();
  measure_all_rows();
  ek_context_free(card);
  ek_context_free(cpu);
  if (!n_measured)
    (void)fprintf(stderr, "No row's name contains that.\n");
  return !n_measured || n_failed;
}
