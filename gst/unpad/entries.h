/* Adds what was found to a frame's analytics meta. */
#pragma once

#include "merge.h"

/* A frame that is being given its findings. */
typedef struct {
  GstBuffer *output;
  const GstVideoInfo *info;
  guint serial;
  GArray *objects; /* its own */
  GPtrArray *results;
  GArray *findings; /* in the order of the results */
} UnpadTarget;

static inline const GstEkObject *unpad_own_object(const UnpadTarget *target, int number)
{
  return &g_array_index(target->objects, GstEkObject, number);
}

static inline UnpadFinding *unpad_finding(const UnpadTarget *target, guint number)
{
  return &g_array_index(target->findings, UnpadFinding, number);
}

/* The frame's own entries keep their ids. Each finding gets its `entry` and `has_parent`. */
void unpad_add_entries(const UnpadTarget *target);
