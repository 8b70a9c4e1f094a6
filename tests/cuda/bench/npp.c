/* NPP's nearest match for rows of the benchmark. scripts/pack-npp makes a library of this, so that
 * the build needs no NPP. */
#include <npp.h>

#include "bench.h"

enum {
  ROOM = 256 << 20,
  PITCH = 512,
};

/* Returns from a Peer if the status is an error. NPP's are negative, and the runtime's positive. */
#define TRY(call)                                                                                  \
  do {                                                                                             \
    const int status_ = (int)(call);                                                               \
    if (status_ < 0)                                                                               \
      return status_;                                                                              \
  } while (0)

/* A plane, as NPP's functions take it. */
#define PLANE(image, plane) (image)->planes[plane].data, (int)(image)->planes[plane].stride

Peer npp_canny, npp_median, npp_median_inside, npp_border, npp_scale;

static NppStreamContext npp;
static Npp8u *rooms[4]; /* scratch memory on the card, of ROOM bytes each */

static int prepare(void *stream)
{
  if (npp.hStream == stream)
    return 0;
  struct cudaDeviceProp card;
  TRY(-(int)cudaGetDeviceProperties(&card, 0));
  for (int i = 0; i < 4; i++)
    TRY(-(int)cudaMalloc((void **)&rooms[i], ROOM));
  npp = (NppStreamContext){
      .hStream = stream,
      .nMultiProcessorCount = card.multiProcessorCount,
      .nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor,
      .nMaxThreadsPerBlock = card.maxThreadsPerBlock,
      .nSharedMemPerBlock = card.sharedMemPerBlock,
      .nCudaDevAttrComputeCapabilityMajor = card.major,
      .nCudaDevAttrComputeCapabilityMinor = card.minor,
  };
  return -(int)cudaStreamGetFlags(stream, &npp.nStreamFlags);
}

static NppiSize size_of(const EkImage *image)
{
  return (NppiSize){image->width, image->height};
}

static bool is_nv12(const EkImage *image)
{
  return image->format.components[1].shift_x && image->format.components[1].step == 2;
}

/* NV12's second plane, in bytes. */
static NppiSize chroma_size(const EkImage *image)
{
  return (NppiSize){image->width, image->height / 2};
}

/* NPP looks only at a weak pixel's neighbours, and does not trace whole chains, so it does less
 * work and finds other edges. NV12's chroma is filled by a second call. */
int npp_canny(const Call *call, void *stream)
{
  const EkCannyParams *params = call->row->params;
  const EkImage *src = call->sources, *dst = &call->dst;
  int needed;
  TRY(prepare(stream));
  TRY(nppiFilterCannyBorderGetBufferSize(size_of(dst), &needed));
  TRY(needed > ROOM ? NPP_NO_MEMORY_ERROR : 0);
  TRY(nppiFilterCannyBorder_8u_C1R_Ctx(
      PLANE(src, 0), size_of(src), (NppiPoint){0, 0}, PLANE(dst, 0), size_of(dst), NPP_FILTER_SOBEL,
      NPP_MASK_SIZE_3_X_3, (Npp16s)params->low, (Npp16s)params->high, nppiNormL1,
      NPP_BORDER_REPLICATE, rooms[0], npp));
  return is_nv12(dst) ? nppiSet_8u_C1R_Ctx(128, PLANE(dst, 1), chroma_size(dst), npp) : 0;
}

