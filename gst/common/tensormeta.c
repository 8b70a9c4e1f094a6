#include "tensormeta.h"

gboolean gst_ek_is_tensor_meta(const GstMeta *meta)
{
  return g_str_has_prefix(g_type_name(meta->info->api), "GstTensorMeta");
}

#ifdef HAVE_TENSOR_META
#include <gst/analytics/analytics.h>

void gst_ek_tensor_meta_add(GstBuffer *buffer, GQuark id, EkSampleType type, const gsize dims[4])
{
  static const GstTensorDataType types[] = {[EK_SAMPLE_U8] = GST_TENSOR_DATA_TYPE_UINT8,
                                            [EK_SAMPLE_S8] = GST_TENSOR_DATA_TYPE_INT8,
                                            [EK_SAMPLE_U16] = GST_TENSOR_DATA_TYPE_UINT16,
                                            [EK_SAMPLE_F16] = GST_TENSOR_DATA_TYPE_FLOAT16,
                                            [EK_SAMPLE_F32] = GST_TENSOR_DATA_TYPE_FLOAT32};
  GstTensor **tensors = g_new(GstTensor *, 1);

  /* A copy of a pooled buffer would hold that buffer, which is to hold the copy. */
  GstBuffer *data = gst_buffer_new();
  gst_buffer_append_memory(data, gst_buffer_get_all_memory(buffer));

  tensors[0] = gst_tensor_new_simple(id, types[type], data, GST_TENSOR_DIM_ORDER_ROW_MAJOR, 4,
                                     (gsize *)dims);
  gst_tensor_meta_set(gst_buffer_add_tensor_meta(buffer), 1, tensors);
}

gboolean gst_ek_is_batch_tensor(const GstMeta *meta)
{
  return meta->info->api == GST_TENSOR_META_API_TYPE &&
         gst_tensor_meta_get_index_from_id((GstTensorMeta *)meta,
                                           g_quark_from_static_string(GST_EK_BATCH_TENSOR)) >= 0;
}

#else

void gst_ek_tensor_meta_add(GstBuffer *buffer, GQuark id, EkSampleType type, const gsize dims[4])
{
}

gboolean gst_ek_is_batch_tensor(const GstMeta *meta)
{
  return FALSE;
}

#endif
