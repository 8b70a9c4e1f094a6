/**
 * SECTION:element-nonlinearfilter
 * @title: nonlinearfilter
 *
 * Takes the median or any percentile under a mask, and does morphology, with the same results as
 * OpenCV's medianBlur, erode, dilate and morphologyEx. It also repairs hot pixels and holes.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! nonlinearfilter radius=2 ! videoconvert ! autovideosink
 * ]|
 *
 * Since: 0.1
 */
#include "common/caps.h"
#include "common/log.h"
#include "elements.h"
#include "frames.h"
#include "properties.h"

G_DECLARE_FINAL_TYPE(GstNonlinearFilter, gst_nonlinear_filter, GST, NONLINEAR_FILTER, GstEkFilter)

struct _GstNonlinearFilter {
  GstEkFilter parent;
  NonlinearSettings requested, active;
};

G_DEFINE_TYPE(GstNonlinearFilter, gst_nonlinear_filter, GST_TYPE_EK_FILTER)
GST_ELEMENT_REGISTER_DEFINE(nonlinearfilter, "nonlinearfilter", GST_RANK_NONE,
                            gst_nonlinear_filter_get_type())

static gboolean apply(GstEkFilter *filter, GError **error)
{
  return gst_ek_settings_check_color(filter->engine.active, &GST_VIDEO_FILTER(filter)->in_info,
                                     error);
}

static gboolean would_follow(GstEkFilter *filter, GstCaps *input, int n_slots, GError **error)
{
  GstVideoInfo info;

  GST_OBJECT_LOCK(filter);
  const GstEkSettings settings = GST_NONLINEAR_FILTER(filter)->requested.shared;
  GST_OBJECT_UNLOCK(filter);

  return GST_EK_FILTER_CLASS(gst_nonlinear_filter_parent_class)
             ->would_follow(filter, input, n_slots, error) &&
         (!gst_ek_parse_caps(&info, input) ||
          gst_ek_settings_check_color(&settings, &info, error)) &&
         gst_ek_peer_would_follow(GST_BASE_TRANSFORM_SRC_PAD(filter), input, n_slots, error);
}

static void gst_nonlinear_filter_init(GstNonlinearFilter *self)
{
  gst_ek_engine_init(&self->parent.engine, self, &nonlinear_filter_schema, &self->requested,
                     &self->active);
}

static void gst_nonlinear_filter_class_init(GstNonlinearFilterClass *klass)
{
  GstEkFilterClass *filter_class = GST_EK_FILTER_CLASS(klass);

  filter_class->apply = apply;
  filter_class->would_follow = would_follow;
  filter_class->input_use = nonlinear_filter_input_use;
  filter_class->process = nonlinear_filter_process;

  gst_ek_log_register(klass, "nonlinearfilter", "Non-linear filter");
  gst_ek_properties_install(klass, &nonlinear_filter_schema);
  gst_ek_properties_set_default(klass, "border-mode", EK_BORDER_REPLICATE);
  gst_ek_filter_class_add_pad_templates(filter_class, TRUE);
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Non-linear filter", "Filter/Effect/Video",
      "Medians, percentiles and morphology, under any mask", "The gst-edgekit authors");
}
