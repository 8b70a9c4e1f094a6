/* libedgekit: borders, scaling, tensors, Canny edges and rank filters with OpenCV's, Pillow's or
 * NumPy's results, on the CPU and on CUDA.
 *
 *   EkContext *context = ek_context_new();
 *   EkImage photo = ek_image(pixels, stride, width, height, 1, EK_SAMPLE_U8);
 *   EkImage edges = ek_image(result, width, width, height, 1, EK_SAMPLE_U8);
 *   EkCannyParams params = EK_CANNY_PARAMS_INIT;
 *   if (ek_canny(context, &edges, &photo, &params, NULL) != EK_OK)
 *     puts(ek_context_error(context));
 *   ek_context_free(context);
 *
 * The rules of every operation:
 *  - Destinations come before sources, and must not overlap them unless the operation says so.
 *  - Every instruction set, thread count and device gives the same bytes.
 *  - Nothing outside an image's rows is read or written; that includes the padding of a row.
 *  - A bad argument or a failed allocation gives an error. Nothing aborts.
 *
 * Start each struct of parameters from its _INIT macro, and any other struct from zero. A field
 * that a release adds then has its default once you recompile. The soname changes whenever a struct
 * does.
 *
 * SPDX-License-Identifier: MIT */
#ifndef EDGEKIT_H
#define EDGEKIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EK_API __attribute__((visibility("default")))

#define EK_MAX_SIDE 32768      /* of an image, or of one picture in a stack */
#define EK_MAX_REACH (1 << 28) /* of a scaled picture's size and offset */
#define EK_MAX_MASK_SIDE 63    /* of a rank filter's window */
#define EK_MAX_EDGE_WIDTH 15
#define EK_MAX_THREADS 256

/* Of the library that is loaded, as "major.minor.patch". */
EK_API const char *ek_version(void);

/* Errors ======================================================================================= */

typedef enum EkStatus {
  EK_OK,
  EK_ERROR_ARGUMENT, /* nothing was written */
  EK_ERROR_MEMORY,   /* on the host or on the device */
  EK_ERROR_CUDA,     /* no back end, driver or device, or the driver failed */
} EkStatus;

/* A few fixed words. ek_context_error() gives the cause. */
EK_API const char *ek_status_string(EkStatus status);

/* Images ======================================================================================= */

/* Borders take the types before U64. Scaling, Canny and the rank filter take the first three. */
typedef enum EkSampleType {
  EK_SAMPLE_U8,
  EK_SAMPLE_U16,
  EK_SAMPLE_U16_SWAPPED, /* in the byte order that is not the host's */
  EK_SAMPLE_S16,
  EK_SAMPLE_F16,
  EK_SAMPLE_U32,
  EK_SAMPLE_S32,
  EK_SAMPLE_F32,
  EK_SAMPLE_U64,
  EK_SAMPLE_S8, /* for tensors alone */
} EkSampleType;

typedef enum EkMemory {
  EK_MEMORY_HOST,
  EK_MEMORY_CUDA, /* `data` is a device pointer; see ek_context_use_cuda() */
} EkMemory;

/* Where one component lies: its sample x is number `offset + x * step` of a row of `plane`. */
typedef struct EkComponent {
  uint8_t plane, offset, step;
  uint8_t shift_x, shift_y; /* log2 of the subsampling, up to 2 and 1; sizes round up */
} EkComponent;

/* Components come in the order Y, U, V, A or R, G, B, A, and each is treated as an image of its
 * own. Only U and V may be subsampled. A plane either interleaves components of one size with no
 * gaps (the x of RGBx is an A with EK_ALPHA_NONE), or is 8-bit packed 4:2:2, such as YUY2. There, a
 * row of odd width ends in a spare Y, which is written as a copy of the last one. */
typedef struct EkFormat {
  EkSampleType type;
  uint8_t depth, shift; /* of U16 samples: the bits in use (0 means 16), and those below them */
  bool rgb;             /* Canny computes grey from R, G, B; otherwise it reads component 0 */
  uint8_t n_components; /* 1 to 4 */
  EkComponent components[4];
} EkFormat;

