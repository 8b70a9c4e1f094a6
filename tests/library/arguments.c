/* A bad argument gives an error and a message, writes nothing, and leaves the context usable. */
#include <math.h>
#include <string.h>

#include "operations.h"

/* The call under way. A test spoils a part of it, between prepare() and expect_refusal(). */
static const Operation *current;
static EkContext *context;
static Pixels pixels;
static EkImage images[MAX_IMAGES];
static const EkImage *pointers[MAX_IMAGES];
static Params params;
static const Params *params_pointer;

static void prepare(const Operation *operation, const char *fault)
{
  check_describe("%s with %s", operation->name, fault);
  current = operation;
  context = ek_context_new();
  pixels = *pixels_before();
  for (int i = 0; i < operation->n_images; i++) {
    images[i] = operation_image(operation, i, (uintptr_t)&pixels, EK_MEMORY_HOST);
    pointers[i] = &images[i];
  }
  params = operation->params;
  params_pointer = &params;
}

static void expect_refusal(EkStatus status)
{
  CHECK(status == EK_ERROR_ARGUMENT);
  CHECK(*ek_context_error(context));
  CHECK(pixels_equal(&pixels, pixels_before()));
  CHECK_OK(context, operation_try(current, context));
  ek_context_free(context);
}

#define REFUSES_CALL(operation, call) (prepare(operation, #call), expect_refusal(call))

