#include "attach.h"

#include "common/meta.h"
#include "common/pools.h"

/* clang-format off */
static G_DEFINE_QUARK(edgekit-origin, origin);
/* clang-format on */

static void free_origin(gpointer data)
{
  GstEkOrigin *origin = data;

  gst_object_unref(origin->pad);
  g_clear_pointer(&origin->objects, g_array_unref);
  g_clear_pointer(&origin->entries, g_array_unref);
  g_free(origin);
}

GstSample *gst_ek_attachment_new(GstBuffer *frame, GstPad *pad, const GstEkInput *input,
                                 const GstSegment *segment, GstEkAffine to_source)
{
  GstSample *sample = gst_sample_new(frame, input->caps, segment, NULL);
  GstEkOrigin *origin = g_new(GstEkOrigin, 1);

  *origin = (GstEkOrigin){gst_object_ref(pad), input->tagged, gst_ek_affine_invert(to_source),
                          gst_util_seqnum_next(), .object = -1};
  gst_mini_object_set_qdata(GST_MINI_OBJECT(sample), origin_quark(), origin, free_origin);
  return sample;
}

GstEkOrigin *gst_ek_origin_of(GstSample *sample)
{
  return gst_mini_object_get_qdata(GST_MINI_OBJECT(sample), origin_quark());
}

#if GST_CHECK_VERSION(1, 24, 0)
static GstMetaSerializeFunction serialize_all_fields; /* the same for all custom metas */

static gboolean serialize_meta(const GstMeta *meta, GstByteArrayInterface *data, guint8 *version)
{
  g_autoptr(GstStructure) fields = gst_structure_copy(((const GstCustomMeta *)meta)->structure);
  const GValue *slots = gst_structure_get_value(fields, "slots");
  const GstCustomMeta bare = {*meta, fields};

  for (guint i = 0; slots && i < gst_value_array_get_size(slots); i++)
    gst_structure_remove_field(g_value_get_boxed(gst_value_array_get_value(slots, i)), "sample");
  gst_structure_remove_field(fields, "sample");
  return serialize_all_fields(&bare.meta, data, version);
}
#endif

/* A custom meta has no other way to give its own function. */
void gst_ek_meta_keep_samples_local(const GstMetaInfo *info)
{
#if GST_CHECK_VERSION(1, 24, 0)
  if (info->serialize_func == serialize_meta)
    return;
  serialize_all_fields = info->serialize_func;
  ((GstMetaInfo *)info)->serialize_func = serialize_meta;
#endif
}

/* A frame that only the list holds has come back. */
static gboolean add_loan(GstEkLoans **loans, GstBuffer *frame, guint most)
{
  g_autoptr(GstBufferList) old = *loans;
  gboolean is_lent = FALSE;

  *loans = gst_buffer_list_new();
  for (guint i = 0; old && i < gst_buffer_list_length(old); i++) {
    GstBuffer *other = gst_buffer_list_get(old, i);

    is_lent |= other == frame;
    if (GST_MINI_OBJECT_REFCOUNT_VALUE(other) > 1)
      gst_buffer_list_add(*loans, gst_buffer_ref(other));
  }
  if (is_lent || gst_buffer_list_length(*loans) >= most)
    return is_lent;
  gst_buffer_list_add(*loans, gst_buffer_ref(frame));
  return TRUE;
}

/* A pool that is streaming may be unable to grow, so only its size tells that it has. What
 * downstream says that it holds is no bound: a queue says nothing, and a filter before it says 0.
 */
GstBuffer *gst_ek_lend_frame(GstEkLoans **loans, GstBuffer *frame, int promised, int most)
{
  const int limit = gst_ek_buffer_pool_limit(frame);

  return !limit || (limit > promised && add_loan(loans, frame, most))
             ? gst_buffer_ref(frame)
             : gst_ek_buffer_copy_deep(frame);
}

GstBuffer *gst_ek_share_frame(GstBuffer *frame)
{
  GstBuffer *shared = gst_buffer_new();
  GstMetaTransformCopy whole = {FALSE, 0, -1};
  gpointer state = NULL;

  gst_buffer_copy_into(shared, frame, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  /* Copying would duplicate memory that does not allow sharing. */
  for (guint i = 0; i < gst_buffer_n_memory(frame); i++)
    gst_buffer_append_memory(shared, gst_buffer_get_memory(frame, i));
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta(frame, &state));)
    if (gst_ek_is_analytics(meta))
      gst_ek_copy_analytics(shared, meta, frame);
    else if (meta->info->transform_func)
      meta->info->transform_func(shared, meta, frame, _gst_meta_transform_copy, &whole);
  if (frame->pool)
    gst_buffer_add_parent_buffer_meta(shared, frame);
  return shared;
}