typedef struct EkPlane {
  void *data;       /* the top row; on CUDA, it and the stride are multiples of the sample size */
  ptrdiff_t stride; /* bytes from a row to the one below; negative for bottom-up images */
} EkPlane;

/* How Y, U and V stand for R, G and B. */
typedef enum EkMatrix {
  EK_MATRIX_BT601,
  EK_MATRIX_BT709,
  EK_MATRIX_BT2020,
  EK_MATRIX_SMPTE240M,
  EK_MATRIX_FCC,
} EkMatrix;

typedef enum EkYuvRange {
  EK_YUV_LIMITED, /* in 8 bits, Y runs from 16 to 235 */
  EK_YUV_FULL,
  EK_RGB_LIMITED, /* RGB is full range unless it has this; grey always is */
} EkYuvRange;

typedef enum EkTransfer {
  EK_TRANSFER_SDR,
  EK_TRANSFER_PQ,
  EK_TRANSFER_HLG,
} EkTransfer;

/* Where a subsampled sample lies among its pixels. */
typedef enum EkChromaSite {
  EK_CHROMA_CENTER,
  EK_CHROMA_LEFT, /* on the first column, between the rows */
  EK_CHROMA_TOP,  /* on the first row, between the columns */
  EK_CHROMA_TOP_LEFT,
} EkChromaSite;

/* What a fourth component is. */
typedef enum EkAlpha {
  EK_ALPHA_STRAIGHT,
  EK_ALPHA_PREMULTIPLIED,
  EK_ALPHA_NONE, /* it is padding, as the x of RGBx */
} EkAlpha;

/* An interleaved frame has its top field in the even rows of every plane, and its bottom field in
 * the odd ones. Each field rounds its own chroma rows up, so a 4:2:0 frame whose height is 2 more
 * than a multiple of 4 has one more chroma row than a progressive one. A single row is both fields.
 */
typedef enum EkFields {
  EK_FIELDS_NONE, /* progressive */
  EK_FIELDS_INTERLEAVED,
  EK_FIELDS_TOP, /* the image is that field alone */
  EK_FIELDS_BOTTOM,
} EkFields;

/* The colours of a mosaic's first 2x2 samples, row by row. A mosaic has one component, no fields,
 * an even width and at least two rows. Its colours are given as R, G, B. */
typedef enum EkBayer {
  EK_BAYER_NONE,
  EK_BAYER_BGGR,
  EK_BAYER_RGGB,
  EK_BAYER_GRBG,
  EK_BAYER_GBRG,
} EkBayer;

/* What must be done to the stored picture to show it upright. Rotations are clockwise. */
typedef enum EkOrientation {
  EK_ORIENTATION_UPRIGHT,
  EK_ORIENTATION_ROTATE_90,
  EK_ORIENTATION_ROTATE_180,
  EK_ORIENTATION_ROTATE_270,
  EK_ORIENTATION_MIRROR,     /* left and right change places */
  EK_ORIENTATION_FLIP,       /* top and bottom do */
  EK_ORIENTATION_TRANSPOSE,  /* about the diagonal from the top left */
  EK_ORIENTATION_TRANSVERSE, /* about the other diagonal */
} EkOrientation;

/* What an image's samples mean. Zero is how OpenCV takes an image. This is what each operation does
 * with a source's; where there is a dash, the field makes no difference.
 *
 *                borders, rank filter  ek_scale()             ek_to_tensor()  ek_canny()
 *   matrix       -                     converts to dst's      -               -
 *   range        -                     converts to dst's      -               -
 *   transfer     -                     tone-maps              -               -
 *   chroma_site  -                     scales chroma by it    -               -
 *   alpha        -                     see there              -               -
 *   fields       field by field        field by field         -               field by field
 *   bayer        site by site          demosaics              refuses         refuses
 *   orientation  -                     turns the picture      must be upright -
 *
 * Field by field, and site by site, mean that each is an image of its own. So that they stay in
 * place, rectangles and offsets then start on even rows, and for a mosaic on even columns too.
 *
 * A destination that is a mosaic has its source's `bayer`. It needs no `fields`, unless it has the
 * extra chroma row that they take. Only ek_scale() reads more of it. ek_canny_survey() and Canny's
 * stages read none. */