#define REFUSES(operation, ...)                                                                    \
  (prepare(operation, #__VA_ARGS__), __VA_ARGS__,                                                  \
   expect_refusal(current->call(context, pointers, params_pointer)))

static void refuses_bad_image(const Operation *operation, int index)
{
  EkImage *image = &images[index];
  REFUSES(operation, image->planes[0].data = NULL);
  REFUSES(operation, image->planes[0].stride = 1);
  REFUSES(operation, image->planes[0].stride = PTRDIFF_MIN);
  REFUSES(operation, image->planes[0].stride = PTRDIFF_MAX);
  REFUSES(operation, image->width = 0);
  REFUSES(operation, image->width = INT32_MAX);
  REFUSES(operation, image->height = -1);
  REFUSES(operation, image->height = INT32_MAX);
  REFUSES(operation, image->memory = EK_MEMORY_CUDA);
  REFUSES(operation, image->memory = (EkMemory)7);
  REFUSES(operation, image->format.type = (EkSampleType)-1);
  REFUSES(operation, image->format.type = EK_SAMPLE_U64 + 1);
  REFUSES(operation, image->format.depth = 40);
  REFUSES(operation, image->format.shift = 3);
  REFUSES(operation, image->format.rgb = true);
  REFUSES(operation, image->format.n_components = 0);
  REFUSES(operation, image->format.n_components = 5);
  REFUSES(operation, image->format.components[0].plane = 1);
  REFUSES(operation, image->format.components[0].plane = 255);
  REFUSES(operation, image->format.components[0].offset = 200);
  REFUSES(operation, image->format.components[0].step = 0);
  REFUSES(operation, image->format.components[0].shift_x = 1);
  REFUSES(operation, image->meaning.matrix = EK_MATRIX_FCC + 1);
  REFUSES(operation, image->meaning.range = (EkYuvRange)-1);
  REFUSES(operation, image->meaning.transfer = EK_TRANSFER_HLG + 1);
  REFUSES(operation, image->meaning.chroma_site = EK_CHROMA_TOP_LEFT + 1);
  REFUSES(operation, image->meaning.alpha = EK_ALPHA_NONE + 1);
  REFUSES(operation, image->meaning.fields = EK_FIELDS_BOTTOM + 1);
  REFUSES(operation, image->meaning.bayer = EK_BAYER_GBRG + 1);
  REFUSES(operation, image->meaning.orientation = EK_ORIENTATION_TRANSVERSE + 1);
  REFUSES(operation, image->meaning.bayer = EK_BAYER_RGGB, image->width = 3);
  REFUSES(operation, *image = ek_image(pixels.bytes[index], 64, 4, 4, 5, EK_SAMPLE_U8));

  /* A slot may be empty. */
  if ((operation != operation_named("pad_and_stack") && !strstr(operation->name, "scale")) ||
      index == 0)
    REFUSES(operation, pointers[index] = NULL);
  if (index > 0)
    REFUSES(operation, image->planes[0].data = pixels.bytes[0] + 1);
}

static void refuses_bad_images(void)
{
  for (const Operation *operation = operations; operation->name; operation++)
    for (int index = 0; index < operation->n_images; index++)
      if (index > 0 || !strstr(operation->name, "to_tensor")) /* that one is no image */
        refuses_bad_image(operation, index);
}

static void refuses_null_parameters(void)
{
  for (const Operation *operation = operations; operation->name; operation++)
    if (!strstr(operation->name, "canny_")) /* the stages take none */
      REFUSES(operation, params_pointer = NULL);
}

/* The second of two pictures is spoilt, so that the first would have been drawn by then. */
#define REFUSES_PICTURE(...)                                                                       \
  REFUSES_CALL(scale, (images[0].height = 18,                                                      \
                       pictures[0] = pictures[1] = ek_picture(&images[1], (EkRect){0, 0, 8, 8}),   \
                       __VA_ARGS__, ek_scale(context, images, pictures, 2, &params.scale)))

static void refuses_bad_scaling(void)
{
  const Operation *scale = operation_named("scale");
  const EkFormat v308 = {EK_SAMPLE_U8, .n_components = 3,
                         .components = {{0, 0, 3, 0, 0}, {0, 1, 3, 0, 0}, {0, 2, 3, 0, 0}}};
  const EkFormat yuy2 = {EK_SAMPLE_U8, .n_components = 3,
                         .components = {{0, 0, 2, 0, 0}, {0, 1, 4, 1, 0}, {0, 3, 4, 1, 0}}};
  EkPicture pictures[2], *picture = &pictures[1];

  REFUSES(scale, params.scale.filter = (EkFilter)6);
  REFUSES(scale, params.scale.border_mode = (EkBorderMode)5);
  REFUSES(scale, images[1].format.type = EK_SAMPLE_F32);
  REFUSES(scale, images[0].format = v308);
  REFUSES_CALL(scale, ek_scale(context, images, NULL, 1, &params.scale));
  REFUSES_PICTURE(picture->from.x = 1);
  REFUSES_PICTURE(picture->from.y = INT32_MIN);
  REFUSES_PICTURE(picture->from.width = 0);
  REFUSES_PICTURE(picture->to.x = INT32_MAX);
  REFUSES_PICTURE(picture->to.y = INT32_MIN);
  REFUSES_PICTURE(picture->to.width = EK_MAX_REACH + 1);
  REFUSES_PICTURE(picture->to.height = 0);
  REFUSES_PICTURE(picture->angle = NAN);
  REFUSES_PICTURE(picture->angle = 1, picture->from.x = INT32_MAX);
  REFUSES_PICTURE(picture->angle = 1, picture->from.height = 0);
  REFUSES_PICTURE(picture->angle = 1, params.scale.backdrop = true);
  REFUSES_PICTURE(picture->window = (EkRect){0, 4, 4, 6});
  REFUSES_PICTURE(images[0].format = images[1].format = yuy2, picture->to.x = 1);
  REFUSES_PICTURE(params.scale.border_mode = EK_BORDER_WRAP,
                  picture->to = (EkRect){2, 0, 1 << 20, 8});
}

static void refuses_bad_tensors(void)
{
  const Operation *tensor = operation_named("to_tensor");
  const EkFormat v308 = {EK_SAMPLE_U8, .n_components = 3,
                         .components = {{0, 0, 3, 0, 0}, {0, 1, 3, 0, 0}, {0, 2, 3, 0, 0}}};

  REFUSES(tensor, pointers[0] = NULL);
  REFUSES(tensor, images[0].planes[0].data = NULL);
  REFUSES(tensor, images[0].memory = EK_MEMORY_CUDA);
  REFUSES(tensor, images[1].width = 108); /* 16 bytes too many */
  REFUSES(tensor, images[1].format = v308);
  REFUSES(tensor, images[1].format.type = EK_SAMPLE_U16, params.tensor.type = EK_SAMPLE_U8);
  REFUSES(tensor, params.tensor.type = EK_SAMPLE_S32);
  REFUSES(tensor, params.tensor.layout = (EkLayout)2);
  REFUSES(tensor, params.tensor.divisor = 0);
  REFUSES(tensor, params.tensor.mean[0] = NAN);
  REFUSES(tensor, params.tensor.std[0] = 0);
  REFUSES(tensor, params.tensor.std[0] = INFINITY);
  REFUSES(tensor, params.tensor.type = EK_SAMPLE_S8);
  REFUSES(tensor, params.tensor.type = EK_SAMPLE_U8, params.tensor.quant_scale = -1);
  REFUSES(tensor, params.tensor.type = EK_SAMPLE_S8, params.tensor.quant_scale = 1,
          params.tensor.zero_point = 128);
}

/* As with REFUSES_PICTURE, the first picture is sound. */
#define REFUSES_PLACING(...)                                                                       \
  REFUSES_CALL(operation_named("to_tensor"),                                                       \
               (slot = ek_image(NULL, 0, 8, 8, 3, EK_SAMPLE_U8),                                   \
                tensor = (EkTensor){pixels.bytes[0], 2 * sizeof(float[3][8][8]), EK_MEMORY_HOST},  \
                pictures[0] = pictures[1] = ek_picture(&images[1], (EkRect){0, 0, 8, 8}),          \
                __VA_ARGS__,                                                                       \
                ek_scale_to_tensor(context, &tensor, &slot, pictures, 2, &scale, &params.tensor)))

static void refuses_bad_placing_in_tensors(void)
{
  const EkScaleParams scale = EK_SCALE_PARAMS_INIT;
  const EkCannyHistory no_range = {{0}};
  EkPicture pictures[2];
  EkTensor tensor;
  EkImage slot;

  REFUSES_PLACING(tensor.room--);
  REFUSES_PLACING(tensor.data = pixels.bytes[1]);
  REFUSES_PLACING(slot.width = 0);
  REFUSES_PLACING(slot = ek_image(NULL, 0, 4, 4, 4, EK_SAMPLE_U8));
  REFUSES_PLACING(slot = ek_image(NULL, 0, 8, 8, 1, EK_SAMPLE_U16));
  REFUSES_PLACING(pictures[1].from.x = 1);
  REFUSES_PLACING(pictures[1].range = (EkRange){9, 9});
  REFUSES_PLACING(pictures[1].range_history = &no_range);
  REFUSES_PLACING(params.tensor.has_pad_value = true, params.tensor.pad_value[2] = NAN);
}

static void refuses_bad_borders(void)
{
  const Operation *copy = operation_named("copy_with_border");
  REFUSES(copy, params.border.mode = (EkBorderMode)5);
  REFUSES(copy, images[1].format.type = EK_SAMPLE_U32);
  REFUSES(operation_named("fill_border"), images[0].format.type = EK_SAMPLE_U64);

  const Operation *stack = operation_named("pad_and_stack");
  const EkSlot slots[7] = {0};
  REFUSES_CALL(stack, ek_pad_and_stack(context, images, NULL, 1, &params.border));
  REFUSES_CALL(stack, ek_pad_and_stack(context, images, slots, 0, &params.border));
  REFUSES_CALL(stack, ek_pad_and_stack(context, images, slots, -1, &params.border));
  REFUSES_CALL(stack, ek_pad_and_stack(context, images, slots, 7, &params.border));

  const Operation *fill = operation_named("fill_border");
  const EkRect bad[] = {{-1, 0, 5, 5}, {0, 0, 0, 5}, {0, 15, 5, 5}, {INT32_MAX, 0, INT32_MAX, 5}};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
    REFUSES_CALL(fill, ek_fill_border(context, images, 1, bad[i], &params.border));
}

static void refuses_bad_canny(void)
{
  const Operation *canny = operation_named("canny");
  REFUSES(canny, params.canny.low = -1);
  REFUSES(canny, params.canny.high = NAN);
  REFUSES(canny, params.canny.color = true);
  REFUSES(canny, params.canny.aperture = 4);
  REFUSES(canny, params.canny.aperture = 9);
  REFUSES(canny, params.canny.blur = 1);
  REFUSES(canny, params.canny.norm = (EkNorm)2);
  REFUSES(canny, params.canny.border_mode = (EkBorderMode)-1);
  REFUSES(canny, params.canny.output = (EkCannyOutput)6);
  REFUSES(canny, images[0].width--);

  const Operation *polar = operation_named("canny_polar");
  REFUSES(polar, images[3].height--);
  REFUSES(polar, images[3].format.type = EK_SAMPLE_S32);
  REFUSES_CALL(polar, ek_canny_polar(context, images, images + 1, images + 2, images + 3, 2));
  REFUSES(operation_named("canny_suppress"), images[2].width--);
  REFUSES(operation_named("canny_trace"), images[1].width--);
}

static void refuses_bad_rank_filters(void)
{
  const Operation *rank = operation_named("rank_filter");
  REFUSES(rank, params.rank.percentile = -0.5);
  REFUSES(rank, params.rank.percentile = 100.5);
  REFUSES(rank, params.rank.percentile = NAN);
  REFUSES(rank, params.rank.pattern = (EkPattern)3);
  REFUSES(rank, params.rank.radius = -1);
  REFUSES(rank, params.rank.radius = 32);
  REFUSES(rank, params.rank.border_mode = (EkBorderMode)5);
  REFUSES(rank, images[0].height--);
  REFUSES(rank, images[0].format.type = EK_SAMPLE_U16);

  const Operation *masked = operation_named("rank_filter, masked");
  static const uint8_t empty[15];
  REFUSES(masked, params.rank.mask = empty);
  REFUSES(masked, params.rank.mask_width = 4);
  REFUSES(masked, params.rank.mask_width = -1);
  REFUSES(masked, params.rank.mask_height = EK_MAX_MASK_SIDE + 2);
}

/* Both images become mosaics of 36x18. */
static void make_mosaics(void)
{
  for (EkImage *image = images; image < images + 2; image++) {
    *image = ek_image(image->planes[0].data, 64, 36, 18, 1, EK_SAMPLE_U8);
    image->meaning.bayer = EK_BAYER_RGGB;
  }
}

/* Both become interlaced NV12 of that size. */
static void make_fields(void)
{
  for (EkImage *image = images; image < images + 2; image++) {
    uint8_t *data = image->planes[0].data;
    *image = (EkImage){{EK_SAMPLE_U8, .n_components = 3,
                        .components = {{0, 0, 1, 0, 0}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}}},
                       36,
                       18,
                       .planes = {{data, 64}, {data + 2048, 64}},
                       .meaning.fields = EK_FIELDS_INTERLEAVED};
  }
}

