/* The library's version, and sizes that overflow, which no public call can reach. */
#include <string.h>

#include "check.h"
#include "core/bands.h"

static void the_version_is_the_projects(void)
{
  CHECK(strcmp(ek_version(), PROJECT_VERSION) == 0);
}

static void run_in_turn(void *user, void (*task)(void *, int), void *data, int count)
{
}

static void sizes_do_not_wrap(void)
{
  EkContext *context = ek_context_new();

  CHECK(!ek_scratch(context, EK_SCRATCH_BANDS, EK_MAX_THREADS, SIZE_MAX / EK_MAX_THREADS + 2));
  CHECK_CONTAINS(ek_context_error(context), "no memory");
  CHECK(!ek_scratch(context, EK_SCRATCH_BANDS, 1, SIZE_MAX - 1));
  CHECK(ek_scratch(context, EK_SCRATCH_BANDS, 1, 1));

  CHECK_OK(context, ek_context_use_threads(context, 9, run_in_turn, NULL));
  CHECK(ek_bands_for(context, EK_MAX_SIDE, 8.0 * EK_MAX_SIDE * EK_MAX_SIDE).count == 9);

  /* With 32-bit addresses its rows would wrap; with more, it has no memory but is not touched. */
  const EkImage huge =
      ek_image(context, (ptrdiff_t)16 * EK_MAX_SIDE, EK_MAX_SIDE, EK_MAX_SIDE, 4, EK_SAMPLE_F32);
  const EkBorderParams params = EK_BORDER_PARAMS_INIT;
  CHECK(ek_copy_with_border(context, &huge, &huge, 0, 0, &params) == EK_ERROR_ARGUMENT);
  CHECK_CONTAINS(ek_context_error(context), sizeof(size_t) == 4 ? "stride" : "overlaps");
  ek_context_free(context);
}

int main(void)
{
  RUN(the_version_is_the_projects);
  RUN(sizes_do_not_wrap);
  return check_done();
}