typedef struct EkMeaning {
  EkMatrix matrix;
  EkYuvRange range;
  EkTransfer transfer;
  EkChromaSite chroma_site;
  EkAlpha alpha;
  EkFields fields;
  EkBayer bayer;
  EkOrientation orientation;
} EkMeaning;

/* A view: it owns nothing. */
typedef struct EkImage {
  EkFormat format;
  int32_t width, height;
  EkMemory memory;
  EkPlane planes[4];
  EkMeaning meaning;
} EkImage;

/* One sample per component. Unsigned samples are given in their own depth and are clamped to it;
 * F16 ones are given as their bits, in `u`. */
typedef union EkColor {
  uint32_t u[4];
  int32_t i[4];
  float f[4];
} EkColor;

/* A view of host memory with 1 to 4 interleaved channels. 3 and 4 are taken as R, G, B, A. */
EK_API EkImage ek_image(void *data, ptrdiff_t stride, int32_t width, int32_t height, int channels,
                        EkSampleType type);

/* Contexts ===================================================================================== */

/* Holds scratch memory between calls, so that frames of one size allocate nothing. One thread may
 * use a context at a time; separate contexts share nothing. */
typedef struct EkContext EkContext;

/* NULL when out of memory. It takes the CPU's best instruction set; the environment variable
 * EDGEKIT_CPU (scalar, portable, sse4, avx2, avx512 or neon) caps that. */
EK_API EkContext *ek_context_new(void);
EK_API void ek_context_free(EkContext *context);

/* Why the last failed call failed. Valid until the next call on the context. */
EK_API const char *ek_context_error(const EkContext *context);

/* "scalar", "portable", "sse4", "avx2", "avx512", "neon" or "cuda". */
EK_API const char *ek_context_backend(const EkContext *context);

/* Calls task(data, i) once for each i below count, in any order and on any threads, and returns
 * when all have returned. Tasks never wait for each other. */
typedef void (*EkParallelFor)(void *user, void (*task)(void *data, int index), void *data,
                              int count);

/* The library starts no threads. With this it cuts large images into up to n_threads tasks. */
EK_API EkStatus ek_context_use_threads(EkContext *context, int n_threads, EkParallelFor run,
                                       void *user);

/* Makes all later calls run on a GPU, ordered on `stream` (a CUstream or cudaStream_t; NULL is the
 * default stream). `cuda_context` is a CUcontext, which must outlive its use here; NULL takes the
 * thread's current one, or else the first device's primary one. Calling it again is cheap, so each
 * operation may have its own stream; it is ordered after the last use of the context's scratch
 * memory, and ordering your images between streams is up to you.
 *
 * A call whose images are all in EK_MEMORY_CUDA returns without waiting, unless scratch memory has
 * to grow. Images in host memory are copied up and down, and the call waits for its result. */
EK_API EkStatus ek_context_use_cuda(EkContext *context, void *cuda_context, void *stream);

/* The same on the primary context of a device, which is held, and on a stream of the EkContext's
 * own. It suits images in host memory, since it shares nothing with other users of the device. */
EK_API EkStatus ek_context_open_cuda(EkContext *context, int device);

/* Makes later work on the stream `then` wait for what is queued on `first`, without waiting itself.
 * Both belong to the context's CUDA context. */
EK_API EkStatus ek_context_order_streams(EkContext *context, void *first, void *then);

/* Whether the library has kernels that the device and its driver can load. It opens no context. */
EK_API bool ek_cuda_can_run(int device);

/* Borders ====================================================================================== */

/* What lies outside `abcd`. The numbers are OpenCV's. */
typedef enum EkBorderMode {
  EK_BORDER_CONSTANT,   /* kk abcd kk */
  EK_BORDER_REPLICATE,  /* aa abcd dd */
  EK_BORDER_REFLECT,    /* ba abcd dc */
  EK_BORDER_WRAP,       /* cd abcd ab */
  EK_BORDER_REFLECT101, /* cb abcd cb */
} EkBorderMode;

typedef struct EkBorderParams {
  EkBorderMode mode;
  EkColor color; /* for EK_BORDER_CONSTANT, and for empty slots */
} EkBorderParams;

/* clang-format off */
#define EK_BORDER_PARAMS_INIT {EK_BORDER_CONSTANT, {{0, 0, 0, 0}}}
/* clang-format on */