static void expect_words(EkStatus status, const char *words)
{
  CHECK_CONTAINS(ek_context_error(context), words);
  expect_refusal(status);
}

/* The last argument is the call, and those before it spoil it. */
#define REFUSES_WITH(words, ...)                                                                   \
  (prepare(operations, #__VA_ARGS__), expect_words((__VA_ARGS__), words))

static EkStatus scale_picture(EkRect from, EkRect to, bool backdrop)
{
  EkScaleParams scale = EK_SCALE_PARAMS_INIT;

  scale.backdrop = backdrop;
  return ek_scale(context, images, &(EkPicture){&images[1], from, .to = to}, 1, &scale);
}

static EkStatus to_tensor(void)
{
  const EkTensor tensor = {pixels.bytes[0], IMAGE_SIZE, EK_MEMORY_HOST};
  return ek_to_tensor(context, &tensor, &images[1], 1, &(EkTensorParams)EK_TENSOR_PARAMS_INIT);
}

static void refuses_what_it_cannot_act_on(void)
{
  const EkRect part = {0, 0, 8, 8};
  const EkCannyParams canny = EK_CANNY_PARAMS_INIT;
  EkMeaning *to = &images[0].meaning, *from = &images[1].meaning;

  REFUSES_WITH("demosaic", make_mosaics(), from->orientation = EK_ORIENTATION_ROTATE_90,
               scale_picture(part, part, false));
  REFUSES_WITH("cannot turn", make_fields(), to->orientation = EK_ORIENTATION_FLIP,
               scale_picture(part, part, false));
  REFUSES_WITH("cannot turn", make_mosaics(),
               *from = (EkMeaning){.orientation = EK_ORIENTATION_MIRROR}, to_tensor());
  REFUSES_WITH("8-bit RGB", make_fields(), from->transfer = EK_TRANSFER_PQ,
               scale_picture(part, part, false));
  REFUSES_WITH("tone-mapped", make_mosaics(), *to = (EkMeaning){.transfer = EK_TRANSFER_PQ},
               scale_picture(part, part, false));
  REFUSES_WITH("too small", make_mosaics(), to->bayer = EK_BAYER_NONE, images[1].height = 2,
               scale_picture((EkRect){0, 0, 8, 2}, part, false));
  REFUSES_WITH("demosaic", make_mosaics(), scale_picture(part, (EkRect){0, 0, 8, 6}, false));
  REFUSES_WITH("demosaic", make_mosaics(), scale_picture(part, part, true));
  REFUSES_WITH("demosaic", make_mosaics(), images[1].format.type = EK_SAMPLE_U16,
               images[1].width = 8, scale_picture(part, part, false));
  REFUSES_WITH("demosaic", make_mosaics(), to_tensor());
  REFUSES_WITH("demosaic", make_mosaics(), ek_canny(context, images, images + 1, &canny, NULL));
}

static void refuses_to_break_fields_or_mosaics(void)
{
  const EkBorderParams border = EK_BORDER_PARAMS_INIT;
  const EkRankParams rank = EK_RANK_PARAMS_INIT;
  const EkRect part = {0, 0, 8, 8}, odd = {0, 0, 7, 8};
  const EkSlot slots[3] = {{&images[1], 0, 0}};
  EkMeaning *to = &images[0].meaning;

  REFUSES_WITH("swap the fields", make_fields(),
               ek_copy_with_border(context, images, images + 1, 0, -1, &border));
  REFUSES_WITH("swap the fields", make_fields(),
               ek_fill_border(context, images, 1, (EkRect){0, 3, 4, 4}, &border));
  REFUSES_WITH("swap the fields", make_fields(), scale_picture(part, (EkRect){0, 1, 8, 8}, false));
  REFUSES_WITH("grid is 2x4", make_fields(), scale_picture(part, (EkRect){0, 2, 9, 8}, false));
  REFUSES_WITH("two rows", make_fields(),
               ek_fill_border(context, images, 1, (EkRect){0, 0, 4, 1}, &border));
  REFUSES_WITH("multiple of 4", make_fields(),
               ek_pad_and_stack(context, images, slots, 3, &border));
  REFUSES_WITH("extra chroma row", make_fields(), to->fields = EK_FIELDS_NONE,
               ek_rank_filter(context, images, images + 1, &rank));
  REFUSES_WITH("overlaps", make_fields(),
               images[1].planes[0].data = pixels.bytes[0] + 2048 + 9 * 64,
               ek_rank_filter(context, images, images + 1, &rank));

  REFUSES_WITH("mosaic's colours", make_mosaics(),
               ek_copy_with_border(context, images, images + 1, 1, 0, &border));
  REFUSES_WITH("even width", make_mosaics(), ek_fill_border(context, images, 1, odd, &border));
  REFUSES_WITH("must be even", make_mosaics(), scale_picture(odd, odd, false));
  REFUSES_WITH("multiple of 2", make_mosaics(),
               ek_pad_and_stack(context, images, slots + 1, 2, &border));
  REFUSES_WITH("Bayer pattern", make_mosaics(), to->bayer = EK_BAYER_BGGR,
               ek_rank_filter(context, images, images + 1, &rank));
  REFUSES_WITH("no fields", make_mosaics(), to->fields = EK_FIELDS_TOP,
               ek_rank_filter(context, images, images + 1, &rank));
}

static void refuses_bad_threads(void)
{
  REFUSES_CALL(operations, ek_context_use_threads(context, 0, NULL, NULL));
  REFUSES_CALL(operations, ek_context_use_threads(context, 2, NULL, NULL));
  REFUSES_CALL(operations, ek_context_use_threads(context, EK_MAX_THREADS + 1, NULL, NULL));
}

static void survives_a_null_context(void)
{
  for (const Operation *operation = operations; operation->name; operation++)
    CHECK(operation_try(operation, NULL) == EK_ERROR_ARGUMENT);
  CHECK(ek_context_use_threads(NULL, 1, NULL, NULL) == EK_ERROR_ARGUMENT);
  CHECK(ek_context_use_cuda(NULL, NULL, NULL) == EK_ERROR_ARGUMENT);
  CHECK_CONTAINS(ek_context_error(NULL), "NULL");
  CHECK(ek_context_backend(NULL));
  CHECK_CONTAINS(ek_status_string((EkStatus)-1), "unknown");
  ek_context_free(NULL);
}

int main(void)
{
  RUN(refuses_bad_images);
  RUN(refuses_null_parameters);
  RUN(refuses_bad_borders);
  RUN(refuses_bad_scaling);
  RUN(refuses_bad_tensors);
  RUN(refuses_bad_placing_in_tensors);
  RUN(refuses_bad_canny);
  RUN(refuses_bad_rank_filters);
  RUN(refuses_what_it_cannot_act_on);
  RUN(refuses_to_break_fields_or_mosaics);
  RUN(refuses_bad_threads);
  RUN(survives_a_null_context);
  return check_done();
}
