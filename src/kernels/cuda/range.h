/* The range that ek_auto_range() last found, which it leaves in a history for scaling. */
#pragma once

#include <string.h>

#include "device.h"

typedef struct EkLatestRange {
  EkRange range;   /* {0, 0} if the host has not seen it */
  EkTicket ticket; /* of an EkRange on the device, in that case */
} EkLatestRange;

enum {
  EK_LATEST_RANGE_OFFSET = sizeof(EkCannyHistory) - sizeof(EkLatestRange)
};

static inline EkLatestRange ek_latest_range(const EkCannyHistory *history)
{
  EkLatestRange latest;

  memcpy(&latest, (const uint8_t *)history + EK_LATEST_RANGE_OFFSET, sizeof latest);
  return latest;
}

static inline void ek_set_latest_range(EkCannyHistory *history, EkLatestRange latest)
{
  memcpy((uint8_t *)history + EK_LATEST_RANGE_OFFSET, &latest, sizeof latest);
}

/* Its address, or 0 if this context's device does not have it. */
static inline uintptr_t ek_range_on_device(const EkContext *context, EkLatestRange latest)
{
  return context->cuda ? ek_cuda_kept(context, latest.ticket) : 0;
}