typedef struct EkRect {
  int32_t x, y, width, height;
} EkRect;

typedef struct EkSlot {
  const EkImage *source; /* NULL fills the slot with the colour */
  int32_t left, top;
} EkSlot;

/* Puts src at (left, top) of dst, which has its format, and writes the border around it. What falls
 * outside dst is cropped. A subsampled component lies at floor(offset / subsampling). */
EK_API EkStatus ek_copy_with_border(EkContext *context, const EkImage *dst, const EkImage *src,
                                    int32_t left, int32_t top, const EkBorderParams *params);

/* The same for `count` sources of any sizes. dst is a stack: `count` pictures of equal height, one
 * below the other, which for interleaved channels is an NHWC batch. In a stack of several, that
 * height is a multiple of the vertical subsampling, and of twice that with fields or a mosaic. */
EK_API EkStatus ek_pad_and_stack(EkContext *context, const EkImage *dst, const EkSlot *slots,
                                 int count, const EkBorderParams *params);

/* Writes the border in place, around the rectangle `valid` of each of a stack's `count` pictures.
 * The result equals that of ek_copy_with_border(). With fields, `valid` has a row of each. */
EK_API EkStatus ek_fill_border(EkContext *context, const EkImage *image, int count, EkRect valid,
                               const EkBorderParams *params);

/* Scaling and conversion ======================================================================= */

/* The first four are those of Pillow's Image.resize(), and the last two those of cv::resize(). */
typedef enum EkFilter {
  EK_FILTER_NEAREST,
  EK_FILTER_LINEAR, /* this and the next two smooth as they shrink, and count colours by alpha */
  EK_FILTER_CUBIC,
  EK_FILTER_LANCZOS,
  EK_FILTER_OPENCV_NEAREST,
  EK_FILTER_OPENCV_LINEAR,
} EkFilter;

/* Samples in their own depth. */
typedef struct EkRange {
  int32_t low, high;
} EkRange;

/* What one slot shows. ek_scaled_size(), ek_align() and ek_tile() give such rectangles. */
typedef struct EkPicture {
  const EkImage *source; /* NULL fills the slot with the colour */
  EkRect from;           /* inside the source as it is stored, and scaled as a picture of its own */
  EkRect to;             /* in the slot, so upright; what falls outside it is cropped */
  EkRect window; /* unless empty, `to` is cut to it first, and the border lies around that */
  EkRange range; /* unless {0, 0}, the source's black and white, as in EkCannyParams */
  double angle;  /* in radians: `from` lies turned clockwise about its centre; see ek_scale() */
} EkPicture;

/* All of `source`, which must not be NULL. */
EK_API EkPicture ek_picture(const EkImage *source, EkRect to);

typedef struct EkScaleParams {
  EkFilter filter;
  EkBorderMode border_mode;
  EkColor border_color; /* in dst's format */
  bool backdrop;        /* the border is the picture, enlarged to cover the slot and blurred */
} EkScaleParams;

/* clang-format off */
#define EK_SCALE_PARAMS_INIT {EK_FILTER_LINEAR, EK_BORDER_CONSTANT, {{0, 0, 0, 0}}, false}
/* clang-format on */

/* Turns, converts, scales and places each picture in its slot of the stack dst, and writes the
 * border around it. The result is that of doing each step to the whole picture, in that order.
 *
 * Turning follows the source's orientation; dst is upright. Each component is turned alone. A frame
 * that is turned by a quarter counts as progressive, and a flip may swap its fields.
 *
 * A dst of 8-bit RGB, RGBA or grey, in any layout and at full range, takes any source:
 *  - All bits of its samples count, and each chroma sample serves all its pixels.
 *  - A mosaic is demosaiced as by cv::cvtColor(), in its own depth. It has at least 3 rows and
 *    4 columns, and its `from` may start anywhere.
 *  - PQ and HLG are tone-mapped to sRGB, unless dst has the same transfer.
 *  - A picture's `range` stretches grey, R, G and B, or Y, and takes the place of tone mapping.
 *  - Where dst has no alpha, the picture is laid over the border colour, in every border mode.
 *    Where only dst has alpha, that becomes 255.
 *
 * Any other dst needs a source of its own format and transfer. If its matrix or range differs, the
 * samples are converted to dst's. Deeper samples come within 1 of the filter's exact value. A
 * mosaic stays as it is: it is not turned or scaled, and has no backdrop.
 *
 * Alpha is kept where both images have it. Straight alpha in the source weighs the colours under a
 * filter that smooths; premultiplied alpha is scaled like them, and stays premultiplied.
 *
 * A picture whose angle is not 0 is cut out straight, and then turned by its source's orientation.
 * Its `from` may start anywhere and reach past the source, where the border lies. Each component is
 * sampled bilinearly, whatever the filter, to within 1 of the exact value. Its source counts as
 * progressive. It has no backdrop, and `to` lies inside the slot unless the border is constant or
 * there is a window.
 *
 * The rectangles start on the ek_image_grid() of dst's format with the source's fields. Only a
 * picture that is merely copied, with no window or backdrop, may go wherever ek_copy_with_border()
 * puts one. */
