/* totensor's properties. */
#pragma once

#include "numbers.h"
#include "placement/padding.h"

typedef struct {
  GstEkSettings shared;
  GstEkPlacement placement;
  GstEkPadding padding;
  int type; /* the number of float32, float16, uint8 or int8 */
  EkLayout layout;
  gboolean bgr;
  double divisor, quant_scale;
  int zero_point;
  char *mean_text, *std_text, *pad_text, *name;
  ToTensorNumbers mean, std, pad; /* `pad` has none while it is unset */
} ToTensorSettings;

extern const GstEkSchema to_tensor_schema;

/* FALSE, with the reason, if the settings do not suit samples of that format, which is 8-bit RGB or
 * grey. It reads none of their texts. */
gboolean to_tensor_params(const ToTensorSettings *settings, const GstVideoInfo *input,
                          const GstVideoInfo *samples, EkTensorParams *params, GError **error);

/* As the property and NNStreamer call it. */
const char *to_tensor_type_name(EkSampleType type);
