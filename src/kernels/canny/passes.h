/* The detector's passes over the source, on the CPU. cpu.c runs them. They exist once in OpenCV's
 * arithmetic and once at full precision. */
#pragma once

#include "output.h"
#include "survey.h"

typedef struct EkDetector {
  EkContext *context;
  const EkCannyJob *job;
  EkImage src; /* the region */
  EkRange range;
  bool traced;
  EkBitPlanes bits;
  EkOutput output;
  EkBands bands;
  uint64_t energies[EK_MAX_THREADS];        /* by band */
  uint32_t edges_above[EK_MAX_THREADS + 1]; /* by band; one more entry has them all */
  EkEdgePoint *points;
} EkDetector;

/* Those that take `data` and a band's index are tasks, and `data` is the detector. */
typedef struct EkPasses {
  /* Asks for a band's memory, which includes an EkOutputRoom and an EkTracer. */
  void (*measure)(const EkDetector *detector, EkCarver *carver);
  /* Writes automatic thresholds to the job's result. The pieces have their arrays. */
  void (*choose_thresholds)(const EkDetector *detector, const EkPieces *pieces);
  /* Finds the band's candidates and traces them, or writes its levels. */
  void (*detect)(void *data, int index);
  /* Writes the points of the band's edges. */
  void (*locate)(void *data, int index);
} EkPasses;

extern const EkPasses ek_opencv_passes, ek_precise_passes;

static inline bool ek_needs_candidates(const EkDetector *detector)
{
  return detector->traced || detector->job->params->output == EK_CANNY_CANDIDATES;
}