EK_API EkStatus ek_scale(EkContext *context, const EkImage *dst, const EkPicture *pictures,
                         int count, const EkScaleParams *params);

/* Geometry ===================================================================================== */

/* These give the sizes and places that the elements use, as rectangles for an EkPicture. Their
 * context only takes the message of an error, and may be NULL. */

typedef struct EkSize {
  int32_t width, height;
} EkSize;

typedef struct EkRatio {
  int32_t n, d;
} EkRatio;

/* The smallest steps by which a picture can move and keep its chroma, fields and Bayer pattern in
 * place: 2x2 for NV12, and 2x4 if that is interleaved. Only the format and the meaning are read. An
 * invalid format gives 1x1. */
EK_API EkSize ek_image_grid(const EkImage *image);

typedef enum EkSizing {
  EK_SIZING_NONE,    /* the picture keeps its size */
  EK_SIZING_DOWN,    /* as FIT, but no side grows */
  EK_SIZING_FIT,     /* the largest size of its shape within the room */
  EK_SIZING_STRETCH, /* the room's size, whatever the shape */
  EK_SIZING_COVER,   /* the smallest size of its shape that covers the room, times `zoom` */
} EkSizing;

typedef struct EkPlaceParams {
  EkSizing sizing;
  double zoom;             /* 0.01 to 100 */
  double halign, valign;   /* 0 to 1: the share of the spare room that goes before the picture */
  EkSize grid;             /* powers of two, to EK_MAX_SIDE */
  EkRatio source_par, par; /* the pixel aspect ratios of the source and the result; all above 0 */
} EkPlaceParams;

/* clang-format off */
#define EK_PLACE_PARAMS_INIT {EK_SIZING_FIT, 1, 0.5, 0.5, {1, 1}, {1, 1}, {1, 1}}
/* clang-format on */

/* The size at which a picture of the size `source` is shown in `room`, where a side of 0 is no
 * bound. No side that goes in or comes out is past EK_MAX_REACH.
 *
 * FIT and DOWN round to the nearest multiple of the grid within the room, with halves going up, and
 * give at least one cell. COVER is torchvision's Resize: the side that binds is rounded to nearest
 * and the other down, and then both go up to the grid. The source's own size is never rounded. */
EK_API EkStatus ek_scaled_size(EkContext *context, EkSize *size, EkSize source, EkSize room,
                               const EkPlaceParams *params);

/* Where the alignment puts a picture of `size` in `room`. The corner is rounded down to the grid,
 * and is negative for a picture that is cropped. What COVER crops is shared as by torchvision's
 * CenterCrop, with halves going to even, and leaves no gap. Sides are 1 to EK_MAX_REACH. */
EK_API EkStatus ek_align(EkContext *context, EkRect *to, EkSize size, EkSize room,
                         const EkPlaceParams *params);

typedef struct EkTileParams {
  EkSize size;    /* each side 1 to EK_MAX_SIDE */
  double overlap; /* from 0 to below 1: the share of a tile that the next one repeats */
  EkSize grid;    /* as in EkPlaceParams */
} EkTileParams;

/* clang-format off */
#define EK_TILE_PARAMS_INIT {{640, 640}, 0, {1, 1}}
/* clang-format on */