/* The same work. NV12's chroma is copied by a second call. */
int npp_median(const Call *call, void *stream)
{
  const int radius = ((const EkRankParams *)call->row->params)->radius;
  const NppiSize mask = {2 * radius + 1, 2 * radius + 1};
  const EkImage *src = call->sources, *dst = &call->dst;
  const bool rgb = src->format.rgb;
  Npp32u needed;
  TRY(prepare(stream));
  TRY((rgb ? nppiFilterMedianBorderGetBufferSize_8u_C3R_Ctx
           : nppiFilterMedianBorderGetBufferSize_8u_C1R_Ctx)(size_of(dst), mask, &needed,
                                                             NPP_BORDER_REPLICATE, npp));
  TRY(needed > ROOM ? NPP_NO_MEMORY_ERROR : 0);
  TRY((rgb ? nppiFilterMedianBorder_8u_C3R_Ctx : nppiFilterMedianBorder_8u_C1R_Ctx)(
      PLANE(src, 0), size_of(src), (NppiPoint){0, 0}, PLANE(dst, 0), size_of(dst), mask,
      (NppiPoint){radius, radius}, rooms[0], NPP_BORDER_REPLICATE, npp));
  return is_nv12(dst) ? nppiCopy_8u_C1R_Ctx(PLANE(src, 1), PLANE(dst, 1), chroma_size(dst), npp)
                      : 0;
}

/* NPP's other median has no border, and so leaves the outermost pixels out. For grey alone. */
int npp_median_inside(const Call *call, void *stream)
{
  const int radius = ((const EkRankParams *)call->row->params)->radius;
  const NppiSize mask = {2 * radius + 1, 2 * radius + 1};
  const NppiSize size = {call->dst.width - 2 * radius, call->dst.height - 2 * radius};
  const EkPlane src = call->sources->planes[0], dst = call->dst.planes[0];
  Npp32u needed;
  TRY(prepare(stream));
  TRY(nppiFilterMedianGetBufferSize_8u_C1R_Ctx(size, mask, &needed, npp));
  TRY(needed > ROOM ? NPP_NO_MEMORY_ERROR : 0);
  return nppiFilterMedian_8u_C1R_Ctx((Npp8u *)src.data + radius * (src.stride + 1), (int)src.stride,
                                     (Npp8u *)dst.data + radius * (dst.stride + 1), (int)dst.stride,
                                     size, mask, (NppiPoint){radius, radius}, rooms[0], npp);
}

/* The same work, in a call for each plane. */
int npp_border(const Call *call, void *stream)
{
  static const Npp8u zeros[4];
  const bool repeats = ((const EkBorderParams *)call->row->params)->mode == EK_BORDER_REPLICATE;
  const EkImage *src = call->sources, *dst = &call->dst;
  TRY(prepare(stream));
  for (int c = 0; c < src->format.n_components; c++) {
    const EkComponent first = src->format.components[c];
    if (first.offset)
      continue;
    const NppiSize from = {src->width >> first.shift_x, src->height >> first.shift_y};
    const NppiSize to = {dst->width >> first.shift_x, dst->height >> first.shift_y};
    const int top = (to.height - from.height) / 2, left = (to.width - from.width) / 2;

#define BORDER(kind, color)                                                                        \
  (repeats ? nppiCopyReplicateBorder_##kind##_Ctx(PLANE(src, first.plane), from,                   \
                                                  PLANE(dst, first.plane), to, top, left, npp)     \
           : nppiCopyConstBorder_##kind##_Ctx(PLANE(src, first.plane), from,                       \
                                              PLANE(dst, first.plane), to, top, left, color, npp))
    TRY(first.step == 1   ? BORDER(8u_C1R, 0)
        : first.step == 2 ? BORDER(16u_C1R, 0)
        : first.step == 3 ? BORDER(8u_C3R, zeros)
                          : BORDER(8u_C4R, zeros));
  }
  return 0;
}

/* Scaling ====================================================================================== */

static NppiRect rect_of(EkRect rect)
{
  return (NppiRect){rect.x, rect.y, rect.width, rect.height};
}

static NppiImageDescriptor rgb_in_room(int room, NppiSize size)
{
  return (NppiImageDescriptor){rooms[room], (3 * size.width + PITCH - 1) / PITCH * PITCH, size};
}

/* NPP's only filter that smooths as it shrinks is a box, which reads half as many pixels each way
 * as Pillow's triangle. */
