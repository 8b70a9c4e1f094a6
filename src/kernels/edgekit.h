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
 * A stack is an image that holds several pictures of one size, one below the other, and a slot is
 * the place of one of them. A mosaic is raw Bayer video, and a site is one of the four places in
 * its 2x2 pattern.
 *
 * These rules hold for every function, unless its comment says otherwise:
 *  - The first argument is a context, which lends scratch memory and takes the error message.
 *  - Destinations come before sources, and must not overlap them. No pointer may be NULL.
 *  - The caller owns every image, array and struct that it passes. The library keeps no pointer to
 *    them after the call, but device memory must stay valid until the stream has done the work.
 *  - Nothing outside an image's rows is read or written, not even the padding of a row.
 *  - Every instruction set, thread count and device gives the same bytes.
 *  - A function that returns an EkStatus checks its arguments first. It returns EK_ERROR_ARGUMENT
 *    if one breaks a rule of this header, EK_ERROR_MEMORY if it cannot get scratch memory, and
 *    EK_ERROR_CUDA if the driver fails. After the last two, the destination may be partly written.
 *    Nothing aborts the process.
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
#define EK_MAX_SIGMA 16
#define EK_MAX_THREADS 256

/* Returns the version of the library that is loaded, as "major.minor.patch". The string is
 * static. */
EK_API const char *ek_version(void);

/* Errors ======================================================================================= */

typedef enum EkStatus {
  EK_OK,
  EK_ERROR_ARGUMENT, /* nothing was written */
  EK_ERROR_MEMORY,   /* on the host or on the device */
  EK_ERROR_CUDA,     /* no back end, driver or device, or the driver failed */
} EkStatus;

/* Returns a static string of a few words for `status`. ek_context_error() gives the exact cause. */
EK_API const char *ek_status_string(EkStatus status);

/* Images ======================================================================================= */

/* Scaling, Canny and the rank filter take U8, U16 and U16_SWAPPED. Borders take every type but U64
 * and S8. */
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
 *   range        -                     converts to dst's      -               shows src in it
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

/* An image describes memory that belongs to the caller. */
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

/* Describes pixels in host memory that have 1 to 4 interleaved `channels` of `type`. Three channels
 * are taken as R, G and B, and a fourth as alpha. `data` points to the top row, and `stride` is the
 * distance between rows in bytes.
 *
 * Nothing is copied or checked here. An operation that is given a faulty image refuses it. */
EK_API EkImage ek_image(void *data, ptrdiff_t stride, int32_t width, int32_t height, int channels,
                        EkSampleType type);

/* Contexts ===================================================================================== */

/* A context holds scratch memory between calls, so that later frames of one size allocate nothing.
 * One thread may use a context at a time. Separate contexts share nothing. */
typedef struct EkContext EkContext;

/* Returns a new context, which the caller frees with ek_context_free(), or NULL if memory has run
 * out. The context uses one thread and the CPU's best instruction set. The environment variable
 * EDGEKIT_CPU (scalar, portable, sse4, avx2, avx512 or neon) can set a lower one. */
EK_API EkContext *ek_context_new(void);

/* Frees a context and all memory that it holds, on the host and on the device. NULL is ignored. */
EK_API void ek_context_free(EkContext *context);

/* Returns the reason why the last failed call on `context` failed. The string belongs to the
 * context, and is valid until the next call on it. */
EK_API const char *ek_context_error(const EkContext *context);

/* Returns a static string that says where `context` runs its operations: "scalar", "portable",
 * "sse4", "avx2", "avx512", "neon" or "cuda". */
EK_API const char *ek_context_backend(const EkContext *context);

/* Calls task(data, i) once for each i below count, in any order and on any threads, and returns
 * when all have returned. Tasks never wait for each other. */
typedef void (*EkParallelFor)(void *user, void (*task)(void *data, int index), void *data,
                              int count);

/* Lends threads to `context`, since the library starts none. Later operations cut large images into
 * up to `n_threads` tasks, and pass them to `run` together with `user`. The context keeps both
 * pointers until it is freed or given others.
 *
 * Returns EK_ERROR_ARGUMENT unless `n_threads` is 1 to EK_MAX_THREADS. With one thread, `run` may
 * be NULL. */
EK_API EkStatus ek_context_use_threads(EkContext *context, int n_threads, EkParallelFor run,
                                       void *user);