/* How many tiles cover a frame, whose sides are 1 to EK_MAX_SIDE. */
EK_API EkStatus ek_tile_count(EkContext *context, int *count, EkSize frame,
                              const EkTileParams *params);

/* Tile number `index`, counted row by row. It lies within the frame, and starts on the grid. The
 * last of a row or column ends at the frame's edge, and grows by what the grid moves it back. The
 * others have the given size, or a cell's if that is larger. */
EK_API EkStatus ek_tile(EkContext *context, EkRect *tile, EkSize frame, int index,
                        const EkTileParams *params);

/* Tensors ====================================================================================== */

typedef enum EkLayout {
  EK_LAYOUT_NCHW,
  EK_LAYOUT_NHWC,
} EkLayout;

/* Room for a dense array. It owns nothing. */
typedef struct EkTensor {
  void *data;  /* on CUDA, a multiple of the sample size */
  size_t room; /* in bytes */
  EkMemory memory;
} EkTensor;

typedef struct EkTensorParams {
  EkSampleType type; /* F32, F16, S8 or U8 */
  EkLayout layout;
  bool bgr;              /* the order of the tensor's channels */
  float divisor;         /* finite and not 0, like each std that is used */
  float mean[3], std[3]; /* for each of the tensor's channels */

  /* For S8 and U8. With a scale of 0, U8 takes 8-bit samples as they are. */
  float quant_scale;  /* above 0 */
  int32_t zero_point; /* within the type's range */

  /* For ek_scale_to_tensor(): a constant border and empty slots take these finite values, which are
   * not normalised, in place of the border's colour. */
  bool has_pad_value;
  float pad_value[3];
  /* For the same: a constant border around a picture is not written. That saves time where the
   * tensor still has it from an earlier call. */
  bool keeps_border;
} EkTensorParams;

/* clang-format off */
#define EK_TENSOR_PARAMS_INIT                                                                      \
  {EK_SAMPLE_F32, EK_LAYOUT_NCHW, false, 255, {0, 0, 0}, {1, 1, 1}, 0, 0, false, {0, 0, 0}, false}
/* clang-format on */

/* Writes (x / divisor - mean) / std for each sample of a stack of `count` pictures, with each step
 * in float, as NumPy does it. F16 is that value rounded to nearest even. S8 and U8 are
 * round(value / quant_scale) + zero_point, with halves to even and saturated, as in ONNX's
 * QuantizeLinear.
 *
 * src is 8-bit RGB in any layout, which gives 3 channels, or grey of 8 or 16 bits, which gives 1.
 * Alpha is dropped. */
EK_API EkStatus ek_to_tensor(EkContext *context, const EkTensor *dst, const EkImage *src, int count,
                             const EkTensorParams *params);

/* ek_scale() and then ek_to_tensor(), in one pass and with no image between them. `slot` stands for
 * one picture of that image, and its planes are not read. It is 8-bit RGB without alpha, or grey:
 *
 *   EkImage slot = ek_image(NULL, 0, 640, 640, 3, EK_SAMPLE_U8);
 *
 * Every picture's rectangles start on the grid. */
EK_API EkStatus ek_scale_to_tensor(EkContext *context, const EkTensor *dst, const EkImage *slot,
                                   const EkPicture *pictures, int count, const EkScaleParams *scale,
                                   const EkTensorParams *params);

/* Canny ======================================================================================== */

typedef enum EkNorm {
  EK_NORM_L1, /* |gx| + |gy| */
  EK_NORM_L2,
} EkNorm;

/* The first three paint: a subsampled sample counts as an edge if any of its pixels is one. The
 * others are levels. A dst of one component takes them as they are, saturated to its depth; any
 * other gets 0 to 255 as shades from `background` to `foreground`, which must then agree in any
 * subsampled component. */
typedef enum EkCannyOutput {
  EK_CANNY_EDGES,      /* `foreground` on `background`, in any format */
  EK_CANNY_OVERLAY,    /* `foreground` on src; dst has src's format and may be src */
  EK_CANNY_MASK,       /* src on `background`, with src's alpha; dst as for the overlay */
  EK_CANNY_CANDIDATES, /* before tracing: 0, 127 (maybe) or 255 */
  EK_CANNY_MAGNITUDE,  /* for EK_NORM_L2, the root rounded to nearest */
  EK_CANNY_DIRECTION,  /* 0, 45, 90 or 135 */
} EkCannyOutput;

