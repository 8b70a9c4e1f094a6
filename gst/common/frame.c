#include "frame.h"

#include "bayer.h"
#include "log.h"
#include "pools.h"

/* Only the fields of 4:2:0 have a grid of four rows. */
gboolean gst_ek_needs_extra_chroma_row(const GstVideoInfo *info, const GstBuffer *buffer)
{
  const EkImage image = gst_ek_describe_frame(info, buffer);
  return info->height % 4 == 2 && ek_image_grid(&image).height == 4;
}

const GstVideoCropMeta *gst_ek_frame_crop(const GstVideoInfo *info, GstBuffer *buffer)
{
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(buffer);
  return crop && crop->width == (guint)info->width && crop->height == (guint)info->height ? crop
                                                                                          : NULL;
}

gboolean gst_ek_frame_is_offset(const GstVideoInfo *info, GstBuffer *buffer)
{
  const GstVideoCropMeta *crop = gst_ek_frame_crop(info, buffer);
  return crop && (crop->x || crop->y);
}

gboolean gst_ek_has_default_layout(const GstVideoInfo *info, GstBuffer *buffer)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);

  if (!meta && gst_ek_is_bayer(info))
    return gst_buffer_get_size(buffer) == info->size;
  for (guint p = 0; meta && p < GST_VIDEO_INFO_N_PLANES(info); p++)
    if (meta->offset[p] != info->offset[p] || meta->stride[p] != info->stride[p])
      return FALSE;
  return TRUE;
}

/* The rows of one plane. */
typedef struct {
  gint64 top, stride; /* addresses have fewer than 63 bits, so sums of these cannot overflow */
  gint64 row_size, count;
} Rows;

static Rows rows_of_size(const GstVideoFormatInfo *finfo, int width, int height, guint plane)
{
  Rows rows = {0};

  for (guint c = 0; c < finfo->n_components; c++) {
    if (finfo->plane[c] != plane)
      continue;
    const gint64 columns = GST_VIDEO_FORMAT_INFO_SCALE_WIDTH(finfo, c, width);
    rows.row_size = MAX(rows.row_size, columns * finfo->pixel_stride[c]);
    rows.count = GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(finfo, c, height);
  }
  return rows;
}

static Rows plane_rows(const GstEkFrame *frame, guint plane)
{
  const EkImage *image = &frame->image;
  Rows rows = rows_of_size(frame->video.info.finfo, image->width, image->height, plane);

  rows.top = (gint64)(guintptr)image->planes[plane].data;
  rows.stride = image->planes[plane].stride;
  return rows;
}

/* Where a plane starts in its mapped memory, and that memory's size. FALSE for a meta with a map
 * function of its own, which may point anywhere and tells no size. */
static gboolean locate_plane(const GstEkFrame *frame, guint plane, gint64 *offset, gint64 *size)
{
  const GstMapInfo *map = &frame->video.map[frame->video.meta ? plane : 0];

  *offset = plane_rows(frame, plane).top - (gint64)(guintptr)map->data;
  *size = (gint64)map->size;
  return *offset >= 0 && *offset < *size;
}

static gboolean rows_fit(Rows rows, gint64 offset, gint64 size)
{
  const gint64 last = offset + (rows.count - 1) * rows.stride;
  return last >= 0 && MAX(offset, last) + rows.row_size <= size;
}

static gboolean check_stride(GstElement *element, guint plane, Rows rows)
{
  if (rows.count == 1 || ABS(rows.stride) >= rows.row_size)
    return TRUE;
  GST_EK_ERROR(element, STREAM, FORMAT,
               "Plane %u has stride %d, but its rows take %d bytes; check the GstVideoMeta", plane,
               (int)rows.stride, (int)rows.row_size);
  return FALSE;
}

static gboolean check_fit(GstElement *element, guint plane, Rows rows, gint64 offset, gint64 size)
{
  if (rows_fit(rows, offset, size))
    return TRUE;
  GST_EK_ERROR(element, STREAM, FORMAT,
               "The buffer is too small: plane %u has %d rows of %d bytes with stride %d at "
               "offset %" G_GINT64_FORMAT ", in a memory of %" G_GINT64_FORMAT " bytes",
               plane, (int)rows.count, (int)rows.row_size, (int)rows.stride, offset, size);
  return FALSE;
}

/* All from the frame's corner to the end of the picture must be there. */
static gboolean check_extent(GstElement *element, const GstEkFrame *frame, guint plane,
                             const GstVideoCropMeta *crop)
{
  Rows rows = rows_of_size(frame->video.info.finfo, frame->image.width + (crop ? (int)crop->x : 0),
                           frame->image.height + (crop ? (int)crop->y : 0), plane);
  gint64 offset, size;

  rows.stride = frame->image.planes[plane].stride;
  return check_stride(element, plane, rows) && (!locate_plane(frame, plane, &offset, &size) ||
                                                check_fit(element, plane, rows, offset, size));
}

