/* What the library asks of the driver, and how it takes the driver's failures. It needs the
 * stand-in, which counts calls and fails on request. */
#include <stdlib.h>

#include "cuda/driver.h"
#include "gpu.h"
#include "operations.h"

static unsigned calls(const char *prefix)
{
  return DRIVER(stand_in_calls)(prefix);
}

static void fail_from(const char *prefix, unsigned after, CUresult result)
{
  DRIVER(stand_in_fail)(prefix, after, result);
}

static EkStatus attach_and_try(const Operation *operation, EkContext *context)
{
  const EkStatus status = ek_context_use_cuda(context, NULL, NULL);
  return status == EK_OK ? operation_try(operation, context) : status;
}

static void names_a_missing_device(void)
{
  EkContext *context = ek_context_new();
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  CHECK(ek_context_use_cuda(context, NULL, NULL) == EK_ERROR_CUDA);
  CHECK_CONTAINS(ek_context_error(context), "no CUDA device");
  CHECK(strcmp(ek_context_backend(context), "cuda") != 0);

  unsetenv("CUDA_VISIBLE_DEVICES");
  CHECK_OK(context, attach_and_try(operations, context));
  CHECK_CONTAINS(ek_context_backend(context), "cuda");
  ek_context_free(context);
}

/* The first call of `function` fails, then the second, and so on while there is one. Each time the
 * same context must work afterwards, and leave nothing behind. */
static void fail_each(const Operation *operation, const char *function, CUresult result,
                      const char *cause)
{
  const EkStatus expected = result == CUDA_ERROR_OUT_OF_MEMORY ? EK_ERROR_MEMORY : EK_ERROR_CUDA;
  for (unsigned after = 0;; after++) {
    EkContext *context = ek_context_new();
    const unsigned before = calls(function);
    fail_from(function, after, result);
    const EkStatus status = attach_and_try(operation, context);
    fail_from(NULL, 0, CUDA_SUCCESS);

    const bool failed = calls(function) - before > after;
    check_describe("%s, when call %u of %s fails", operation->name, after, function);
    CHECK(failed || after > 0);
    CHECK(status == (failed ? expected : EK_OK));
    if (failed) {
      CHECK_CONTAINS(ek_context_error(context), cause);
      CHECK_OK(context, attach_and_try(operation, context));
    }
    ek_context_free(context);
    CHECK(DRIVER(stand_in_live_objects)() == 0);
    if (!failed)
      return;
  }
}

static void names_what_will_not_load(void)
{
  fail_each(operations, "cuInit", CUDA_ERROR_NOT_SUPPORTED, "driver will not start");
  fail_each(operations, "cuDeviceGet", CUDA_ERROR_INVALID_DEVICE, "no CUDA device");
  fail_each(operations, "cuDevicePrimaryCtxRetain", CUDA_ERROR_OUT_OF_MEMORY, "out of memory");
  fail_each(operations, "cuModuleLoadData", CUDA_ERROR_NO_BINARY_FOR_GPU, "will not load: no code");
  fail_each(operations, "cuModuleGetFunction", CUDA_ERROR_NOT_FOUND, "will not load");
  fail_each(operations, "cuEventCreate", CUDA_ERROR_OUT_OF_MEMORY, "cuEventCreate failed");
}

static void names_a_lack_of_memory(void)
{
  for (const Operation *operation = operations; operation->name; operation++)
    fail_each(operation, "cuMemAlloc", CUDA_ERROR_OUT_OF_MEMORY, "cannot allocate");
}

static void names_a_failure_on_the_way(void)
{
  const CUresult result = CUDA_ERROR_LAUNCH_FAILED;
  for (const Operation *operation = operations; operation->name; operation++) {
    fail_each(operation, "cuLaunchKernel", result, "will not launch");
    fail_each(operation, "cuMemcpy", result, "CUDA_ERROR_LAUNCH_FAILED");
  }
  fail_each(operations, "cuStreamSynchronize", result, "CUDA_ERROR_LAUNCH_FAILED");
}

/* One context serves them all, as it would for a chain of operations on each frame. */
static void allocates_nothing_after_the_first_frame(void)
{
  EkContext *context = ek_context_new();
  unsigned after_first = 0;
  for (int frame = 0; frame < 3; frame++) {
    for (const Operation *operation = operations; operation->name; operation++)
      CHECK_OK(context, attach_and_try(operation, context));
    const unsigned total = calls("cuMemAlloc") + calls("cuModule") + calls("cuEventCreate");
    after_first = frame == 0 ? total : after_first;
    CHECK(total == after_first);
  }
  ek_context_free(context);
}

enum {
  SIDE = 160,
};