/* Makes all later operations on `context` run on a GPU.
 *
 * `cuda_context` is a CUcontext. It stays the caller's, and must live until `context` is freed or
 * given another. NULL takes the thread's current one, or else the first device's primary context.
 * `stream` is a CUstream or cudaStream_t on which the work is queued, and NULL is the default
 * stream.
 *
 * Calling this again is cheap, so each operation may have its own stream. The library orders the
 * new stream after the last use of its scratch memory. You order your own images between streams.
 *
 * An operation whose images are all in EK_MEMORY_CUDA returns without waiting, unless scratch
 * memory has to grow or you ask for a result on the host. Images in host memory are copied up and
 * down, and the call waits for them.
 *
 * Returns EK_ERROR_CUDA if the library was built without CUDA, or if there is no driver or device
 * that can run its kernels. */
EK_API EkStatus ek_context_use_cuda(EkContext *context, void *cuda_context, void *stream);

/* Works like ek_context_use_cuda(), and has the same errors, but takes the number of a `device`.
 * The context then holds that device's primary CUDA context and a stream of its own, and releases
 * both when it is freed. This suits images in host memory. */
EK_API EkStatus ek_context_open_cuda(EkContext *context, int device);

/* Makes later work on the stream `then` wait for all that is queued on the stream `first`. The call
 * itself does not wait. Both streams belong to the CUDA context that `context` uses.
 *
 * Returns EK_ERROR_ARGUMENT if `context` does not use CUDA. */
EK_API EkStatus ek_context_order_streams(EkContext *context, void *first, void *then);

/* Returns whether the library has kernels that the GPU numbered `device` and its driver can load.
 * It opens no CUDA context, and returns false if there is no driver or no such device. */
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

/* Copies `src` into `dst` with its top left corner at (`left`, `top`), and fills the rest of `dst`
 * with the border that `params` describes. The offsets may be negative, and what falls outside
 * `dst` is cropped. A subsampled component is placed at floor(offset / subsampling).
 *
 * Returns EK_ERROR_ARGUMENT if the two images differ in format. */
EK_API EkStatus ek_copy_with_border(EkContext *context, const EkImage *dst, const EkImage *src,
                                    int32_t left, int32_t top, const EkBorderParams *params);

/* Does what ek_copy_with_border() does for each of `count` `slots`, whose sources may differ in
 * size.
 *
 * `dst` is a stack: it holds `count` pictures of equal height, one below the other. With
 * interleaved channels, that is an NHWC batch. If `count` is above 1, a picture's height must be a
 * multiple of the vertical subsampling, and of twice that with fields or a mosaic. The message of
 * an error names the slot that is at fault. */
EK_API EkStatus ek_pad_and_stack(EkContext *context, const EkImage *dst, const EkSlot *slots,
                                 int count, const EkBorderParams *params);

/* Writes only the border, in place. `image` is a stack of `count` pictures, each of which already
 * has its pixels in the rectangle `valid`. The result equals that of ek_copy_with_border().
 *
 * Returns EK_ERROR_ARGUMENT if `valid` is empty or not inside a picture, or if it has fewer than
 * two rows of an image with fields or a mosaic. */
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

/* A range of sample values, in the samples' own bit depth. */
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

  /* Unless this is NULL, the range that ek_auto_range() last found with this history takes the
   * place of `range`. If there is none, or if it was left on the device by another context or too
   * long ago, the call returns EK_ERROR_ARGUMENT. */
  const struct EkCannyHistory *range_history;
} EkPicture;

/* Returns a picture that shows all of `source` in the rectangle `to`. It points to `source`, which
 * must not be NULL and must live as long as the picture is used. */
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

/* Draws each of `count` `pictures` in its slot of `dst`, which is a stack as in ek_pad_and_stack().
 * A picture is turned upright, converted to dst's format, scaled and placed, and then the border is
 * written around it. The result is that of doing each step to the whole picture, in that order.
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
 * puts one.
 *
 * Returns EK_ERROR_ARGUMENT, with a message that names the slot, if a source cannot be converted to
 * dst's format or a rectangle breaks these rules. */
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

/* Returns the grid of `image`: the smallest steps by which a picture can move and keep its chroma,
 * fields and Bayer pattern in place. That is 2x2 for NV12, and 2x4 if it is interlaced. Only the
 * format and the meaning are read, and an invalid format gives 1x1. */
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

