#include "rimpool.h"

#include "common/format.h"
#include "placement/geometry.h"

G_DECLARE_FINAL_TYPE(GstEkRimPool, gst_ek_rim_pool, GST, EK_RIM_POOL, GstVideoBufferPool)

struct _GstEkRimPool {
  GstVideoBufferPool parent;
  GstVideoInfo output;
  EkRect picture;
  gboolean with_rim;
};

G_DEFINE_TYPE(GstEkRimPool, gst_ek_rim_pool, GST_TYPE_VIDEO_BUFFER_POOL)

#define PARENT_CLASS GST_BUFFER_POOL_CLASS(gst_ek_rim_pool_parent_class)

static gsize picture_offset(const GstVideoInfo *output, EkRect picture, guint plane)
{
  return output->offset[plane] +
         gst_ek_plane_offset(output->finfo, plane, output->stride[plane], picture.x, picture.y);
}

/* Upstream's buffer starts at the picture, and hides this many bytes before it. Given a first plane
 * at an offset, gamma, videobalance and videobox add that twice, and write past the end. */
static gsize hidden_size(const GstVideoInfo *output, EkRect picture)
{
  return picture_offset(output, picture, 0);
}

static gsize offset_in_input(const GstVideoInfo *output, EkRect picture, guint plane)
{
  return picture_offset(output, picture, plane) - hidden_size(output, picture);
}

static const GstVideoAlignment no_alignment;

static gboolean wants_alignment(GstStructure *config)
{
  GstVideoAlignment wanted;

  return gst_buffer_pool_config_has_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT) &&
         gst_buffer_pool_config_get_video_alignment(config, &wanted) &&
         memcmp(&wanted, &no_alignment, sizeof wanted) != 0;
}

static gboolean is_the_picture(const GstEkRimPool *self, const GstCaps *caps)
{
  GstVideoInfo info;

  return caps && gst_video_info_from_caps(&info, caps) && info.finfo == self->output.finfo &&
         info.width == self->picture.width && info.height == self->picture.height;
}

static gboolean rim_pool_set_config(GstBufferPool *pool, GstStructure *config)
{
  GstEkRimPool *self = GST_EK_RIM_POOL(pool);
  GstCaps *caps;
  guint size, min_buffers, max_buffers;

  self->with_rim =
      gst_buffer_pool_config_get_params(config, &caps, &size, &min_buffers, &max_buffers) &&
      is_the_picture(self, caps) &&
      gst_buffer_pool_config_has_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META) &&
      !wants_alignment(config);
  if (!self->with_rim)
    return PARENT_CLASS->set_config(pool, config);

  /* The spare row is for those who write stride * height bytes from the picture's corner. */
  const guint frame_size = (guint)self->output.size + self->output.stride[0];
  gst_structure_set(config, "size", G_TYPE_UINT, MAX(size, frame_size), NULL);
  const gboolean accepted = PARENT_CLASS->set_config(pool, config);

  /* The parent may write an alignment of its own, which the next call would take for a wish. */
  gst_buffer_pool_config_set_video_alignment(config, &no_alignment);
  return accepted;
}

static GstFlowReturn rim_pool_alloc_buffer(GstBufferPool *pool, GstBuffer **buffer,
                                           GstBufferPoolAcquireParams *params)
{
  const GstEkRimPool *self = GST_EK_RIM_POOL(pool);
  const GstFlowReturn flow = PARENT_CLASS->alloc_buffer(pool, buffer, params);

  if (flow == GST_FLOW_OK && self->with_rim) {
    GstVideoMeta *meta = gst_buffer_get_video_meta(*buffer);

    meta->alignment = no_alignment;
    for (guint p = 0; p < meta->n_planes; p++) {
      meta->offset[p] = offset_in_input(&self->output, self->picture, p);
      meta->stride[p] = self->output.stride[p];
    }
  }
  return flow;
}

/* A pool gives a buffer its whole size again when it comes back. */
static GstFlowReturn rim_pool_acquire_buffer(GstBufferPool *pool, GstBuffer **buffer,
                                             GstBufferPoolAcquireParams *params)
{
  const GstEkRimPool *self = GST_EK_RIM_POOL(pool);
  const GstFlowReturn flow = PARENT_CLASS->acquire_buffer(pool, buffer, params);

  if (flow == GST_FLOW_OK && self->with_rim)
    gst_buffer_resize(*buffer, (gssize)hidden_size(&self->output, self->picture), -1);
  return flow;
}

static void gst_ek_rim_pool_class_init(GstEkRimPoolClass *klass)
{
  GST_BUFFER_POOL_CLASS(klass)->set_config = rim_pool_set_config;
  GST_BUFFER_POOL_CLASS(klass)->alloc_buffer = rim_pool_alloc_buffer;
  GST_BUFFER_POOL_CLASS(klass)->acquire_buffer = rim_pool_acquire_buffer;
}

