#include "operations.h"

#include <string.h>

enum {
  WIDTH = 37,
  HEIGHT = 19,
  N_SLOTS = 300, /* too many for a CUDA kernel's arguments, so they have to be uploaded */
};

static EkStatus copy_with_border(EkContext *context, const EkImage *const *images,
                                 const Params *params)
{
  return ek_copy_with_border(context, images[0], images[1], 3, 2, (const EkBorderParams *)params);
}

static EkStatus pad_and_stack(EkContext *context, const EkImage *const *images,
                              const Params *params)
{
  EkSlot slots[N_SLOTS];
  for (int i = 0; i < N_SLOTS; i++)
    slots[i] = (EkSlot){i % 100 ? NULL : images[1], 1, -i / 100};
  return ek_pad_and_stack(context, images[0], slots, N_SLOTS, (const EkBorderParams *)params);
}

static EkStatus fill_border(EkContext *context, const EkImage *const *images, const Params *params)
{
  return ek_fill_border(context, images[0], 1, (EkRect){3, 2, 20, 10},
                        (const EkBorderParams *)params);
}

static EkContours contours;

static EkStatus canny(EkContext *context, const EkImage *const *images, const Params *params)
{
  return ek_canny(context, images[0], images[1], (const EkCannyParams *)params, NULL);
}

static EkStatus polar(EkContext *context, const EkImage *const *images, const Params *params)
{
  return ek_canny_polar(context, images[0], images[1], images[2], images[3], EK_NORM_L2);
}

static EkStatus suppress(EkContext *context, const EkImage *const *images, const Params *params)
{
  return ek_canny_suppress(context, images[0], images[1], images[2], 1U << 20, 1U << 31);
}

static EkStatus trace(EkContext *context, const EkImage *const *images, const Params *params)
{
  return ek_canny_trace(context, images[0], images[1]);
}

static EkStatus rank_filter(EkContext *context, const EkImage *const *images, const Params *params)
{
  return ek_rank_filter(context, images[0], images[1], (const EkRankParams *)params);
}

static EkStatus scale(EkContext *context, const EkImage *const *images, const Params *params)
{
  const EkPicture picture = {images[1], {1, 2, 30, 15}, .to = {-2, 3, 21, 20}};
  return ek_scale(context, images[0], &picture, 1, (const EkScaleParams *)params);
}

/* The first image only lends its memory. */
static EkTensor tensor_in(const EkImage *room)
{
  return room ? (EkTensor){room->planes[0].data, IMAGE_SIZE, room->memory} : (EkTensor){0};
}

static EkStatus to_tensor(EkContext *context, const EkImage *const *images, const Params *params)
{
  const EkTensor tensor = tensor_in(images[0]);
  return ek_to_tensor(context, images[0] ? &tensor : NULL, images[1], 1,
                      (const EkTensorParams *)params);
}

static EkStatus scale_to_tensor(EkContext *context, const EkImage *const *images,
                                const Params *params)
{
  const EkTensor tensor = tensor_in(images[0]);
  const EkImage slot = ek_image(NULL, 0, 16, 12, 3, EK_SAMPLE_U8);
  const EkPicture picture = {images[1], {1, 2, 30, 15}, .to = {0, 2, 16, 8}};

  return ek_scale_to_tensor(context, &tensor, &slot, &picture, 1,
                            &(EkScaleParams)EK_SCALE_PARAMS_INIT, (const EkTensorParams *)params);
}

static const uint8_t mask[] = {1, 0, 0, 1, 1, 0, 1, 0, 0, 1, 1, 1, 0, 0, 1};

/* clang-format off */
#define PLAIN(type) {WIDTH, HEIGHT, EK_SAMPLE_##type}

