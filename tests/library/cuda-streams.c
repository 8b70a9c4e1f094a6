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

int main(void)
{
  gpu_open();
  RUN(returns_while_the_stream_is_held);
  RUN(a_new_stream_follows_the_old_one);
  RUN(moves_between_cuda_contexts);
  RUN(uploads_outlive_the_callers_copy);
  return check_done();
}
