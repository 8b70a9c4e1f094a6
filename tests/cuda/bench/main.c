/* Times the library on frames that are already on the card, beside a device-to-device copy.
 *
 *   bench-cuda [--smoke] [TEXT...]
 *
 * It runs the rows whose names contain one of the texts, or all. --smoke makes one tiny call for
 * each, which shows only that they run. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bench.h"
#include "core/image.h"
#include "gpu.h"

enum {
  PITCH = 512, /* as in GStreamer's CUDA memory */
  CALLS_PER_SAMPLE = 20,
  SAMPLES = 9,
  SLOW_MICROSECONDS = 1000, /* beyond this, one call is a sample */
  UNCACHED_SIZE = 256 << 20,
  SMOKE_DIVISOR = 48,
};

/* Equal sets of sources and a destination, one after another in one allocation. Going round them
 * all keeps the frames out of the card's cache; staying with the first keeps them in. */
typedef struct {
  Row row;
  EkImage source, dst; /* of the first set */
  size_t source_size, set_size;
  size_t moved; /* bytes of rows that a call reads and writes */
  CUdeviceptr memory;
  int n_sets, next_set;
} Frames;

typedef struct {
  double device, host; /* microseconds a call */
} Times;

static bool brief; /* for scripts/gpu-check, which has little room */
static bool smoke;
static char **wanted;
static int n_measured;
static EkContext *context;
static CUstream stream;
static CUevent start, stop;

/* Frames ======================================================================================= */

/* An image whose planes are offsets from `offset`. Returns its size, and adds up its rows. */
static size_t lay_out(EkImage *image, size_t offset, size_t *row_bytes)
{
  size_t size = 0;
  for (int plane = 0; plane < ek_plane_count(&image->format); plane++) {
    const size_t row_size = ek_plane_row_size(image, plane), rows = ek_plane_rows(image, plane);
    const size_t stride = ek_round_up(row_size, PITCH);
    image->planes[plane] = (EkPlane){(void *)(offset + size), (ptrdiff_t)stride};
    size += stride * rows;
    *row_bytes += row_size * rows;
  }
  return size;
}

static EkImage moved_to(EkImage image, uintptr_t base)
{
  for (int plane = 0; plane < ek_plane_count(&image.format); plane++)
    image.planes[plane].data = (void *)(base + (uintptr_t)image.planes[plane].data);
  return image;
}

/* Each byte of a pixel gets the pixel's grey. */
static void fill_sources(const Frames *frames)
{
  const Size size = frames->row.size;
  uint8_t *grey = content_new(frames->row.content, size), *bytes = calloc(frames->source_size, 1);
  CHECK(bytes);
  const EkImage image = moved_to(frames->source, (uintptr_t)bytes);
  for (int plane = 0; plane < ek_plane_count(&image.format); plane++) {
    const unsigned row_size = ek_plane_row_size(&image, plane), rows = ek_plane_rows(&image, plane);
    for (unsigned y = 0; y < rows; y++) {
      const uint8_t *from = grey + y * size.height / rows * size.width;
      uint8_t *to = ek_row(&image.planes[plane], (int)y);
      for (unsigned x = 0; x < row_size; x++)
        to[x] = from[x * size.width / row_size];
    }
  }

  CU(cuMemcpyHtoDAsync, frames->memory, bytes, frames->source_size, stream);
  for (int i = 1; i < frames->n_sets * frames->row.count; i++) {
    const size_t offset =
        i / frames->row.count * frames->set_size + i % frames->row.count * frames->source_size;
    CU(cuMemcpyDtoDAsync, frames->memory + offset, frames->memory, frames->source_size, stream);
  }
  CU(cuStreamSynchronize, stream);
  free(bytes);
  free(grey);
}

static Size shrunk(Size size)
{
  return (Size){size.width / SMOKE_DIVISOR, size.height / SMOKE_DIVISOR / 2 * 2};
}

static Frames frames_new(Row row)
{
  row.count = ek_max(row.count, 1);
  row.padded_size = row.padded_size.width ? row.padded_size : row.size;
  if (smoke) {
    row.size = shrunk(row.size);
    row.padded_size = shrunk(row.padded_size);
  }

  const Size padded = row.padded_size;
  Frames frames = {
      .row = row,
      .source = {*row.format, row.size.width, row.size.height, .memory = EK_MEMORY_CUDA},
      .dst = {*(row.dst_format ? row.dst_format : row.format), padded.width,
              padded.height * row.count, .memory = EK_MEMORY_CUDA},
  };
  frames.source_size = lay_out(&frames.source, 0, &frames.moved);
  frames.moved *= row.count;
  frames.set_size = frames.source_size * row.count;
  frames.set_size += lay_out(&frames.dst, frames.set_size, &frames.moved);
  frames.n_sets = smoke ? 1 : (int)(UNCACHED_SIZE / (frames.moved + 1) + 1);
  CU(cuMemAlloc, &frames.memory, frames.n_sets * frames.set_size);
  fill_sources(&frames);
  return frames;
}

/* Timing ======================================================================================= */

