/* totensor's properties. */
#pragma once

#include "common/settings.h"
#include "numbers.h"

typedef struct {
  GstEkSettings shared;
  int type; /* the number of float32, float16 or uint8 */
  EkLayout layout;
  gboolean bgr;
  double divisor;
  char *mean_text, *std_text, *name;
  ToTensorNumbers mean, std;
} ToTensorSettings;

extern const GstEkSchema to_tensor_schema;

/* FALSE, with the reason, if the settings do not suit that input. It reads none of their texts. */
gboolean to_tensor_params(const ToTensorSettings *settings, const GstVideoInfo *input,
                          EkTensorParams *params, GError **error);

/* As the property and NNStreamer call it. */
const char *to_tensor_type_name(EkSampleType type);
