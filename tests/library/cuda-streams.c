/* On CUDA a call is ordered on the caller's stream and returns without waiting. This holds on a GPU
 * as it does under the stand-in. */
#include "cuda/device.h"
#include "gpu.h"
#include "operations.h"

/* Pixels on the device, and pinned ones that travel there and back. */
typedef struct {
  CUstream stream;
  CUdeviceptr device;
  Pixels *host;
} Lane;

static Lane lane_new(void)
{
  Lane lane;
  CU(cuStreamCreate, &lane.stream, CU_STREAM_NON_BLOCKING);
  CU(cuMemAlloc, &lane.device, sizeof(Pixels));
  CU(cuMemAllocHost, (void **)&lane.host, sizeof(Pixels));
  return lane;
}

static void lane_free(const Lane *lane)
{
  CU(cuStreamDestroy, lane->stream);
  CU(cuMemFree, lane->device);
  CU(cuMemFreeHost, lane->host);
}

static void queue_frame(const Lane *lane, const Operation *operation, EkContext *context)
{
  check_describe("%s", operation->name);
  *lane->host = *pixels_before();
  CHECK_OK(context, ek_context_use_cuda(context, NULL, lane->stream));
  CU(cuMemcpyHtoDAsync, lane->device, lane->host, sizeof(Pixels), lane->stream);
  CHECK_OK(context, operation_run(operation, context, lane->device, EK_MEMORY_CUDA));
  CU(cuMemcpyDtoHAsync, lane->host, lane->device, sizeof(Pixels), lane->stream);
}

static void expect_frame(const Lane *lane, const Operation *operation)
{
  CU(cuStreamSynchronize, lane->stream);
  CHECK(pixels_equal(lane->host, pixels_after(operation)));
}

static void run_frame(const Lane *lane, const Operation *operation, EkContext *context)
{
  queue_frame(lane, operation, context);
  expect_frame(lane, operation);
}

/* The first frame may wait, since scratch memory grows. */
static void returns_while_the_stream_is_held(void)
{
  const Lane lane = lane_new();
  for (const Operation *operation = operations; operation->name; operation++) {
    if (operation_waits(operation))
      continue;

    EkContext *context = ek_context_new();
    run_frame(&lane, operation, context);

    Gate gate;
    gate_close(&gate, lane.stream);
    queue_frame(&lane, operation, context);
    CHECK(!gate.forced);
    CHECK(pixels_equal(lane.host, pixels_before()));
    gate.open = true;
    expect_frame(&lane, operation);
    ek_context_free(context);
  }
  lane_free(&lane);
}

static void mark(void *reached)
{
  *(atomic_bool *)reached = true;
}

/* Both frames use the same scratch memory, so the second must not overtake the first. */
static void a_new_stream_follows_the_old_one(void)
{
  const Operation *canny = operation_named("canny");
  Lane first = lane_new();
  const Lane second = lane_new();
  EkContext *context = ek_context_new();
  run_frame(&first, canny, context);

  Gate gate;
  atomic_bool first_began = false;
  gate_close(&gate, first.stream);
  CU(cuLaunchHostFunc, first.stream, mark, &first_began);
  queue_frame(&first, canny, context);
  CU(cuStreamDestroy, first.stream);
  queue_frame(&second, canny, context);
  CHECK(!gate.forced);
  gate.open = true;
  expect_frame(&second, canny);
  CHECK(first_began);

  CU(cuCtxSynchronize, );
  CU(cuStreamCreate, &first.stream, CU_STREAM_NON_BLOCKING);
  expect_frame(&first, canny);
  ek_context_free(context);
  lane_free(&first);
  lane_free(&second);
}

static void moves_between_cuda_contexts(void)
{
  const Operation *canny = operation_named("canny");
  EkContext *context = ek_context_new();
  CUcontext primary, other, current;
  CU(cuCtxGetCurrent, &primary);
  CU(cuCtxCreate_v2, &other, 0, 0);

  for (int round = 0; round < 4; round++) {
    CU(cuCtxSetCurrent, round % 2 ? primary : other);
    const Lane lane = lane_new();
    run_frame(&lane, canny, context);
    CHECK_OK(context, ek_context_use_cuda(context, NULL, NULL));
    lane_free(&lane);
  }

  /* A context that is named need not be current, and does not become so. */
  CHECK_OK(context, ek_context_use_cuda(context, other, NULL));
  CHECK_OK(context, operation_try(canny, context));
  CU(cuCtxGetCurrent, &current);
  CHECK(current == primary);
  ek_context_free(context);
  CU(cuCtxDestroy, other);
}