static void operate(const Frames *frames, CUdeviceptr set)
{
  EkImage sources[MAX_BATCH];
  for (int i = 0; i < frames->row.count; i++)
    sources[i] = moved_to(frames->source, set + i * frames->source_size);
  const EkImage dst = moved_to(frames->dst, set);
  CHECK_OK(context, frames->row.call(&frames->row, context, &dst, sources));
}

/* It reads and writes as many bytes in all as the operation does. */
static void copy(const Frames *frames, CUdeviceptr set)
{
  CU(cuMemcpyDtoDAsync, set + frames->set_size / 2, set, frames->moved / 2, stream);
}

static double now(void)
{
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

typedef void (*Work)(const Frames *frames, CUdeviceptr set);

/* The calls are queued behind a gate, so the device never waits for the host between them. */
static Times sample(Frames *frames, Work work, int n_sets, int n_calls)
{
  Gate gate;
  gate_close(&gate, stream);
  CU(cuEventRecord, start, stream);
  const double began = now();
  for (int i = 0; i < n_calls; i++)
    work(frames, frames->memory + frames->next_set++ % n_sets * frames->set_size);
  const double host = now() - began;
  CU(cuEventRecord, stop, stream);
  gate.open = true;

  float milliseconds;
  CU(cuEventSynchronize, stop);
  CU(cuEventElapsedTime, &milliseconds, start, stop);
  CHECK(!gate.forced);
  return (Times){1e3 * milliseconds / n_calls, host / n_calls};
}

static int compare_doubles(const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values)
{
  qsort(values, SAMPLES, sizeof *values, compare_doubles);
  return values[SAMPLES / 2];
}

static Times median_times(Frames *frames, Work work, int n_sets)
{
  work(frames, frames->memory); /* which lets scratch memory grow */
  const Times once = sample(frames, work, n_sets, 1);
  if (smoke)
    return once;

  const int n_calls = once.device > SLOW_MICROSECONDS ? 1 : CALLS_PER_SAMPLE;
  double device[SAMPLES], host[SAMPLES];
  for (int i = 0; i < SAMPLES; i++) {
    const Times times = sample(frames, work, n_sets, n_calls);
    device[i] = times.device;
    host[i] = times.host;
  }
  return (Times){median(device), median(host)};
}

/* The report =================================================================================== */

static bool is_wanted(const char *name)
{
  for (char **text = wanted; *text; text++)
    if (strstr(name, *text))
      return true;
  return !*wanted;
}

void measure(Row row, const char *name_format, ...)
{
  char name[128];
  va_list arguments;
  va_start(arguments, name_format);
  (void)vsnprintf(name, sizeof name, name_format, arguments);
  va_end(arguments);
  if (!is_wanted(name))
    return;

  /* The copies come last, since they may overwrite sources. */
  Frames frames = frames_new(row);
  const Times warm = median_times(&frames, operate, 1);
  const Times cold = median_times(&frames, operate, frames.n_sets);
  const Times warm_copy = median_times(&frames, copy, 1);
  const Times cold_copy = median_times(&frames, copy, frames.n_sets);
  CU(cuMemFree, frames.memory);

  if (brief)
    printf("%s %.1f %.1f %.0f%%\n", name, warm.device, cold.device,
           100 * cold_copy.device / cold.device);
  else
    printf("%-51s %7.1f %5.1f %4.0f%% %7.1f %5.1f %4.0f%% %5.1f\n", name, warm.device,
           warm_copy.device, 100 * warm_copy.device / warm.device, cold.device, cold_copy.device,
           100 * cold_copy.device / cold.device, warm.host);
  (void)fflush(stdout);
  n_measured++;
}

static void print_heading(void)
{
  char device[256];
  CU(cuDeviceGetName, device, sizeof device, 0);
  if (brief) {
    printf("%s. Microseconds in the cache and out of it, and a copy's share of the latter:\n",
           device);
    return;
  }
  printf("%s. Microseconds a call: the median of %d samples of %d calls, by CUDA events.\n"
         "warm: the same frames each call. cold: frames that have left the cache.\n"
         "copy: a device-to-device copy of as many bytes. host: the time to queue a call.\n\n",
         device, SAMPLES, CALLS_PER_SAMPLE);
  printf("%-51s %7s %5s %5s %7s %5s %5s %5s\n", "", "warm", "copy", "share", "cold", "copy",
         "share", "host");
}

int main(int argc, char **argv)
{
  for (wanted = argv + 1; *wanted && strncmp(*wanted, "--", 2) == 0; wanted++) {
    smoke |= strcmp(*wanted, "--smoke") == 0;
    brief |= strcmp(*wanted, "--brief") == 0;
  }

  gpu_open();
  CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  CU(cuEventCreate, &start, CU_EVENT_DEFAULT);
  CU(cuEventCreate, &stop, CU_EVENT_DEFAULT);
  context = ek_context_new();
  CHECK_OK(context, ek_context_use_cuda(context, NULL, stream));

  print_heading();
  measure_all_rows();
  ek_context_free(context);
  if (!n_measured)
    (void)fprintf(stderr, "No row's name contains that.\n");
  return !n_measured;
}
