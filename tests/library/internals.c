/* What no call of today's library can show: how a struct grows, and sizes that overflow. */
#include <string.h>

#include "check.h"
#include "core/bands.h"

/* EkBorderParams as a later release might have it. */
typedef struct {
  size_t size;
  EkBorderMode mode;
  EkColor color;
  EK_ADDED int32_t added;
} Grown;

static void an_added_field_never_reads_an_old_programs_padding(void)
{
  EkContext *context = ek_context_new();
  EkBorderParams old;
  Grown params = {sizeof params, .added = 7};

  memset(&old, 0xa5, sizeof old);
  old.size = sizeof old;
  old.mode = EK_BORDER_WRAP;
  CHECK_OK(context, ek_params_read(context, &params, &old, EK_SIZE_THROUGH(Grown, color)));
  CHECK(params.mode == EK_BORDER_WRAP && params.color.u[3] == 0xa5a5a5a5 && params.added == 7);

  const Grown newer = {sizeof newer, .added = 9};
  params = (Grown){sizeof params, .added = 7};
  CHECK_OK(context, ek_params_read(context, &params, &newer, EK_SIZE_THROUGH(Grown, color)));
  CHECK(params.added == 9);

  old.size = sizeof old;
  CHECK(ek_params_read(context, &old, &newer, sizeof old) == EK_ERROR_ARGUMENT);
  CHECK_CONTAINS(ek_context_error(context), ek_version());
  ek_context_free(context);
}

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
  RUN(an_added_field_never_reads_an_old_programs_padding);
  RUN(the_version_is_the_projects);
  RUN(sizes_do_not_wrap);
  return check_done();
}