const Operation operations[] = {
  {"copy_with_border", copy_with_border, {.border = EK_BORDER_PARAMS_INIT},
   2, {{WIDTH + 5, HEIGHT + 7, EK_SAMPLE_F32}, PLAIN(F32)}},
  {"pad_and_stack", pad_and_stack, {.border = {.mode = EK_BORDER_REFLECT}},
   2, {{8, N_SLOTS, EK_SAMPLE_U8}, {5, 4, EK_SAMPLE_U8}}},
  {"fill_border", fill_border, {.border = {.mode = EK_BORDER_WRAP}},
   1, {PLAIN(U16)}},
  {"scale", scale, {.scale = EK_SCALE_PARAMS_INIT}, 2, {PLAIN(U8), PLAIN(U16)}},
  {"scale, wrapped", scale, {.scale = {EK_FILTER_CUBIC, .border_mode = EK_BORDER_WRAP}},
   2, {PLAIN(U16), PLAIN(U16)}},
  {"scale, backdrop", scale, {.scale = {EK_FILTER_OPENCV_LINEAR, .backdrop = true}},
   2, {PLAIN(U8), PLAIN(U8)}},
  {"to_tensor", to_tensor, {.tensor = EK_TENSOR_PARAMS_INIT}, 2, {PLAIN(F32), PLAIN(U8)}},
  {"scale_to_tensor", scale_to_tensor, {.tensor = EK_TENSOR_PARAMS_INIT},
   2, {PLAIN(F32), PLAIN(U8)}},
  {"canny", canny, {.canny = EK_CANNY_PARAMS_INIT}, 2, {PLAIN(U8), PLAIN(U8)}},
  {"canny, automatic", canny,
   {.canny = {.automatic = true, .aperture = 5, .blur = 3,
              .output = EK_CANNY_OVERLAY, .automatic_range = true, .sensitivity = 4,
              .region = {3, 2, 30, 15}, .edge_width = 3, .opacity = 0.5}},
   2, {PLAIN(U8), PLAIN(U8)}},
  {"canny, contours", canny,
   {.canny = {.automatic = true, .aperture = 3, .sensitivity = 8, .edge_width = 1, .sigma = 1,
              .min_length = 3, .contour_tolerance = 1, .contours = &contours}},
   2, {PLAIN(U8), PLAIN(U16)}},
  {"canny_polar", polar, {{0}}, 4, {PLAIN(U32), PLAIN(U8), PLAIN(S16), PLAIN(S16)}},
  {"canny_suppress", suppress, {{0}}, 3, {PLAIN(U8), PLAIN(U32), PLAIN(U8)}},
  {"canny_trace", trace, {{0}}, 2, {PLAIN(U8), PLAIN(U8)}},
  {"rank_filter", rank_filter, {.rank = EK_RANK_PARAMS_INIT}, 2, {PLAIN(U8), PLAIN(U8)}},
  {"rank_filter, masked", rank_filter,
   {.rank = {30, .mask = mask, .mask_width = 5, .mask_height = 3,
             .components = 1, .morphology = EK_MORPHOLOGY_TOPHAT, .invalid_value = -1}},
   2, {PLAIN(U16), PLAIN(U16)}},
  {0},
};
/* clang-format on */

const Operation *operation_named(const char *name)
{
  const Operation *operation = operations;
  while (strcmp(operation->name, name) != 0)
    operation++;
  return operation;
}

bool operation_waits(const Operation *operation)
{
  return operation->call == canny && operation->params.canny.contours;
}

/* Values that mean something as directions and as candidates, too. */
const Pixels *pixels_before(void)
{
  static const uint8_t values[] = {0, 0, 45, 90, 127, 127, 135, 255};
  static Pixels pixels;
  uint64_t state = 0;
  for (int image = 0; image < MAX_IMAGES; image++)
    for (int i = 0; i < IMAGE_SIZE; i++) {
      state = state * 6364136223846793005 + 1442695040888963407;
      pixels.bytes[image][i] = values[state >> 61];
    }
  return &pixels;
}

const Pixels *pixels_after(const Operation *operation)
{
  static Pixels pixels;
  static const Operation *known;
  if (known != operation) {
    EkContext *context = ek_context_new();
    pixels = *pixels_before();
    CHECK_OK(context, operation_run(operation, context, (uintptr_t)&pixels, EK_MEMORY_HOST));
    CHECK(!pixels_equal(&pixels, pixels_before()));
    ek_context_free(context);
    known = operation;
  }
  return &pixels;
}

bool pixels_equal(const Pixels *a, const Pixels *b)
{
  return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

EkImage operation_image(const Operation *operation, int index, uintptr_t pixels, EkMemory memory)
{
  const Shape *shape = &operation->shapes[index];
  EkImage image = ek_image((void *)(pixels + index * IMAGE_SIZE), IMAGE_SIZE / shape->height & ~7,
                           shape->width, shape->height, 1, shape->type);
  image.memory = memory;
  return image;
}

EkStatus operation_run(const Operation *operation, EkContext *context, uintptr_t pixels,
                       EkMemory memory)
{
  EkImage images[MAX_IMAGES];
  const EkImage *pointers[MAX_IMAGES];
  for (int i = 0; i < operation->n_images; i++) {
    images[i] = operation_image(operation, i, pixels, memory);
    pointers[i] = &images[i];
  }
  return operation->call(context, pointers, &operation->params);
}

EkStatus operation_try(const Operation *operation, EkContext *context)
{
  check_describe("%s", operation->name);
  Pixels pixels = *pixels_before();
  const EkStatus status = operation_run(operation, context, (uintptr_t)&pixels, EK_MEMORY_HOST);
  CHECK(status != EK_OK || pixels_equal(&pixels, pixels_after(operation)));
  return status;
}