/* The extra chroma row ========================================================================= */

static gboolean has_extra_row(const GstEkFrame *frame, guint plane)
{
  Rows rows = plane_rows(frame, plane);
  const gint64 extra = rows.top + rows.count++ * rows.stride;
  gint64 offset, size;

  for (guint other = 0; other < GST_VIDEO_FRAME_N_PLANES(&frame->video); other++) {
    const Rows others = plane_rows(frame, other);
    const gint64 end = others.top + (others.count - 1) * others.stride;
    if (extra + rows.row_size > MIN(others.top, end) &&
        extra < MAX(others.top, end) + others.row_size)
      return FALSE;
  }
  return locate_plane(frame, plane, &offset, &size) && rows_fit(rows, offset, size);
}

static gboolean has_extra_rows(const GstEkFrame *frame)
{
  const GstVideoFormatInfo *finfo = frame->video.info.finfo;

  /* Where CUDA memory has room for them, nothing uploads them. */
  return !gst_ek_is_in_cuda_memory(frame->video.buffer) &&
         has_extra_row(frame, finfo->plane[GST_VIDEO_COMP_U]) &&
         has_extra_row(frame, finfo->plane[GST_VIDEO_COMP_V]);
}

static void point_at_planes(GstEkFrame *frame)
{
  for (guint p = 0; p < GST_VIDEO_FRAME_N_PLANES(&frame->video); p++)
    frame->image.planes[p] = (EkPlane){frame->video.data[p], frame->video.info.stride[p]};
}

/* Moves the view to a taller copy, whose extra rows repeat the last ones of their field. */
static gboolean use_taller_copy(GstElement *element, GstEkFrame *frame, const GstVideoInfo *info)
{
  GstVideoInfo taller;

  gst_video_info_set_format(&taller, GST_VIDEO_INFO_FORMAT(info), info->width, info->height + 2);
  taller.height = info->height;
  g_autoptr(GstBuffer) copy = gst_buffer_new_allocate(gst_ek_allocator(), taller.size, NULL);
  if (!copy) {
    GST_EK_OUT_OF_MEMORY(element, "a copy of an interlaced frame", taller.size);
    return FALSE;
  }
  GST_EK_LOG(element, "copying the frame, whose bottom field lacks its last chroma row");
  gst_buffer_copy_into(copy, frame->video.buffer, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);

  frame->original = frame->video;
  frame->original.info.width = info->width;
  frame->original.info.height = info->height;
  gst_video_frame_map(&frame->video, &taller, copy, GST_MAP_READWRITE);
  gst_video_frame_copy(&frame->video, &frame->original);
  point_at_planes(frame);

  for (int c = GST_VIDEO_COMP_U; c <= GST_VIDEO_COMP_V; c++) {
    const guint plane = info->finfo->plane[c];
    const Rows rows = plane_rows(frame, plane);
    guint8 *top = frame->video.data[plane];
    memcpy(top + rows.count * rows.stride, top + MAX(rows.count - 2, 0) * rows.stride,
           rows.row_size);
  }
  return TRUE;
}

/* Mapping ====================================================================================== */

static void move_to_corner(GstEkFrame *frame, const GstVideoCropMeta *crop)
{
  GstVideoFrame *video = &frame->video;

  for (guint p = 0; p < GST_VIDEO_FRAME_N_PLANES(video); p++)
    video->data[p] =
        (guint8 *)video->data[p] + gst_ek_plane_offset(video->info.finfo, p, video->info.stride[p],
                                                       (int)crop->x, (int)crop->y);
  point_at_planes(frame);
}

static gboolean check_crop(GstElement *element, const GstVideoInfo *info, GstBuffer *buffer)
{
  const GstVideoCropMeta *crop = gst_ek_frame_crop(info, buffer);
  const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
  if (!crop)
    return TRUE;

  const guint width = meta ? meta->width : crop->width, height = meta ? meta->height : crop->height;
  if (crop->x > MIN(width - crop->width, G_MAXINT / 2) ||
      crop->y > MIN(height - crop->height, G_MAXINT / 2)) {
    GST_EK_ERROR(element, STREAM, FORMAT,
                 "The buffer's GstVideoCropMeta, %ux%u at (%u, %u), lies outside its %ux%u frame",
                 crop->width, crop->height, crop->x, crop->y, width, height);
    return FALSE;
  }

  /* No view starts within a pair of pixels that share a plane, or swaps fields or Bayer colours.
   * Planes of chroma start at the sample that covers the corner. */
  const EkImage image = gst_ek_describe_frame(info, buffer);
  const EkSize grid = ek_image_grid(&image);
  const guint columns = info->finfo->n_planes == 1 ? grid.width : 1;
  const guint rows = image.meaning.fields || image.meaning.bayer ? grid.height : 1;
  if (crop->x % columns == 0 && crop->y % rows == 0)
    return TRUE;
  GST_EK_ERROR(element, STREAM, FORMAT,
               "The buffer's GstVideoCropMeta starts at (%u, %u), but this %s video can only be "
               "cut at multiples of (%u, %u)",
               crop->x, crop->y, GST_VIDEO_INFO_NAME(info), columns, rows);
  return FALSE;
}