typedef struct {
  const Lane *lane;
  const uint8_t *table;
  size_t size;
  int index;
} Upload;

static void queue_upload(EkContext *context, const void *data)
{
  const Upload *upload = data;
  const uintptr_t uploaded = ek_cuda_upload(context, upload->table, upload->size);
  Pixels *host = upload->lane->host;

  CU(cuMemcpyDtoHAsync, &host->bytes[0][upload->index], uploaded, 1, upload->lane->stream);
  CU(cuMemcpyDtoHAsync, &host->bytes[1][upload->index], uploaded + upload->size - 1, 1,
     upload->lane->stream);
}

static void take_scratch(EkContext *context, const void *size)
{
  ek_cuda_scratch(context, *(const size_t *)size);
}

/* Many times round the ring of pinned memory, which also has to grow on the way. */
static void uploads_outlive_the_callers_copy(void)
{
  enum {
    N_UPLOADS = 60,
    STEP = 5000,
  };
  static uint8_t table[N_UPLOADS * STEP];
  const Lane lane = lane_new();
  EkContext *context = ek_context_new();
  CHECK_OK(context, ek_context_use_cuda(context, NULL, lane.stream));

  CHECK_OK(context, ek_cuda_run(context, take_scratch, &(size_t){sizeof table}));
  for (int i = 0; i < N_UPLOADS; i++) {
    const size_t size = (i + 1) * STEP;
    memset(table, i, size);
    CHECK_OK(context, ek_cuda_run(context, queue_upload, &(Upload){&lane, table, size, i}));
  }

  CU(cuStreamSynchronize, lane.stream);
  for (int i = 0; i < N_UPLOADS; i++)
    CHECK(lane.host->bytes[0][i] == i && lane.host->bytes[1][i] == i);
  ek_context_free(context);
  lane_free(&lane);
}

enum {
  SIDE = 48,
  N_SCENES = 2,
  N_FRAMES = 6,
};

/* Two videos that take turns. The second is interlaced. */
typedef struct {
  uint8_t sources[N_FRAMES][N_SCENES][SIDE * SIDE], results[N_FRAMES][N_SCENES][SIDE * SIDE];
} Films;

/* Steps whose height differs in each frame, scene and field. */
static void shoot(Films *films)
{
  for (int frame = 0; frame < N_FRAMES; frame++)
    for (int scene = 0; scene < N_SCENES; scene++)
      for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE, y = i / SIDE;
        const int contrast = 1 + (3 * frame + 2 * scene + (scene ? y % 2 : 0)) % 5;
        films->sources[frame][scene][i] = (uint8_t)(contrast * 16 * (x / 12));
      }
}

static void smooth(EkContext *context, uintptr_t films, EkMemory memory, int frame, int scene,
                   EkCannyHistory *history, EkCannyStats *stats)
{
  const uintptr_t at = films + (uintptr_t)(frame * N_SCENES + scene) * SIDE * SIDE;
  EkImage src = ek_image((void *)at, SIDE, SIDE, SIDE, 1, EK_SAMPLE_U8);
  src.memory = memory;
  src.meaning.fields = scene ? EK_FIELDS_INTERLEAVED : EK_FIELDS_NONE;
  EkImage dst = src;
  dst.planes[0].data = (void *)(at + offsetof(Films, results));

  /* The range shows in a magnitude, and the thresholds in the candidates. */
  EkCannyParams params = EK_CANNY_PARAMS_INIT;
  params.output = frame % 2 ? EK_CANNY_CANDIDATES : EK_CANNY_MAGNITUDE;
  params.automatic = params.automatic_range = true;
  params.smoothing = 0.75;
  params.history = history;
  CHECK_OK(context, ek_canny(context, &dst, &src, &params, stats));
}

