/* totensor's own properties. */
#pragma once

#include "common/settings.h"

typedef struct {
  double values[3];
  guint count; /* as given, which may be more than were kept */
} ToTensorNumbers;

/* Plain values, so that an assignment is a snapshot. */
typedef struct {
  EkSampleType type;
  EkLayout layout;
  gboolean bgr;
  double divisor;
  ToTensorNumbers mean, std;
  GQuark name;
} ToTensorSettings;

void to_tensor_install_properties(GObjectClass *klass);

/* With the object lock held. FALSE for an unknown property. */
gboolean to_tensor_set_property(ToTensorSettings *settings, guint id, const GValue *value);
gboolean to_tensor_get_property(const ToTensorSettings *settings, guint id, GValue *value);

/* FALSE, with the reason, if the settings do not suit that input. */
gboolean to_tensor_params(const ToTensorSettings *settings, const GstVideoInfo *input,
                          EkTensorParams *params, GError **error);

/* As the property and NNStreamer call it. */
const char *to_tensor_type_name(EkSampleType type);