/* Writes to `size` how large a picture of the size `source` becomes when it is shown in `room`. A
 * side of `room` that is 0 sets no bound.
 *
 * FIT and DOWN round to the nearest multiple of the grid that is within the room, and give at least
 * one step of the grid. Halves go to the even number where the grid is 1, and up otherwise. COVER
 * follows torchvision's Resize: the side that just covers the room is rounded to nearest and the
 * other side down, and then both go up to the grid. The source's own size is never rounded.
 *
 * Returns EK_ERROR_ARGUMENT if `source` is empty, or if a side is above EK_MAX_REACH. No side of
 * the result is above that either. */
EK_API EkStatus ek_scaled_size(EkContext *context, EkSize *size, EkSize source, EkSize room,
                               const EkPlaceParams *params);

/* Writes to `to` where the alignment in `params` puts a picture of `size` in `room`. The corner is
 * rounded down to the grid, and is negative if the picture is cropped. COVER shares what it crops
 * between the two sides as torchvision's CenterCrop does, with halves going to even, and leaves no
 * gap.
 *
 * Returns EK_ERROR_ARGUMENT unless every side is 1 to EK_MAX_REACH. */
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

/* Writes to `count` how many tiles cover a frame of the size `frame`.
 *
 * Returns EK_ERROR_ARGUMENT unless the frame's sides are 1 to EK_MAX_SIDE. */
EK_API EkStatus ek_tile_count(EkContext *context, int *count, EkSize frame,
                              const EkTileParams *params);

/* Writes to `tile` the rectangle of tile number `index` of such a frame, counted row by row from 0.
 * Every tile lies within the frame and starts on the grid. The last tile of a row or column ends at
 * the frame's edge, so it grows if the grid moves its start back. The others have the size in
 * `params`, but at least one step of the grid.
 *
 * Returns EK_ERROR_ARGUMENT if the frame has no such tile. */
EK_API EkStatus ek_tile(EkContext *context, EkRect *tile, EkSize frame, int index,
                        const EkTileParams *params);

/* Tensors ====================================================================================== */

typedef enum EkLayout {
  EK_LAYOUT_NCHW,
  EK_LAYOUT_NHWC,
} EkLayout;

/* Memory for a dense array, which belongs to the caller. */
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

/* Fills the tensor `dst` from `src`, which is a stack of `count` pictures. Each sample x becomes (x
 * / divisor - mean) / std, with each step in float, as NumPy does it. F16 is that value rounded to
 * nearest even. S8 and U8 are round(value / quant_scale) + zero_point, with halves going to even
 * and saturated, as in ONNX's QuantizeLinear.
 *
 * 8-bit RGB in any layout gives 3 channels, and its alpha is dropped. Grey of 8 or 16 bits gives 1.
 *
 * Returns EK_ERROR_ARGUMENT if `src` has another format, or if `dst` has too little room. */
EK_API EkStatus ek_to_tensor(EkContext *context, const EkTensor *dst, const EkImage *src, int count,
                             const EkTensorParams *params);

/* Does ek_scale() with `scale` and then ek_to_tensor() with `params`, in one pass and with no image
 * between them. `slot` gives the size and format that one picture of that image would have, and its
 * planes are not read. It is 8-bit RGB without alpha, or grey:
 *
 *   EkImage slot = ek_image(NULL, 0, 640, 640, 3, EK_SAMPLE_U8);
 *
 * The rectangles of all `count` `pictures` must start on the grid. The errors are those of the two
 * functions. */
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
 * subsampled component.
 *
 * If a range is set or automatic, the overlay and the mask show all of src through it. The range's
 * ends become black and white in Y, or in R, G and B. Chroma and alpha stay as they are. */
typedef enum EkCannyOutput {
  EK_CANNY_EDGES,      /* `foreground` on `background`, in any format */
  EK_CANNY_OVERLAY,    /* `foreground` on src; dst has src's format and may be src */
  EK_CANNY_MASK,       /* src on `background`, with src's alpha; dst as for the overlay */
  EK_CANNY_CANDIDATES, /* before tracing: 0, 127 (maybe) or 255 */
  EK_CANNY_MAGNITUDE,  /* for EK_NORM_L2, the root rounded to nearest */
  EK_CANNY_DIRECTION,  /* 0, 45, 90 or 135 */
} EkCannyOutput;

/* What automatic values carry from one frame to the next. Zero it to start afresh. A blank frame,
 * such as a camera gives while its shutter is closed, leaves it as it is.
 *
 * A call on CUDA that does not wait leaves the values on the device, and the history only refers to
 * them. It then starts afresh on any other context, and may do so after 32767 other calls with a
 * history on this one. */