/* Traces one faint line that winds through the whole picture, or nothing. */
static unsigned canny_launches(EkContext *context, bool winding, int side)
{
  static uint8_t pixels[SIDE][SIDE];
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++) {
      const bool turn = x / 4 == (y / 8 % 2 ? 1 : side / 4 - 2);
      const bool along = y / 4 % 2 && x >= 4 && x < side - 4;
      pixels[y][x] = winding && y >= 4 && (along || turn) ? (x < 8 && y < 8 ? 40 : 20) : 0;
    }

  CUdeviceptr device;
  CU(cuMemAlloc, &device, 2 * sizeof pixels);
  CU(cuMemcpyHtoD, device, pixels, sizeof pixels);
  EkImage src = ek_image((void *)device, SIDE, side, side, 1, EK_SAMPLE_U8);
  src.memory = EK_MEMORY_CUDA;
  EkImage dst = src;
  dst.planes[0].data = (void *)(device + sizeof pixels);

  const EkCannyParams params = EK_CANNY_PARAMS_INIT;
  const unsigned launches = calls("cuLaunchKernel"), downloads = calls("cuMemcpyDtoH");
  CHECK_OK(context, ek_canny(context, &dst, &src, &params, NULL));
  CHECK(calls("cuMemcpyDtoH") == downloads);

  CU(cuMemcpyDtoH, pixels, device + sizeof pixels, sizeof pixels);
  CHECK((memchr(pixels[side - 5], 255, side) != NULL) == winding);
  CU(cuMemFree, device);
  return calls("cuLaunchKernel") - launches;
}

static void canny_takes_a_fixed_number_of_launches(void)
{
  gpu_open();
  EkContext *context = ek_context_new();
  CHECK_OK(context, ek_context_use_cuda(context, NULL, NULL));
  const unsigned launches = canny_launches(context, false, 16);
  CHECK(canny_launches(context, false, SIDE) == launches);
  CHECK(canny_launches(context, true, SIDE) == launches);
  ek_context_free(context);
}

/* Only code for Hopper or later has the wait that an early launch needs. */
static void launches_early_only_what_can_wait(void)
{
  for (int capability = 89; capability <= 90; capability++) {
    EkContext *context = ek_context_new();
    const unsigned before = calls("cuLaunchKernelEx");
    DRIVER(stand_in_pose_as)(capability, false, CUDA_VERSION);
    CHECK_OK(context, attach_and_try(operation_named("canny"), context));
    CHECK((calls("cuLaunchKernelEx") > before) ==
          (EK_LAUNCHES_EARLY && EK_HAS_EARLY_LAUNCH && capability == 90));
    ek_context_free(context);
  }
}

/* For any gpu_archs within 7.0 to 12.x. FIRST_ARCH is also there as PTX. */
static void knows_which_cards_it_runs_on(void)
{
  const int major_release = CUDA_VERSION / 1000 * 1000;
  const struct {
    int capability, integrated, version;
    bool runs;
  } cards[] = {
      {FIRST_ARCH, false, major_release, true},
      {FIRST_ARCH, false, major_release - 10, false}, /* an older driver */
      {61, false, CUDA_VERSION, false},               /* Pascal */
      {200, false, CUDA_VERSION, true},               /* by PTX */
      {200, false, CUDA_VERSION - 10, false},
      {FIRST_ARCH / 10 * 10 + 9, false, major_release, true},
      {FIRST_ARCH / 10 * 10 + 9, true, major_release, major_release == CUDA_VERSION},
  };

  for (size_t i = 0; i < sizeof cards / sizeof *cards; i++) {
    check_describe("card %zu", i);
    DRIVER(stand_in_pose_as)(cards[i].capability, cards[i].integrated, cards[i].version);
    CHECK(ek_cuda_can_run(0) == cards[i].runs);
  }
  DRIVER(stand_in_pose_as)(FIRST_ARCH, false, CUDA_VERSION);
  CHECK(!ek_cuda_can_run(1));
  CHECK(DRIVER(stand_in_live_objects)() == 0);
}

/* The thread's own context may go at any time, and is not the library's to keep. */
static void opens_a_context_and_a_stream_of_its_own(void)
{
  EkContext *context = ek_context_new();
  CUcontext foreign;

  CU(cuCtxCreate_v2, &foreign, 0, 0);
  const unsigned streams = calls("cuStreamCreate");
  CHECK_OK(context, ek_context_open_cuda(context, 0));
  CHECK_OK(context, ek_context_open_cuda(context, 0));
  CHECK(calls("cuStreamCreate") == streams + 1);
  CU(cuCtxDestroy, foreign);
  CHECK_OK(context, operation_try(operations, context));
  CHECK(ek_context_open_cuda(context, 1) == EK_ERROR_CUDA);
  ek_context_free(context);
  CHECK(DRIVER(stand_in_live_objects)() == 0);
}

/* The stand-in stops the program if the module goes first. */
static void may_be_freed_while_a_kernel_is_queued(void)
{
  const Operation *border = operation_named("copy_with_border");
  EkContext *context = ek_context_new();
  static Pixels result;
  CUdeviceptr device;

  CU(cuMemAlloc, &device, sizeof result);
  CU(cuMemcpyHtoD, device, pixels_before(), sizeof result);
  CHECK_OK(context, ek_context_use_cuda(context, NULL, NULL));
  CHECK_OK(context, operation_run(border, context, device, EK_MEMORY_CUDA));
  ek_context_free(context);
  CU(cuMemcpyDtoH, &result, device, sizeof result);
  CHECK(pixels_equal(&result, pixels_after(border)));
  CU(cuMemFree, device);
}

int main(void)
{
  RUN(names_a_missing_device);
  RUN(names_what_will_not_load);
  RUN(names_a_lack_of_memory);
  RUN(names_a_failure_on_the_way);
  RUN(allocates_nothing_after_the_first_frame);
  RUN(launches_early_only_what_can_wait);
  RUN(knows_which_cards_it_runs_on);
  RUN(opens_a_context_and_a_stream_of_its_own);
  RUN(canny_takes_a_fixed_number_of_launches);
  RUN(may_be_freed_while_a_kernel_is_queued);
  return check_done();
}
