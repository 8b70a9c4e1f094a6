#include "value_table.h"

#include "core/tables.h"
#include "values.h"

static void make_table(EkCarver *carver, const void *data)
{
  const EkValueKey *key = data;
  EkValueTable *table = ek_carve(carver, sizeof *table);
  EkTensorParams params = {(EkSampleType)key->type, .divisor = key->divisor,
                           .quant_scale = key->quant_scale, .zero_point = key->zero_point};

  if (!table)
    return;
  table->key = *key;
  memcpy(params.mean, key->mean, sizeof params.mean);
  memcpy(params.std, key->std, sizeof params.std);
  for (int c = 0; c < 3; c++)
    for (int sample = 0; sample < 256; sample++)
      table->bits.of[c][sample] = ek_sample_bits(&params, c, sample);
}

/* The numbers of channels that grey lacks have not been checked. */
const EkTable *ek_value_table(EkContext *context, const EkTensorParams *params, int n_channels)
{
  EkValueKey key = {params->type, params->zero_point, params->divisor, .std = {1, 1, 1},
                    params->quant_scale};

  memcpy(key.mean, params->mean, n_channels * sizeof *key.mean);
  memcpy(key.std, params->std, n_channels * sizeof *key.std);
  return ek_table(context, &key, sizeof key, make_table);
}