/* gst_video_frame_map() answers these faults with a critical, or with no reason. `info` gets the
 * stride of a mosaic. */
static gboolean check_buffer(GstElement *element, GstVideoInfo *info, GstBuffer *buffer)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
  const gsize size = gst_buffer_get_size(buffer);

  if (meta && (meta->format != GST_VIDEO_INFO_FORMAT(info) || meta->width < (guint)info->width ||
               meta->height < (guint)info->height || meta->n_planes != info->finfo->n_planes)) {
    GST_EK_ERROR(element, STREAM, FORMAT,
                 "The buffer's GstVideoMeta says %s %ux%u in %u planes, but the caps say %s %dx%d",
                 gst_video_format_to_string(meta->format), meta->width, meta->height,
                 meta->n_planes, GST_VIDEO_INFO_NAME(info), info->width, info->height);
    return FALSE;
  }
  if (!meta && gst_ek_is_bayer(info) && !gst_ek_bayer_fit_rows(info, size) && size > info->size) {
    GST_EK_ERROR(element, STREAM, FORMAT,
                 "The Bayer buffer has %zu bytes, which are not %d rows of one length, and no "
                 "GstVideoMeta to say where its rows lie",
                 size, info->height);
    return FALSE;
  }
  if (!meta && size < info->size) {
    GST_EK_ERROR(element, STREAM, FORMAT,
                 "The buffer is too small: it has %zu bytes, and %s %dx%d takes %zu", size,
                 GST_VIDEO_INFO_NAME(info), info->width, info->height, info->size);
    return FALSE;
  }
  return check_crop(element, info, buffer);
}

gboolean gst_ek_frame_check(GstElement *element, const GstVideoInfo *info, GstBuffer *buffer)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
  const gsize size = gst_buffer_get_size(buffer);
  GstVideoInfo stored = *info;

  if (!check_buffer(element, &stored, buffer))
    return FALSE;
  /* Other memory may be mapped in a way of its own, to which the offsets say nothing. */
  if (!meta ||
      (size > 0 && !gst_memory_is_type(gst_buffer_peek_memory(buffer, 0), GST_ALLOCATOR_SYSMEM)))
    return TRUE;
  for (guint p = 0; p < meta->n_planes; p++) {
    Rows rows = rows_of_size(info->finfo, info->width, info->height, p);

    rows.stride = meta->stride[p];
    if (!check_stride(element, p, rows) ||
        !check_fit(element, p, rows, (gint64)MIN((guint64)meta->offset[p], G_MAXINT64 / 2),
                   (gint64)size))
      return FALSE;
  }
  return TRUE;
}

gboolean gst_ek_frame_map(GstElement *element, GstEkFrame *frame, const GstVideoInfo *info,
                          GstBuffer *buffer, GstMapFlags flags)
{
  GstVideoInfo stored = *info;

  *frame = (GstEkFrame){.image = gst_ek_describe_frame(info, buffer), .flags = flags};
  if (!check_buffer(element, &stored, buffer))
    return FALSE;
  if (!gst_video_frame_map(&frame->video, &stored, buffer,
                           flags | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) {
    if (gst_ek_frame_check(element, info, buffer))
      GST_EK_ERROR(element, RESOURCE, FAILED, "The buffer's memory cannot be mapped");
    return FALSE;
  }

  const GstVideoCropMeta *crop = gst_ek_frame_crop(info, buffer);
  gboolean usable = TRUE;

  point_at_planes(frame);
  for (guint p = 0; usable && p < GST_VIDEO_INFO_N_PLANES(info); p++)
    usable = check_extent(element, frame, p, crop);
  if (usable && crop)
    move_to_corner(frame, crop);
  if (usable && gst_ek_needs_extra_chroma_row(info, buffer) && !has_extra_rows(frame))
    usable = use_taller_copy(element, frame, info);
  if (!usable)
    gst_ek_frame_unmap(frame);
  return usable;
}

void gst_ek_frame_unmap(GstEkFrame *frame)
{
  if (frame->original.buffer) {
    if (frame->flags & GST_MAP_WRITE)
      gst_video_frame_copy(&frame->original, &frame->video);
    gst_video_frame_unmap(&frame->original);
  }
  gst_video_frame_unmap(&frame->video);
}