typedef struct EkCannyHistory {
  int64_t opaque[12]; /* it has room for two fields and a range */
} EkCannyHistory;

/* The first pixel's centre is (0.5, 0.5), and a point never leaves its pixel. The gradient is the
 * pixel's, and points from dark to bright. */
typedef struct EkEdgePoint {
  float x, y, gx, gy;
} EkEdgePoint;

/* At full precision, a sample v counts as v * 255 / largest, or as its place in the range. Nothing
 * is rounded to a whole number on the way to the edges: not grey, a blur, a gradient or a
 * threshold. So thresholds and gradients keep their units, and may be far below 1. Automatic
 * thresholds may then be that low too. Only EK_CANNY_MAGNITUDE is rounded, to the nearest. */
typedef enum EkPrecision {
  EK_PRECISION_OPENCV, /* samples are brought to 8 bits first */
  EK_PRECISION_FULL,
} EkPrecision;

/* A chain of `count` points from number `first` on. If it is closed, its last point leads back to
 * its first, which is not repeated, and it runs clockwise. */
typedef struct EkContour {
  int32_t first, count, closed;
} EkContour;

/* With no tolerance, each edge pixel's point is in exactly one chain, and neighbours in a chain are
 * neighbours in the picture. At a junction, the two branches that make the straightest line are one
 * chain, and the others end. Chains come in the row order of their topmost pixels.
 *
 * With a tolerance, a chain keeps only some of its points, and the others lie within that distance
 * of the polygon. An open chain keeps both its ends, and a closed one at least two points. Canny
 * may miss a pixel at a corner, so a chain of 16 points or more also becomes closed if its ends lie
 * within twice the tolerance, and within 4 pixels. A blur rounds corners. For one vertex at each,
 * choose a tolerance above twice its sigma, and EK_NORM_L2.
 *
 * The arrays are in host memory. They belong to the context, and are valid until the next call on
 * it. */
typedef struct EkContours {
  const EkContour *chains;
  const float *points; /* x and y of each, as in EkEdgePoint */
  size_t n_chains, n_points;
} EkContours;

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
  /* Takes the range from the image, but wide enough that noise stays small. A small object that is
   * far brighter or darker than all else is clipped, so that the rest keeps its edges. */
  bool automatic_range;
  double sensitivity; /* 0.01 to 100: automatic thresholds are divided by it */
  double smoothing;   /* 0 to 1: the share of `history` in automatic values */
  EkRect region;      /* unless empty, its part of the image is taken as the whole image */
  int edge_width;     /* odd, to 15: edges are painted dilated by a box, within the region */
  double opacity;     /* 0 to 1, of the overlay */

  EkPrecision precision;
  /* 0 to EK_MAX_SIGMA. Unless it is 0, a Gaussian of this standard deviation takes the place of
   * `blur`, and the precision is full. It reaches (int)(4 * sigma + 0.5) pixels, with the border
   * reflect101. It weakens a step's gradient to about 0.8 / sigma, so lower the thresholds. */
  double sigma;
  /* 0 or more. After tracing, each 8-connected group of fewer edge pixels is removed from the
   * painted outputs, the count, the points and the contours. The candidates, magnitude and
   * direction stay as they are. */
  int32_t min_length;
  double contour_tolerance; /* in pixels, 0 or more; see EkContours */

  EkCannyHistory *history; /* read and written, unless it is NULL */

  /* Each of these may be NULL. On CUDA, the call waits if one is not. */
  EkRange *range_used;  /* for the top 8 bits, all of the depth */
  double *sharpness;    /* the mean of gx^2 + gy^2 */
  EkContours *contours; /* the edge pixels, linked into chains */
  /* Is called once if there are edges, for host memory that takes a point for each edge pixel, in
   * row order. If it returns NULL, the call fails with EK_ERROR_MEMORY. */
  EkEdgePoint *(*reserve_points)(void *user, size_t count);
  void *user;
} EkCannyParams;

/* clang-format off */
#define EK_CANNY_PARAMS_INIT                                                                       \
  {50, 150, false, false, 3, 0, EK_NORM_L1, EK_BORDER_REPLICATE, 0,                                \
   EK_CANNY_EDGES, {{65535, 65535, 65535, 65535}}, {{0, 0, 0, 0}},                                 \
   {0, 0}, false, 1, 0, {0, 0, 0, 0}, 1, 1, EK_PRECISION_OPENCV, 0, 0, 0,                          \
   NULL, NULL, NULL, NULL, NULL, NULL}