/* What automatic values carry from one frame to the next. Zero it to start afresh. */
typedef struct EkCannyHistory {
  int64_t opaque[8]; /* it has room for two fields */
} EkCannyHistory;

/* The first pixel's centre is (0.5, 0.5), and a point never leaves its pixel. The gradient is the
 * pixel's, and points from dark to bright. */
typedef struct EkEdgePoint {
  float x, y, gx, gy;
} EkEdgePoint;

typedef struct EkCannyParams {
  double low, high; /* as in cv::Canny: not negative, in either order */
  bool automatic;   /* take both from the image; the formula may improve between releases */
  bool color;       /* the strongest of B, G and R instead of grey; needs an RGB format */
  int aperture;     /* 3, 5 or 7 */
  int blur;         /* 0, or 3, 5 or 7 as in cv::GaussianBlur with sigma 0 */
  EkNorm norm;
  EkBorderMode border_mode;
  uint8_t border_value; /* deeper samples are brought to 8 bits first, so this has 8 */
  EkCannyOutput output;
  EkColor foreground, background; /* in dst's format */

  /* Unless it is {0, 0}, a sample v is clamped to this and becomes, in place of its top 8 bits,
   * ((v - low) * 255 + (high - low) / 2) / (high - low). 0 <= low < high <= 65535. */
  EkRange range;
  bool automatic_range; /* take it from the image, but wide enough that noise stays small */
  double sensitivity;   /* 0.01 to 100: automatic thresholds are divided by it */
  double smoothing;     /* 0 to 1: the share of `history` in automatic values */
  EkRect region;        /* unless empty, its part of the image is taken as the whole image */
  int edge_width;       /* odd, to 15: edges are painted dilated by a box, within the region */
  double opacity;       /* 0 to 1, of the overlay */

  /* Each of these may be NULL. On CUDA, the call waits if one is not. */
  EkCannyHistory *history; /* read and written */
  EkRange *range_used;     /* for the top 8 bits, all of the depth */
  double *sharpness;       /* the mean of gx^2 + gy^2 */
  /* Is called once if there are edges, for host memory that takes a point for each edge pixel, in
   * row order. If it returns NULL, the call fails with EK_ERROR_MEMORY. */
  EkEdgePoint *(*reserve_points)(void *user, size_t count);
  void *user;
} EkCannyParams;

/* clang-format off */
#define EK_CANNY_PARAMS_INIT                                                                       \
  {50, 150, false, false, 3, 0, EK_NORM_L1, EK_BORDER_REPLICATE, 0,                                \
   EK_CANNY_EDGES, {{65535, 65535, 65535, 65535}}, {{0, 0, 0, 0}},                                 \
   {0, 0}, false, 1, 0, {0, 0, 0, 0}, 1, 1, NULL, NULL, NULL, NULL, NULL}
/* clang-format on */

typedef struct EkCannyStats {
  uint64_t edge_pixels; /* after tracing, whatever the output */
  double low, high;     /* the thresholds in use; set by hand, they give the same edges */
} EkCannyStats;

/* The whole detector. dst has src's size. `stats` may be NULL; on CUDA, asking for it waits.
 *
 * Each field has automatic values of its own, and the thresholds and range that are reported are
 * the top field's. The region, counts, sharpness and points are those of the frame. A field's rows
 * lie two apart, so there a point may lie up to a row from its pixel's centre. */
EK_API EkStatus ek_canny(EkContext *context, const EkImage *dst, const EkImage *src,
                         const EkCannyParams *params, EkCannyStats *stats);

/* Where the samples that Canny reads lie, but for a few hot or dead pixels. On CUDA it waits. */
EK_API EkStatus ek_canny_survey(EkContext *context, EkRange *found, const EkImage *src);

/* The range that ek_canny() takes with `automatic_range`, for the `range` of an EkPicture. `region`
 * lies inside src, and its corner moves back to a chroma sample's. `smoothing` and `history`, which
 * may be NULL, are as in EkCannyParams. No meaning is read, and on CUDA it waits. */