static int draw_letterbox(const Call *call, NppiImageDescriptor dst, NppiImageDescriptor src)
{
  static const Npp8u black[3];
  const bool smooths = ((const EkScaleParams *)call->row->params)->filter == EK_FILTER_LINEAR;
  const EkPicture picture = call->row->place(call, 0);
  const NppiSize size = {picture.to.width, picture.to.height};
  Npp8u *corner = (Npp8u *)dst.pData + picture.to.y * dst.nStep + picture.to.x * 3;
  TRY(nppiSet_8u_C3R_Ctx(black, dst.pData, dst.nStep, dst.oSize, npp));
  return nppiResize_8u_C3R_Ctx(src.pData, src.nStep, src.oSize, rect_of(picture.from), corner,
                               dst.nStep, size, (NppiRect){0, 0, size.width, size.height},
                               smooths ? NPPI_INTER_SUPER : NPPI_INTER_LINEAR, npp);
}

/* The box filter cannot enlarge, so these are never smoothed, which is less work. */
static int draw_crops(const Call *call, NppiImageDescriptor dst, NppiImageDescriptor src)
{
  const int count = call->row->count;
  const NppiSize slot = {dst.oSize.width, dst.oSize.height / count};
  struct {
    NppiImageDescriptor sources[MAX_BATCH], slots[MAX_BATCH];
    NppiResizeBatchROI_Advanced rects[MAX_BATCH];
  } batch, *on_card = (void *)rooms[3];

  for (int i = 0; i < count; i++) {
    const EkPicture picture = call->row->place(call, i);
    const EkRect from = picture.from;
    batch.sources[i] = (NppiImageDescriptor){
        (Npp8u *)src.pData + from.y * src.nStep + from.x * 3, src.nStep, {from.width, from.height}};
    batch.slots[i] =
        (NppiImageDescriptor){(Npp8u *)dst.pData + i * slot.height * dst.nStep, dst.nStep, slot};
    batch.rects[i] =
        (NppiResizeBatchROI_Advanced){{0, 0, from.width, from.height}, rect_of(picture.to)};
  }
  TRY(-(int)cudaMemcpyAsync(on_card, &batch, sizeof batch, cudaMemcpyHostToDevice, npp.hStream));
  return nppiResizeBatch_8u_C3R_Advanced_Ctx(slot.width, slot.height, on_card->sources,
                                             on_card->slots, on_card->rects, count,
                                             NPPI_INTER_LINEAR, npp);
}

/* Two calls for a single picture: one takes the channels apart, and one makes floats of them. */
static int write_tensor(const Call *call, NppiImageDescriptor src)
{
  const int width = src.oSize.width, height = src.oSize.height;
  Npp8u *planes[] = {rooms[2], rooms[2] + width * height, rooms[2] + 2 * width * height};
  TRY(nppiCopy_8u_C3P3R_Ctx(src.pData, src.nStep, planes, width, src.oSize, npp));
  return nppiScale_8u32f_C1R_Ctx(rooms[2], width, call->dst.planes[0].data,
                                 width * (int)sizeof(float), (NppiSize){width, 3 * height}, 0, 1,
                                 npp);
}

/* From NV12 or RGB to RGB, or to a float tensor of one picture. Each step is a call of its own. */
int npp_scale(const Call *call, void *stream)
{
  const EkImage *src = call->sources, *dst = &call->dst;
  TRY(prepare(stream));
  NppiImageDescriptor from = {PLANE(src, 0), size_of(src)}, to = {PLANE(dst, 0), size_of(dst)};
  if (is_nv12(src)) {
    const Npp8u *planes[] = {src->planes[0].data, src->planes[1].data};
    from = rgb_in_room(0, size_of(src));
    TRY(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(planes, (int)src->planes[0].stride, from.pData,
                                          from.nStep, from.oSize, npp));
  }
  if (call->row->is_tensor)
    to = rgb_in_room(1, size_of(dst));
  TRY((call->row->count > 1 ? draw_crops : draw_letterbox)(call, to, from));
  return call->row->is_tensor ? write_tensor(call, to) : 0;
}
