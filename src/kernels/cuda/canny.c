#include "../canny/canny.h"

#define NOT_YET ek_fail(context, EK_ERROR_CUDA, "Canny has no CUDA kernels")

EkStatus ek_canny_cuda(EkContext *context, const EkCannyJob *job, EkCannyResult *result)
{
  return NOT_YET;
}
EkStatus ek_canny_polar_cuda(EkContext *context, const EkPolarJob *job)
{
  return NOT_YET;
}
EkStatus ek_canny_suppress_cuda(EkContext *context, const EkSuppressJob *job)
{
  return NOT_YET;
}
EkStatus ek_canny_trace_cuda(EkContext *context, const EkImage *edges, const EkImage *candidates)
{
  return NOT_YET;
}
