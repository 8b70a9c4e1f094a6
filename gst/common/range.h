/* The properties that say which samples are black and white, for cameras that fill only a part of
 * their format's range. */
#pragma once

#include "engine.h"

typedef struct {
  GstEkInts given;
  gboolean automatic;
  double smoothing;
} GstEkRangeSettings;

extern const GstEkProperty gst_ek_range_properties[];

/* {0, 0} if there is none. */
static inline EkRange gst_ek_given_range(const GstEkRangeSettings *settings)
{
  return (EkRange){settings->given.values[0], settings->given.values[1]};
}

static inline gboolean gst_ek_has_range(const GstEkRangeSettings *settings)
{
  return settings->automatic || settings->given.count > 0;
}

/* What is kept from one frame of a stream to the next. Zeroed, it starts afresh. */
typedef struct {
  EkCannyHistory history;
  EkCannyHistory earlier; /* as it was before the frame of this number */
  guint64 frame_number;
  guint n_unchecked; /* frames since one was looked at for a warning */
  gboolean has_warned;
} GstEkRangeMemory;

/* For a flush or new caps. A warning is not repeated. */
void gst_ek_range_forget_scene(GstEkRangeMemory *memory);

/* Warns once if the settings leave the frame nearly blank in 8 bits. This and the next return FALSE
 * for a failure, which has been posted. */
gboolean gst_ek_range_check(GstEkRangeMemory *memory, GstEkEngine *engine,
                            const GstEkRangeSettings *settings, const GstVideoInfo *info,
                            const EkImage *image);

/* Finds the automatic range of a picture that lies in `region` of the frame, and leaves it in the
 * history. Asked again about the frame of one number, it gives the same. */
gboolean gst_ek_range_find(GstEkRangeMemory *memory, GstEkEngine *engine,
                           const GstEkRangeSettings *settings, const EkImage *image, EkRect region,
                           guint64 frame_number);
