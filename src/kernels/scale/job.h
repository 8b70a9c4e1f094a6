/* A scaling job, and the few steps that each back end builds it from. */
#pragma once

#include "border/job.h"
#include "cuda/device.h"
#include "layer.h"

/* Checked arguments. */
typedef struct EkScaleJob {
  const EkImage *dst;
  const EkPicture *pictures;
  int count;
  EkScaleParams params;
  const EkValueCanvas *values; /* NULL unless dst is a tensor */
} EkScaleJob;

static inline bool ek_keeps_border(const EkScaleJob *job)
{
  return job->values && job->values->params.keeps_border;
}

/* Checks the parameters and the pictures of a job whose dst has been checked. Messages count its
 * slots from `first_slot`. */
EkStatus ek_scale_check(EkContext *context, const EkScaleJob *job, int first_slot);

/* Whether the picture needs a border and no more. */
bool ek_is_copied(const EkScaleJob *job, const EkPicture *picture);

/* Whether the border shows parts of the picture that its slot does not. */
bool ek_is_needed_whole(const EkScaleJob *job, const EkPicture *picture);

typedef struct EkScaleSteps EkScaleSteps;
struct EkScaleSteps {
  EkContext *context;
  bool draws_constant; /* draw() can also write the constant around the picture */

  /* The image where the back end can read or write it. */
  EkImage (*reach)(EkScaleSteps *steps, const EkImage *image, EkAccess access);
  /* Gives memory to an image that has a format and a size, until the next such call. */
  EkStatus (*allocate)(EkScaleSteps *steps, EkImage *image);
  /* Layers may wait for the next call of finish(), and be drawn in any order. But the early ones,
   * which fill an allocated image, come before the rest. */
  EkStatus (*draw)(EkScaleSteps *steps, const EkLayer *layer, bool is_early);
  void (*finish)(EkScaleSteps *steps);
  EkStatus (*border)(EkScaleSteps *steps, const EkBorderJob *job);
};

/* Draws a job that has one part. */
EkStatus ek_scale_compose(EkScaleSteps *steps, const EkScaleJob *given);

/* Draws any job. */
EkStatus ek_scale_draw(EkScaleSteps *steps, const EkScaleJob *job);

/* Draws one or more jobs, which on CUDA then share their launches. */
typedef EkStatus (*EkScaleWork)(EkScaleSteps *steps, const void *data);

/* Gives `work` the steps of the context's back end, and finishes them. */
EkStatus ek_scale_run(EkContext *context, EkScaleWork work, const void *data);
EkStatus ek_scale_on_cpu(EkContext *context, EkScaleWork work, const void *data);
EkStatus ek_scale_on_cuda(EkContext *context, EkScaleWork work, const void *data);
