#include "frame.h"

#include "log.h"

int gst_ek_field_count(const GstVideoInfo *info, const GstBuffer *buffer)
{
  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED)
    return GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED) ? 2 : 1;
  return info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ? 2 : 1;
}

EkImage gst_ek_image_field(const EkImage *image, int field, int n_fields)
{
  EkImage view = *image;
  if (image->height < n_fields)
    return view;

  view.height = (image->height - field + n_fields - 1) / n_fields;
  for (int p = 0; p < GST_VIDEO_MAX_PLANES && view.planes[p].data; p++) {
    view.planes[p].data = (guint8 *)view.planes[p].data + field * view.planes[p].stride;
    view.planes[p].stride *= n_fields;
  }
  return view;
}

gboolean gst_ek_has_default_layout(const GstVideoInfo *info, GstBuffer *buffer)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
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

static Rows plane_rows(const GstEkFrame *frame, guint plane)
{
  const GstVideoFormatInfo *finfo = frame->video.info.finfo;
  const int width = frame->image.width, height = frame->image.height;
  Rows rows = {.top = (gint64)(guintptr)frame->image.planes[plane].data,
               .stride = frame->image.planes[plane].stride};

  for (guint c = 0; c < finfo->n_components; c++) {
    if (finfo->plane[c] != plane)
      continue;
    const gint64 columns = GST_VIDEO_FORMAT_INFO_SCALE_WIDTH(finfo, c, width);
    rows.row_size = MAX(rows.row_size, columns * finfo->pixel_stride[c]);
    rows.count = GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(finfo, c, height);
    if (frame->n_fields == 2 && finfo->h_sub[c] && height % 4 == 2)
      rows.count++;
  }
  return rows;
}

static gboolean check_extent(GstElement *element, const GstEkFrame *frame, guint plane)
{
  const GstMapInfo *map = &frame->video.map[frame->video.meta ? plane : 0];
  const Rows rows = plane_rows(frame, plane);
  const gint64 offset = rows.top - (gint64)(guintptr)map->data, size = (gint64)map->size;
  const gint64 last = offset + (rows.count - 1) * rows.stride;

  if (rows.count > 1 && ABS(rows.stride) < rows.row_size) {
    GST_EK_ERROR(element, STREAM, FORMAT,
                 "Plane %u has stride %d, but its rows take %d bytes; check the GstVideoMeta",
                 plane, (int)rows.stride, (int)rows.row_size);
    return FALSE;
  }
  /* A meta with a map function of its own may point anywhere, and then tells no size. */
  if (offset < 0 || offset >= size)
    return TRUE;

  if (last < 0 || MAX(offset, last) + rows.row_size > size) {
    GST_EK_ERROR(element, STREAM, FORMAT,
                 "The buffer is too small: plane %u has %d rows of %d bytes with stride %d at "
                 "offset %" G_GINT64_FORMAT ", in a memory of %" G_GINT64_FORMAT " bytes",
                 plane, (int)rows.count, (int)rows.row_size, (int)rows.stride, offset, size);
    return FALSE;
  }
  return TRUE;
}

/* A layout made for progressive video may start a plane where the fields' last chroma row is. */
static gboolean check_last_row(GstElement *element, const GstEkFrame *frame, guint plane)
{
  const Rows rows = plane_rows(frame, plane);
  const gint64 last = rows.top + (rows.count - 1) * rows.stride;

  for (guint other = 0; other < GST_VIDEO_FRAME_N_PLANES(&frame->video); other++) {
    if (other != plane && rows.count > 1 && plane_rows(frame, other).top == last) {
      GST_EK_ERROR(element, STREAM, FORMAT,
                   "Plane %u needs %d rows, but plane %u starts in the last; interlaced 4:2:0 "
                   "video in this layout needs a height that is a multiple of 4",
                   plane, (int)rows.count, other);
      return FALSE;
    }
  }
  return TRUE;
}

/* gst_video_frame_map() answers these faults with a critical, or with no reason. */
static gboolean check_buffer(GstElement *element, const GstVideoInfo *info, GstBuffer *buffer)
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
  if (!meta && size < info->size) {
    GST_EK_ERROR(element, STREAM, FORMAT,
                 "The buffer is too small: it has %zu bytes, and %s %dx%d takes %zu", size,
                 GST_VIDEO_INFO_NAME(info), info->width, info->height, info->size);
    return FALSE;
  }
  return TRUE;
}

static void report_unmappable(GstElement *element, GstBuffer *buffer)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
  const gsize size = gst_buffer_get_size(buffer);

  for (guint p = 0; meta && p < meta->n_planes; p++) {
    if (meta->offset[p] >= size) {
      GST_EK_ERROR(element, STREAM, FORMAT,
                   "The buffer is too small: it has %zu bytes, and plane %u is at offset %zu", size,
                   p, meta->offset[p]);
      return;
    }
  }
  GST_EK_ERROR(element, RESOURCE, FAILED, "The buffer's memory cannot be mapped");
}

gboolean gst_ek_frame_map(GstElement *element, GstEkFrame *frame, const GstVideoInfo *info,
                          GstBuffer *buffer, GstMapFlags flags)
{
  const guint n_planes = GST_VIDEO_INFO_N_PLANES(info);

  *frame = (GstEkFrame){
      .image = {.format = gst_ek_format(info->finfo), .width = info->width, .height = info->height},
      .n_fields = gst_ek_field_count(info, buffer)};
  if (!check_buffer(element, info, buffer))
    return FALSE;
  if (!gst_video_frame_map(&frame->video, info, buffer, flags | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) {
    report_unmappable(element, buffer);
    return FALSE;
  }

  for (guint p = 0; p < n_planes; p++)
    frame->image.planes[p] = (EkPlane){frame->video.data[p], frame->video.info.stride[p]};
  for (guint p = 0; p < n_planes; p++) {
    if (!check_extent(element, frame, p) || !check_last_row(element, frame, p)) {
      gst_ek_frame_unmap(frame);
      return FALSE;
    }
  }
  return TRUE;
}

void gst_ek_frame_unmap(GstEkFrame *frame)
{
  gst_video_frame_unmap(&frame->video);
}