/* clang-format on */

typedef struct EkCannyStats {
  uint64_t edge_pixels; /* after tracing, whatever the output */
  double low, high;     /* the thresholds in use; set by hand, they give the same edges */
} EkCannyStats;

/* Finds the edges of `src`, and writes the output that `params` chooses to `dst`. Unless `stats` is
 * NULL, it also writes the count of edge pixels and the thresholds there. On CUDA, the call then
 * waits for the result.
 *
 * In an interlaced frame, each field is blurred, traced, measured against `min_length` and linked
 * on its own. So a still object has a contour in each field, and those of the top field come first.
 * Each field also has automatic values of its own, and those of the top field are reported. The
 * region, counts, points, gradients of points and contours are in the frame's geometry. A field's
 * rows lie two apart, so a point may lie up to a row from its pixel's centre.
 *
 * Returns EK_ERROR_ARGUMENT if the images differ in size, if `src` is a mosaic, or if `dst` does
 * not suit the output. */
EK_API EkStatus ek_canny(EkContext *context, const EkImage *dst, const EkImage *src,
                         const EkCannyParams *params, EkCannyStats *stats);

/* Writes to `found` the range in which the samples of `src` lie, leaving out a few hot or dead
 * pixels. It looks at the samples that ek_canny() would read. On CUDA, the call waits for the
 * result. */
EK_API EkStatus ek_canny_survey(EkContext *context, EkRange *found, const EkImage *src);

/* Writes to `range` what ek_canny() would choose with `automatic_range`, so that you can use it as
 * the `range` of an EkPicture. It looks at `region` of `src`, whose corner it first moves left and
 * up to a chroma sample's. `smoothing` and `history` are as in EkCannyParams, and `history` may be
 * NULL. The source's meaning is not read.
 *
 * On CUDA, the call waits for the result, unless `range` is NULL. It then only updates `history`,
 * which you can give to a picture as its `range_history`. That works on the CPU too.
 *
 * Returns EK_ERROR_ARGUMENT if `region` is empty or not inside `src`, or if both `range` and
 * `history` are NULL. */
EK_API EkStatus ek_auto_range(EkContext *context, EkRange *range, const EkImage *src, EkRect region,
                              double smoothing, EkCannyHistory *history);

/* The next three functions are the detector's stages. The images of a call have one size and one
 * component each. Other sizes or sample types give EK_ERROR_ARGUMENT.
 *
 * This stage turns the gradients `gx` and `gy` into a `magnitude` and a `direction`, which is U8
 * and holds 0, 45, 90 or 135. S16 gradients need a U32 magnitude and S32 gradients a U64 one, so
 * that nothing overflows. If `norm` is EK_NORM_L2, the magnitude is the square, gx^2 + gy^2. */
EK_API EkStatus ek_canny_polar(EkContext *context, const EkImage *magnitude,
                               const EkImage *direction, const EkImage *gx, const EkImage *gy,
                               EkNorm norm);

/* Keeps the peaks of `magnitude` along `direction`, and writes the U8 map `candidates`. It has 255
 * where a peak exceeds `high`, 127 where one exceeds only `low`, and 0 elsewhere. The thresholds
 * are in the magnitude's units. Any direction but 0, 45 and 90 counts as 135.
 *
 * Returns EK_ERROR_ARGUMENT if the images differ in size, or `magnitude` is not U32 or U64. */
EK_API EkStatus ek_canny_suppress(EkContext *context, const EkImage *candidates,
                                  const EkImage *magnitude, const EkImage *direction, uint64_t low,
                                  uint64_t high);

/* Turns the U8 map `candidates` into the U8 map `edges`, which may be the same image. Each 255
 * stays, and each 127 that is 8-connected to a 255 through other 127s becomes 255. All else becomes
 * 0.
 *
 * Returns EK_ERROR_ARGUMENT if the maps differ in size, or are not U8. */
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

/* Filters `src` into `dst`. For each sample, the n valid samples under the window are sorted, and
 * the result is number min(n - 1, floor(n * percentile / 100)), counted from 0. If none is valid,
 * the result is the invalid value. For a mosaic, the bits of `components` stand for its red, green
 * and blue sites.
 *
 * Returns EK_ERROR_ARGUMENT if the images differ in size or format. */
EK_API EkStatus ek_rank_filter(EkContext *context, const EkImage *dst, const EkImage *src,
                               const EkRankParams *params);

#ifdef __cplusplus
}
#endif

#endif