EK_API EkStatus ek_auto_range(EkContext *context, EkRange *range, const EkImage *src, EkRect region,
                              double smoothing, EkCannyHistory *history);

/* The detector's three stages, on images of one size and one component.
 *
 * S16 gradients give a U32 magnitude and S32 ones a U64 magnitude, so nothing overflows. For
 * EK_NORM_L2 it is the square, gx^2 + gy^2. `direction` is U8. */
EK_API EkStatus ek_canny_polar(EkContext *context, const EkImage *magnitude,
                               const EkImage *direction, const EkImage *gx, const EkImage *gy,
                               EkNorm norm);

/* Writes the U8 map: 255 where a peak exceeds `high`, 127 where it exceeds `low`, otherwise 0. The
 * thresholds are in the magnitude's units. Any direction but 0, 45 and 90 counts as 135. */
EK_API EkStatus ek_canny_suppress(EkContext *context, const EkImage *candidates,
                                  const EkImage *magnitude, const EkImage *direction, uint64_t low,
                                  uint64_t high);

/* Writes 255 for each 255 of a U8 map and each 127 that is 8-connected to one through 127s, and 0
 * for the rest. `edges` may be `candidates`. */
EK_API EkStatus ek_canny_trace(EkContext *context, const EkImage *edges, const EkImage *candidates);

/* Rank filter ================================================================================== */

typedef enum EkPattern {
  EK_PATTERN_BOX,
  EK_PATTERN_CROSS, /* the middle row and column */
  EK_PATTERN_DISK,  /* 4 (dx^2 + dy^2) <= side^2, as in OpenVX */
} EkPattern;

/* As in cv::morphologyEx, except that a step that reads another's result has the mask turned by
 * half a circle, so that shapes stay in place. Each step has the border, and differences stop at 0.
 */
typedef enum EkMorphology {
  EK_MORPHOLOGY_NONE,
  EK_MORPHOLOGY_OPEN,     /* the maximum of the minimum */
  EK_MORPHOLOGY_CLOSE,    /* the minimum of the maximum */
  EK_MORPHOLOGY_GRADIENT, /* the maximum less the minimum */
  EK_MORPHOLOGY_TOPHAT,   /* src less its opening */
  EK_MORPHOLOGY_BLACKHAT, /* the closing less src */
} EkMorphology;

typedef struct EkRankParams {
  double percentile; /* 0 is the minimum (erode), 50 the median, 100 the maximum (dilate) */
  EkPattern pattern;
  int radius;                  /* 0 to 31; the window's side is 2 * radius + 1 */
  const uint8_t *mask;         /* NULL, or rows in host memory that replace pattern and radius */
  int mask_width, mask_height; /* odd; the cells that are not 0 count, and there must be one */
  unsigned components;         /* bit c filters component c; the others are copied */
  EkBorderMode border_mode;
  EkColor border_color;

  EkMorphology morphology; /* any but the first takes the place of `percentile` */
  /* These three are in the samples' own depth. */
  uint32_t threshold;    /* a valid sample stays unless the result differs from it by more; a
                            difference that does not exceed it becomes 0 */
  int32_t invalid_value; /* -1 for none; such samples do not count, and their difference is 0 */
  uint32_t black;   /* added to a difference, up to the largest sample: 16 for 8-bit video's Y */
  unsigned neutral; /* bit c sets component c to the middle of its range, as U and V of grey */
} EkRankParams;

/* clang-format off */
#define EK_RANK_PARAMS_INIT                                                                        \
  {50, EK_PATTERN_BOX, 1, NULL, 0, 0, 15, EK_BORDER_REPLICATE, {{0, 0, 0, 0}},                     \
   EK_MORPHOLOGY_NONE, 0, -1, 0, 0}
/* clang-format on */

/* Of the n valid samples under the window, sorted, each sample of dst is number
 * min(n - 1, floor(n * percentile / 100)); with none it is invalid. dst has src's size and format.
 *
 * For a mosaic, the bits of `components` stand for its red, green and blue sites. */
EK_API EkStatus ek_rank_filter(EkContext *context, const EkImage *dst, const EkImage *src,
                               const EkRankParams *params);

#ifdef __cplusplus
}
#endif

#endif