static void gst_ek_rim_pool_init(GstEkRimPool *self)
{
}

/* jpegdec writes whole strides, so its last row of a plane can run on into the next plane. */
static gboolean planes_lie_apart(const GstVideoInfo *output, EkRect picture)
{
  for (guint p = 0; p + 1 < GST_VIDEO_INFO_N_PLANES(output); p++) {
    int components[GST_VIDEO_MAX_COMPONENTS];

    gst_video_format_info_component(output->finfo, p, components);
    const gsize rows =
        GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(output->finfo, components[0], picture.height);
    if (picture_offset(output, picture, p) + rows * output->stride[p] >
        picture_offset(output, picture, p + 1))
      return FALSE;
  }
  return TRUE;
}

gboolean gst_ek_rim_pool_can_hold(const GstVideoInfo *output, EkRect picture)
{
  /* At these heights the bottom field has a row, of luma or of chroma, that upstream may not draw.
   */
  if (GST_VIDEO_INFO_IS_INTERLACED(output) &&
      (picture.height == 1 || (output->finfo->h_sub[1] && picture.height % 4 == 2)))
    return FALSE;
  if (!planes_lie_apart(output, picture))
    return FALSE;
  /* A row of packed 4:2:2 can only start at a pair of pixels. */
  return GST_VIDEO_INFO_N_PLANES(output) > 1 || picture.x % gst_ek_grid(output).width == 0;
}

void gst_ek_rim_pool_propose(GstQuery *query, const GstVideoInfo *output, EkRect picture)
{
  const GstAllocationParams params = {.align = 63};
  GstCaps *caps;
  GstVideoInfo input;

  gst_query_parse_allocation(query, &caps, NULL);
  if (!caps || !gst_video_info_from_caps(&input, caps))
    return;

  g_autoptr(GstBufferPool) pool =
      gst_object_ref_sink(g_object_new(gst_ek_rim_pool_get_type(), NULL));
  GST_EK_RIM_POOL(pool)->output = *output;
  GST_EK_RIM_POOL(pool)->picture = picture;

  GstStructure *config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(config, caps, input.size, 0, 0);
  gst_buffer_pool_config_set_allocator(config, NULL, &params);
  if (gst_buffer_pool_set_config(pool, config)) {
    gst_query_add_allocation_pool(query, pool, input.size, 0, 0);
    gst_query_add_allocation_param(query, NULL, &params);
  }
}

static gboolean lies_in_frame(GstBuffer *input, const GstVideoInfo *output, EkRect picture)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta(input);
  const gsize hidden = hidden_size(output, picture);
  gsize before = 0;
  const gsize size = gst_buffer_get_sizes(input, &before, NULL);

  if (!meta || gst_buffer_get_video_crop_meta(input) ||
      meta->format != GST_VIDEO_INFO_FORMAT(output) || before < hidden ||
      hidden + size < output->size || !gst_ek_rim_pool_can_hold(output, picture))
    return FALSE;
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES(output); p++) {
    if (meta->offset[p] != offset_in_input(output, picture, p) ||
        meta->stride[p] != output->stride[p])
      return FALSE;
  }
  return TRUE;
}

static gboolean is_ours_alone(GstBuffer *input)
{
  return input->pool && GST_IS_EK_RIM_POOL(input->pool) && gst_buffer_is_writable(input) &&
         gst_buffer_n_memory(input) == 1 && gst_buffer_is_all_memory_writable(input);
}

typedef struct {
  GstBuffer *buffer;
  GstMapInfo map;
} Loan;

static void end_loan(gpointer data)
{
  Loan *loan = data;

  gst_buffer_unmap(loan->buffer, &loan->map);
  gst_buffer_unref(loan->buffer);
  g_free(loan);
}

/* The bytes are wrapped anew. A GstMemory shared between two buffers would be read-only
 * downstream, and a pool discards a buffer that comes back while its memory is shared. */
GstBuffer *gst_ek_rim_pool_reveal(GstBuffer *input, const GstVideoInfo *output, EkRect picture)
{
  GstMapInfo map;

  if (!is_ours_alone(input) || !lies_in_frame(input, output, picture) ||
      !gst_buffer_map(input, &map, GST_MAP_READWRITE))
    return NULL;

  Loan *loan = g_new(Loan, 1);
  *loan = (Loan){gst_buffer_ref(input), map};
  return gst_buffer_new_wrapped_full(0, map.data - hidden_size(output, picture), output->size, 0,
                                     output->size, loan, end_loan);
}