/* The first history starts afresh midway, and the second goes back to an earlier copy. */
static void smooth_films(EkContext *context, uintptr_t films, EkMemory memory,
                         EkCannyHistory histories[N_SCENES])
{
  EkCannyHistory earlier = {{0}};
  for (int frame = 0; frame < N_FRAMES; frame++) {
    if (frame == 1)
      earlier = histories[1];
    if (frame == 3) {
      histories[0] = (EkCannyHistory){{0}};
      histories[1] = earlier;
    }
    for (int scene = 0; scene < N_SCENES; scene++)
      smooth(context, films, memory, frame, scene, &histories[scene], NULL);
  }
}

static void smoothing_does_not_wait(void)
{
  static Films right, found;
  const Lane lane = lane_new();
  EkContext *cpu = ek_context_new(), *context = ek_context_new();
  EkCannyHistory right_histories[N_SCENES] = {{{0}}}, histories[N_SCENES] = {{{0}}};
  CUdeviceptr device;

  shoot(&right);
  CU(cuMemAlloc, &device, sizeof right);
  CU(cuMemcpyHtoDAsync, device, &right, sizeof right, lane.stream);
  smooth_films(cpu, (uintptr_t)&right, EK_MEMORY_HOST, right_histories);
  CHECK_OK(context, ek_context_use_cuda(context, NULL, lane.stream));
  smooth_films(context, device, EK_MEMORY_CUDA, (EkCannyHistory[N_SCENES]){{{0}}});

  Gate gate;
  gate_close(&gate, lane.stream);
  smooth_films(context, device, EK_MEMORY_CUDA, histories);
  CHECK(!gate.forced);
  gate.open = true;
  CU(cuMemcpyDtoHAsync, &found, device, sizeof found, lane.stream);
  CU(cuStreamSynchronize, lane.stream);
  CHECK(memcmp(&found, &right, sizeof right) == 0);

  /* A call that waits brings the values back to the host. */
  for (int scene = 0; scene < N_SCENES; scene++) {
    EkCannyStats stats;
    smooth(cpu, (uintptr_t)&right, EK_MEMORY_HOST, 0, scene, &right_histories[scene], &stats);
    smooth(context, device, EK_MEMORY_CUDA, 0, scene, &histories[scene], &stats);
  }
  CHECK(memcmp(histories, right_histories, sizeof histories) == 0);

  ek_context_free(cpu);
  ek_context_free(context);
  CU(cuMemFree, device);
  lane_free(&lane);
}

/* Whether the context makes the same of a frame with this history as with none. */
static bool starts_afresh(EkContext *context, EkCannyHistory history)
{
  static Films with, without;
  shoot(&with);
  shoot(&without);
  smooth(context, (uintptr_t)&without, EK_MEMORY_HOST, 2, 0, &(EkCannyHistory){{0}}, NULL);
  smooth(context, (uintptr_t)&with, EK_MEMORY_HOST, 2, 0, &history, NULL);
  return memcmp(&with, &without, sizeof with) == 0;
}

static void keep_many(EkContext *context, const void *count)
{
  EkTicket ticket;
  for (int i = 0; i < *(const int *)count; i++)
    ek_cuda_keep(context, &ticket);
}

static void a_history_never_takes_the_values_of_another(void)
{
  static Films films;
  EkContext *cpu = ek_context_new(), *first = ek_context_new(), *second = ek_context_new();
  EkCannyHistory history = {{0}};

  shoot(&films);
  CHECK_OK(first, ek_context_use_cuda(first, NULL, NULL));
  CHECK_OK(second, ek_context_use_cuda(second, NULL, NULL));
  smooth(second, (uintptr_t)&films, EK_MEMORY_HOST, 1, 0, &(EkCannyHistory){{0}}, NULL);
  smooth(first, (uintptr_t)&films, EK_MEMORY_HOST, 1, 0, &history, NULL);
  CHECK(starts_afresh(cpu, history));
  CHECK(starts_afresh(second, history));

  CHECK_OK(first, ek_cuda_run(first, keep_many, &(int){EK_KEPT_COUNT - 3}));
  CHECK(!starts_afresh(first, history));
  CHECK(starts_afresh(first, history));
  ek_context_free(cpu);
  ek_context_free(first);
  ek_context_free(second);
}

int main(void)
{
  gpu_open();
  RUN(returns_while_the_stream_is_held);
  RUN(a_new_stream_follows_the_old_one);
  RUN(moves_between_cuda_contexts);
  RUN(uploads_outlive_the_callers_copy);
  RUN(smoothing_does_not_wait);
  RUN(a_history_never_takes_the_values_of_another);
  return check_done();
}
