/* totensor's own properties. */
#pragma once

#include "common/settings.h"
#include "numbers.h"

/* Plain values, so that an assignment is a snapshot. */
typedef struct {
  EkSampleType type;
  EkLayout layout;
  gboolean bgr;
  double divisor; /* NaN until it is set */
  ToTensorNumbers mean, std;
  GQuark name;
} ToTensorSettings;

void to_tensor_install_properties(GObjectClass *klass);

/* With the object lock held. FALSE for an unknown property. */
gboolean to_tensor_set_property(ToTensorSettings *settings, guint id, const GValue *value);
gboolean to_tensor_get_property(const ToTensorSettings *settings, guint id, GValue *value);

/* Warns of those that are set and have no effect. */
void to_tensor_check_effect(const ToTensorSettings *settings, GstElement *element);

/* FALSE, with the reason, if the settings do not suit that input. */
gboolean to_tensor_params(const ToTensorSettings *settings, const GstVideoInfo *input,
                          EkTensorParams *params, GError **error);

/* As the property and NNStreamer call it. */
const char *to_tensor_type_name(EkSampleType type);
