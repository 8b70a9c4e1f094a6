#include "plan.h"

#include "common/bayer.h"
#include "placement/conversion.h"

/* The carrier's stride is an int, also once a GPU has rounded it up. */
#define MAX_SIZE (GST_EK_MAX_FRAME_SIZE - 4096)

#define BAD_INPUT(error, ...)                                                                      \
  (g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, __VA_ARGS__), FALSE)

static GstStaticCaps any_size = GST_STATIC_CAPS("video/x-raw, width=[1, max], height=[1, max]");

/* Deep grey keeps its bits, unless a range maps them to 8. */
static GstVideoInfo samples_of(const GstVideoInfo *input, const GstEkRangeSettings *range)
{
  const gboolean is_grey = GST_VIDEO_INFO_IS_GRAY(input);
  GstVideoInfo info = *input;

  if (!is_grey || input->finfo->bits == 8 || gst_ek_has_range(range))
    info = gst_ek_converted_info(is_grey ? GST_VIDEO_FORMAT_GRAY8 : GST_VIDEO_FORMAT_RGB, input);
  info.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  return info;
}

/* Whether the two differ in no more than how their samples are stored. */
static gboolean has_same_samples(const GstVideoInfo *input, const GstVideoInfo *slot)
{
  GstVideoInfo repacked = *input;

  if (GST_VIDEO_INFO_IS_RGB(input) && input->finfo->bits == 8 && !GST_VIDEO_INFO_HAS_ALPHA(input) &&
      !gst_ek_is_bayer(input))
    repacked.finfo = slot->finfo;
  return !gst_ek_colors_differ(&repacked, slot);
}

/* A network takes pixels to be square, so scaling makes them so. */
static gboolean place(ToTensorPlan *plan, const ToTensorSettings *settings, const GstEkInput *input,
                      GError **error)
{
  const GstEkPlacement *placement = &settings->placement;
  const gboolean has_range = gst_ek_has_range(&placement->range);
  const GstVideoInfo samples = samples_of(&input->info, &placement->range);
  const GstEkView view = gst_ek_view(input, (EkRect){0}, placement, &samples);
  const GstEkRatio par = placement->scale == GST_EK_SCALE_NONE
                             ? (GstEkRatio){view.info.par_n, view.info.par_d}
                             : (GstEkRatio){1, 1};
  g_autoptr(GstCaps) sizes = gst_static_caps_get(&any_size);

  if (!gst_ek_placement_check(placement, error) ||
      !gst_ek_settings_check_color(&settings->shared, &samples, error) ||
      !gst_ek_pad_layout_solve(&plan->layout, placement, &settings->padding, &view, par, sizes,
                               error))
    return FALSE;
  gst_ek_pad_layout_note_changes(&plan->layout, input, &view, has_range);
  plan->slot = view.info;
  plan->slot.width = plan->layout.canvas.width;
  plan->slot.height = plan->layout.canvas.height;
  plan->only_normalises = gst_ek_pad_layout_moves_nothing(&plan->layout) && !has_range &&
                          has_same_samples(&input->info, &plan->slot);
  return TRUE;
}

/* Its meta says where each picture lies, and would no longer be true if one moved. */
static gboolean place_batch(ToTensorPlan *plan, const ToTensorSettings *settings,
                            const GstVideoInfo *batch, GError **error)
{
  GstEkInput slot = {.info = *batch};

  slot.info.height /= plan->count;
  if (plan->count > 1 && batch->height % (plan->count << batch->finfo->h_sub[1]))
    return BAD_INPUT(error, "The frame's GstPadStackMeta has %d slots, which its %d rows cannot be",
                     plan->count, batch->height);
  if (settings->placement.range.automatic)
    return BAD_INPUT(error, "auto-range would give all pictures of a batch one range; set it on "
                            "the padstack or cropstack, with `format`");
  return (place(plan, settings, &slot, NULL) && gst_ek_pad_layout_moves_nothing(&plan->layout)) ||
         (gst_ek_placement_check(&settings->placement, error) &&
          gst_ek_settings_check_color(&settings->shared, batch, error) &&
          BAD_INPUT(error,
                    "The input is a batch, whose pictures are placed already in slots of %dx%d; "
                    "set the size, borders and direction on the padstack or cropstack",
                    slot.info.width, slot.info.height));
}

static gboolean find_shape(ToTensorPlan *plan, GError **error)
{
  const gsize n = plan->count, c = gst_ek_color_component_count(&plan->slot);
  const gsize h = plan->slot.height, w = plan->slot.width;
  const guint64 size = (guint64)n * c * h * w * to_tensor_value_size(plan->params.type);
  const gsize dims[][4] = {[EK_LAYOUT_NCHW] = {n, c, h, w}, [EK_LAYOUT_NHWC] = {n, h, w, c}};

  if (size > MAX_SIZE)
    return BAD_INPUT(
        error, "A tensor of %zux%zu pixels in %s is past the limit of 2 GiB; scale the frames down",
        w, n * h, to_tensor_type_name(plan->params.type));
  memcpy(plan->dims, dims[plan->params.layout], sizeof plan->dims);
  plan->size = size;
  return TRUE;
}

gboolean to_tensor_plan(ToTensorPlan *plan, const ToTensorSettings *settings,
                        const GstEkInput *input, gint n_slots, GError **error)
{
  const GstVideoInfo *info = &input->info;

  plan->count = MAX(n_slots, 1);
  return gst_ek_check_size(GST_VIDEO_INFO_FORMAT(info), info->width, info->height, plan->count,
                           error) &&
         (n_slots ? place_batch(plan, settings, info, error)
                  : place(plan, settings, input, error)) &&
         to_tensor_params(settings, info, &plan->slot, &plan->params, error) &&
         find_shape(plan, error);
}
